"""Fits a VTT file's walls, doors and windows to a map. Its furniture, and whatever lies outside
its picture, are kept as spare walls until the GM takes or leaves them."""

from typing import NamedTuple

import msgspec
import shapely

from campaigns.maps.pictures import Layout
from rules.actions.walls import EditWalls, check_walls
from rules.engine.state import World
from rules.errors import RuleError
from rules.space.maps import Map, Point
from rules.space.walls import (
    MOST_DOORS,
    MOST_SEGMENTS,
    Door,
    Doors,
    Segment,
    Walls,
    door_names,
    one_to_a_line,
    segments_along,
    welded,
)
from rules.units.clock import plural
from rules.units.words import listed

_EDGE = 1e-4
_MOST_PORTALS = 3 * MOST_DOORS
"""A file with more cannot fit on a map, even if each door has a frame and two leaves."""


class FloorPlan(msgspec.Struct):
    """A floor plan has the map's width as its unit, so that it holds at any scale."""

    walls: list[list[Segment]] = []
    doors: list[tuple[Segment, bool]] = []  # With whether each is closed.
    windows: list[Segment] = []

    @property
    def segments(self) -> list[Segment]:
        return [segment for wall in self.walls for segment in wall]

    @property
    def lines(self) -> list[Segment]:
        return [*(ends for ends, _ in self.doors), *self.windows, *self.segments]

    def counted(self, noun: str = "wall") -> str:
        parts = [f"{plural(len(self.walls), noun)} ({plural(len(self.segments), 'segment')})"]
        parts += [plural(len(self.doors), "door"), plural(len(self.windows), "window")]
        kinds = self.walls, self.doors, self.windows
        return listed([part for part, some in zip(parts, kinds, strict=True) if some])


class ImportedWalls(NamedTuple):
    report: str = ""  # What to tell the GM.
    drawn: EditWalls | None = None
    spare: dict[str, object] | None = None
    """These are the spare walls by kind. With None, the map keeps those that it has."""


def import_walls(layout: Layout, game_map: Map, world: World) -> ImportedWalls:
    if layout.problem:
        return ImportedWalls(f"The picture came in, but no walls did. {layout.problem}")
    inside, outside, furniture = _floor_plans(layout, game_map)
    if not any(plan.counted() for plan in (inside, outside, furniture)):
        return ImportedWalls()
    if game_map.id in world.walls or game_map.id in world.doors:
        return ImportedWalls(
            "The map keeps its own walls. To take the file’s, erase them all and upload it again."
        )
    try:
        drawn = EditWalls(game_map.id, *fitted(inside, game_map, world)) if inside.lines else None
    except RuleError as error:
        return ImportedWalls(f"The picture came in, but no walls did. {error}")
    plans = {"furniture": furniture, "outside": outside}
    spare = {kind: msgspec.to_builtins(plan) for kind, plan in plans.items() if plan.lines}
    return ImportedWalls(f"Brought in {inside.counted() or 'no walls'}.", drawn, spare)


def fitted(plan: FloorPlan, game_map: Map, world: World) -> tuple[tuple[Segment, ...], Doors]:
    """Returns its walls and its doors in feet, joined to what the map has."""
    if len(plan.segments) > MOST_SEGMENTS or len(plan.doors) + len(plan.windows) > MOST_DOORS:
        limits = f"{MOST_SEGMENTS:,} wall segments and {MOST_DOORS} doors and windows"
        raise RuleError(f"That is {plan.counted()}, and a map holds at most {limits}.")
    present = world.doors.get(game_map.id, ())
    old = [*world.walls.get(game_map.id, ()), *(door.ends for door in present)]
    lines = iter(welded(in_feet(plan.lines, game_map), old, game_map.grid))
    names = door_names(present)
    window_names = door_names(present, "window")
    doors = [Door(next(names), next(lines), "closed" if shut else "open") for _, shut in plan.doors]
    doors += [Door(next(window_names), next(lines), "window") for _ in plan.windows]
    walls = tuple((a, b) for a, b in lines if a != b)
    hung = tuple(door for door in doors if door.ends[0] != door.ends[1])
    check_walls(Walls(walls), hung)
    return walls, hung


def in_feet(segments: list[Segment], game_map: Map) -> list[Segment]:
    def scaled(point: Point) -> Point:
        return round(point[0] * game_map.width, 6), round(point[1] * game_map.width, 6)

    return [(scaled(a), scaled(b)) for a, b in segments]


def _floor_plans(layout: Layout, game_map: Map) -> tuple[FloorPlan, FloorPlan, FloorPlan]:
    """Returns what touches the picture, what lies outside it, and the furniture."""
    picture = shapely.box(-_EDGE, -_EDGE, 1 + _EDGE, game_map.height / game_map.width + _EDGE)
    inside = FloorPlan()
    outside = FloorPlan()
    for segments in filter(None, map(segments_along, layout.walls)):
        touches = shapely.intersects(picture, shapely.linestrings(segments))
        for plan, side in ((inside, True), (outside, False)):
            if part := [one for one, touch in zip(segments, touches, strict=True) if touch == side]:
                plan.walls.append(part)
    for door in _doors_of(layout, game_map):
        plan = inside if picture.intersects(shapely.LineString(door.ends)) else outside
        if door.kind == "window":
            plan.windows.append(door.ends)
        else:
            plan.doors.append((door.ends, door.state == "closed"))
    return inside, outside, FloorPlan(list(filter(None, map(segments_along, layout.furniture))))


def _doors_of(layout: Layout, game_map: Map) -> Doors:
    """Returns its doors and windows. A door and its frame are two portals, and make one door."""
    portals = [Door("", ends, "closed" if shut else "open") for ends, shut in layout.doors]
    portals += [Door("", ends, "window") for ends in layout.windows]
    doors = tuple(door for door in portals if door.ends[0] != door.ends[1])
    if len(doors) > _MOST_PORTALS:
        return doors
    return one_to_a_line(doors, game_map.grid / game_map.width)
