from django.urls import path

from campaigns.core.features import Feature
from campaigns.journal import rolls, undo, views, wordings


class JournalFeature(Feature):
    tools = (
        rolls.AnswerForm,
        rolls.RetypeForm,
        undo.UndoCommand,
        undo.RedoCommand,
        undo.StopCommand,
        undo.RegroupForm,
        rolls.SecretRollsCommand,
    )
    wordings = wordings.WORDINGS
    campaign_urls = (path("journal/<slug:entry_id>/", views.entry, name="entry"),)


FEATURE = JournalFeature()
