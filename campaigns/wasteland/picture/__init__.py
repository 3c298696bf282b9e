"""Draws a wasteland's picture from its land alone, so the picture can give nothing away."""

import math
from io import BytesIO

import numpy as np
import shapely
from django.conf import settings
from PIL import Image, ImageDraw, ImageFont
from shapely import Geometry

from campaigns.wasteland.land import FRAME, HEXES_DOWN, IMPASSABLE, SLOW, WIDTH, Land
from campaigns.wasteland.picture.easel import CREAM, DOWN, INK, Easel, pieces, turned
from campaigns.wasteland.picture.ruins import draw_ruins
from campaigns.wasteland.picture.terrain import draw_terrain
from campaigns.wasteland.shapes import oval, step
from rules.space.maps import Point

_STENCIL = "big-shoulders-stencil/bold"
Anchor = tuple[Point, float]
"""This is the centre and the slope of a label."""


def draw(land: Land) -> bytes:
    """Returns a WebP, which is the same every time."""
    easel = Easel(land)
    draw_terrain(easel, land)
    draw_ruins(easel, land)
    _roads(easel, land)
    taken = _taken(land)
    corners = [((x, y), 0.0) for y in (0.11, 0.92, 0.3, 0.7) for x in (0.075, WIDTH - 0.075)]
    compass, _ = _clearest([*taken, land.ground_of(*SLOW)], corners, 0.045, 0.06)
    taken.append(oval(compass, 0, 0.06, 0.08))
    easel.stamp("compass", compass)
    _margin(easel, land)
    easel.dry()
    _title(easel, land)
    _names(easel, land, taken)
    file = BytesIO()
    easel.paper.save(file, "WEBP", quality=76, method=2)
    return file.getvalue()


def _roads(easel: Easel, land: Land) -> None:
    easel.wash(land.trail.line.buffer(0.0035), CREAM, 0.45)
    easel.trace(pieces(land.trail.line, 0.015, 0, 0.0045, 0.009), "#6e4630", 3)
    highway = land.highway.line
    half_width = 0.0016 + 0.0018 * easel.grain
    spans = highway & (highway & shapely.MultiLineString(land.streams)).buffer(0.01)
    easel.ink(spans.buffer(half_width + 0.0028, cap_style="flat"), fill=INK)
    easel.ink(highway.buffer(half_width), INK, 1.4, "#f1e6c8")
    easel.stamp("settlement", land.start)
    easel.stamp("settlement", land.goal)


def _margin(easel: Easel, land: Land) -> None:
    """Draws the border, the title's box, and a scale whose every bar is one hex long."""
    easel.ink(FRAME, "#857b66", 19)
    easel.ink(FRAME.buffer(-0.009), CREAM, 6)
    easel.ink(FRAME.buffer(-0.011), INK, 1.7)
    easel.ink(land.title_box.buffer(-0.026), INK, 2, CREAM)
    easel.ink(land.title_box.buffer(-0.031), INK, 0.7)
    x, y = land.title_box.centroid.coords[0]
    for number, fill in enumerate((INK, CREAM, INK, CREAM), -2):
        left = x + number / HEXES_DOWN
        easel.ink(shapely.box(left, y + 0.024, left + 1 / HEXES_DOWN, y + 0.031), INK, 1.2, fill)


def _title(easel: Easel, land: Land) -> None:
    x, y = land.title_box.centroid.coords[0]
    titles = (_lettering(land.name.upper(), size, _STENCIL) for size in range(52, 0, -3))
    _write(easel, next(one for one in titles if one.width / 2 < 0.305 * DOWN), (x, y - 0.033))
    _write(easel, _lettering(f"Survey of the {land.size.name}, in miles", 21), (x, y + 0.004))
    for number in range(5):
        miles = _lettering(str(number * land.size.hex_miles), 19)
        _write(easel, miles, (x + (number - 2) / HEXES_DOWN, y + 0.045))


def _taken(land: Land) -> list[Geometry]:
    """Returns what no name should cover. The app labels the middle of each zone and pin."""
    middles = [one.outline.envelope.centroid.coords[0] for one in land.grounds]
    labels = [oval(middle, 0, 0.07, 0.03) for middle in (land.start, land.goal, *middles)]
    lines = [land.highway.line, land.trail.line, *land.streams, land.blast.outline]
    lines += [land.ground_of("crater", *IMPASSABLE), land.ruin.outline.buffer(-0.005)]
    margins = [line.simplify(0.002).buffer(0.006, 1) for line in lines]
    outside = FRAME.buffer(3) - FRAME.buffer(-0.02)
    return [outside, land.title_box, *labels, *margins]


def _names(easel: Easel, land: Land, taken: list[Geometry]) -> None:
    around = [(step(land.pass_centre, n, 0.06 + n / 1000), 0.0) for n in range(240)]
    labels = [(_lettering(land.ruin.name.upper(), 33, "barlow/bold", CREAM), around)]
    for road in (land.highway, land.trail):
        anchors: list[Anchor] = []
        for (x, y), (far_x, far_y) in pieces(road.line, 0.02, -0.05, 0.05):
            slope = (math.atan2(far_y - y, far_x - x) + math.pi / 2) % math.pi - math.pi / 2
            middle = (x + far_x) / 2, (y + far_y) / 2
            anchors += [(step(middle, slope + math.pi / 2, gap), slope) for gap in (-0.021, 0.021)]
        # Level lettering is the easiest to read.
        anchors.sort(key=lambda anchor: abs(anchor[1]) + math.dist(anchor[0], (WIDTH / 2, 0.5)))
        labels.append((_lettering(road.name, 25, halo=easel.mood["lowland"]), anchors))
    for words, anchors in labels:
        half_width = words.width / 4 / DOWN
        centre, slope = _clearest(taken, anchors, half_width, 0.011)
        _write(easel, words, centre, slope)
        taken.append(oval(centre, slope, half_width + 0.02, 0.03))


def _clearest(
    taken: list[Geometry], anchors: list[Anchor], half_width: float, rise: float
) -> Anchor:
    """Returns the first anchor at which a box covers least. It reaches `rise` above and below."""
    probes = np.mgrid[-1:1:25j, -1:1:5j].reshape(2, -1).T * (half_width, rise)
    boxes = np.array([turned(probes, slope) + centre for centre, slope in anchors])
    return anchors[int(shapely.contains_xy(shapely.union_all(taken), *boxes.T).sum(0).argmin())]


def _lettering(text: str, size: int, face: str = "barlow/medium", halo: str = "") -> Image.Image:
    """Returns the words at twice their size, so that they stay sharp when they are turned."""
    path = settings.ASSETS_DIR / "static" / "vendor" / f"{face}.woff2"
    font = ImageFont.truetype(path, 2 * size, layout_engine=ImageFont.Layout.BASIC)
    gap = size * (0.2 if text.isupper() else 0.08)
    lefts = [12 + font.getlength(text[:count]) + gap * count for count in range(len(text) + 1)]
    words = Image.new("RGBA", (round(lefts[-1] - gap) + 12, 3 * size))
    pen = ImageDraw.Draw(words)
    for colour, stroke in [(halo, 8), (INK, 0)] if halo else [(INK, 0)]:
        for letter, left in zip(text, lefts, strict=False):
            pen.text((left, 2.2 * size), letter, colour, font, "ls", stroke_width=stroke)
    return words


def _write(easel: Easel, words: Image.Image, centre: Point, slope: float = 0) -> None:
    label = words.rotate(-math.degrees(slope), Image.Resampling.BICUBIC, expand=True).reduce(2)
    left = round(centre[0] * DOWN - label.width / 2)
    easel.paper.paste(label, (left, round(centre[1] * DOWN - label.height / 2)), label)
