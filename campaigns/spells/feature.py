from campaigns.core.features import Feature
from campaigns.spells import cast_form, forms, wordings


class SpellsFeature(Feature):
    tools = (
        cast_form.CastForm,
        forms.KnownSpellsForm,
        forms.EndSpellCommand,
        forms.WhatIsNearForm,
        forms.TookDamageForm,
        forms.DismissFoesCommand,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS


FEATURE = SpellsFeature()
