"""The summary with which a long wait ends, however often it stopped on the way."""

from dataclasses import dataclass

from django.utils.text import capfirst

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.journal.chronicle.reading import Chronicle, of_entries
from campaigns.journal.results import story
from campaigns.party import conditions
from rules.actions.time import Continue, DropPlans, PressOn, Spend, TurnBack, Wait
from rules.engine.state import Character, World
from rules.engine.stops import LONG_WAIT
from rules.units.clock import format_past

MOST_ENTRIES = 100


@dataclass(frozen=True)
class Outcome:
    who: str
    change: str
    story: str
    condition: Phrase


@dataclass(frozen=True)
class Summary:
    span: str
    outcomes: list[Outcome]


def _may_have_ended(scene: Scene) -> bool:
    """Whether the last action could be the end of a long wait. It takes no query."""
    last = scene.last_entry
    if not last or last.left or last.owed:
        return False
    action = queries.action_of(last)
    if isinstance(action, Spend):
        return last.ended - last.started > LONG_WAIT
    return isinstance(action, Wait | Continue | PressOn | TurnBack | DropPlans)


def just_played(scene: Scene) -> Chronicle:
    """Returns the whole of a wait that has just ended, or else the last entry."""
    assert scene.last_entry
    entries = _entries(scene) if _may_have_ended(scene) else [scene.last_entry]
    return of_entries(scene, entries, scene.last_events)


def summary(chronicle: Chronicle) -> Summary | None:
    """Returns None unless a long wait has just ended, in which something happened."""
    scene = chronicle.scene
    if not _may_have_ended(scene) or chronicle.rounds <= LONG_WAIT or not chronicle.events:
        return None
    start = scene.world
    for entry in reversed(chronicle.entries):
        start = queries.world_before(start, entry)
    outcomes = [
        Outcome(
            who=name_of(group),
            change=_change(scene, start, group[0]) if len(group) == 1 else "",
            story=capfirst(story(chronicle, group)),
            condition=conditions.of_group(scene, group),
        )
        for group in gathered(c for c in scene.world.party if _took_part(start, c))
    ]
    return Summary(format_past(chronicle.rounds), outcomes)


def _entries(scene: Scene) -> list[models.Entry]:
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
