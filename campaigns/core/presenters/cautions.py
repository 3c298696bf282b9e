"""A caution is what a GM is told before an action is committed, read from its rehearsal."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable

from campaigns.core.caching import digest
from campaigns.core.presenters.phrases import named
from campaigns.core.presenters.status import totals_text
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.engine.character import Character
from rules.engine.events import CutShort, Event, Placed
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.space.maps import Spot
from rules.space.obstacles import Obstacles, can_reach, obstacles_on
from rules.units.clock import DAY, format_past, format_rough
from rules.units.distances import format_distance
from rules.units.words import listed

IN_DANGER = "could die of the next failure"


def digests(cautions: Iterable[str]) -> str:
    """Returns what a page posts to say that it has shown these cautions."""
    return " ".join(map(digest, cautions))


def disruptions(scene: Scene, events: Iterable[Event], after: World | None = None) -> list[str]:
    """Tells of the plans that an action would end, and the tokens that it would move by no walk.

    Given the world just after they set out, it also says what those would be moved through.
    """
    alike = defaultdict(list)
    for event in events:
        if isinstance(event, CutShort) and event.plan == "night":
            alike["This calls off the coming night’s rest for ", "."].append(event.who)
        elif isinstance(event, CutShort):
            words = f"This ends the {event.plan} of ", f", with {format_rough(event.left)} to go."
            alike[words].append(event.who)
        elif isinstance(event, Placed):
            crossing = _in_the_way(scene, event.who, after) if after and event.who else ""
            words = "", f" will first be placed at the start{from_afar(event)}.{crossing}"
            alike[words].append(event.who)
    return [
        opening + named(c for c in scene.world.everyone if c.id in who) + ending
        for (opening, ending), who in alike.items()
    ]


def of_death(scene: Scene) -> list[str]:
    """Tells of the mortal dangers for which time has not yet stopped."""
    status = display_of(scene.rules).status
    unwarned = (one for one in scene.world.active_player_characters if not one.warned)
    at_risk = [character for character in unwarned if status.in_danger(scene, character)]
    return [f"{named(at_risk)} {status.halts.get('danger', IN_DANGER)}."] if at_risk else []


def meanwhile(
    scene: Scene, rehearsal: Rehearsal, rounds: int, but: Container[str] = ()
) -> list[str]:
    """Tells of the journeys that an action of so many rounds in all would carry on with it."""
    ended = {event.who for event in rehearsal.events if isinstance(event, CutShort)}
    walking = [c for c in scene.world.everyone if c.walk and c.id not in ended]
    crossing = [c for c in scene.world.party if c.crossing and c.active]
    travellers = [character for character in walking + crossing if character.id not in but]
    if not travellers or not rounds:
        return []
    verb = "travel on" if crossing else "walk"
    return [
        f"{named(travellers)} would {verb} meanwhile. The clock moves by {format_rough(rounds)}."
    ]


def of_turning_back(scene: Scene) -> list[str]:
    """Tells where those who are between two maps would be, if their journey ended now."""
    alike = defaultdict(list)
    for character in scene.world.party:
        if character.crossing:
            alike[scene.world.places[character.crossing.place].name].append(character)
    return [
        f"There is nowhere to halt between two maps, so {named(who)} would be back at {start}."
        for start, who in alike.items()
    ]


def in_radiation(
    scene: Scene, rehearsal: Rehearsal, characters: Iterable[Character], verb: str = "be"
) -> list[str]:
    alike = defaultdict(list)
    for character in characters:
        if exposure := rehearsal.exposure(character.id):
            alike[totals_text(scene.rules, exposure, format_past)].append(character)
    return [f"{named(who)} would {verb} in radiation: {text}." for text, who in alike.items()]


def of_resting(
    scene: Scene, rehearsal: Rehearsal, resting: list[Character], rounds: int
) -> list[str]:
    own = display_of(scene.rules).forms.rest_cautions(resting, scene.clock + min(rounds, DAY))
    return in_radiation(scene, rehearsal, resting, "rest") + own


def obstacles_text(found: Obstacles) -> str:
    parts = found.unnamed
    if found.locked:
        parts.append(f"{listed(found.locked)}, locked")
    if found.impassable:
        parts.append(f"{listed(found.impassable)}, marked impassable")
    return ", and ".join(parts)


def _in_the_way(scene: Scene, key: str, after: World) -> str:
    """Names what stands between the start of a walk and someone who would be placed there."""
    here = scene.world.characters[key].position(scene.clock)
    start = after.characters[key].spot
    if not here or not start or here.map != start.map:
        return ""
    found = obstacles_on((here.at, start.at), start.map, scene.world)
    return f" The line to it crosses {obstacles_text(found)}." if found else ""


def on_another_map(scene: Scene, character: Character, what: str, spot: Spot | None) -> list[str]:
    """Warns if the spot is on another map. `what` names whoever or whatever is there."""
    if not spot or character.map in (None, spot.map):
        return []
    own, other = (scene.world.maps[key or ""].name for key in (character.map, spot.map))
    return [f"{character.name} is on the map “{own}”, but {what} is on “{other}”."]


def out_of_reach(scene: Scene, character: Character, what: str, spot: Spot | None) -> list[str]:
    """Warns of a spot beyond a round's walk, since things change hands in no time."""
    here = character.position(scene.clock)
    if not here or not spot or here.map != spot.map:
        return on_another_map(scene, character, what, spot)
    game_map = scene.world.maps[spot.map]
    # Tokens snap to hexes, so one in the next hex is not there by a slip of the hand.
    slip = game_map.grid / 2 if game_map.hexes else math.hypot(game_map.grid, game_map.grid)
    reach = max(character.full_speed, slip)
    if can_reach(scene.world, here, spot, reach):
        return []
    distance = format_distance(math.dist(here.at, spot.at), game_map.unit)
    apart = f"{character.name} is {distance} from {what}"
    if found := obstacles_on((here.at, spot.at), spot.map, scene.world):
        return [f"{apart}, and the line between them crosses {obstacles_text(found)}."]
    return [f"{apart}."]


def from_afar(placed: Placed) -> str:
    return "" if placed.feet is None else f", {format_distance(placed.feet, placed.unit)} away"


def deaths(scene: Scene, action: Action) -> list[str]:
    """Names whom an action that takes no time would kill, from harm that they have already."""
    after = rehearse(scene.world, scene.rules, action).world.characters
    killed = [one for one in scene.world.everyone if not one.dead and after[one.id].dead]
    return [f"With the harm already taken, this would kill {named(killed)}."] if killed else []
