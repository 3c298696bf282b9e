"""Declares the journal's tools, its wordings of dice, and its address."""

from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase, Working
from campaigns.core.presenters.wording import Wording, check_phrase, dice_phrase, own_roll
from campaigns.core.registry import display_of
from campaigns.journal import retyping, rolls, undo, views
from rules.engine import events
from rules.ruleset import Ruleset


def _save(rules: Ruleset, save: events.Save) -> Phrase:
    if not save.daily:
        return check_phrase(save)
    tag = display_of(rules).journal.save_tag(rules, save.check.test.severity or "")
    return [*check_phrase(save), Working(["daily save against ", tag])]


def _rolled(rules: Ruleset, event: events.DiceRolled) -> Phrase:
    purposes = {"": "", "duration": "for how long", "damage": f"{event.damage_type} damage".strip()}
    return [
        f"rolls {event.rolled.total} {purposes[event.of]}".strip(),
        *dice_phrase(event.rolled, rules),
    ]


class JournalFeature(Feature):
    tools = (
        rolls.AnswerForm,
        retyping.RetypeForm,
        undo.UndoCommand,
        undo.RedoCommand,
        undo.StopCommand,
        undo.RegroupForm,
        rolls.SecretRollsCommand,
    )
    wordings = (Wording(events.Save, _save, own_roll), Wording(events.DiceRolled, _rolled))
    campaign_urls = (path("journal/<slug:entry_id>/", views.entry, name="entry"),)


FEATURE = JournalFeature()
