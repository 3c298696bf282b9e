"""Follows each of a character's sicknesses from its start to its end."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from django.utils.functional import cached_property

from campaigns.core.displays import SicknessChange
from campaigns.core.presenters.phrases import Tag, Working
from campaigns.core.registry import display_of
from campaigns.journal.chronicle import Fact
from campaigns.journal.entries import Line, chain_phrase, chains_of, result_only
from rules.engine.events import Corrected, Died, Event, GearUsed
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, format_past, plural

MOST_LINES = 24


@dataclass
class Sickness:
    name: Tag
    """This is the worst that it came to."""
    first_name: Tag
    beginning: Fact[Event]
    showing: Tag | None = None
    """This is what it was when they last felt it change. It is None while it only incubates."""
    end: Fact[Event] | None = None
    ending: Literal["", "recovery", "death", "other death"] = ""
    revival: Fact[Event] | None = None
    events: list[Fact[Event]] = field(default_factory=list)

    def note_turn(self, turn: SicknessChange | None, event: Event) -> None:
        if turn and turn.sickness:
            self.name = max(turn.sickness, self.name, key=lambda tag: tag.tone)
            self.showing = turn.sickness if event.felt else self.showing

    @property
    def outcome(self) -> str:
        began = format_clock(self.beginning.at)
        start = f"From {began}"
        if self.first_name != self.name:
            start = f"It began as {self.first_name.text} on {began}"
        if not self.end:
            end = "It is not yet over."
        elif self.ending == "other death":
            end = "It lasted until their death."
        else:
            rounds = self.end.elapsed - self.beginning.elapsed
            after = f" after {format_past(rounds)}" if rounds else ""
            end = f"{'Fatal' if self.ending == 'death' else 'Over'}{after}."
        if self.revival:
            end += f" They were brought back to life on {format_clock(self.revival.at)}."
        return f"{start}. {end}"

    @cached_property
    def lines(self) -> list[Line]:
        """Tells its course, or of a long one the start and the end."""
        lines = []
        for rules, facts in groupby(self.events, key=lambda fact: fact.rules):
            for chain in chains_of(rules, (fact.what for fact in facts)):
                result = result_only(chain_phrase(rules, chain))
                now = Working([standing(rules, chain[-1].numbers)])
                lines.append(Line("", format_clock(chain[0].at), [*result, now]))
        if len(lines) > MOST_LINES + 1:
            gap = Line("", "", [f"{plural(len(lines) - MOST_LINES, 'more line')} in between"])
            lines[MOST_LINES // 2 : -MOST_LINES // 2] = [gap]
        return lines


def sicknesses_in(events: Sequence[Fact[Event]], by_hand: Container[int]) -> list[Sickness]:
    found: list[Sickness] = []
    current: Sickness | None = None
    for _, at_once in groupby(events, key=lambda fact: (fact.number, fact.at)):
        # What came earlier in the same instant, such as a failed save, is a new one's cause.
        told: list[Fact[Event]] = []
        for fact in at_once:
            event = fact.what
            display = display_of(fact.rules).medical_record
            turn = display.sickness_change(fact.rules, event)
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
                current.end = fact
                current = None
    return found


def _after_revival(last: Sickness, revival: Fact[Event]) -> Sickness | None:
    """Returns the sickness that their death cut short, if it now goes on."""
    if last.ending == "recovery" or last.revival:
        return None
    if not display_of(revival.rules).medical_record.outlasts_death:
        last.revival = revival
        return None
    last.ending = ""
    last.end = None
    return last


def standing(rules: Ruleset, numbers: Mapping[str, int]) -> str:
    """Returns words such as “Con 9, Creep 2”."""
    series = display_of(rules).status.series(rules, dark=False)
    return ", ".join(f"{label} {numbers[key]:,}" for label, key in series.items())
