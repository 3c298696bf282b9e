"""Writes a recap from its title to its end, for the whole table or for one player."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from campaigns.core.presenters.phrases import plain
from campaigns.core.presenters.status import as_they_look
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.journal.chronicle import Fact, of_selection
from campaigns.journal.entries import history_lines
from campaigns.models import Character, Passage
from campaigns.story.chapters import WHOLE, chapters_of, clocks_after
from campaigns.story.discord.text import escaped
from campaigns.story.known_names import KnownNames
from campaigns.story.recap.incidents import actions, counter_readings, personal_events
from campaigns.story.recap.scope import Span, activities_to_tell, entries_to_read, events_to_read
from campaigns.story.recap.sentences import sentences
from campaigns.story.recap.travels import travels
from rules.engine.events import Event
from rules.engine.ledger import Journey, Period
from rules.units.clock import DAY, format_clock
from rules.units.distances import format_distance
from rules.units.words import listed

MOST_LINES = 1000
EVENTS_A_LINE = 8


def write_recap(scene: PlayersScene, span: Span, reader: Character | None) -> str:
    chapter = span.chapter
    parts = [f"# {escaped(scene.campaign.name)}" + (f": {escaped(str(reader))}" if reader else "")]
    if chapter.id != WHOLE:
        parts.append(f"## {escaped(chapter.title)}")
    start, end = span.covered()
    parts.append(f"*From {format_clock(start)} to {format_clock(end)}.*")
    told = _for_player(scene, span, reader) if reader else _for_table(scene, span)
    parts += list(told) or ["Nothing to tell."]
    if not chapter.next_start and (not span.times or span.times[1] >= scene.clock):
        parts.append(_party_now(scene))
    return "\n\n".join(filter(None, parts)) + "\n"


def _for_player(scene: PlayersScene, span: Span, row: Character) -> Iterator[str]:
    """Yields what their sheet tells, line by line."""
    newest = span.events(scene.history(row))[: EVENTS_A_LINE * MOST_LINES]
    lines = history_lines(history.read_with_versions(newest), dark=row.in_the_dark)[::-1]
    if len(lines) > MOST_LINES:
        yield f"Only the last {MOST_LINES:,} lines are given."
    for day, group in groupby(lines[-MOST_LINES:], key=lambda line: line.when.split(", ")[0]):
        yield f"## {day}"
        yield "\n".join(
            f"- {line.when.split(', ')[1]} **{escaped(str(row))}**: {escaped(plain(line.phrase))}"
            for line in group
        )


def _for_table(scene: PlayersScene, span: Span) -> Iterator[str]:
    """Yields what all of them may know: a paragraph for each day, with the public notes."""
    names = KnownNames(scene, scene.campaign.cursor)
    entries = entries_to_read(scene, span)
    events = events_to_read(scene, span)
    chronicle = of_selection(scene, entries, events, names.redact, times=span.times)
    facts: list[Fact[Any]] = [*activities_to_tell(chronicle), *chronicle.events]
    facts.sort(key=lambda fact: fact.order)
    breaks = _chapters_and_notes(scene, span)
    if chronicle.is_cut:
        yield "It is too long to tell whole, so this is only how it ends."
        breaks = [one for one in breaks if facts and one.after >= facts[0].number]
    chapters = chapters_of(scene)
    runs = defaultdict(list)
    for fact in facts:
        runs[bisect_left(breaks, fact.number, key=lambda one: one.after)].append(fact)
    day = None
    for place, following in enumerate([*breaks, None]):
        for told_of, text in _days(scene, runs[place], names):
            yield text if told_of == day else f"**Day {told_of + 1}.** {text}"
            day = told_of
        if following and following.is_chapter:
            day = None
            yield f"## {escaped(chapters[following.pk].title)}"
        elif following:
            note = following.text.splitlines()
            yield "\n".join(f"> {escaped(line)}" for line in note if line.strip())
    if distance := _distance_in_all(facts):
        yield f"In all, the party walked {distance}."


def _chapters_and_notes(scene: PlayersScene, span: Span) -> list[Passage]:
    public = span.chapter.chapters_and_notes().exclude(kind=Passage.Kind.PRIVATE)
    found = list(public.exclude(pk=span.chapter.id))
    if not span.times:
        return found
    start, end = span.times
    clocks = clocks_after(scene, {one.after for one in found})
    return [one for one in found if start <= clocks[one.after] <= end]


def _days(
    scene: PlayersScene, facts: list[Fact[Any]], names: KnownNames
) -> Iterator[tuple[int, str]]:
    for day, group in groupby(_unbroken(facts), key=lambda fact: fact.at // DAY):
        of_day = list(group)
        events = [fact for fact in of_day if isinstance(fact.what, Event)]
        clauses = [*travels(of_day, names), *actions(scene, of_day)]
        clauses += [*counter_readings(events), *personal_events(scene, events, names)]
        if clauses:
            yield day, escaped(" ".join(sentences(clauses, scene.world.characters)))


def _unbroken(facts: Iterable[Fact[Any]]) -> list[Fact[Any]]:
    """Returns the facts with each stint or convalescence whole, though time stopped in it."""
    whole: list[Fact[Any]] = []
    latest: dict[object, int] = {}
    for fact in facts:
        if isinstance(period := fact.what, Period):
            key = type(period), period.who
            earlier = whole[latest[key]] if key in latest else None
            if earlier and (longer := earlier.what.followed_by(period)):
                whole[latest[key]] = earlier._replace(what=longer)
                continue
            latest[key] = len(whole)
        whole.append(fact)
    return whole


def _distance_in_all(facts: list[Fact[Any]]) -> str:
    """Returns how far the whole party walked, if that is told over more than one day."""
    legs = [(f.at // DAY, f.what) for f in facts if isinstance(f.what, Journey)]
    if len({day for day, _ in legs}) < 2 or not all(leg.is_whole_party for _, leg in legs):
        return ""
    longest = max((leg for _, leg in legs), key=lambda leg: leg.feet)
    return format_distance(sum(leg.feet for _, leg in legs), longest.unit)


def _party_now(scene: PlayersScene) -> str:
    alike = defaultdict(list)
    for name, condition in as_they_look(scene, scene.world.party):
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
