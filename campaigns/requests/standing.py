"""This works out whether a request still holds as the game stands, and which action it is."""

import math

from msgspec.structs import replace

from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.requests.stored import (
    CastRequest,
    Grant,
    Lapse,
    PlayerRequest,
    RouteRequest,
    StatsRequest,
    UseRequest,
    WearRequest,
    requests_of,
)
from rules.actions import Action
from rules.actions.gear import UseGear, WearGear
from rules.actions.roster import EditStats
from rules.actions.time import Spend, walk_action
from rules.engine.arrivals import ending_on_arrival
from rules.engine.character import Character, StatBlock
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.space.maps import March, Point, Spot
from rules.space.obstacles import can_reach
from rules.space.walking import TRAVEL_HOURS, paced
from rules.units.distances import write_points

SAME_SPOT = 0.01
"""Two places within this many feet are the same spot."""


def known_requests(scene: Scene, character: Character) -> list[PlayerRequest]:
    """Returns each with what has come of it, as far as the scene's reader may know."""
    known = []
    for stored in requests_of(scene.row(character.id)):
        request = stored
        if stored.granted and _is_kept_back(scene, stored.granted):
            if stored.granted.withdrawn:
                continue
            request = replace(stored, granted=None)
        if request.is_waiting:
            request = replace(request, lapsed=_lapse_of(scene, character, request))
        known.append(request)
    return known


def _is_kept_back(scene: Scene, grant: Grant) -> bool:
    # A request that was accepted with nothing to show for it would tell of the GM's own dice.
    if not isinstance(scene, PlayersScene):
        return False
    return scene.withheld.entry == grant.entry and scene.withheld.after < 0


def waiting_requests(scene: Scene, character: Character) -> list[PlayerRequest]:
    """Returns those that still wait for the GM."""
    return [request for request in known_requests(scene, character) if request.is_waiting]


def carries_out(scene: Scene, action: Action, character: Character, request: PlayerRequest) -> bool:
    if isinstance(request, CastRequest):
        # A casting does not say which of the catalogue's spells it is, so `spells.cast` sees to it.
        return False
    if isinstance(request, RouteRequest):
        return isinstance(action, Spend) and _walks(scene, action, character, request)
    if isinstance(request, StatsRequest):
        if not isinstance(action, EditStats) or action.id != character.id:
            return False
        return all(getattr(action.stats, name) == value for name, value in request.values.items())
    return action == action_for(scene, character, request)


def _walks(scene: Scene, action: Spend, character: Character, request: RouteRequest) -> bool:
    def stops_of(path: tuple[Point, ...]) -> str:
        stops = path[1:]
        # A walk to a place may end anywhere in its reach.
        for place in scene.world.places_on(request.map):
            if place.holds(Spot(request.map, path[-1])):
                stops = (*(at for at in stops if not place.holds(Spot(request.map, at))), place.at)
                break
        # As they are written, since a route that has been opened in Walk comes back rounded.
        return write_points(stops, scene.world.maps[request.map].unit)

    stops = stops_of(request.path)
    marches = (group.march for group in action.groups if character.id in group.who)
    return any(
        march and march.map == request.map and stops_of(march.path) == stops for march in marches
    )


def action_for(
    scene: Scene,
    character: Character,
    request: RouteRequest | UseRequest | WearRequest | StatsRequest,
) -> Action:
    if isinstance(request, StatsRequest):
        return EditStats(character.id, stats_for(character, request))
    if isinstance(request, UseRequest):
        return UseGear(character.id, request.key, request.name, request.patient)
    if isinstance(request, WearRequest):
        return WearGear(character.id, request.key, request.name, request.worn)
    return walk_for(scene, *march_for(scene, character, request, scene.world))


def stats_for(character: Character, request: StatsRequest) -> StatBlock:
    return character.stats.with_values({str(name): v for name, v in request.values.items()})


def walk_for(scene: Scene, party: list[Character], march: March) -> Spend:
    """Returns the walk, with which others who are on their way go on."""
    walk = walk_action(party, march, scene.clock)
    is_split = any(other.walk and other not in party for other in scene.world.everyone)
    return replace(walk, alongside=walk.alongside or is_split)


def march_for(
    scene: Scene, character: Character, request: RouteRequest, ground: World
) -> tuple[list[Character], March]:
    """Returns who goes, and how: at the speed of the journey that they are on, or at their own.
    Only what is in `ground` can stand between them."""
    rules = scene.rules
    options = scene.world.campaign.options
    party = [character] if request.alone else _companions(scene, character, ground)
    game_map = scene.world.maps[request.map]
    march = March(
        game_map.id, request.path, 0, unit=game_map.unit, heeds=True, hex_size=game_map.hex_size
    )
    if walk := character.walk:
        march = replace(march, speed=walk.speed, hours=walk.hours)
        march = replace(march, on_foot=walk.on_foot, carried=walk.carried)
    else:
        carried = tuple(c.id for c in party if not mechanic_of(rules).speed(rules, options, c))
        if len(carried) == len(party):
            raise RuleError(f"{character.name} cannot walk, and has nobody to carry them.")
        march = replace(march, hours=TRAVEL_HOURS, pace="own", carried=carried, on_foot=True)
    return party, ending_on_arrival(ground, party, paced(march, rules, options, party))


def _companions(scene: Scene, character: Character, ground: World) -> list[Character]:
    """Returns them and all who can reach them in a round, but for any on another journey."""
    here = character.position(scene.clock)
    assert here
    return [
        other
        for other in scene.world.party
        if other is character or not other.is_local
        if other.active and (not other.walk or other.walk.is_shared_with(character.walk))
        if can_reach(ground, other.position(scene.clock), here, other.full_speed)
    ]


def _lapse_of(scene: Scene, character: Character, request: PlayerRequest) -> Lapse | None:
    # Its player is told the reason, so each must be one that they can see for themselves.
    if isinstance(request, StatsRequest):
        return None
    if not character.active:
        return "dead" if character.dead else "away"
    if isinstance(request, CastRequest):
        return None if scene.campaign.spells.filter(pk=request.spell).exists() else "no-spell"
    if isinstance(request, RouteRequest):
        here = character.position(scene.clock)
        if not here or here.map != request.map:
            return "moved"
        return None if math.dist(here.at, request.path[0]) <= SAME_SPOT else "moved"
    return _gear_lapse(scene, character, request)


def _gear_lapse(
    scene: Scene, character: Character, request: UseRequest | WearRequest
) -> Lapse | None:
    item = next((item for item in character.gear if item.key == request.key), None)
    if not item:
        return "no-item"
    if isinstance(request, WearRequest):
        return "already-so" if item.worn == request.worn else None
    if not item.can_be_used:
        return "no-item"
    patient = scene.world.characters.get(request.patient)
    return None if patient and patient.active else "no-patient"
