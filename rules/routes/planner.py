"""Finds candidate routes, ranks them by their real odds, and keeps the few worth comparing."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import shapely
from msgspec import structs

from rules.actions.time import Group, Spend
from rules.engine.arrivals import ending_on_arrival
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.odds.forecast import Forecaster
from rules.odds.likeness import thinned
from rules.routes.detours import shortest
from rules.routes.grid_search import GridSearch
from rules.routes.hot_ground import Hazard, HotGround
from rules.routes.terrain import Path, Terrain
from rules.routes.timed_search import TimedSearch
from rules.space.maps import March
from rules.space.obstacles import obstacles_on
from rules.space.walking import MOST_LEGS, length_of, plan_walk

SEARCH_STEPS = 400_000
TIMED_STEPS = 600_000
STEPS_A_CHANGE = 300
MOST_THRESHOLDS = 6
STEPS_A_ROUTE = 90_000
STEPS_FOR_ALL_ROUTES = 20 * STEPS_A_ROUTE
"""A forecaster that is to plan routes needs this budget."""
PLAYS_A_ROUTE = 200
DEATH = 20
"""A death adds this to a route's risk, against 1 for all of someone's health short of it."""
TRADE_OFFS = 2
MOST_ROUTES = TRADE_OFFS + 2
HOTTER = 3
"""In weighted exposure, a round at one level counts for this many at the level below."""
ALIKE = 0.005
LESS = 0.8
"""This share of another route's exposure is worth a longer way, even at the same odds."""


@dataclass(frozen=True)
class Route:
    march: March
    feet: float
    """If the goal is a new place, this and the other figures end where they would arrive."""
    rounds: int
    exposure: dict[str, int]
    """These are the rounds of whoever is most exposed, each counted once, at its worst level."""
    weighted_exposure: int
    """This is the sum of those rounds, weighted by their levels."""
    risk: float
    """With no odds it is the weighted exposure, so only routes alike in that are compared."""
    odds: dict[str, Odds]
    """It is empty if the route has none."""

    @property
    def exposed(self) -> int:
        return sum(self.exposure.values())

    def is_safer_than(self, other: "Route") -> bool:
        if self.odds and other.odds:
            return self.risk < other.risk - ALIKE
        return self.weighted_exposure < LESS * other.weighted_exposure


def plan(
    forecaster: Forecaster, who: tuple[str, ...], direct: March, *, with_odds: bool = True
) -> list[Route]:
    """Returns routes between the ends of `direct`, from the fastest to the safest."""
    terrain = terrain_of(forecaster, who, direct)
    budget = Budget(SEARCH_STEPS)
    fastest = structs.replace(direct, path=fastest_path(terrain, budget))
    if len(fastest.path) > MOST_LEGS:
        raise RuleError(f"The way there has over {MOST_LEGS} legs. Tap a nearer goal.", "path")
    world = forecaster.world
    hot_ground = HotGround(terrain, world.campaign.clock, rounds_of(fastest, world))
    routes = judge_all(forecaster, who, [fastest], with_odds=with_odds)
    paths = list(_other_paths(hot_ground, fastest.path, budget))
    is_clean = any(not route.exposed for route in routes)
    if not is_clean and (timed := _timed_path(hot_ground, direct, Budget(TIMED_STEPS))):
        paths.insert(0, timed)
    others = (structs.replace(direct, path=path) for path in paths if path != fastest.path)
    routes += judge_all(forecaster, who, others, with_odds=with_odds)
    if not routes:
        raise RuleError("The start or the goal is too close to a wall. Move it a little.", "path")
    return _chosen(routes)


def terrain_of(forecaster: Forecaster, who: tuple[str, ...], march: March) -> Terrain:
    world = forecaster.world
    ends = march.path[0], march.path[-1]
    return Terrain(world, forecaster.rules, world.maps[march.map], who, ends)


def judge_all(
    forecaster: Forecaster,
    who: tuple[str, ...],
    marches: Iterable[March],
    *,
    with_odds: bool = True,
) -> list[Route]:
    """Judges those of the marches that can be walked."""
    return [
        judge(forecaster, who, march, with_odds=with_odds)
        for march in dict.fromkeys(marches)
        if len(march.path) <= MOST_LEGS
        and not obstacles_on(march.path, march.map, forecaster.world)
    ]


def judge(
    forecaster: Forecaster, who: tuple[str, ...], march: March, *, with_odds: bool = True
) -> Route:
    """Rehearses a route. It has no odds if they cost more than one route's share of the budget."""
    party = (forecaster.world.characters[key] for key in who)
    walked = ending_on_arrival(forecaster.world, party, march)
    fewer = thinned(forecaster.world, Spend((Group(who, march=walked),)), who)
    world = fewer.world
    walk = fewer.action
    walkers = fewer.standing_in_for(who)
    rules = forecaster.rules
    played: Rehearsal | None = None
    odds: dict[str, Odds] = {}
    with suppress(OverBudgetError), forecaster.budget.share(STEPS_A_ROUTE) as share:
        own = Forecaster(world, rules, forecaster.roller, share, STEPS_A_ROUTE // 10, PLAYS_A_ROUTE)
        if with_odds:
            played = own.rehearse(walk)
            odds = fewer.for_everyone(own.of_plan(walk, played, walkers, bystanders=True), who)
        as_they_are = own.as_they_are(fewer.stand_ins[key] for key in odds if key not in who)
    played = played or rehearse(world, rules, walk, mechanic_of(rules).harmless)
    exposure = played.exposure(max(walkers, key=played.rounds_exposed))
    weighted_exposure = sum(n * HOTTER ** rules.heat(level) for level, n in exposure.items())
    feet = length_of(walked.path)
    rounds = rounds_of(walked, world)
    if not odds:
        return Route(march, feet, rounds, exposure, weighted_exposure, weighted_exposure, odds)
    risk = sum(_risk(forecaster, found) for found in odds.values())
    # Not every route has the same bystanders, so theirs counts only for what it adds.
    risk -= sum(_risk(forecaster, found) for found in as_they_are if found)
    return Route(march, feet, rounds, exposure, weighted_exposure, round(risk, 9), odds)


def rounds_of(march: March, world: World) -> int:
    return plan_walk(march, world.zones.values(), world.campaign.clock).ends - world.campaign.clock


def _risk(forecaster: Forecaster, odds: Odds) -> float:
    return DEATH * odds.death + forecaster.model.cost(odds)


def _chosen(routes: list[Route]) -> list[Route]:
    """Returns the best of those with odds, and any without that are quicker or much milder."""
    with_odds = [route for route in routes if route.odds]
    without = [route for route in routes if not route.odds]
    if not with_odds or not without:
        return _best(routes)
    chosen = _best(with_odds)
    others = _best(without)
    rivals = chosen.copy()
    for route in (others[0], *others[1:][-1:]):
        if all(route.is_safer_than(rival) for rival in rivals if rival.rounds <= route.rounds):
            chosen.append(route)
    *quicker, last = sorted(chosen, key=lambda route: route.rounds)
    return [*quicker[: MOST_ROUTES - 1], last]


def _best(routes: list[Route]) -> list[Route]:
    front: list[Route] = []
    for route in sorted(routes, key=lambda route: (route.rounds, route.risk, route.exposed)):
        if all((route.risk, route.exposed) < (kept.risk, kept.exposed) for kept in front):
            front.append(route)
    # The last is the quickest of those that are as good as any.
    safest = front[-1]
    last = next(
        r for r in front if not safest.is_safer_than(r) and safest.exposed >= LESS * r.exposed
    )
    chosen = [front[0]] if last is front[0] else [front[0], last]
    for _ in range(TRADE_OFFS):
        gains = [(_gain(route, chosen), index) for index, route in enumerate(front)]
        gain, index = max(gains)
        if gain > ALIKE**2:
            chosen = sorted([*chosen, front[index]], key=lambda route: route.rounds)
    return chosen


def _gain(route: Route, chosen: list[Route]) -> float:
    """Returns the risk saved on the next faster choice, times the time on the next safer one."""
    fastest = chosen[0]
    safest = chosen[-1]
    if not fastest.rounds < route.rounds < safest.rounds or fastest.risk <= safest.risk:
        return 0
    faster = [other for other in chosen if other.rounds <= route.rounds][-1]
    safer = next(other for other in chosen if other.rounds > route.rounds)
    saved = (faster.risk - route.risk) / (fastest.risk - safest.risk)
    return saved * (safer.rounds - route.rounds) / safest.rounds


def fastest_path(terrain: Terrain, budget: Budget) -> Path:
    if shapely.intersects(terrain.impassable, terrain.end_points).any():
        raise RuleError("The start or the goal is on impassable ground.", "path")
    if terrain.wall_lines.distance(terrain.end_points) < terrain.clearance / 100:
        raise RuleError("The start or the goal is in a wall, a window or a locked door.", "path")
    if path := shortest(terrain, terrain.solids, budget):
        return path
    doors = terrain.world.doors.get(terrain.game_map.id, ())
    walls = "walls, windows" if any(door.kind == "window" for door in doors) else "walls"
    cause = f"{walls} or locked doors cut"
    if terrain.wall_lines.is_empty:
        cause = "impassable ground cuts"
    raise RuleError(f"The goal cannot be reached: {cause} it off.", "path")


def _timed_path(hot_ground: HotGround, march: March, budget: Budget) -> Path | None:
    """Returns the quickest clean way among zones that change. If there is none, the way keeps
    out of as many of the worst levels as any can."""
    if not hot_ground.changes_left:
        return None
    terrain = hot_ground.terrain
    with suppress(OverBudgetError):
        budget.spend(STEPS_A_CHANGE * hot_ground.changes_left)
        for heat in hot_ground.heats:
            obstacles = terrain.solids + terrain.avoidable(hot_ground.always(heat))
            search = TimedSearch(terrain, march, obstacles, hot_ground.growing(heat))
            if path := search.quickest(budget):
                return path
    return None


def _other_paths(hot_ground: HotGround, fastest: Path, budget: Budget) -> Iterator[Path]:
    terrain = hot_ground.terrain
    hazards = hot_ground.on_arrival()
    yield from GridSearch(terrain, hazards).paths()
    # On a huge map, the ways that have been found by then have to do.
    with suppress(OverBudgetError):
        yield from _ways_round(terrain, hazards, fastest, budget)
        if hot_ground.changing and (path := way_round(terrain, hot_ground.at_worst(), budget)):
            yield path


def way_round(terrain: Terrain, hazards: list[Hazard], budget: Budget) -> Path | None:
    shunned = terrain.avoidable(hazard.shape for hazard in hazards)
    return shortest(terrain, terrain.solids + shunned, budget)


def _ways_round(
    terrain: Terrain, hazards: list[Hazard], fastest: Path, budget: Budget
) -> Iterator[Path]:
    avoidable = [hazard for hazard in hazards if terrain.avoidable([hazard.shape])]
    slow = terrain.avoidable(terrain.slow)
    heats = sorted({hazard.heat for hazard in avoidable})
    for least in (*heats[:MOST_THRESHOLDS], math.inf):
        shunned = terrain.solids + [h.shape for h in avoidable if h.heat >= least]
        if path := fastest if least == math.inf else shortest(terrain, shunned, budget):
            yield path
            if slow and shapely.intersects(slow, shapely.LineString(path)).any():
                yield from filter(None, [shortest(terrain, shunned + slow, budget)])
