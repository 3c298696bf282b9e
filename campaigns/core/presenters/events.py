"""Finds the wording of any event."""

from typing import Any

from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.wording import Wording
from campaigns.core.registry import display_of, wordings
from rules.engine.events import Event
from rules.errors import RuleError
from rules.ruleset import Ruleset


def wording_of(rules: Ruleset, event: Event) -> "Wording[Any]":
    if common := wordings().get(type(event)):
        return common
    for wording in display_of(rules).journal.wordings:
        if wording.event is type(event):
            return wording
    raise RuleError(f"The {rules.mechanic} mechanic has no event called “{event.kind}”.")


def wordings_under(rules: Ruleset) -> "list[Wording[Any]]":
    return [*wordings().values(), *display_of(rules).journal.wordings]


def gm_phrase(rules: Ruleset, event: Event) -> Phrase:
    return wording_of(rules, event).for_gm(rules, event)


def player_phrase(rules: Ruleset, event: Event) -> Phrase:
    phrase = wording_of(rules, event).for_player
    assert phrase, f"“{event.kind}” cannot be felt"
    return phrase(rules, event)
