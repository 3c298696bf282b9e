"""The wording of the events that every mechanic has, and where to find that of any event."""

from typing import Any

from campaigns.core import registry
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.wording import Wording
from campaigns.core.registry import display_of
from rules.engine.events import Event
from rules.errors import RuleError
from rules.ruleset import Ruleset


def wording_of(rules: Ruleset, event: Event) -> Wording[Any]:
    return registry.wordings().get(type(event)) or _own_wording(rules, event)


def wordings_under(rules: Ruleset) -> list[Wording[Any]]:
    return [*registry.wordings().values(), *display_of(rules).journal.wordings]


def gm_phrase(rules: Ruleset, event: Event) -> Phrase:
    return wording_of(rules, event).for_gm(rules, event)


def player_phrase(rules: Ruleset, event: Event) -> Phrase:
    """An event as the character lived it, with none of the rules behind it."""
    phrase = wording_of(rules, event).for_player
    assert phrase, f"“{event.kind}” cannot be felt"
    return phrase(rules, event)


def _own_wording(rules: Ruleset, event: Event) -> Wording[Any]:
    for wording in display_of(rules).journal.wordings:
        if wording.event is type(event):
            return wording
    raise RuleError(f"The {rules.mechanic} mechanic has no event called “{event.kind}”.")
