"""The course of each of a character's sicknesses."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from campaigns.core.displays import Turn
from campaigns.core.presenters.phrases import Tag
from campaigns.core.registry import display_of
from campaigns.journal.chronicle.facts import Fact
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
    revival: Fact[Event] | None = None
    """If it ended in a death from which they were brought back."""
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
            if isinstance(event, Corrected) and event.revived and found:
                current = _after_revival(found[-1], fact) or current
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


def _after_revival(last: Sickness, revival: Fact[Event]) -> Sickness | None:
    """Returns the sickness that their death cut short, if it now goes on."""
    if last.ending == "recovery" or last.revival:
        return None
    if not display_of(revival.rules).badge.outlasts_death:
        last.revival = revival
        return None
    last.ending, last.end = "", None
    return last
