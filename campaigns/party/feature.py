from django.urls import path

from campaigns.core.features import Feature
from campaigns.party import corrections, forms, views, wordings


class PartyFeature(Feature):
    tools = (
        corrections.TreatForm,
        forms.AddCharacterForm,
        forms.EditCharacterForm,
        forms.EditCrowdForm,
        forms.PresenceCommand,
        corrections.CorrectForm,
        corrections.NotesForm,
        corrections.DiagnoseCommand,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS
    campaign_urls = (path("characters/import/", views.import_characters, name="import-characters"),)


FEATURE = PartyFeature()
