"""Writes a recap from its title to its end, for the whole table or for one player."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from django.db.models import Max, Min

from campaigns.core.presenters.phrases import plain
from campaigns.core.presenters.status import as_they_look, in_company
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.journal.entries import history_lines
from campaigns.models import Character, Event, Passage
from campaigns.story.chapters import WHOLE, Chapter, chapters_of
from campaigns.story.discord.text import escaped
from campaigns.story.recap.days import Leg, Telling
from campaigns.story.recap.scope import Span
from campaigns.story.recap.tellings import Stretch, Tellings
from rules.units.clock import format_clock
from rules.units.distances import format_distance
from rules.units.words import listed

MOST_LINES = 1000
EVENTS_A_LINE = 8


def write_recap(tellings: Tellings, span: Span, reader: Character | None) -> str:
    scene = tellings.scene
    chapter = span.chapter
    parts = [f"# {escaped(scene.campaign.name)}" + (f": {escaped(str(reader))}" if reader else "")]
    if chapter.id != WHOLE:
        parts.append(f"## {escaped(chapter.title)}")
    start, end = span.covered()
    parts.append(f"*From {format_clock(start)} to {format_clock(end)}.*")
    told = _for_player(scene, span, reader) if reader else _for_table(tellings, span)
    parts += list(told) or ["Nothing to tell."]
    if not chapter.next_start and (not span.times or span.times[1] >= scene.clock):
        parts.append(_party_now(scene))
    return "\n\n".join(filter(None, parts)) + "\n"


def _for_player(scene: PlayersScene, span: Span, row: Character) -> Iterator[str]:
    """Yields what their sheet tells, line by line."""
    theirs = span.events(scene.history(row))
    if span.chapter.id != WHOLE:
        # Without these bounds, the database would pass over all that ever happened to them.
        ids = span.events(Event.objects.all()).aggregate(low=Min("id"), high=Max("id"))
        theirs = theirs.filter(id__range=(ids["low"] or 0, ids["high"] or 0))
    newest = theirs[: EVENTS_A_LINE * MOST_LINES]
    lines = history_lines(history.read_with_versions(newest), dark=row.in_the_dark)[::-1]
    if len(lines) > MOST_LINES:
        yield f"Only the last {MOST_LINES:,} lines are given."
    for day, group in groupby(lines[-MOST_LINES:], key=lambda line: line.when.split(", ")[0]):
        yield f"## {day}"
        yield "\n".join(
            f"- {line.when.split(', ')[1]} **{escaped(str(row))}**: {escaped(plain(line.phrase))}"
            for line in group
        )


def _for_table(tellings: Tellings, span: Span) -> Iterator[str]:
    """Yields what all of them may know: a paragraph for each day, with the public notes."""
    chapters = chapters_of(tellings.scene)
    sections = list(_sections(span))
    stretches = [Stretch(part, [one.after for one in breaks]) for part, breaks in sections]
    legs = []
    for (part, breaks), telling in zip(sections, tellings.of(stretches), strict=True):
        if part.chapter.start is not span.chapter.start:
            yield f"## {escaped(chapters[part.chapter.id].title)}"
        yield from _with_notes(telling, breaks, chapters)
        legs += telling.legs
    if distance := _distance_in_all(legs):
        yield f"In all, the party walked {distance}."


def _sections(span: Span) -> Iterator[tuple[Span, list[Passage]]]:
    """Yields each chapter of it, with its public notes. A span between two times stays whole."""
    chapter = span.chapter
    breaks: list[Passage] = []
    for one in span.public_chapters_and_notes():
        if one.is_chapter and not span.times:
            yield Span(replace(chapter, next_start=one)), breaks
            chapter = replace(chapter, id=one.pk, start=one)
            breaks = []
        else:
            breaks.append(one)
    yield Span(chapter, span.times), breaks


def _with_notes(
    telling: Telling, breaks: list[Passage], chapters: dict[str, Chapter]
) -> Iterator[str]:
    if telling.cut_at:
        yield "It is too long to tell whole, so this is only how it ends."
    day = None
    for run, following in zip(telling.runs, [*breaks, None], strict=True):
        for told_of, text in run:
            yield text if told_of == day else f"**Day {told_of + 1}.** {text}"
            day = told_of
        if not following or following.after < telling.cut_at:
            continue
        if following.is_chapter:
            day = None
            yield f"## {escaped(chapters[following.pk].title)}"
        else:
            note = following.text.splitlines()
            yield "\n".join(f"> {escaped(line)}" for line in note if line.strip())


def _distance_in_all(legs: list[Leg]) -> str:
    """Returns how far the whole party walked, if that is told over more than one day."""
    if len({leg.day for leg in legs}) < 2 or not all(leg.is_whole_party for leg in legs):
        return ""
    longest = max(legs, key=lambda leg: leg.feet)
    return format_distance(sum(leg.feet for leg in legs), longest.unit)


def _party_now(scene: PlayersScene) -> str:
    alike = defaultdict(list)
    for name, condition in as_they_look(scene, in_company(scene)):
        alike[condition].append(name)
    told = [_standing(names, condition) for condition, names in alike.items()]
    return f"**The party now.** {escaped(' '.join(told))}" if told else ""


def _standing(names: list[str], condition: str) -> str:
    if condition[0].isdigit():
        return " ".join(f"{name}: {condition}." for name in names)
    if condition.startswith("looks "):
        verb = "look" if len(names) > 1 else "looks"
        return f"{listed(names)} {verb} {condition.removeprefix('looks ')}."
    return f"{listed(names)} {'are' if len(names) > 1 else 'is'} {condition}."
