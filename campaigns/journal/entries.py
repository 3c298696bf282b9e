"""The journal: entries, newest first, each with a line for each chain of cause and effect."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec import structs

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core.presenters.crowds import name_of, named, names_of
from campaigns.core.presenters.events import gm_phrase, player_phrase, wording_of
from campaigns.core.presenters.phrases import Phrase, Reminder, Working, joined, plain
from campaigns.core.presenters.titles import Telling, title
from campaigns.core.scene import Scene
from campaigns.core.storage import history
from campaigns.journal.chronicle.reading import of_entries
from campaigns.journal.results import results, story
from rules.actions.time import groups_of
from rules.engine.events import CounterPeaked, D20Event, Event, GearUsed, Joined, Save
from rules.ruleset import Ruleset
from rules.units.clock import format_clock
from rules.units.words import listed

Chain = list[Event]

LINES_OF_HISTORY = 60


def chains_of(rules: Ruleset, events: Iterable[Event]) -> list[Chain]:
    chains: list[Chain] = []
    for event in events:
        if not chains or _opens_a_chain(rules, event, after=chains[-1][-1]):
            chains.append([])
        chains[-1].append(event)
    return chains


def _opens_a_chain(rules: Ruleset, event: Event, after: Event) -> bool:
    if (after.who, after.at) != (event.who, event.at) or (isinstance(event, Save) and event.daily):
        return True
    wording = wording_of(rules, event)
    is_its_result = isinstance(after, (GearUsed, *wording.continues))
    return wording.place in ("opens", "group") and not is_its_result


def chain_phrase(rules: Ruleset, chain: Chain) -> Phrase:
    """A save and its effects, then what called for it, then asides, and last all the working."""
    saves = [place for place, event in enumerate(chain) if isinstance(event, Save)]
    lead = saves[0] if saves and not isinstance(chain[0], D20Event) else 0
    causes, effects, asides, workings = [], [], [], []
    reminders: Phrase = []
    for place, event in enumerate(chain):
        phrase = gm_phrase(rules, event)
        workings += [part.parts for part in phrase if isinstance(part, Working)]
        reminders += [part for part in phrase if isinstance(part, Reminder)]
        told: Phrase = [part for part in phrase if not isinstance(part, Working | Reminder)]
        if wording_of(rules, event).place == "aside":
            asides.append(told)
        elif place < lead:
            causes.append(told)
        else:
            effects.append(told)
    result = joined([joined(effects, " → "), joined(causes, " → "), *asides], " · ") + reminders
    return [*result, Working(joined(workings, " · "))] if workings else result


@dataclass(frozen=True)
class Line:
    who: str
    when: str
    phrase: Phrase
    opens_to: str = ""
    """The id of a character whose folded events it sums up."""
    is_hit: bool = False
    """Whether it holds what was searched for."""


@dataclass(frozen=True)
class Fold:
    """A crowd's one line, which opens to those of its members."""

    who: str
    phrase: Phrase
    lines: list[Line]


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    when: str
    lines: list[Line]
    folds: list[Fold]
    earlier: int = 0
    """How many events come before its lines."""
    is_last: bool = False
    has_party: bool = False
    played: int = 0
    """It changes whenever the entry is played again."""


def entry_title(scene: Scene, entry: models.Entry) -> str:
    rules, passed = queries.rules_at(entry.version_id), entry.ended - entry.started
    told = Telling(rules, scene.world.party, passed, bool(entry.left))
    return title(told, queries.action_of(entry))


def of_character(scene: Scene, who: str, before: str) -> tuple[list[Item], str]:
    """A page of their events, and what to ask for to get the next, if there is one."""
    skipped = int(before) if before.isdecimal() and len(before) < 10 else 0
    heavy = (f"entry__{field}" for field in history.HEAVY_FIELDS)
    theirs = history.events_of([who], folded=False).select_related("entry").defer(*heavy)
    events = list(theirs[skipped : skipped + LINES_OF_HISTORY + 1])
    by_entry = groupby(events[:LINES_OF_HISTORY], key=lambda event: event.entry)
    items = [item(scene, entry, [row.typed for row in group][::-1]) for entry, group in by_entry]
    return items, str(skipped + LINES_OF_HISTORY) if len(events) > LINES_OF_HISTORY else ""


def item(scene: Scene, entry: models.Entry, events: list[Event], *, whole: bool = False) -> Item:
    """If it stands for the `whole` entry, it folds each crowd and counts what it leaves out."""
    rules, action = queries.rules_at(entry.version_id), queries.action_of(entry)
    folded = scene.crowded if whole else set()
    # The title says who joined, and the GM knows what any counter read.
    told = [event for event in events if not isinstance(event, Joined | CounterPeaked)]
    unfolded = [event for event in told if event.who not in folded]
    earlier = history.events_left_out(entry, events) if whole else 0
    is_cut = earlier > 0 and len(unfolded) == history.EVENTS_AN_ENTRY
    chains = chains_of(rules, unfolded)
    if is_cut and len(chains) > 1:
        # The first chain may have lost its cause.
        earlier += len(chains.pop(0))
    is_at_its_start = told and not earlier and not wording_of(rules, told[0]).sums_up
    start = format_clock(told[0].at if is_at_its_start else entry.started)
    return Item(
        id=entry.pk,
        title=entry_title(scene, entry),
        when=start,
        lines=_lines(scene, rules, chains, start),
        folds=_folds(scene, entry, told, start) if folded else [],
        earlier=earlier,
        is_last=entry.number == scene.campaign.cursor,
        has_party=bool(groups_of(action)),
        played=entry.played,
    )


def ticks(entry: models.Entry, events: list[Event]) -> list[Line]:
    """What a line that sums up opens to. That line has given any reminder."""
    rules, lines = queries.rules_at(entry.version_id), []
    for chain in chains_of(rules, events):
        phrase: Phrase = [p for p in chain_phrase(rules, chain) if not isinstance(p, Reminder)]
        lines.append(Line("", format_clock(chain[0].at).partition(", ")[2], phrase))
    return lines


def _lines(scene: Scene, rules: Ruleset, chains: list[Chain], clock: str) -> list[Line]:
    lines = []
    for chain, names in _shared(scene, rules, chains):
        first, opens_to = chain[0], ""
        when = format_clock(first.at)
        if wording_of(rules, first).sums_up:
            # It has no one moment, unless it ends in something else.
            when, opens_to = when if len(chain) > 1 else clock, first.who or ""
        phrase = chain_phrase(rules, chain)
        lines.append(Line(names, "" if when == clock else when, phrase, opens_to))
        clock = when
    return lines


def _folds(scene: Scene, entry: models.Entry, events: list[Event], clock: str) -> list[Fold]:
    characters = scene.world.characters
    crowds = dict.fromkeys(characters[e.who].crowd for e in events if e.who in scene.crowded)
    if not crowds:
        return []
    rules, folds = queries.rules_at(entry.version_id), []
    chronicle = of_entries(scene, [entry], events)
    for crowd in crowds:
        theirs = (e for e in events if e.who in scene.crowded and characters[e.who].crowd == crowd)
        lines = _lines(scene, rules, chains_of(rules, theirs), clock)
        members = scene.world.members(crowd)
        gist = story(chronicle, members)
        folds.append(Fold(name_of(members), [gist] if gist else _what_most_share(lines), lines))
    return folds


def _what_most_share(lines: list[Line]) -> Phrase:
    """With no saves or milestones to count, the commonest result stands for the crowd."""
    results = [
        plain([p for p in line.phrase if not isinstance(p, Working | Reminder)]) for line in lines
    ]
    commonest, times = Counter(results).most_common(1)[0]
    return [commonest if times == len(lines) else f"{commonest}, and more"]


def _shared(scene: Scene, rules: Ruleset, chains: list[Chain]) -> Iterator[tuple[Chain, str]]:
    """Each chain with its character's name. What befalls a group as one is told once."""

    def likeness(chain: Chain) -> object:
        if wording_of(rules, chain[0]).place != "group":
            return id(chain)
        return [structs.replace(event, who=None, numbers={}) for event in chain]

    for _, alike in groupby(chains, key=likeness):
        group = list(alike)
        characters = [scene.world.characters.get(chain[0].who or "") for chain in group]
        gone = [chain[0].foe for chain, one in zip(group, characters, strict=True) if not one]
        yield group[0], listed(names_of(filter(None, characters)) + gone)


def name_in(scene: Scene, event: Event) -> str:
    return scene.name(event.who) or event.foe


def result_line(scene: Scene) -> str:
    """The last action in a breath, for a screen on which the journal is out of sight."""
    entry = scene.last_entry
    if not entry:
        return ""
    parts = [entry_title(scene, entry), *results(of_entries(scene, [entry], scene.last_events))]
    unsettled = [c for c in scene.world.party if c.unsettled and scene.around.levels(c)]
    if unsettled and not scene.owed:
        parts.append(f"Still in radiation: {named(unsettled)}")
    return " · ".join(parts)


def history_lines(
    events: list[tuple[str, Event]], *, dark: bool, most: int | None = None
) -> list[Line]:
    """The lines and the events are both newest first. Each event has its ruleset version."""
    if dark:
        return [
            Line("", format_clock(event.at), player_phrase(queries.rules_at(key), event))
            for key, event in events[:most]
        ]
    chains = []
    for key, pairs in groupby(reversed(events), key=lambda pair: pair[0]):
        rules = queries.rules_at(key)
        chains += [(rules, chain) for chain in chains_of(rules, (e for _, e in pairs))]
    return [
        Line("", format_clock(chain[0].at), chain_phrase(rules, chain))
        for rules, chain in chains[::-1][:most]
    ]
