"""Whether it pays to shelter first, until the fallout has eased."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import shapely
from msgspec import structs

from rules.actions.time import Group, Spend
from rules.errors import RuleError
from rules.odds.base import Budget, TooTangledError
from rules.odds.forecast import Forecaster
from rules.routes.candidates import fastest_path, way_round_all
from rules.routes.corridors import Path
from rules.routes.outlook import Outlook
from rules.routes.planner import LESS, SEARCH_STEPS, STEPS_A_ROUTE, Route, judge_all
from rules.routes.terrain import Terrain
from rules.space.geometry import holds
from rules.space.hazards import easings_of
from rules.space.places import March
from rules.space.walking import length_of
from rules.units.clock import DAY, HOUR, MINUTE

MOST_WAITS = 3
STEPS_FOR_ALL_WAITS = 4 * STEPS_A_ROUTE
LONGEST_WAIT = 21 * DAY
GOOD_ENOUGH = 0.6
"""The share of the most that any wait saves, for which a shorter wait is preferred."""


def shelter_first(forecaster: Forecaster, who: tuple[str, ...], now: list[Route]) -> Route | None:
    """`now` are the routes for setting out at once, fastest first."""
    routes: list[Route] = []
    # The shortest waits come first, and those that have been judged when the budget ends must do.
    with suppress(TooTangledError), forecaster.budget.share(STEPS_FOR_ALL_WAITS) as share:
        asker = replace(forecaster, budget=share)
        for march in _marches(asker, who, now[0]):
            routes += judge_all(asker, who, [march])
    paying = [(route, rival(route, now)) for route in routes]
    savings = [
        (route, other.risk - route.risk)
        for route, other in paying
        if route.is_safer_than(other) and route.risk < LESS * other.risk
    ]
    most = max((saving for _, saving in savings), default=0)
    good = [route for route, saving in savings if saving >= GOOD_ENOUGH * most]
    return min(good, key=lambda route: (route.march.wait, route.risk, route.rounds), default=None)


def rival(waiting: Route, now: list[Route]) -> Route:
    """The safest way to be there as soon without waiting."""
    in_time = [route for route in now if route.rounds <= waiting.rounds]
    return min(in_time or now[:1], key=lambda route: route.risk)


def _marches(forecaster: Forecaster, who: tuple[str, ...], fastest: Route) -> Iterator[March]:
    """For each wait, and each place to spend it."""
    world, direct, budget = forecaster.world, fastest.march, Budget(SEARCH_STEPS)
    ends = direct.path[0], direct.path[-1]
    terrain = Terrain(world, forecaster.rules, world.maps[direct.map], who, ends)
    waits = _waits(forecaster, terrain, fastest)
    if not waits:
        return
    starts: list[tuple[Path, Terrain, Path]] = [(ends[:1], terrain, direct.path)]
    with suppress(RuleError):
        if lead := _way_to_shelter(terrain, budget):
            onward = replace(terrain, ends=(lead[-1], ends[1]))
            starts.append((lead, onward, fastest_path(onward, budget)))
    for wait in waits:
        for lead, onward, straight in starts:
            outlook = Outlook(onward, world.campaign.clock + wait, fastest.rounds)
            sheltering = structs.replace(direct, wait=wait, legs_to_shelter=len(lead) - 1)
            for path in dict.fromkeys((straight, *way_round_all(outlook, budget))):
                yield structs.replace(sheltering, path=lead + path[1:])


def _waits(forecaster: Forecaster, terrain: Terrain, fastest: Route) -> list[int]:
    """Each brings them to the first hot ground just after something on the way has eased."""
    clock, way = terrain.world.campaign.clock, shapely.LineString(fastest.march.path)
    met = (zone for zone in terrain.zones if zone.level and zone.outline.intersects(way))
    easings = sorted({t for zone in met for t in easings_of(zone, terrain.rules) if t > clock})
    if not easings or not fastest.exposed:
        return []
    walk = Spend((Group(terrain.travellers, march=fastest.march),))
    plan = forecaster.model.rehearse(terrain.world, terrain.rules, walk, forecaster.budget)
    exposed = min(s.start for key in terrain.travellers for s in plan.stretches.get(key, ()))
    waits = {_rounded_up(time - exposed) for time in easings if time > exposed}
    return sorted(wait for wait in waits if wait <= LONGEST_WAIT)[:MOST_WAITS]


def _rounded_up(rounds: int) -> int:
    unit = HOUR if rounds > HOUR else MINUTE
    return math.ceil(rounds / unit) * unit


def _way_to_shelter(terrain: Terrain, budget: Budget) -> Path | None:
    """To the nearest, unless they are in one already."""
    start, clock = terrain.ends[0], terrain.world.campaign.clock
    shelters = [zone for zone in terrain.zones if zone.kind == "shelter" and zone.live(clock)]
    if not shelters or any(holds(shelter, start) for shelter in shelters):
        return None
    spots = ((spot.x, spot.y) for spot in (zone.outline.point_on_surface() for zone in shelters))
    nearest = min(spots, key=lambda spot: length_of((start, spot)))
    return fastest_path(replace(terrain, ends=(start, nearest)), budget)
