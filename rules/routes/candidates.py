"""Finds the paths that are worth judging."""

import math
from collections.abc import Iterator
from contextlib import suppress

import shapely

from rules.errors import RuleError
from rules.odds.base import Budget, OverBudgetError
from rules.routes.detours import shortest
from rules.routes.grid_search import GridSearch
from rules.routes.hot_ground import Hazard, HotGround
from rules.routes.terrain import Path, Terrain
from rules.routes.timed_search import TimedSearch
from rules.space.places import March

MOST_THRESHOLDS = 6
STEPS_A_CHANGE = 300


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


def timed_path(hot_ground: HotGround, march: March, budget: Budget) -> Path | None:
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


def other_paths(hot_ground: HotGround, fastest: Path, budget: Budget) -> Iterator[Path]:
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
