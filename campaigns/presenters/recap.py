"""A span of play as Markdown that is safe to hand to players."""

import re
from itertools import groupby

from campaigns import history, models
from campaigns.presenters import secrets, sheet
from campaigns.presenters.crowds import names_of
from campaigns.presenters.event_wordings import wordings_under
from campaigns.presenters.journal import Line
from campaigns.presenters.phrases import plain
from campaigns.presenters.secrets import PlayersScene
from rules.units.clock import MINUTE, format_clock

MOST_EVENTS = 1000


def recap(scene: PlayersScene, start: int, end: int, reader: models.Character | None) -> str:
    """For one `reader`, what their sheet tells. For the whole table, what anyone could see."""
    span = (start, end + MINUTE - 1)
    lines = _of_character(scene, reader, span) if reader else _of_table(scene, span)
    parts = [
        f"# {_escaped(scene.campaign.name)}" + (f": {_escaped(str(reader))}" if reader else ""),
        f"From {format_clock(start)} to {format_clock(end)}.",
    ]
    if len(lines) > MOST_EVENTS:
        parts.append(f"Only the last {MOST_EVENTS:,} lines are given.")
    for day, group in groupby(lines[-MOST_EVENTS:], key=lambda line: line.when.split(", ")[0]):
        parts += [f"## {day}", "\n".join(map(_bullet, group))]
    if not lines:
        parts.append("Nothing to tell.")
    if span[1] >= scene.clock:
        looks = secrets.as_they_look(scene.rules, scene.world.party)
        states = [f"- **{_escaped(name)}**: {condition}" for name, condition in looks]
        parts += ["## The party now", "\n".join(states)]
    return "\n\n".join(parts) + "\n"


def _of_character(scene: PlayersScene, row: models.Character, span: tuple[int, int]) -> list[Line]:
    # A line is made of a handful of events.
    events = history.read_with_versions(
        scene.history(row).filter(at__range=span)[: 8 * MOST_EVENTS]
    )
    lines = sheet.history_lines(events, dark=row.in_the_dark)
    return [Line(str(row), line.when, line.phrase) for line in lines[::-1]]


def _of_table(scene: PlayersScene, span: tuple[int, int]) -> list[Line]:
    party = [character.id for character in scene.world.party]
    seen = {w.event.kind: w.seen_by_all for w in wordings_under(scene.rules) if w.seen_by_all}
    events = history.events_of(party, felt=True, kind__in=seen, at__range=span)
    events = events.exclude(entry=scene.withheld.entry, at__gt=scene.withheld.after)
    found = list(events.values_list("at", "kind", "character")[: MOST_EVENTS + 1])[::-1]
    told = (
        (name, format_clock(at), seen[kind])
        for (at, kind), alike in groupby(found, key=lambda event: event[:2])
        for name in names_of(scene.world.characters[who] for _, _, who in alike)
    )
    # What befalls someone several times in a minute is told once.
    return [Line(name, when, [text]) for name, when, text in dict.fromkeys(told)]


def _bullet(line: Line) -> str:
    return f"- {line.when.split(', ')[1]} **{_escaped(line.who)}**: {_escaped(plain(line.phrase))}"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|~&!@])", r"\\\1", " ".join(text.split()))
