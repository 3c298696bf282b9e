"""The journal: entries, newest first, each with a line of working for each thing that happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from campaigns import history, models, queries
from campaigns.presenters.phrases import Phrase, listed
from campaigns.presenters.titles import Telling, title
from campaigns.presenters.wordings import WORDINGS
from campaigns.presenters.working import HALTS, VERDICTS
from campaigns.queries import Scene
from rules.actions.amending import groups_of
from rules.ruleset import Ruleset
from rules.units.clock import format_clock

LINES_OF_HISTORY = 60
_ASIDES = {"creep", "halted", "concentration", "spell-ended"}
_OF_GROUPS = {"cut-short", "placed"}
_OPENERS = {
    *_OF_GROUPS,
    "entered",
    "exposure",
    "hit",
    "onset",
    "healed",
    "relieved",
    "cured",
    "cast",
    "spell-save",
    "reminder",
    "used",
}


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
    items = [item(scene, entry, list(group)[::-1]) for entry, group in by_entry]
    return items, str(skipped + LINES_OF_HISTORY) if len(events) > LINES_OF_HISTORY else ""


def item(
    scene: Scene, entry: models.Entry, events: list[models.Event], *, whole: bool = False
) -> Item:
    rules, action = queries.rules_at(entry.version_id), queries.action_of(entry)
    earlier = entry.event_count - len(events) if whole else 0
    chains = runs(event for event in events if event.kind != "joined")
    if earlier and len(chains) > 1:
        # The first chain may have lost its cause.
        earlier += len(chains.pop(0))
    start = clock = format_clock(events[0].at if events and not earlier else entry.started)
    lines = []
    for run, names in _shared(scene, chains):
        when = format_clock(run[0].at)
        lines.append(Line(names, when * (when != clock), working(rules, run)))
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


def _shared(
    scene: Scene, chains: list[list[models.Event]]
) -> Iterator[tuple[list[models.Event], str]]:
    """Each chain with its character's name. What befalls a group as one is told once."""

    def likeness(run: list[models.Event]) -> object:
        return [(e.kind, e.at, e.data) for e in run] if run[0].kind in _OF_GROUPS else id(run)

    for _, alike in groupby(chains, key=likeness):
        group = list(alike)
        yield group[0], listed([name_in(scene, run[0]) for run in group])


def name_in(scene: Scene, event: models.Event) -> str:
    return scene.name(event.character_id) or str(event.data.get("foe", ""))


def runs(events: Iterable[models.Event]) -> list[list[models.Event]]:
    """Gather events into chains of cause and effect."""
    chains: list[list[models.Event]] = []
    for event in events:
        last = chains[-1][-1] if chains else None
        after_its_save = last and last.kind == "spell-save" and event.kind == "hit"
        follows_use = last and last.kind == "used"
        opens = (
            event.kind in _OPENERS and not after_its_save and not follows_use
        ) or event.data.get("daily")
        if opens or not last or (last.character_id, last.at) != (event.character_id, event.at):
            chains.append([])
        chains[-1].append(event)
    return chains


def working(rules: Ruleset, run: list[models.Event]) -> Phrase:
    phrase: Phrase = []
    for event in sorted(run, key=lambda event: event.kind in _ASIDES):
        joint = " · " if event.kind in _ASIDES else " → "
        phrase += [joint * bool(phrase), *WORDINGS[event.kind](rules, event.data)]
    return phrase


def halts(scene: Scene) -> list[str]:
    """Why the last action stopped short."""
    events = history.halts(scene.last_entry) if scene.last_entry else ()
    return [f"{scene.name(e.character_id)} {HALTS[e.data['reason']]}.".strip() for e in events]


def summary(scene: Scene) -> str:
    """The last action in a breath, for a screen on which the journal is out of sight."""
    entry = scene.last_entry
    if not entry:
        return ""
    results = defaultdict(list)
    for event in scene.last_events if entry.event_count <= history.EVENTS_AN_ENTRY else ():
        if told := _in_brief(event):
            about = event.data["target"] if event.kind == "suppressed" else name_in(scene, event)
            results[about or "The enemy"].append(told)
    parts = [f"{who}: {', '.join(told[-3:])}" for who, told in results.items()]
    unsettled = [c.name for c in scene.world.party if c.active and c.day and c.day.unsettled]
    if unsettled and not scene.owed:
        parts.append(f"Still in radiation: {listed(unsettled)}")
    return " · ".join([entry_title(scene, entry), *parts])


def _in_brief(event: models.Event) -> str:
    data = event.data
    match event.kind:
        case "save":
            return VERDICTS[data["result"]].text
        case "attack":
            return f"{'misses' if data['result'] == 'miss' else 'hits'} {data['target']}"
        case "suppressed":
            return "suppressed"
        case "damage" if data["points"]:
            return f"−{data['points']} Con"
        case "exhausted":
            return f"+{data['levels']} exhaustion"
    return {"onset": "falls sick", "death": "dies", "recovered": "recovers"}.get(event.kind, "")
