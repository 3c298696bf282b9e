"""Draws the relief, the water and the slow ground."""

import math

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from shapely import Geometry, Polygon

from campaigns.wasteland.land import FRAME, SLOW, Land
from campaigns.wasteland.picture.easel import ACROSS, DOWN, INK, STRIP, Easel, pieces
from campaigns.wasteland.shapes import smoothed
from rules.space.geometry import Array

_ROWS = 480
_COLUMNS = 720
_SHORE = "#48686e"


def draw_terrain(easel: Easel, land: Land) -> None:
    hills = _hills(easel, land)
    _contours(easel, hills)
    _streams(easel, land)
    outlines = [Polygon(smoothed(one.outline.exterior, 0.003)).buffer(0) for one in land.grounds]
    for ground, outline in zip(land.grounds, outlines, strict=True):
        if ground.kind == "ridge":
            easel.wash(outline, easel.mood["rock"])
            easel.ink(_edge(outline), INK, 2)
        elif ground.kind == "lake":
            _lake(easel, outline)
        elif ground.kind in SLOW:
            _slow_ground(easel, ground.kind, outline)
    _shade(easel, land, hills)


def _edge(outline: Polygon) -> Geometry:
    """Returns its boundary, except where the map's edge cuts it."""
    return shapely.line_merge(outline.simplify(0.0002).boundary & FRAME.buffer(-0.002))


def _mask(shape: Geometry, blur: float = 0) -> Array:
    """Returns a field that is 1 inside it and 0 outside."""
    mask = Image.new("L", (_COLUMNS, _ROWS))
    for part in filter(None, shapely.get_parts(shape)):
        ImageDraw.Draw(mask).polygon((shapely.get_coordinates(part) * _ROWS).tolist(), 255)
    if blur:
        # Averaging it in floats takes out the steps, which would make the contours tremble.
        coarse = mask.filter(ImageFilter.GaussianBlur(blur * _ROWS)).convert("F").reduce(6)
        mask = coarse.resize(mask.size, Image.Resampling.BICUBIC)
    field: Array = np.asarray(mask, "f")
    return field / 255


def _noise(easel: Easel, longest: float, shortest: float, smoothness: float) -> Array:
    """Returns a rolling field whose waves are between those lengths, and whose spread is 1."""
    waves = np.hypot(np.fft.fftfreq(_ROWS)[:, None], np.fft.rfftfreq(_COLUMNS)).astype("f") * _ROWS
    weights = np.hypot(waves * longest, 1) ** -smoothness * np.exp(-((waves * shortest) ** 2))
    turns = easel.noise.random(waves.shape, np.float32) * math.tau
    field: Array = np.fft.irfft2(weights * (np.cos(turns) + 1j * np.sin(turns)))
    return (field - float(field.mean())) / float(field.std())


def _hills(easel: Easel, land: Land) -> Array:
    """Returns heights, in contours, which rise to the ridges and fall to the water."""
    rolling = _noise(easel, 0.55 * easel.grain, 0.035 * easel.grain, easel.chance.uniform(2.5, 3.2))
    heights = np.logaddexp(0, 1.6 * rolling + 1.8) * easel.chance.uniform(1.4, 2.3)
    low = [land.ruin.outline, land.ground_of("lake", "marsh"), *shapely.buffer(land.streams, 0.012)]
    heights *= 1 - 0.85 * np.tanh(3 * _mask(shapely.union_all(low), 0.035))
    return heights + 10 * _mask(land.ground_of("ridge"), 0.045)


def _crags(easel: Easel, ridges: Geometry) -> Array:
    """Returns heights that rise straight from the ridges' edges and glens, to meet in crests."""
    glens = np.abs(_noise(easel, 0.22 * easel.grain, 0.014, 2.6)) < 0.1
    depths = _mask(ridges) * 900 * np.stack([np.ones_like(glens), ~glens])
    # Steps of 1, 3, 5… along each axis in turn sum to the square of the distance from the edge.
    for _ in range(2):
        depths = np.ascontiguousarray(depths.swapaxes(1, 2))
        for stride in range(1, 60, 2):
            np.minimum(depths[:, 1:], depths[:, :-1] + stride, out=depths[:, 1:])
            np.minimum(depths[:, :-1], depths[:, 1:] + stride, out=depths[:, :-1])
    return np.asarray(0.45 * np.sqrt(depths[0]) + 0.7 * np.sqrt(depths[1]))


def _enlarged(field: Array) -> Image.Image:
    return Image.fromarray(field.astype("f")).resize((ACROSS, DOWN), Image.Resampling.BICUBIC)


def _contours(easel: Easel, hills: Array) -> None:
    """Tints each band of height, and draws every fourth line between them heavier."""
    enlarged = _enlarged(hills)
    bands = enlarged.convert("L").point(lambda band: min(255, band * 18))
    easel.paper = ImageOps.colorize(bands, easel.mood["lowland"], easel.mood["upland"])
    for top in range(0, DOWN, STRIP):
        heights = np.asarray(enlarged.crop((0, top, ACROSS, top + STRIP)))
        south, east = np.gradient(heights)
        nearest = np.rint(heights)
        pixels_away = np.abs(heights - nearest) / np.sqrt(south**2 + east**2 + 1e-9)
        cover = (nearest.astype("B") % 4 == 0) * np.float32(0.6) + 1 - pixels_away
        easel.paper.paste("#7a6038", (0, top), Image.fromarray(cover.clip(0, 1) * 105).convert("L"))


def _shade(easel: Easel, land: Land, hills: Array) -> None:
    """Lights the land from the north-west, and hatches the ridges down their slopes."""
    ridges = land.ground_of("ridge")
    south, east = np.array(np.gradient(_crags(easel, ridges) + 1.5 * hills))
    light = np.tanh(south + east) * (1 - _mask(land.ground_of("lake")))
    light += 0.025 * _noise(easel, 0.2, 0.004, 1)
    shades = _enlarged(128 + 127 * light).convert("L")
    easel.paper.paste("#fff6dc", mask=shades.point(lambda shade: max(0, shade - 128) * 0.8))
    easel.paper.paste("#3d3630", mask=shades.point(lambda shade: max(0, 128 - shade) * 0.7))
    inner = ridges.buffer(-0.0045)
    cliffs = shapely.get_coordinates(inner.simplify(0.001).segmentize(0.005))
    points = np.vstack([cliffs, easel.scatter(inner.buffer(-0.004), 0.0055)])
    cells = tuple((points * _ROWS).astype(int).T[::-1])
    slopes = np.stack([east[cells], south[cells]], 1).clip(-1, 1)
    strokes = points[:, None] + slopes[:, None] * [[-0.004], [0.004]]
    easel.trace(strokes[light[cells] >= 0], f"{INK}48")
    easel.trace(strokes[light[cells] < 0], f"{INK}90")
    easel.trace(strokes[: len(cliffs)], f"{INK}b0")


def _streams(easel: Easel, land: Land) -> None:
    lakes = land.ground_of("lake")
    for colour, bank in ((_SHORE, 1.3), (easel.mood["water"], -0.9)):
        for stream in land.streams:
            reaches = pieces(stream, 0.003, 0, 0.004)
            for number in np.flatnonzero(~shapely.contains_xy(lakes, reaches.mean(1))):
                width = 0.45 * math.sqrt(number) * easel.grain + bank
                easel.trace(reaches[number, None], colour, max(0, width))


def _lake(easel: Easel, outline: Polygon) -> None:
    shore = _edge(outline)
    easel.wash(outline, easel.mood["water"])
    easel.wash(outline, "#f2f4e4", 0.22)
    for depth, alpha in ((0.005, "a0"), (0.011, "70"), (0.02, "50"), (0.034, "38"), (0.055, "28")):
        if deeper := outline - shore.simplify(0.0005).buffer(depth * easel.grain**0.5, 6):
            easel.wash(deeper, "#44707f", 0.075)
            easel.ink(_edge(deeper), _SHORE + alpha)
    easel.ink(shore, _SHORE, 2.2)


def _slow_ground(easel: Easel, kind: str, outline: Polygon) -> None:
    colour, strength, spacings = {
        "wood": (easel.mood["green"], 0.42, {"snag": 46, easel.mood["tree"]: 20}),
        "marsh": ("#8fa08c", 0.5, {"pool": 22, "tuft": 27}),
        "dunes": (easel.mood["sand"], 0.75, {"grain": 12, "dune": 32}),
    }[kind]
    easel.wash(outline, colour, strength)
    scale = 0.35 + easel.grain
    for sign, spacing in spacings.items():
        for x, y in easel.scatter(outline.buffer(-12 * scale / DOWN), spacing * scale / DOWN):
            easel.stamp(sign, (x, y), scale * easel.chance.uniform(0.7, 1.1))
    for edge in shapely.get_parts(_edge(outline)):
        easel.trace(pieces(edge, 0.005, 0, 0.0018), f"{INK}90", 1.3)
