from campaigns.core.features import Feature
from campaigns.gear import artifacts, forms, wordings


class GearFeature(Feature):
    tools = (
        forms.GearForm,
        forms.WearCommand,
        forms.DropGearCommand,
        forms.UseGearForm,
        artifacts.HandOverForm,
        artifacts.PutDownCommand,
        artifacts.BoxCommand,
        artifacts.PickUpForm,
        artifacts.PlantForm,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS


FEATURE = GearFeature()
