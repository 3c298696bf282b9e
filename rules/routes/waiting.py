"""Works out whether it pays to shelter first, until fallout has eased or a storm has gone by."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from rules.errors import RuleError
from rules.odds.base import Budget, OverBudgetError
from rules.odds.forecast import Forecaster
from rules.routes.hot_ground import HotGround
from rules.routes.planner import (
    LESS,
    SEARCH_STEPS,
    STEPS_A_ROUTE,
    Route,
    fastest_path,
    judge_all,
    terrain_of,
    way_round,
)
from rules.routes.terrain import Path, Terrain
from rules.space.geometry import Motion, holds, rounds_touching, spans_in
from rules.space.hazards import weakening_times
from rules.space.maps import March
from rules.space.storms import wait_to_follow
from rules.space.walking import plan_walk
from rules.units.clock import DAY, HOUR, MINUTE

MOST_WAITS = 3
STEPS_FOR_ALL_WAITS = 4 * STEPS_A_ROUTE
LONGEST_WAIT = 21 * DAY
GOOD_ENOUGH = 0.6
"""A shorter wait is preferred if it saves this share of the most that any wait saves."""


def shelter_first(forecaster: Forecaster, who: tuple[str, ...], now: list[Route]) -> Route | None:
    """Returns a route that waits first, if it beats those for `now`, which come fastest first."""
    routes: list[Route] = []
    # The shortest waits come first, and those that have been judged when the budget ends must do.
    with suppress(OverBudgetError), forecaster.budget.share(STEPS_FOR_ALL_WAITS) as share:
        asker = replace(forecaster, budget=share)
        for march in _marches(asker, who, now):
            if share.left <= 0:
                break
            routes += judge_all(asker, who, [march])
    paying = [(route, rival(route, now)) for route in routes]
    savings = [
        (route, other.risk - route.risk)
        for route, other in paying
        if route.odds and other.odds
        if route.is_safer_than(other) and route.risk < LESS * other.risk
    ]
    # Where going now has no odds, a wait can be judged only by the exposure that it saves.
    savings = savings or [
        (route, other.weighted_exposure - route.weighted_exposure)
        for route, other in paying
        if not other.odds and route.is_safer_than(other)
    ]
    most = max((saving for _, saving in savings), default=0)
    good = [route for route, saving in savings if saving >= GOOD_ENOUGH * most]
    return min(good, key=lambda r: (r.march.wait, not r.odds, r.risk, r.rounds), default=None)


def rival(waiting: Route, now: list[Route]) -> Route:
    """Returns the safest way to be there as soon without waiting."""
    in_time = [route for route in now if route.rounds <= waiting.rounds] or now[:1]
    if all(route.odds for route in in_time):
        return min(in_time, key=lambda route: route.risk)
    return min(in_time, key=lambda route: route.weighted_exposure)


def _marches(forecaster: Forecaster, who: tuple[str, ...], now: list[Route]) -> Iterator[March]:
    """Yields the safest way, the fastest and ways round, for each wait and place to spend it."""
    direct = now[0].march
    budget = Budget(SEARCH_STEPS)
    terrain = terrain_of(forecaster, who, direct)
    waits = _waits(terrain, (now[-1], now[0]))
    starts: list[tuple[Path, Terrain, list[Path]]] = [
        (direct.path[:1], terrain, [now[-1].march.path, direct.path])
    ]
    waits |= _storm_waits(terrain, [route.march for route in (now[-1], now[0]) if route.exposed])
    with suppress(RuleError):
        if waits and (lead := _way_to_shelter(terrain, budget)):
            onward = replace(terrain, ends=(lead[-1], direct.path[-1]))
            way_on = fastest_path(onward, budget)
            starts.append((lead, onward, [way_on]))
            waits |= _storm_waits(terrain, [structs.replace(direct, path=lead + way_on[1:])])
    for wait in sorted(waits)[:MOST_WAITS]:
        for lead, onward, known in starts:
            hot_ground = HotGround(onward, terrain.world.campaign.clock + wait, now[0].rounds)
            sheltering = structs.replace(direct, wait=wait, legs_to_shelter=len(lead) - 1)
            around = (
                way_round(onward, all_of, budget)
                for all_of in (hot_ground.at_worst(), hot_ground.permanent())
            )
            for path in dict.fromkeys((*known, *filter(None, around))):
                yield structs.replace(sheltering, path=lead + path[1:])


def _waits(terrain: Terrain, routes: Iterable[Route]) -> set[int]:
    """Returns the waits that bring them to some zone on the way just after it has eased."""
    clock = terrain.world.campaign.clock
    lying = (zone for zone in terrain.hot if not zone.is_storm)
    easing = [zone for zone in lying if weakening_times(zone, terrain.rules)]
    entered: dict[str, float] = {}
    for route in (route for route in routes if route.exposed):
        motion = Motion(plan_walk(route.march, terrain.world.zones.values(), clock).track, clock)
        for key, spans in spans_in(motion, easing).items():
            entered[key] = min(rounds_touching(spans[0])[0], entered.get(key, math.inf))
    waits = set()
    for zone in easing:
        for time in weakening_times(zone, terrain.rules):
            if (wait := time - entered.get(zone.id, math.inf)) > 0:
                unit = HOUR if wait > HOUR else MINUTE
                waits.add(math.ceil(wait / unit) * unit)
    return {wait for wait in waits if wait <= LONGEST_WAIT}


def _storm_waits(terrain: Terrain, marches: Iterable[March]) -> set[int]:
    """Returns the waits that let some storm go by before they cross its path."""
    clock = terrain.world.campaign.clock
    storms = [zone for zone in terrain.hot if zone.is_storm]
    waits = set()
    for march in marches if storms else ():
        motion = Motion(plan_walk(march, terrain.world.zones.values(), clock).track, clock)
        for wait in (wait_to_follow(storm, motion) for storm in storms):
            unit = 10 * MINUTE if wait > HOUR else MINUTE
            waits.add(math.ceil(wait / unit) * unit)
    return {wait for wait in waits if 0 < wait <= LONGEST_WAIT}


def _way_to_shelter(terrain: Terrain, budget: Budget) -> Path | None:
    """Returns the way to the nearest one, if they are in the open where it is or will be hot."""
    start = terrain.ends[0]
    clock = terrain.world.campaign.clock
    shelters = [zone for zone in terrain.zones if zone.kind == "shelter" and zone.live(clock)]
    is_hot = any(holds(zone, start) for zone in terrain.hot)
    if not shelters or not is_hot or any(holds(shelter, start) for shelter in shelters):
        return None
    spots = ((spot.x, spot.y) for spot in (zone.outline.point_on_surface() for zone in shelters))
    nearest = min(spots, key=lambda spot: math.dist(start, spot))
    return fastest_path(replace(terrain, ends=(start, nearest)), budget)
