"""What a player's request comes to as the game stands: whether it holds, and its action."""

import math

from msgspec.structs import replace

from campaigns.player_requests import (
    PlayerRequest,
    RouteRequest,
    StatsRequest,
    UseRequest,
    WearRequest,
    keep_requests,
    requests_of,
)
from campaigns.queries import Scene
from rules.actions import Action
from rules.actions.gear import UseGear, WearGear
from rules.actions.roster import EditStats
from rules.actions.time import walking
from rules.engine.state import Character, StatBlock
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.space.paces import TRAVEL_HOURS, paced
from rules.space.places import March, Place

SAME_SPOT = 0.01
"""In feet."""


def standing_requests(scene: Scene, character: Character) -> list[PlayerRequest]:
    """Without those that the game has overtaken."""
    requests = requests_of(scene.row(character.id))
    return [request for request in requests if _holds(scene, character, request)]


def forget_lapsed_requests(scene: Scene) -> None:
    """Before an action. So Undo brings back what the last one overtook, and nothing else can."""
    for key, row in scene.rows.items():
        if row.requests:
            keep_requests(row, standing_requests(scene, scene.world.characters[key]))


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
    return walking(*march_for(scene, character, request), scene.clock)


def stats_for(character: Character, request: StatsRequest) -> StatBlock:
    return character.stats.with_values({str(name): v for name, v in request.values.items()})


def march_for(
    scene: Scene, character: Character, request: RouteRequest
) -> tuple[list[Character], March]:
    """Who goes, and how: at the speed of the journey that they are on, or else at their own."""
    rules, options = scene.rules, scene.world.campaign.options
    party = [character] if request.alone else with_them(scene, character)
    march = March(request.map, request.path, 0, unit=scene.world.maps[request.map].unit, heeds=True)
    if character.walk and character.walk.speed:
        march = replace(march, speed=character.walk.speed, hours=character.walk.hours)
    else:
        carried = tuple(c.id for c in party if not mechanic_of(rules).speed(rules, options, c))
        if len(carried) == len(party):
            raise RuleError(f"{character.name} cannot walk, and has nobody to carry them.")
        march = replace(march, hours=TRAVEL_HOURS, pace="own", carried=carried)
    return party, paced(march, rules, options, party)


def with_them(scene: Scene, character: Character) -> list[Character]:
    """Those of the party who are within a round's walk of them, or like them are on no map."""
    here = character.position(scene.clock)
    return [
        other
        for other in scene.world.party
        if other.active and _is_near(here, other.position(scene.clock), other.full_speed)
    ]


def _is_near(one: Place | None, other: Place | None, feet: float) -> bool:
    if not one or not other:
        return one == other
    return one.map == other.map and math.dist(one.at, other.at) <= feet


def _holds(scene: Scene, character: Character, request: PlayerRequest) -> bool:
    if isinstance(request, RouteRequest):
        start = Place(request.map, request.path[0])
        return character.active and _is_near(character.position(scene.clock), start, SAME_SPOT)
    if isinstance(request, UseRequest | WearRequest):
        item = next((item for item in character.gear if item.key == request.key), None)
        if not item or not character.active:
            return False
        if isinstance(request, WearRequest):
            return item.worn != request.worn
        patient = scene.world.characters.get(request.patient)
        return item.can_be_used and patient is not None and patient.active
    return True
