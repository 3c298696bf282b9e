"""Gathers candidate routes, ranks them by their real odds, and keeps the few worth comparing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import shapely
from msgspec import structs

from rules.actions.time import Group, Spend
from rules.errors import RuleError
from rules.odds.base import Budget, Odds
from rules.odds.forecast import Forecaster
from rules.routes.detours import Path, shortest
from rules.routes.skirting import Grid
from rules.routes.terrain import Terrain
from rules.space.places import March
from rules.space.walking import MOST_LEGS, length_of, plan_walk, walls_crossed

SEARCH_STEPS = 400_000
STEPS_A_ROUTE = 90_000
STEPS_FOR_ALL_ROUTES = 16 * STEPS_A_ROUTE
"""The budget to give a forecaster that is to plan routes."""
PLAYS_A_ROUTE = 200
DEATH = 20
"""What a death counts for in a route's risk, against 1 for all of someone's health short of it."""
MOST_THRESHOLDS = 6
TRADE_OFFS = 2
ALIKE = 0.005


@dataclass(frozen=True)
class Route:
    march: March
    rounds: int
    odds: dict[str, Odds]
    exposed: int
    risk: float

    @property
    def feet(self) -> float:
        return length_of(self.march.path)

    def beats(self, other: "Route") -> bool:
        return self.rounds <= other.rounds and (self.risk, self.exposed) <= (
            other.risk,
            other.exposed,
        )


def plan(forecaster: Forecaster, who: tuple[str, ...], direct: March) -> list[Route]:
    """Routes between the ends of `direct`, from the fastest to the safest."""
    world, ends = forecaster.world, (direct.path[0], direct.path[-1])
    terrain = Terrain(world, forecaster.rules, world.maps[direct.map], who, ends)
    routes = []
    for path in dict.fromkeys(_candidates(terrain)):
        march = structs.replace(direct, path=path)
        if len(path) <= MOST_LEGS and not walls_crossed(
            march, world.zones.values(), world.campaign.clock
        ):
            routes.append(judge(forecaster, who, march))
    return _best(routes)


def judge(forecaster: Forecaster, who: tuple[str, ...], march: March) -> Route:
    """It takes at most one route's share of the forecaster's budget."""
    world, clock = forecaster.world, forecaster.world.campaign.clock
    with forecaster.budget.share(STEPS_A_ROUTE) as share:
        own = replace(
            forecaster, budget=share, exact_steps=STEPS_A_ROUTE // 10, most_plays=PLAYS_A_ROUTE
        )
        odds = own.odds(Spend((Group(who, march=march),)), who, bystanders=True)
        as_they_are = [own.exact(world.characters[key]) for key in odds if key not in who]
    rounds = plan_walk(march, world.zones.values(), clock).ends - clock
    risk = sum(_risk(forecaster, found) for found in odds.values())
    # Not every route has the same bystanders, so theirs counts only for what it adds.
    risk -= sum(_risk(forecaster, found) for found in as_they_are if found)
    return Route(march, rounds, odds, own.exposed, round(risk, 9))


def _risk(forecaster: Forecaster, odds: Odds) -> float:
    return DEATH * odds.death + forecaster.model.cost(odds)


def _candidates(terrain: Terrain) -> Iterator[Path]:
    budget, walls = Budget(SEARCH_STEPS), terrain.of_kind("wall")
    ends = shapely.multipoints(terrain.ends)
    if shapely.intersects(walls, ends).any():
        raise RuleError("The start or the goal is on impassable ground.", "path")
    fastest = shortest(terrain, walls, budget)
    if not fastest:
        raise RuleError("The goal cannot be reached: impassable ground cuts it off.", "path")
    yield fastest
    avoidable = [hazard for hazard in terrain.hazards if not hazard.shape.intersects(ends)]
    slow = [shape for shape in terrain.of_kind("slow") if not shape.intersects(ends)]
    dangers = sorted({hazard.danger for hazard in avoidable})
    for least in (*dangers[:MOST_THRESHOLDS], math.inf):
        shunned = walls + [hazard.shape for hazard in avoidable if hazard.danger >= least]
        if path := fastest if least == math.inf else shortest(terrain, shunned, budget):
            yield path
            if slow and shapely.intersects(slow, shapely.LineString(path)).any():
                yield from filter(None, [shortest(terrain, shunned + slow, budget)])
    yield from Grid(terrain).paths()


def _best(routes: list[Route]) -> list[Route]:
    front: list[Route] = []
    for route in sorted(routes, key=lambda route: (route.rounds, route.risk, route.exposed)):
        if not any(kept.beats(route) for kept in front):
            front.append(route)
    chosen = list({id(route): route for route in (front[0], front[-1])}.values())
    for _ in range(TRADE_OFFS):
        gains = [(_gain(route, chosen), index) for index, route in enumerate(front)]
        gain, index = max(gains)
        if gain > ALIKE**2:
            chosen = sorted([*chosen, front[index]], key=lambda route: route.rounds)
    return chosen


def _gain(route: Route, chosen: list[Route]) -> float:
    """The risk that it saves on the next faster choice, times the time on the next safer one."""
    fastest, safest = chosen[0], chosen[-1]
    if not fastest.rounds < route.rounds < safest.rounds or fastest.risk <= safest.risk:
        return 0
    faster = [other for other in chosen if other.rounds <= route.rounds][-1]
    safer = next(other for other in chosen if other.rounds > route.rounds)
    saved = (faster.risk - route.risk) / (fastest.risk - safest.risk)
    return saved * (safer.rounds - route.rounds) / safest.rounds
