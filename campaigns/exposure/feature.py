from campaigns.core.features import Feature
from campaigns.exposure import forms, intakes, stay_limit, wordings


class ExposureFeature(Feature):
    tools = (
        forms.ExposeForm,
        forms.HitForm,
        intakes.TakeInForm,
        forms.SplitForm,
        stay_limit.StayLimitForm,
        intakes.PurgeCommand,
        forms.LeaveCommand,
        forms.SettleCommand,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS


FEATURE = ExposureFeature()
