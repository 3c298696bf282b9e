"""Declares the party's tools and page, and words its actions and events."""

from django.urls import path

from campaigns.core.features import Feature
from campaigns.party import forms, wordings
from campaigns.party.import_form import import_characters


class PartyFeature(Feature):
    tools = (
        forms.TreatForm,
        forms.AddCharacterForm,
        forms.EditCharacterForm,
        forms.EditCrowdForm,
        forms.PresenceCommand,
        forms.CorrectForm,
        forms.NotesForm,
        forms.DiagnoseCommand,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS
    campaign_urls = (path("characters/import/", import_characters, name="import-characters"),)


FEATURE = PartyFeature()
