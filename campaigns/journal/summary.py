"""Tells the GM what an action came to: its results, what to narrate, and a long wait's summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from django.utils.text import capfirst

from campaigns import models
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.presenters.wording import VERDICTS
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, action_of, world_before
from campaigns.journal.chronicle import CharacterEvents, Chronicle, of_entries
from campaigns.party import conditions
from rules.actions.time import Continue, DropPlans, PressOn, Spend, TurnBack, Wait
from rules.engine.events import Save, Suppressed
from rules.engine.state import Character, World
from rules.engine.stops import LONG_WAIT
from rules.units.clock import DAY, format_past, plural
from rules.units.words import listed

MOST_ENTRIES = 100
MOST_MILESTONES = 6


def just_played(scene: Scene) -> Chronicle:
    """Returns the whole of a wait that has just ended, or else the last entry."""
    assert scene.last_entry
    entries = _entries_of_wait(scene) if _may_have_ended(scene) else [scene.last_entry]
    return of_entries(scene, entries, scene.last_events)


def _may_have_ended(scene: Scene) -> bool:
    """Tells whether the last action could be the end of a long wait. It takes no query."""
    last = scene.last_entry
    if not last or last.left or last.owed:
        return False
    action = action_of(last)
    if isinstance(action, Spend):
        return last.ended - last.started > LONG_WAIT
    return isinstance(action, Wait | Continue | PressOn | TurnBack | DropPlans)


def _entries_of_wait(scene: Scene) -> list[models.Entry]:
    """Returns those since the one that set the time running, oldest first."""
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor)
    newest = in_force.order_by("-number")
    count = 0
    for left, kind in newest.values_list("left", "action__do")[:MOST_ENTRIES]:
        if count and not left:
            break
        count += 1
        if kind == Spend.__struct_config__.tag:
            break
    return list(newest.defer("after", "rolls", "ledger")[:count])[::-1]


def results(chronicle: Chronicle) -> Iterator[str]:
    """Yields “Ada and Bea: passed” for those who fared alike, and then a line for each crowd."""
    scene = chronicle.scene
    alike = defaultdict(list)
    for fact in chronicle.events:
        if isinstance(fact.what, Suppressed):
            alike["suppressed"].append(fact.what.target)
    for who, events in chronicle.by_character.items():
        if who not in scene.crowded and (result := _result(events)):
            alike[result].append(scene.name(who) or events[0].what.foe or "The enemy")
    yield from (f"{listed(names)}: {result}" for result, names in alike.items())
    for crowd in gathered(one for one in scene.world.everyone if one.crowd):
        if told := gist(chronicle, crowd):
            yield f"{name_of(crowd)}: {told}"


def gist(chronicle: Chronicle, group: Sequence[Character]) -> str:
    """Returns “fell sick on Day 2” for one, or “3 fell sick” for a crowd, and then their saves."""
    members = [chronicle.events_of(character.id) for character in group]
    if len(group) == 1:
        latest = members[0].milestones[-MOST_MILESTONES:]
        told = [f"{text} on Day {fact.at // DAY + 1}" for fact, text in latest]
    else:
        reached = (dict.fromkeys(text for _, text in one.milestones) for one in members)
        counts = Counter(text for texts in reached for text in texts)
        told = [f"{count} {text}" for text, count in counts.items()]
    if saves := [save for one in members for save in one.saves]:
        told.append(_saves_text(saves))
    return ", ".join(told)


def _result(events: CharacterEvents) -> str:
    told = []
    if saves := events.saves:
        told.append(_saves_text(saves) if len(saves) > 1 else VERDICTS[saves[0].result].text)
    told += [unit(events[0].rules, total) for unit, total in events.totals.items()]
    told += [text for _, text in events.worded(lambda _, wording: wording.in_brief)[-1:]]
    return ", ".join(told)


def _saves_text(saves: Sequence[Save]) -> str:
    failed = sum(save.result != "success" for save in saves)
    if not failed or len(saves) == 1:
        return f"{plural(len(saves), 'save')} {'failed' if failed else 'passed'}"
    return f"{failed:,} of {plural(len(saves), 'save')} failed"


def summary(chronicle: Chronicle) -> dict[str, Any] | None:
    """Sums up a long wait that has just ended, however often it stopped, if anything happened."""
    scene = chronicle.scene
    if not _may_have_ended(scene) or chronicle.rounds <= LONG_WAIT or not chronicle.events:
        return None
    start = reduce(world_before, reversed(chronicle.entries), scene.world)
    outcomes = [
        {
            "who": name_of(group),
            "change": _change(scene, start, group[0]) if len(group) == 1 else "",
            "gist": capfirst(gist(chronicle, group)),
            "condition": conditions.of_group(scene, group),
        }
        for group in gathered(c for c in scene.world.party if _took_part(start, c))
    ]
    return {"span": format_past(chronicle.rounds), "outcomes": outcomes}


def _took_part(start: World, character: Character) -> bool:
    was_dead = start.characters.get(character.id, character).dead
    return character.presence == "present" and not (was_dead and character.dead)


def _change(scene: Scene, start: World, character: Character) -> str:
    gauge = display_of(scene.rules).status.gauge
    old = gauge(scene.rules, start.characters.get(character.id, character), dark=False)
    new = gauge(scene.rules, character, dark=False)
    if old.value == new.value:
        return f"{new.label} {new.value}"
    return f"{new.label} {old.value} → {new.value}"
