"""Draws the dead city or the wrecked plant, and the craters."""

import math

import numpy as np
import shapely
from shapely import Geometry, Polygon, affinity

from campaigns.wasteland.land import FRAME, Land
from campaigns.wasteland.picture.easel import CREAM, DOWN, INK, Easel, pieces, turned
from campaigns.wasteland.shapes import rough, step
from rules.space.geometry import Array

_ROOF = "#6b6254"
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
_CELLS = np.mgrid[-15:15, -15:15].reshape(2, -1).T[:, None] + 0.5 + _SQUARE
_WORKS = (["tower", "tower", "stump"], ["hall", "shell"], ["tanks"], ["ponds"], ["switchyard"])


def draw_ruins(easel: Easel, land: Land) -> None:
    room = land.ruin.outline - land.highway.line.buffer(0.005) - land.blast.outline.buffer(0.005)
    (_city if land.ruin.kind == "city" else _plant)(easel, land, room)
    for ground in (land.blast, *land.grounds):
        if ground.kind == "crater":
            _crater(easel, ground.outline)


def _city(easel: Easel, land: Land, room: Geometry) -> None:
    """Gives each district its own grid of streets, which may be bent into crescents."""
    side = 0.027 * easel.grain
    hubs = shapely.multipoints(easel.scatter(FRAME, easel.chance.uniform(0.12, 0.3)))
    x, y = _CELLS.T * side
    for area in filter(None, (cell & room for cell in shapely.voronoi_polygons(hubs).geoms)):
        radius = easel.chance.choice((0.33, 9, 9))
        bent = (radius + x) * np.exp(1j * y * easel.chance.uniform(1, 1.5) / radius) - radius
        heading = land.heading + easel.chance.choice((0, 1.57, 0.4, -2.2))
        plots = turned(np.stack([bent.real, bent.imag]).T, heading) + land.pass_centre
        plots = plots[shapely.contains_xy(land.ruin.outline, plots.mean(1))]
        for plot in plots[shapely.intersects(area, shapely.polygons(plots))]:
            easel.wash(Polygon(plot).buffer(side * 0.1, 1) & land.ruin.outline, CREAM, 0.7)
            easel.ink(Polygon(plot).buffer(-side * 0.09) & area, fill="#5f574648")
            spared = land.blast.outline.distance(Polygon(plot)) / land.size.half_pass
            _houses(easel, plot, area, min(1, 0.25 + 1.2 * spared))


def _houses(easel: Easel, plot: Array, area: Geometry, spared: float) -> None:
    """Nearer the blast, fewer are standing, and fewer of those have a roof."""
    for lot in _SQUARE[:4] * 0.38:
        corners = lot + _SQUARE * easel.noise.uniform(0.18, 0.34, 2)
        walls = plot[:4].mean(0) + corners @ (plot[[1, 3]] - plot[0])
        luck = easel.chance.random() * spared * shapely.contains_xy(area, walls).all()
        if luck > 0.45:
            easel.trace(walls[None], fill=_ROOF)
        elif luck > 0.16:
            easel.trace(np.roll(walls[None, :4], easel.chance.randrange(4), 1), _ROOF, 1.2)


def _plant(easel: Easel, land: Land, room: Geometry) -> None:
    """Lays sidings across the highway from the blast, and stands like works together."""
    side = land.size.half_pass * 0.3
    scale = side * DOWN / 20
    left = shapely.Point(step(land.pass_centre, land.heading - math.pi / 2, side))
    heading = land.heading + math.pi * (land.blast.outline.distance(left) > side)
    easel.stamp("sidings", land.pass_centre, scale, heading)
    cells = _CELLS + np.sign(_CELLS.mean(1, keepdims=True)) * (0, 0.2)
    plots = shapely.polygons(turned(cells * side, heading) + land.pass_centre)
    fits = shapely.contains(room, shapely.buffer(shapely.centroid(plots), side * 0.42))
    yard = shapely.union_all(shapely.buffer(plots[fits], side * 1.1, join_style="mitre"))
    # Corners that lie in a straight line have no mitre.
    yard = yard.simplify(1e-6).buffer(-side, join_style="mitre") & land.ruin.outline
    easel.wash(yard, easel.mood["lowland"])
    easel.wash(yard, "#5f5746", 0.17)
    easel.ink(yard.boundary, f"{INK}b0", 1.3)
    free = shapely.centroid(plots[fits & (_CELLS[:, 0, 1] != 0)])
    hubs = easel.noise.permutation(free)[:12]
    for plot in free:
        sign = easel.chance.choice(_WORKS[shapely.distance(plot, hubs).argmin() % len(_WORKS)])
        turn = 0 if sign == "tower" else heading + easel.chance.choice((0, math.pi))
        easel.stamp(sign, plot.coords[0], scale, turn)


def _crater(easel: Easel, outline: Polygon) -> None:
    radius = outline.length / math.tau
    for reach in np.linspace(0.2, 1.2, 5) * radius:
        scorch = rough(outline.buffer(reach), easel.chance, radius / 8, radius * 3)
        easel.wash(scorch, "#5c4c36", 0.045)
    rim = rough(outline, easel.chance, radius / 40, radius * 1.5)
    easel.ink(rim, fill="#756c5e")
    easel.ink(rim & affinity.translate(rim, radius * 0.26, radius * 0.26), fill="#ada28a")
    easel.ink(affinity.scale(rim, 0.45, 0.45), fill="#857c6c")
    centre = outline.centroid.coords[0]
    spokes = pieces(rim.exterior, 0.0042, 0, 0) - centre
    extra = (easel.noise.random((len(spokes), 1, 1)) ** 3) * [[0], [1]]
    easel.trace(centre + spokes * (extra + np.array([[1.16], [1.25]])), f"{INK}88")
    easel.trace(centre + spokes * (np.array([[1], [0.76]]) - extra / 4), INK)
    easel.ink(rim, INK, 2)
