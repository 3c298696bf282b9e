"""The course of each of a character's sicknesses."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from campaigns.mechanics.protocol import Turn
from campaigns.mechanics.registry import display_of
from campaigns.presenters.chronicle.facts import Fact
from campaigns.presenters.phrases import Tag
from rules.engine.events import Corrected, Died, Event, GearUsed


@dataclass
class Sickness:
    name: Tag
    """The worst that it came to."""
    first_name: Tag
    beginning: Fact[Event]
    showing: Tag | None = None
    """What it was when they last felt it change. It has none while it only incubates."""
    end: Fact[Event] | None = None
    ending: Literal["", "recovery", "death", "other death"] = ""
    events: list[Fact[Event]] = field(default_factory=list)

    @property
    def rounds(self) -> int:
        """How long it lasted, if it is over."""
        return self.end.elapsed - self.beginning.elapsed if self.end else 0

    def note_turn(self, turn: Turn | None, event: Event) -> None:
        if turn and turn.sickness:
            self.name = max(turn.sickness, self.name, key=lambda tag: tag.tone)
            self.showing = turn.sickness if event.felt else self.showing


def sicknesses(events: Sequence[Fact[Event]], by_hand: Container[int]) -> list[Sickness]:
    found: list[Sickness] = []
    current: Sickness | None = None
    for _, at_once in groupby(events, key=lambda fact: fact.place[:2]):
        # What came earlier in the same instant, such as a failed save, is a new one's cause.
        told: list[Fact[Event]] = []
        for fact in at_once:
            event, display = fact.what, display_of(fact.rules).badge
            turn = display.turn(fact.rules, event)
            if turn or isinstance(event, (*display.course, GearUsed, Corrected, Died)):
                told.append(fact)
            if display.outlasts_death and isinstance(event, Corrected) and event.revived:
                current = _resumed(found)
            if turn and turn.sickness and not current:
                current = Sickness(turn.sickness, turn.sickness, fact)
                found.append(current)
            if not current:
                continue
            current.events += told
            told = []
            current.note_turn(turn, event)
            if isinstance(event, Died):
                current.ending = "other death" if fact.number in by_hand else "death"
            elif turn and not turn.sickness:
                current.ending = "recovery"
            if current.ending:
                current.end, current = fact, None
    return found


def _resumed(found: list[Sickness]) -> Sickness | None:
    """Returns the sickness that a death cut short, if one did."""
    if not found or found[-1].ending == "recovery":
        return None
    found[-1].ending, found[-1].end = "", None
    return found[-1]
