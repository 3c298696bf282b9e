"""These are the gauges, tables, charts and map shapes that the pages draw."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from campaigns.core.presenters.phrases import Phrase
from rules.space.maps import Point
from rules.units.clock import format_clock

SHADES = 5
LEFT = 28
RIGHT = 312
TOP = 10
BOTTOM = 110

Shape = dict[str, Any]


class Segment(NamedTuple):
    kind: str
    start: str
    width: str


class Gauge(NamedTuple):
    label: str
    value: int
    full: int
    """If this is 0, the gauge is a bare number."""
    segments: list[Segment]
    marks: tuple[str, ...] = ()
    """It is divided at these places, or without any, at each point."""


class Progress(NamedTuple):
    """This is a count on its way from one stage to the next."""

    reading: str
    goal: str
    share: str
    """This much of the way lies behind, as a percentage."""


def segments_of(parts: dict[str, int], full: int) -> list[Segment]:
    segments = []
    start = 0
    for kind, size in parts.items():
        if size:
            segments.append(Segment(kind, f"{start / full:.1%}", f"{size / full:.1%}"))
        start += size
    return segments


class Cell(NamedTuple):
    text: str
    shade: int


class HeatMap(NamedTuple):
    measure: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Phrase]]


class Series(NamedTuple):
    name: str
    path: str
    last: int
    end: tuple[int, str]


class Chart(NamedTuple):
    series: list[Series]
    top: int
    start: str
    end: str
    description: str


def step_chart(times: list[int], values: dict[str, list[int]], top: int) -> Chart:
    """Charts a character's numbers as coordinates for an SVG. `times` ends with the present."""
    # The clock can be set back, and a line must not run backwards.
    times = list(accumulate(reversed(times), min))[::-1]
    top = max(top, *(max(numbers) for numbers in values.values()))
    span = max(times[-1] - times[0], 1)
    xs = [LEFT + (time - times[0]) * (RIGHT - LEFT) / span for time in times]
    series = [_series(name, xs, numbers, top) for name, numbers in values.items()]
    description = " ".join(
        f"{name} is {numbers[-1]}, and has ranged from {min(numbers)} to {max(numbers)}."
        for name, numbers in values.items()
    )
    return Chart(series, top, format_clock(times[0]), format_clock(times[-1]), description)


def _series(name: str, xs: list[float], numbers: list[int], top: int) -> Series:
    def y(number: int) -> str:
        return f"{BOTTOM - number * (BOTTOM - TOP) / top:.1f}"

    changes = zip(xs[1:], pairwise(numbers), strict=True)
    steps = "".join(f"H{x:.1f}V{y(new)}" for x, (old, new) in changes if new != old)
    path = f"M{LEFT} {y(numbers[0])}{steps}H{RIGHT}"
    return Series(name, path, numbers[-1], (RIGHT, y(numbers[-1])))


def line(points: Iterable[Point], style: str, label: str = "") -> Shape:
    return {"line": list(points), "style": style, "label": label}


def circle(centre: Point, radius: float, style: str, label: str = "") -> Shape:
    return {"centre": centre, "radius": radius, "style": style, "label": label}
