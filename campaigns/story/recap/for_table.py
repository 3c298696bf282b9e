"""The whole table's recap: a paragraph of prose for each day, with the public notes in place."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from campaigns.core.secrets import PlayersScene, as_they_look
from campaigns.journal.chronicle.facts import Doing, Fact, unbroken
from campaigns.journal.chronicle.names import KnownNames
from campaigns.models import Passage
from campaigns.story.chapters import chapters_of, clocks_after
from campaigns.story.discord.text import escaped
from campaigns.story.recap.fortunes import acts, fortunes
from campaigns.story.recap.scope import Span, chronicle_of, doings_in
from campaigns.story.recap.sentences import sentences
from campaigns.story.recap.travels import readings, travels
from rules.engine.events import Event
from rules.engine.ledger import Journey
from rules.units.clock import DAY
from rules.units.distances import format_distance
from rules.units.words import listed


def paragraphs(scene: PlayersScene, span: Span) -> Iterator[str]:
    names = KnownNames(scene, scene.campaign.cursor)
    chronicle = chronicle_of(scene, span, names)
    doings = doings_in(chronicle)
    facts: list[Fact[Any]] = [*doings, *chronicle.events]
    facts.sort(key=lambda fact: fact.place)
    passages = _passages(scene, span)
    if chronicle.is_cut:
        yield "It is too long to tell whole, so this is only how it ends."
        passages = [one for one in passages if facts and one.after >= facts[0].number]
    titles = {key: chapter.title for key, chapter in chapters_of(scene.campaign).items()}
    afters = [passage.after for passage in passages]
    runs = defaultdict(list)
    for fact in facts:
        runs[bisect_left(afters, fact.number)].append(fact)
    day = None
    for place, passage in enumerate([*passages, None]):
        for told_of, text in _days(scene, runs[place], names):
            yield text if told_of == day else f"**Day {told_of + 1}.** {text}"
            day = told_of
        if passage and passage.is_chapter:
            day = None
            yield f"## {escaped(titles[passage.pk])}"
        elif passage:
            yield "\n".join(
                f"> {escaped(line)}" for line in passage.text.splitlines() if line.strip()
            )
    if distance := _distance_in_all(doings):
        yield f"In all, the party walked {distance}."


def as_they_stand(scene: PlayersScene) -> str:
    alike = defaultdict(list)
    for name, condition in as_they_look(scene.rules, scene.world.party):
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


def _passages(scene: PlayersScene, span: Span) -> list[Passage]:
    found = span.chapter.passages(scene).exclude(kind=Passage.Kind.PRIVATE)
    passages = list(found.exclude(pk=span.chapter.id))
    if not span.times:
        return passages
    start, end = span.times
    clocks = clocks_after(scene, {one.after for one in passages})
    return [one for one in passages if start <= clocks[one.after] <= end]


def _days(
    scene: PlayersScene, facts: list[Fact[Any]], names: KnownNames
) -> Iterator[tuple[int, str]]:
    for day, group in groupby(unbroken(facts), key=lambda fact: fact.at // DAY):
        of_day = list(group)
        events = [fact for fact in of_day if isinstance(fact.what, Event)]
        deeds = [*travels(of_day, names), *acts(scene, of_day)]
        deeds += [*readings(events), *fortunes(scene, events, names)]
        if deeds:
            yield day, escaped(" ".join(sentences(deeds, scene.world.characters)))


def _distance_in_all(facts: list[Fact[Doing]]) -> str:
    """Only if their journey is told over more than one day."""
    legs = [(f.at // DAY, f.what) for f in facts if isinstance(f.what, Journey)]
    if len({day for day, _ in legs}) < 2 or not all(leg.is_whole_party for _, leg in legs):
        return ""
    longest = max((leg for _, leg in legs), key=lambda leg: leg.feet)
    return format_distance(sum(leg.feet for _, leg in legs), longest.unit)
