"""Guesses at zones from a party's survey, so that it can plan by what it knows."""

import math
from collections import defaultdict
from collections.abc import Iterator

import shapely

from rules.ruleset import Ruleset
from rules.space.places import Map, Zone
from rules.space.survey import Stroke, Survey

REACH = 1 / 25
"""A reading is taken to hold for this share of a map's longer side, to either side."""


def zones_from(survey: Survey, game_map: Map, rules: Ruleset) -> Iterator[Zone]:
    reach = REACH * max(game_map.width, game_map.height)
    lanes = [_line(stroke).buffer(reach / 20, quad_segs=1) for stroke in survey]
    tree = shapely.STRtree(lanes)
    areas = defaultdict(list)
    for index, stroke in enumerate(survey):
        if not stroke.level:
            continue
        area = _area_round(stroke, reach)
        heat = rules.heat(stroke.level)
        later = (other for other in tree.query(area) if other > index)
        cooler = [lanes[other] for other in later if rules.heat(survey[other].level) < heat]
        # Ground that has since read less is taken to have cooled.
        if not shapely.union_all(cooler).covers(_line(stroke)):
            areas[stroke.level].append(area)
    for level, shapes in areas.items():
        ground = shapely.union_all(shapes).simplify(reach / 50)
        for number, part in enumerate(shapely.get_parts(ground)):
            corners = tuple(part.exterior.coords[:-1])
            yield Zone(f"{level} {number}", "surveyed ground", "area", level, game_map.id, corners)


def _line(stroke: Stroke) -> shapely.Geometry:
    if stroke.start == stroke.end:
        return shapely.Point(stroke.start)
    return shapely.LineString([stroke.start, stroke.end])


def _area_round(stroke: Stroke, reach: float) -> shapely.Geometry:
    x, y = stroke.start
    to_x, to_y = stroke.end
    length = math.dist(stroke.start, stroke.end)
    if not length:
        return shapely.Point(x, y).buffer(reach, quad_segs=4)
    if not stroke.ahead:
        return _line(stroke).buffer(reach, cap_style="flat")
    # It lies wholly ahead, since where they stood was cooler.
    share = (reach * 1.05 + length / 2) / length
    return shapely.Point(x + (to_x - x) * share, y + (to_y - y) * share).buffer(reach, quad_segs=4)
