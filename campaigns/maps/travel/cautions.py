"""Words the cautions about a walk: forced marches, obstacles, camps and the edge of the map."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from msgspec import structs

from campaigns.core.presenters.cautions import disruptions, meanwhile, obstacles_text
from campaigns.core.presenters.phrases import named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.actions.time import Spend
from rules.engine.character import Character
from rules.engine.events import CutShort
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.maps import Map, March, Point, Walk
from rules.space.obstacles import camps_in, obstacles_on
from rules.space.walking import path_ahead, plan_walk, saves_ahead
from rules.units.clock import plural
from rules.units.words import listed


def forced_march(walk: Walk, who: Collection[str], world: World, rules: Ruleset) -> list[str]:
    """Returns a sentence for all who would owe the same, if they set out now."""
    alike = defaultdict(list)
    state = world.campaign
    for character in (one for one in world.everyone if one.id in who):
        if owed := saves_ahead(rules, state.options, character, walk, state.clock):
            alike[saves_text(rules, owed)].append(character)
    return [
        f"For a forced march, {named(group)} would {'each ' if group[1:] else ''}owe {text}."
        for text, group in alike.items()
    ]


def saves_text(rules: Ruleset, days: Sequence[Sequence[int]]) -> str:
    """Returns the saves, and what a failure costs."""
    failure = "each failure" if sum(map(len, days)) > 1 else "a failure"
    return f"{saves_in_brief(rules, days)}, with {mechanic_of(rules).march_penalty} for {failure}"


def saves_in_brief(rules: Ruleset, days: Sequence[Sequence[int]]) -> str:
    """Returns “2 Constitution saves (DC 11 and 12)”."""
    runs = []
    for dcs, alike in groupby(days):
        count = len(list(alike))
        last = f" {'and' if len(dcs) == 2 else 'to'} {dcs[-1]}" if len(dcs) > 1 else ""
        runs.append(f"DC {dcs[0]}{last}" + (f" on each of {count} days" if count > 1 else ""))
    saves = plural(sum(map(len, days)), f"{display_of(rules).status.save_name(rules)} save")
    return f"{saves} ({', then '.join(runs)})"


def speed_of(scene: Scene, character: Character) -> float:
    return mechanic_of(scene.rules).speed(scene.rules, scene.world.campaign.options, character)


def unable_to_walk(scene: Scene) -> list[str]:
    """Warns of walkers who have lost their speed, since a walk keeps the one it set out at."""
    fallen = [c for c in scene.world.party if c.walk and c.full_speed and not speed_of(scene, c)]
    return [f"{named(fallen)} would have to be carried, at speed 0."] if fallen else []


def walk_cautions(scene: Scene, walk: Spend) -> list[str]:
    """Returns the cautions for an action whose one group walks."""
    (group,) = walk.groups
    march = group.march
    assert march
    # Setting out is enough to tell what it upsets, and costs less than the whole walk.
    setting_out = rehearse(scene.world, scene.rules, structs.replace(walk, hold=True))
    found = of_setting_out(scene, setting_out, group.who)
    if not walk.hold:
        found += meanwhile(scene, setting_out, setting_out.world.campaign.left)
    if obstacles := obstacles_on(march.path, march.map, scene.world):
        found.append(f"The path crosses {obstacles_text(obstacles)}.")
    found += off_the_map(scene.world.maps[march.map], march.path, "The path goes")
    return found + on_the_way(march, group.who, scene.world, scene.rules)


def on_the_way(march: March, who: Collection[str], world: World, rules: Ruleset) -> list[str]:
    walk = plan_walk(march, world.zones.values(), world.campaign.clock)
    return camping(walk, world, rules) + forced_march(walk, who, world, rules)


def locked_out(scene: Scene) -> list[str]:
    """Warns of the doors that have been locked in front of a walk that has stopped."""
    doors = defaultdict(list)
    for character in scene.world.party if scene.world.doors else ():
        if walk := character.walk:
            ahead = path_ahead(walk, scene.clock)
            found = obstacles_on(ahead, walk.map, scene.world) if ahead[1:] else None
            if found and found.locked:
                doors[listed(found.locked)].append(character)
    return [f"{named(who)} would walk through {names}, locked." for names, who in doors.items()]


def of_setting_out(scene: Scene, rehearsal: Rehearsal, who: Iterable[str]) -> list[str]:
    """Returns what it upsets, apart from a journey that a counter has stopped anyway."""
    warned = {key for key in who if scene.world.characters[key].is_warned(scene.clock)}
    events = (e for e in rehearsal.events if not (isinstance(e, CutShort) and e.who in warned))
    return disruptions(scene, events, rehearsal.world)


def camping(walk: Walk, world: World, rules: Ruleset) -> list[str]:
    names = sorted(camps_in(walk, world, rules))
    return [f"They would camp in {listed(names)}."] if names else []


def off_the_map(game_map: Map, points: Iterable[Point], what: str) -> list[str]:
    return [] if all(map(game_map.holds, points)) else [f"{what} off the edge of the map."]
