"""Words the latest of a character's history, with the counter's repeated peaks folded."""

from typing import NamedTuple

from campaigns.core.presenters.phrases import level_tag
from campaigns.core.registry import wording_of
from campaigns.core.scene import rules_at
from campaigns.core.storage.history import Stored
from campaigns.journal.entries import Line, history_lines
from rules.engine.events import CounterPeaked, Event
from rules.units.clock import format_clock

LINES_SHOWN = 12
EVENTS_TOLD = 48

Versioned = tuple[str, Event]


class Recent(NamedTuple):
    lines: list[Line]
    has_more: bool


class Fold(NamedTuple):
    """A fold is some events, newest first, and the peaks that are told after them."""

    events: list[Versioned]
    peaks: list[tuple[str, CounterPeaked]]


def recent_history(known: list[Stored], *, dark: bool) -> Recent:
    """Words the first of the `known` events, which are newest first."""
    # Peaks are not counted, so that a run of them cannot crowd out all else.
    others = [place for place, one in enumerate(known) if one.kind != CounterPeaked.kind]
    count = others[EVENTS_TOLD] if len(others) > EVENTS_TOLD else len(known)
    events = [stored.loaded() for stored in known[:count]]
    lines: list[Line] = []
    has_folded = not dark and any(wording_of(rules_at(key), e).sums_up for key, e in events)
    for fold in _folds(events):
        if len(lines) > LINES_SHOWN:
            break
        lines += history_lines(fold.events, dark=dark, most=LINES_SHOWN + 1)
        if len(fold.peaks) > 1:
            lines.append(_peaks_line(fold.peaks))
            has_folded = True
        else:
            lines += history_lines(list(fold.peaks), dark=dark)
    is_cut = count < len(known)
    has_more = is_cut or has_folded or len(lines) > LINES_SHOWN
    # The oldest line may have lost its cause.
    return Recent((lines[:-1] if is_cut else lines)[:LINES_SHOWN], has_more)


def _folds(events: list[Versioned]) -> list[Fold]:
    """Folds a peak into the next one if nothing came between them, or if it read the same."""
    folds = [Fold([], [])]
    for version, event in events:
        last = folds[-1]
        if not isinstance(event, CounterPeaked):
            if last.peaks:
                folds.append(Fold([], []))
            folds[-1].events.append((version, event))
            continue
        newer = folds[-2].peaks if len(folds) > 1 and not last.peaks else []
        is_repeat = bool(newer) and newer[-1][1].level == event.level
        (newer if is_repeat else last.peaks).append((version, event))
    return folds


def _peaks_line(peaks: list[tuple[str, CounterPeaked]]) -> Line:
    version, worst = max(peaks, key=lambda pair: rules_at(pair[0]).heat(pair[1].level))
    tag = level_tag(rules_at(version), worst.level)
    times = f"{len(peaks)} times since {format_clock(peaks[-1][1].at)}"
    when = format_clock(peaks[0][1].at)
    if all(peak.level == worst.level for _, peak in peaks):
        return Line("", when, ["the Geiger counter peaks at ", tag, f", {times}"])
    return Line("", when, [f"the Geiger counter peaks {times}, at worst ", tag])
