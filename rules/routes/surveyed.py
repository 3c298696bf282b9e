"""The zones that a party would guess at from its survey, to plan by what it knows."""

import math
from collections import defaultdict
from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from rules.ruleset import Ruleset
from rules.space.places import Map, Zone
from rules.space.survey import Stroke, Survey

BERTH = 1 / 25
"""The share of a map's longer side for which a reading is taken to hold, to either side."""


def zones_from(survey: Survey, game_map: Map, rules: Ruleset) -> Iterator[Zone]:
    berth = BERTH * max(game_map.width, game_map.height)
    lanes = [_line(stroke).buffer(berth / 20, quad_segs=1) for stroke in survey]
    tree, patches = shapely.STRtree(lanes), defaultdict(list)
    for index, stroke in enumerate(survey):
        if not stroke.level:
            continue
        patch, heat = _patch(stroke, berth), rules.heat(stroke.level)
        later = (other for other in tree.query(patch) if other > index)
        cooler = [lanes[other] for other in later if rules.heat(survey[other].level) < heat]
        # Ground that has since read less is taken to have cooled.
        if not shapely.union_all(cooler).covers(_line(stroke)):
            patches[stroke.level].append(patch)
    for level, shapes in patches.items():
        ground = shapely.union_all(shapes).simplify(berth / 50)
        for number, part in enumerate(shapely.get_parts(ground)):
            corners = tuple(part.exterior.coords[:-1])
            yield Zone(f"{level} {number}", "surveyed ground", "area", level, game_map.id, corners)


def _line(stroke: Stroke) -> BaseGeometry:
    if stroke.start == stroke.end:
        return shapely.Point(stroke.start)
    return shapely.LineString([stroke.start, stroke.end])


def _patch(stroke: Stroke, berth: float) -> BaseGeometry:
    (x, y), (to_x, to_y) = stroke.start, stroke.end
    length = math.dist(stroke.start, stroke.end)
    if not length:
        return shapely.Point(x, y).buffer(berth, quad_segs=4)
    if not stroke.ahead:
        return _line(stroke).buffer(berth, cap_style="flat")
    # It lies wholly ahead, since where they stood was cooler.
    share = (berth * 1.05 + length / 2) / length
    return shapely.Point(x + (to_x - x) * share, y + (to_y - y) * share).buffer(berth, quad_segs=4)
