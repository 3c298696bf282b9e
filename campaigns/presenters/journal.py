"""The journal: entries, newest first, each with a line of working for each thing that happened."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from campaigns import history, models, queries
from campaigns.presenters.phrases import Phrase, listed
from campaigns.presenters.titles import title
from campaigns.presenters.wordings import WORDINGS
from campaigns.presenters.working import HALTS, VERDICTS
from campaigns.queries import Scene
from rules.actions.amending import groups_of
from rules.clock import format_clock
from rules.ruleset import Ruleset

LINES_OF_HISTORY = 60
_ASIDES = {"creep", "halted", "concentration", "spell-ended"}
_OPENERS = {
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
    more: int = 0
    is_last: bool = False
    has_party: bool = False


def entry_title(entry: models.Entry) -> str:
    return title(queries.rules_at(entry.version_id), queries.action_of(entry))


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
    start = clock = format_clock(events[0].at if events else entry.started)
    lines = []
    for run in runs(event for event in events if event.kind != "joined"):
        when = format_clock(run[0].at)
        lines.append(Line(name_in(scene, run[0]), when * (when != clock), working(rules, run)))
        clock = when
    return Item(
        id=entry.pk,
        title=title(rules, action),
        when=start,
        lines=lines,
        more=entry.event_count - len(events) if whole else 0,
        is_last=entry.number == scene.campaign.cursor,
        has_party=bool(groups_of(action)),
    )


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
            results[name_in(scene, event) or "The enemy"].append(told)
    parts = [f"{who}: {', '.join(told[-3:])}" for who, told in results.items()]
    unsettled = [c.name for c in scene.world.party if c.active and c.day and c.day.unsettled]
    if unsettled and not scene.owed:
        parts.append(f"Still in radiation: {listed(unsettled)}")
    return " · ".join([entry_title(entry), *parts])


def _in_brief(event: models.Event) -> str:
    data = event.data
    match event.kind:
        case "save":
            return VERDICTS[data["result"]].text
        case "attack":
            return f"{'misses' if data['result'] == 'miss' else 'hits'} {data['target']}"
        case "damage" if data["points"]:
            return f"−{data['points']} Con"
        case "exhausted":
            return f"+{data['levels']} exhaustion"
    return {"onset": "falls sick", "death": "dies", "recovered": "recovers"}.get(event.kind, "")
