"""Bringing in a VTT file's walls and doors. Its furniture, and whatever lies outside its picture,
are kept as spare walls until the GM takes or leaves them."""

import msgspec
import shapely

from campaigns import models
from campaigns.pictures import Layout
from campaigns.queries import Scene, campaign_by_id
from campaigns.services import play
from campaigns.services.store import Submission, attempted, changing_once
from rules.actions.walls import EditWalls
from rules.errors import RuleError
from rules.space.joinery import door_names, welded
from rules.space.places import Map, Point
from rules.space.walls import MOST_DOORS, MOST_SEGMENTS, Door, Segment, segments_along
from rules.units.clock import plural
from rules.units.words import listed

_EDGE = 1e-4


class FloorPlan(msgspec.Struct):
    """With the map's width as the unit, so that it holds at any scale."""

    walls: list[list[Segment]] = []
    doors: list[tuple[Segment, bool]] = []

    @property
    def segments(self) -> list[Segment]:
        return [segment for wall in self.walls for segment in wall]

    def counted(self, noun: str = "wall") -> str:
        walls = f"{plural(len(self.walls), noun)} ({plural(len(self.segments), 'segment')})"
        doors = plural(len(self.doors), "door")
        return listed([text for text, some in ((walls, self.walls), (doors, self.doors)) if some])


def bring_in(submission: Submission, map_id: str, layout: Layout) -> str:
    """Returns what to tell the GM, if anything."""
    scene = Scene(campaign_by_id(submission.campaign_id), map_id)
    assert scene.map
    inside, outside, furniture = _sorted(layout, scene.map)
    spare = {models.SpareWalls.Kind.FURNITURE: furniture, models.SpareWalls.Kind.OUTSIDE: outside}
    if layout.problem:
        return f"The picture came in, but no walls did. {layout.problem}"
    if not any(plan.counted() for plan in (inside, outside, furniture)):
        return ""
    if map_id in scene.world.walls or map_id in scene.world.doors:
        return (
            "The map keeps its own walls. To take the file’s, erase them all and upload it again."
        )
    try:
        if inside.counted():
            play.perform(Submission(submission.campaign_id, submission.user), added(scene, inside))
    except RuleError as error:
        return f"The picture came in, but no walls did. {error}"
    models.SpareWalls.objects.filter(map=map_id).delete()
    for kind, plan in spare.items():
        if plan.counted():
            models.SpareWalls.objects.create(
                map_id=map_id, kind=kind, plan=msgspec.to_builtins(plan)
            )
    return f"Brought in {inside.counted() or 'no walls'}."


def spare_walls(map_id: str) -> dict[str, FloorPlan]:
    """By kind."""
    rows = models.SpareWalls.objects.filter(map=map_id).order_by("kind")
    return {row.kind: msgspec.convert(row.plan, FloorPlan) for row in rows}


@attempted
def settle_spare(submission: Submission, kind: str, action: EditWalls | None) -> None:
    """With no action, they are left out."""
    rows = models.SpareWalls.objects.filter(map=submission.map_id, kind=kind)
    if action:
        play.perform(submission, action)
        rows.delete()
    else:
        with changing_once(submission):
            rows.delete()


def added(scene: Scene, plan: FloorPlan) -> EditWalls:
    game_map, world = scene.map, scene.world
    assert game_map
    if len(plan.segments) > MOST_SEGMENTS or len(plan.doors) > MOST_DOORS:
        limits = f"{MOST_SEGMENTS:,} wall segments and {MOST_DOORS} doors"
        raise RuleError(f"That is {plan.counted()}, and a map holds at most {limits}.")
    doors = world.doors.get(game_map.id, ())
    old = [*world.walls.get(game_map.id, ()), *(door.ends for door in doors)]
    new = in_feet([*(ends for ends, _ in plan.doors), *plan.segments], game_map)
    fitted = welded(new, old, game_map.grid)
    hung = zip(door_names(doors), fitted, plan.doors, strict=False)
    return EditWalls(
        game_map.id,
        tuple((a, b) for a, b in fitted[len(plan.doors) :] if a != b),
        tuple(
            Door(name, ends, "closed" if is_closed else "open")
            for name, ends, (_, is_closed) in hung
            if ends[0] != ends[1]
        ),
    )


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
    for ends, is_closed in layout.doors:
        if ends[0] != ends[1]:
            plan = inside if picture.intersects(shapely.LineString(ends)) else outside
            plan.doors.append((ends, is_closed))
    return inside, outside, FloorPlan(list(filter(None, map(segments_along, layout.furniture))))
