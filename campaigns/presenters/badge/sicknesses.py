"""The course of each of a character's sicknesses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from campaigns import queries
from campaigns.history import Recorded
from campaigns.mechanics.protocol import BadgeDisplay, Turn
from campaigns.mechanics.registry import display_of
from campaigns.presenters.chains import chain_phrase, chains_of
from campaigns.presenters.journal import Line
from campaigns.presenters.phrases import Phrase, Reminder, Tag, Working
from rules.engine.events import Corrected, Died, Edited, GearUsed, Joined
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, format_rough, plural

MOST_LINES = 24


@dataclass
class Sickness:
    name: Tag
    """The worst that it came to."""
    first_name: Tag
    began: int
    ended: int | None = None
    ending: Literal["", "recovery", "death", "other death"] = ""
    events: list[Recorded] = field(default_factory=list)

    def note_turn(self, turn: Turn | None) -> None:
        if turn and turn.sickness and turn.sickness.tone >= self.name.tone:
            self.name = turn.sickness

    @property
    def outcome(self) -> str:
        start = f"From {format_clock(self.began)}"
        if self.first_name != self.name:
            start = f"It began as {self.first_name.text} on {format_clock(self.began)}"
        if self.ended is None:
            return f"{start}. It is not yet over."
        if self.ending == "other death":
            return f"{start}. It lasted until their death."
        # The clock can be set back.
        after = f" after {format_rough(self.ended - self.began)}" if self.ended > self.began else ""
        outcome = "Fatal" if self.ending == "death" else "Over"
        return f"{start}. {outcome}{after}."

    @property
    def lines(self) -> list[Line]:
        """Of a long one, its start and its end."""
        lines, half = list(self._all_lines()), MOST_LINES // 2
        if len(lines) <= MOST_LINES + 1:
            return lines
        gap = Line("", "", [f"{plural(len(lines) - MOST_LINES, 'more line')} in between"])
        return [*lines[:half], gap, *lines[-half:]]

    def _all_lines(self) -> Iterator[Line]:
        for version_id, group in groupby(self.events, key=lambda one: one.version_id):
            rules = queries.rules_at(version_id)
            for chain in chains_of(rules, (one.event for one in group)):
                parts = chain_phrase(rules, chain)
                result: Phrase = [p for p in parts if not isinstance(p, Working | Reminder)]
                now = standing(rules, chain[-1].numbers)
                yield Line("", format_clock(chain[0].at), [*result, Working([now])])


def standing(rules: Ruleset, numbers: Mapping[str, int]) -> str:
    """Such as “Con 9, Creep 2”."""
    series = display_of(rules).status.series(rules, dark=False)
    return ", ".join(f"{label} {numbers[key]:,}" for label, key in series.items())


def entries_by_hand(events: list[Recorded]) -> set[int]:
    """The numbers of those in which the GM set their numbers. Such a death has no known cause."""
    return {one.number for one in events if isinstance(one.event, Corrected | Edited | Joined)}


def sicknesses(events: list[Recorded], display: BadgeDisplay) -> list[Sickness]:
    found: list[Sickness] = []
    current: Sickness | None = None
    by_hand = entries_by_hand(events)
    for _, at_once in groupby(events, key=lambda one: (one.number, one.event.at)):
        # What came earlier in the same instant, such as a failed save, is a new one's cause.
        told: list[Recorded] = []
        for one in at_once:
            event = one.event
            turn = display.turn(queries.rules_at(one.version_id), event)
            if turn or isinstance(event, (*display.course, GearUsed, Corrected, Died)):
                told.append(one)
            if display.outlasts_death and isinstance(event, Corrected) and event.revived:
                current = _resumed(found)
            if turn and turn.sickness and not current:
                current = Sickness(turn.sickness, turn.sickness, event.at)
                found.append(current)
            if not current:
                continue
            current.events += told
            told = []
            current.note_turn(turn)
            if isinstance(event, Died):
                current.ending = "other death" if one.number in by_hand else "death"
            elif turn and not turn.sickness:
                current.ending = "recovery"
            if current.ending:
                current.ended, current = event.at, None
    return found


def _resumed(found: list[Sickness]) -> Sickness | None:
    """The sickness that a death cut short, if one did."""
    if not found or found[-1].ending == "recovery":
        return None
    found[-1].ending, found[-1].ended = "", None
    return found[-1]
