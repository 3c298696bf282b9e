"""Bringing in a VTT file's walls, doors and windows. Its furniture, and whatever lies outside its
picture, are kept as spare walls until the GM takes or leaves them."""

from typing import NamedTuple

import msgspec
import shapely

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.store import Submission, attempted
from campaigns.maps import swaps
from campaigns.maps.pictures import Layout
from rules.actions.walls import AnswerSpareWalls, EditWalls, check_walls
from rules.engine.state import World
from rules.errors import RuleError
from rules.space.places import Map, Point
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
    """With the map's width as the unit, so that it holds at any scale."""

    walls: list[list[Segment]] = []
    doors: list[tuple[Segment, bool]] = []
    """Each with whether it is closed."""
    windows: list[Segment] = []

    @property
    def segments(self) -> list[Segment]:
        return [segment for wall in self.walls for segment in wall]

    @property
    def lines(self) -> list[Segment]:
        """Those of its doors, then of its windows, then of its walls."""
        return [*(ends for ends, _ in self.doors), *self.windows, *self.segments]

    def counted(self, noun: str = "wall") -> str:
        parts = [f"{plural(len(self.walls), noun)} ({plural(len(self.segments), 'segment')})"]
        parts += [plural(len(self.doors), "door"), plural(len(self.windows), "window")]
        kinds = self.walls, self.doors, self.windows
        return listed([part for part, some in zip(parts, kinds, strict=True) if some])


class Brought(NamedTuple):
    """What a file brings besides its picture."""

    report: str = ""
    """What to tell the GM."""
    drawn: EditWalls | None = None
    spare: dict[str, object] | None = None
    """By kind, as they are stored. None leaves the map with those that it has."""


def brought_by(layout: Layout, game_map: Map, world: World) -> Brought:
    if layout.problem:
        return Brought(f"The picture came in, but no walls did. {layout.problem}")
    inside, outside, furniture = _sorted(layout, game_map)
    if not any(plan.counted() for plan in (inside, outside, furniture)):
        return Brought()
    if game_map.id in world.walls or game_map.id in world.doors:
        return Brought(
            "The map keeps its own walls. To take the file’s, erase them all and upload it again."
        )
    try:
        drawn = EditWalls(game_map.id, *fitted(inside, game_map, world)) if inside.lines else None
    except RuleError as error:
        return Brought(f"The picture came in, but no walls did. {error}")
    plans = {"furniture": furniture, "outside": outside}
    spare = {kind: msgspec.to_builtins(plan) for kind, plan in plans.items() if plan.lines}
    return Brought(f"Brought in {inside.counted() or 'no walls'}.", drawn, spare)


def spare_walls(map_id: str) -> dict[str, FloorPlan]:
    """By kind."""
    return msgspec.convert(swaps.spare_of(map_id), dict[str, FloorPlan])


@attempted
def answer(submission: Submission, action: AnswerSpareWalls) -> None:
    entry = play.perform(submission, action)
    unanswered = swaps.spare_of(action.map)
    unanswered.pop(action.kind, None)
    swaps.trade(models.Swap(entry=entry, map_id=action.map, spare_walls=unanswered))


def fitted(plan: FloorPlan, game_map: Map, world: World) -> tuple[tuple[Segment, ...], Doors]:
    """Returns its walls and its doors in feet, joined to what the map has."""
    if len(plan.segments) > MOST_SEGMENTS or len(plan.doors) + len(plan.windows) > MOST_DOORS:
        limits = f"{MOST_SEGMENTS:,} wall segments and {MOST_DOORS} doors and windows"
        raise RuleError(f"That is {plan.counted()}, and a map holds at most {limits}.")
    present = world.doors.get(game_map.id, ())
    old = [*world.walls.get(game_map.id, ()), *(door.ends for door in present)]
    lines = iter(welded(in_feet(plan.lines, game_map), old, game_map.grid))
    names, window_names = door_names(present), door_names(present, "window")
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


def _sorted(layout: Layout, game_map: Map) -> tuple[FloorPlan, FloorPlan, FloorPlan]:
    """What touches the picture, what lies outside it, and the furniture."""
    picture = shapely.box(-_EDGE, -_EDGE, 1 + _EDGE, game_map.height / game_map.width + _EDGE)
    inside, outside = FloorPlan(), FloorPlan()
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
