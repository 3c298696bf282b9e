"""The journal: entries, newest first, each with a line for each chain of cause and effect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec import structs

from campaigns import history, models, queries
from campaigns.presenters.event_wordings import HALTS, gm_phrase, wording_of
from campaigns.presenters.phrases import Phrase
from campaigns.presenters.titles import Telling, title
from campaigns.queries import Scene
from rules.actions.amending import groups_of
from rules.engine.events import Event, GearUsed, Halted, Joined, Save, Suppressed
from rules.ruleset import Ruleset
from rules.units.clock import format_clock
from rules.units.words import listed

LINES_OF_HISTORY = 60
Chain = list[Event]
"""A cause and its effects, which the journal tells in one line."""


@dataclass(frozen=True)
class Line:
    who: str
    when: str
    phrase: Phrase


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    when: str
    lines: list[Line]
    earlier: int = 0
    """How many events come before its lines."""
    is_last: bool = False
    has_party: bool = False


def entry_title(scene: Scene, entry: models.Entry) -> str:
    party = {character.id: character.name for character in scene.world.party}
    rules, passed = queries.rules_at(entry.version_id), entry.ended - entry.started
    return title(Telling(rules, party, passed, bool(entry.left)), queries.action_of(entry))


def of_character(scene: Scene, who: str, before: str) -> tuple[list[Item], str]:
    """A page of their events, and what to ask for to get the next, if there is one."""
    skipped = int(before) if before.isdecimal() and len(before) < 10 else 0
    heavy = (f"entry__{field}" for field in history.HEAVY_FIELDS)
    theirs = history.events_of([who]).select_related("entry").defer(*heavy)
    events = list(theirs[skipped : skipped + LINES_OF_HISTORY + 1])
    by_entry = groupby(events[:LINES_OF_HISTORY], key=lambda event: event.entry)
    items = [item(scene, entry, [row.typed for row in group][::-1]) for entry, group in by_entry]
    return items, str(skipped + LINES_OF_HISTORY) if len(events) > LINES_OF_HISTORY else ""


def item(scene: Scene, entry: models.Entry, events: list[Event], *, whole: bool = False) -> Item:
    rules, action = queries.rules_at(entry.version_id), queries.action_of(entry)
    earlier = entry.event_count - len(events) if whole else 0
    chains = chains_of(rules, (event for event in events if not isinstance(event, Joined)))
    if earlier and len(chains) > 1:
        # The first chain may have lost its cause.
        earlier += len(chains.pop(0))
    start = clock = format_clock(events[0].at if events and not earlier else entry.started)
    lines = []
    for chain, names in _shared(scene, rules, chains):
        when = format_clock(chain[0].at)
        lines.append(Line(names, "" if when == clock else when, chain_phrase(rules, chain)))
        clock = when
    return Item(
        id=entry.pk,
        title=entry_title(scene, entry),
        when=start,
        lines=lines,
        earlier=earlier,
        is_last=entry.number == scene.campaign.cursor,
        has_party=bool(groups_of(action)),
    )


def _shared(scene: Scene, rules: Ruleset, chains: list[Chain]) -> Iterator[tuple[Chain, str]]:
    """Each chain with its character's name. What befalls a group as one is told once."""

    def likeness(chain: Chain) -> object:
        if wording_of(rules, chain[0]).place != "group":
            return id(chain)
        return [structs.replace(event, who=None, numbers={}) for event in chain]

    for _, alike in groupby(chains, key=likeness):
        group = list(alike)
        yield group[0], listed([name_in(scene, chain[0]) for chain in group])


def name_in(scene: Scene, event: Event) -> str:
    return scene.name(event.who) or event.foe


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
    """Each cause leads to its effect, and asides come last."""

    def is_aside(event: Event) -> bool:
        return wording_of(rules, event).place == "aside"

    phrase: Phrase = []
    for event in sorted(chain, key=is_aside):
        if phrase:
            phrase.append(" · " if is_aside(event) else " → ")
        phrase += gm_phrase(rules, event)
    return phrase


def halts(scene: Scene) -> list[str]:
    """Why the last action stopped short."""
    events = history.halts(scene.last_entry) if scene.last_entry else ()
    return [
        f"{scene.name(e.who)} {HALTS[e.reason]}.".strip() for e in events if isinstance(e, Halted)
    ]


def summary(scene: Scene) -> str:
    """The last action in a breath, for a screen on which the journal is out of sight."""
    entry = scene.last_entry
    if not entry:
        return ""
    results = defaultdict(list)
    for event in scene.last_events if entry.event_count <= history.EVENTS_AN_ENTRY else ():
        in_brief = wording_of(scene.rules, event).in_brief
        if in_brief and (told := in_brief(event)):
            about = event.target if isinstance(event, Suppressed) else name_in(scene, event)
            results[about or "The enemy"].append(told)
    parts = [f"{who}: {', '.join(told[-3:])}" for who, told in results.items()]
    unsettled = [c.name for c in scene.world.party if c.active and c.unsettled]
    if unsettled and not scene.owed:
        parts.append(f"Still in radiation: {listed(unsettled)}")
    return " · ".join([entry_title(scene, entry), *parts])
