"""Holds the paper and the pens. Points are in heights of the map, and widths are in pixels."""

import json
from functools import cache
from importlib.resources import files
from random import Random

import numpy as np
import shapely
from PIL import Image, ImageColor, ImageDraw
from shapely import Geometry

from campaigns.wasteland.land import WIDTH, Land
from rules.space.geometry import Array
from rules.space.maps import Point

DOWN = 1360
ACROSS = round(DOWN * WIDTH)
STRIP = 80
"""Work on the whole picture is done so many rows at a time, to save memory."""
INK = "#3f372c"
CREAM = "#ebe3cd"
_FINE = 3
"""Pillow's lines are jagged, so they are drawn so many times too large and then shrunk."""
_LEGEND = json.loads((files(__package__) / "signs.json").read_bytes())


class Easel:
    """Washes go straight on the paper. Ink lies over them all, once `dry` is called."""

    def __init__(self, land: Land) -> None:
        self.chance = Random(f"{land.seed}/picture")
        self.noise = np.random.default_rng(self.chance.getrandbits(64))
        self.mood: dict[str, str] = self.chance.choice(_LEGEND["moods"])
        # Signs and hills are drawn smaller where a hex is more miles.
        self.grain: float = land.size.hex_miles**-0.3
        self.paper = Image.new("RGB", (ACROSS, DOWN))
        self._layer = Image.new("P", (ACROSS * _FINE, DOWN * _FINE))
        self._pen = ImageDraw.Draw(self._layer)
        self._inks = {"#00000000": 0}

    def wash(self, shape: Geometry, colour: str, strength: float = 1) -> None:
        for part in filter(None, shapely.get_parts(shape)):
            left, top, right, bottom = (round(edge * DOWN) for edge in part.bounds)
            corners = 2 * (shapely.get_coordinates(part) * DOWN - (left, top))
            mask = Image.new("L", (2 * (right - left + 1), 2 * (bottom - top + 1)))
            ImageDraw.Draw(mask).polygon(corners.tolist(), round(255 * strength))
            self.paper.paste(colour, (left, top), mask.reduce(2))

    def ink(self, shape: Geometry, line: str = "", width: float = 1, fill: str = "") -> None:
        for part in filter(None, shapely.get_parts(shape)):
            self.trace(shapely.get_coordinates(part)[None], line, width, fill)

    def trace(self, paths: Array, line: str = "", width: float = 1, fill: str = "") -> None:
        """Draws each row of points."""
        for path in (paths * DOWN * _FINE).tolist():
            if fill:
                self._pen.polygon(path, self._inks.setdefault(fill, len(self._inks)))
            if line:
                ink = self._inks.setdefault(line, len(self._inks))
                self._pen.line(path, ink, round(width * _FINE))

    def stamp(self, sign: str, centre: Point, scale: float = 1, heading: float = 0) -> None:
        """Draws one of the signs in signs.json, whose unit is `scale` pixels."""
        for points, line, fill in _strokes(sign):
            path = turned(points, heading) if heading else points
            self.trace(path[None] * (scale / DOWN) + centre, line, 1.2, fill)

    def scatter(self, shape: Geometry, spacing: float) -> Array:
        """Returns points spread loosely over it, from north to south."""
        x, y = np.meshgrid(np.arange(0, WIDTH, spacing), np.arange(0, 1, spacing * 0.8))
        x[::2] += spacing / 2
        points = np.stack([x.ravel(), y.ravel()], 1)
        points += self.noise.uniform(-0.3, 0.3, points.shape) * spacing
        inside: Array = points[shapely.contains_xy(shape, points)]
        return inside[inside[:, 1].argsort()]

    def dry(self) -> None:
        colours = np.array([ImageColor.getcolor(ink, "RGBA") for ink in self._inks], "B")
        self._layer.putpalette(colours.tobytes(), "RGBA")
        for top in range(0, DOWN, STRIP):
            strip = self._layer.crop((0, top * _FINE, ACROSS * _FINE, (top + STRIP) * _FINE))
            shrunk = strip.convert("RGBA").reduce(_FINE)
            self.paper.paste(shrunk, (0, top), shrunk)


@cache
def _strokes(sign: str) -> list[tuple[Array, str, str]]:
    """Returns the points, line and fill of each piece. A shape is WKT, which `swell` thickens."""
    strokes = []
    for part in _LEGEND["signs"][sign]:
        shape = shapely.from_wkt(part["shape"])
        shape = shape.buffer(part["swell"], 8) if "swell" in part else shape
        for points in map(shapely.get_coordinates, shapely.get_parts(shape)):
            strokes.append((points, part.get("line", ""), part.get("fill", "")))
    return strokes


def turned(points: Array, heading: float) -> Array:
    spun = (points[..., 0] + 1j * points[..., 1]) * np.exp(1j * heading)
    return np.stack([spun.real, spun.imag], -1)


def pieces(line: Geometry, spacing: float, *offsets: float) -> Array:
    """Returns a row of points at each spacing along it, which are those offsets further on."""
    points = shapely.get_coordinates(line)
    passed = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    distances = np.arange(0, line.length, spacing)[:, None] + offsets
    return np.stack([np.interp(distances, passed, row) for row in points.T], -1)
