"""A map's survey holds what the party's Geiger counters have read on it, and where."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import shapely
from msgspec import Struct, structs

from rules.ruleset import Ruleset
from rules.space.maps import Map, Point, Zone
from rules.space.storms import swept

MOST_STROKES = 900
"""A survey that grows past this is thinned, so that drawing it has a fixed most cost."""
_KEPT_STROKES = 600
_NEWEST_STROKES = 100
_FINEST_CELLS = 128
_STRAIGHT = 0.001
"""A line still counts as straight if a bend adds no more than this many feet."""

REACH = 1 / 25
"""A reading is taken to hold for this share of a map's longer side, to either side."""


class Stroke(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A stroke is a straight stretch with one reading. One taken standing starts where it ends."""

    start: Point
    end: Point
    level: str | None
    at: int
    """Its end was read at this time."""
    ahead: bool = False
    """The counter warned of it, and nobody had walked it yet."""


Survey = tuple[Stroke, ...]
"""The oldest stroke comes first."""


def rounded(point: Point) -> Point:
    return round(float(point[0]), 2), round(float(point[1]), 2)


def stretched(survey: Survey, factor: float) -> Survey:
    def moved(point: Point) -> Point:
        return rounded((point[0] * factor, point[1] * factor))

    return tuple(structs.replace(s, start=moved(s.start), end=moved(s.end)) for s in survey)


def joined(first: Stroke, second: Stroke) -> Stroke | None:
    """Returns both strokes as one, if the second carries straight on with the same reading."""
    if (first.end, first.level, first.ahead) != (second.start, second.level, second.ahead):
        return None
    apart = math.dist(first.start, first.end) + math.dist(second.start, second.end)
    if apart - math.dist(first.start, second.end) > _STRAIGHT:
        return None
    return structs.replace(second, start=first.start)


def extended(survey: Survey, strokes: Iterable[Stroke]) -> Survey:
    longer = list(survey)
    for stroke in strokes:
        if not _is_known_spot(longer, stroke):
            longer.append(stroke)
    return tuple(_thinned(longer) if len(longer) > MOST_STROKES else longer)


def _is_known_spot(strokes: list[Stroke], spot: Stroke) -> bool:
    """Returns whether the stroke only repeats the last reading at a spot, while standing there."""
    if spot.start != spot.end:
        return False
    there = (stroke for stroke in reversed(strokes) if stroke.end == spot.end)
    last = next(there, None)
    return last is not None and (last.level, last.ahead) == (spot.level, spot.ahead)


def _thinned(strokes: list[Stroke]) -> list[Stroke]:
    """Drops the old strokes that newer ones repeat. The ground is cut into cells, which grow
    until few enough strokes are left, and each cell keeps a stroke for every reading in it."""
    xs, ys = zip(*(point for s in strokes for point in (s.start, s.end)), strict=True)
    corner = min(xs), min(ys)
    cell = max(max(xs) - corner[0], max(ys) - corner[1], 1) / _FINEST_CELLS
    while len(strokes) > _KEPT_STROKES:
        strokes = list(_unrepeated(strokes, corner, cell))[::-1]
        cell *= 1.5
    return strokes


def _unrepeated(strokes: Sequence[Stroke], corner: Point, cell: float) -> Iterator[Stroke]:
    """Yields the strokes that tell of some cell what no newer one does, newest first."""
    known: set[tuple[int, int, str | None]] = set()
    for age, stroke in enumerate(reversed(strokes)):
        told = {(*square, stroke.level) for square in _cells_under(stroke, corner, cell)}
        if age < _NEWEST_STROKES or not told <= known:
            known |= told
            yield stroke


def _cells_under(stroke: Stroke, corner: Point, cell: float) -> Iterator[tuple[int, int]]:
    x, y = stroke.start
    to_x, to_y = stroke.end
    steps = math.ceil(math.dist(stroke.start, stroke.end) / cell) or 1
    for step in range(steps + 1):
        east = x + (to_x - x) * step / steps
        south = y + (to_y - y) * step / steps
        yield int((east - corner[0]) / cell), int((south - corner[1]) / cell)


def is_read_from(stroke: Stroke, storm: Zone) -> bool:
    """Returns whether it ended under the storm, and read what the storm alone would give."""
    if stroke.level != storm.level or not (storm.starts or 0) <= stroke.at <= (storm.ends or 0):
        return False
    return bool(swept(storm, stroke.at - 1, stroke.at).outline.intersects(_line(stroke)))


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
