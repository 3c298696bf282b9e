"""Words the journal's entries, with a line for each chain of cause and effect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec import structs

from campaigns import models
from campaigns.core.presenters.phrases import (
    Phrase,
    Reminder,
    Working,
    joined,
    name_of,
    named,
    names_of,
    plain,
)
from campaigns.core.presenters.wording import TitleContext, title
from campaigns.core.registry import gm_phrase, player_phrase, wording_of
from campaigns.core.scene import Scene, action_of, rules_at
from campaigns.core.storage import history
from campaigns.journal.chronicle import of_entries
from campaigns.journal.outcome import gist, results
from rules.actions.time import groups_of
from rules.engine.events import CheckEvent, CounterPeaked, Event, GearUsed, Joined, Save
from rules.ruleset import Ruleset
from rules.units.clock import format_clock
from rules.units.words import listed

Chain = list[Event]
Subject = tuple[tuple[str, str], ...]
"""A line is about these, each given as an id and a foe's name. The journal outlives a foe."""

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
    return wording.position in ("opens", "group") and not is_its_result


def chain_phrase(rules: Ruleset, chain: Chain) -> Phrase:
    """Words a save and its effects, then what called for it, then asides, and last the working."""
    saves = [place for place, event in enumerate(chain) if isinstance(event, Save)]
    lead = saves[0] if saves and not isinstance(chain[0], CheckEvent) else 0
    causes = []
    effects = []
    asides = []
    workings = []
    reminders: Phrase = []
    for place, event in enumerate(chain):
        phrase = gm_phrase(rules, event)
        workings += [part.parts for part in phrase if isinstance(part, Working)]
        reminders += [part for part in phrase if isinstance(part, Reminder)]
        told = result_only(phrase)
        if wording_of(rules, event).position == "aside":
            asides.append(told)
        elif place < lead:
            causes.append(told)
        else:
            effects.append(told)
    result = joined([joined(effects, " → "), joined(causes, " → "), *asides], " · ") + reminders
    return [*result, Working(joined(workings, " · "))] if workings else result


def result_only(phrase: Phrase) -> Phrase:
    return [part for part in phrase if not isinstance(part, Working | Reminder)]


@dataclass(frozen=True)
class Line:
    who: str
    when: str
    phrase: Phrase
    opens_to: str = ""
    """If the line sums up a character's folded events, this is their id."""
    matches_search: bool = False
    is_shared: bool = False
    """A shared line names several characters, who would not fit in the column of names."""


@dataclass(frozen=True)
class CrowdLine:
    """A crowd has one line, which opens to those of its members."""

    who: str
    text: str
    lines: list[Line]


@dataclass(frozen=True)
class Item:
    """An item is an entry as a page shows it."""

    id: str
    title: str
    when: str
    lines: list[Line]
    crowds: list[CrowdLine]
    earlier_events: int
    is_last: bool
    has_party: bool
    played: int
    """It changes whenever the entry is played again."""


def entry_title(scene: Scene, entry: models.Entry) -> str:
    passed = entry.ended - entry.started
    told = TitleContext(rules_at(entry.version_id), scene.world.party, passed, bool(entry.left))
    return title(told, action_of(entry))


def of_character(scene: Scene, who: str, before: str) -> tuple[list[Item], str]:
    """Returns a page of their events, and what to ask for to get the next, if there is one."""
    skipped = int(before) if before.isdecimal() and len(before) < 10 else 0
    heavy = (f"entry__{field}" for field in history.HEAVY_FIELDS)
    theirs = history.events_of([who], folded=False).select_related("entry").defer(*heavy)
    events = list(theirs[skipped : skipped + LINES_OF_HISTORY + 1])
    by_entry = groupby(events[:LINES_OF_HISTORY], key=lambda event: event.entry)
    items = [item(scene, entry, [row.typed for row in group][::-1]) for entry, group in by_entry]
    return items, str(skipped + LINES_OF_HISTORY) if len(events) > LINES_OF_HISTORY else ""


def item(scene: Scene, entry: models.Entry, events: list[Event], *, whole: bool = False) -> Item:
    """Words the events. For a `whole` entry, it folds each crowd and counts what is left out."""
    rules = rules_at(entry.version_id)
    folded = scene.crowded if whole else set()
    told = worth_telling(events)
    unfolded = [event for event in told if event.who not in folded]
    earlier = history.events_left_out(entry, events) if whole else 0
    is_cut = earlier > 0 and len(unfolded) == history.EVENTS_AN_ENTRY
    chains = chains_of(rules, unfolded)
    if is_cut and len(chains) > 1:
        # The first chain may have lost its cause.
        earlier += len(chains.pop(0))
    start = opening_time(entry, [] if earlier else told)
    return Item(
        id=entry.pk,
        title=entry_title(scene, entry),
        when=start,
        lines=_lines(scene, rules, chains, start),
        crowds=_crowd_lines(scene, entry, told, start) if folded else [],
        earlier_events=earlier,
        is_last=entry.number == scene.campaign.cursor,
        has_party=bool(groups_of(action_of(entry))),
        played=entry.played,
    )


def worth_telling(events: Iterable[Event]) -> list[Event]:
    # The title says who joined, and the GM knows what any counter read.
    return [event for event in events if not isinstance(event, Joined | CounterPeaked)]


def opening_time(entry: models.Entry, told: list[Event]) -> str:
    has_moment = told and not wording_of(rules_at(entry.version_id), told[0]).sums_up
    return format_clock(told[0].at if has_moment else entry.started)


def ticks(entry: models.Entry, events: list[Event]) -> list[Line]:
    """Returns the lines that a run opens to. Its own line has given any reminder."""
    rules = rules_at(entry.version_id)
    lines = []
    for chain in chains_of(rules, events):
        phrase: Phrase = [p for p in chain_phrase(rules, chain) if not isinstance(p, Reminder)]
        lines.append(Line("", format_clock(chain[0].at).partition(", ")[2], phrase))
    return lines


def _lines(scene: Scene, rules: Ruleset, chains: list[Chain], clock: str) -> list[Line]:
    lines = []
    for chain, subject in shared_chains(rules, chains):
        is_run = wording_of(rules, chain[0]).sums_up
        # A run has no one moment, unless it ends in something else.
        when = clock if is_run and len(chain) == 1 else format_clock(chain[0].at)
        opens_to = (chain[0].who or "") if is_run else ""
        phrase = chain_phrase(rules, chain)
        names = subject_names(scene, subject)
        shown = "" if when == clock else when
        lines.append(Line(names, shown, phrase, opens_to, is_shared=len(subject) > 1))
        clock = when
    return lines


def _crowd_lines(
    scene: Scene, entry: models.Entry, events: list[Event], clock: str
) -> list[CrowdLine]:
    crowds = defaultdict(list)
    for event in events:
        if event.who in scene.crowded:
            crowds[scene.world.characters[event.who].crowd].append(event)
    if not crowds:
        return []
    rules = rules_at(entry.version_id)
    chronicle = of_entries(scene, [entry], events)
    found = []
    for crowd, theirs in crowds.items():
        lines = _lines(scene, rules, chains_of(rules, theirs), clock)
        members = scene.world.members(crowd, with_offstage=True)
        text = gist(chronicle, members) or _commonest_result(lines)
        found.append(CrowdLine(name_of(members), text, lines))
    return found


def _commonest_result(lines: list[Line]) -> str:
    results = Counter(plain(result_only(line.phrase)) for line in lines)
    commonest, times = results.most_common(1)[0]
    return commonest if times == len(lines) else f"{commonest}, and more"


def shared_chains(rules: Ruleset, chains: list[Chain]) -> Iterator[tuple[Chain, Subject]]:
    """Yields each chain with whom it is about. What befalls a group as one is told once."""

    def likeness(chain: Chain) -> object:
        if wording_of(rules, chain[0]).position != "group":
            return id(chain)
        return [structs.replace(event, who=None, foe="", numbers={}) for event in chain]

    for _, alike in groupby(chains, key=likeness):
        group = list(alike)
        yield group[0], tuple((chain[0].who or "", chain[0].foe) for chain in group)


def subject_names(scene: Scene, subject: Subject) -> str:
    characters = scene.world.characters
    gone = [foe for who, foe in subject if who not in characters]
    return listed(names_of(characters[who] for who, _ in subject if who in characters) + gone)


def name_in(scene: Scene, event: Event) -> str:
    return scene.name(event.who) or event.foe


def result_line(scene: Scene) -> str:
    """Tells the last action in a breath, for a screen on which the journal is out of sight."""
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
    """Words one character's events, newest first. Each comes with its ruleset version."""
    if dark:
        return [
            Line("", format_clock(event.at), player_phrase(rules_at(key), event))
            for key, event in events[:most]
        ]
    chains = []
    for key, pairs in groupby(reversed(events), key=lambda pair: pair[0]):
        rules = rules_at(key)
        chains += [(rules, chain) for chain in chains_of(rules, (e for _, e in pairs))]
    return [
        Line("", format_clock(chain[0].at), chain_phrase(rules, chain))
        for rules, chain in chains[::-1][:most]
    ]
