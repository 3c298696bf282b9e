"""A step chart of a character's numbers over game time, as coordinates for an SVG."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from rules.units.clock import format_clock

LEFT, RIGHT, TOP, BOTTOM = 28, 312, 10, 110


@dataclass(frozen=True)
class Series:
    name: str
    path: str
    last: int
    end: tuple[int, str]


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    top: int
    start: str
    end: str
    description: str


def step_chart(times: list[int], values: dict[str, list[int]], top: int) -> Chart:
    """`times` ends with the present."""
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
    return Series(
        name, f"M{LEFT} {y(numbers[0])}{steps}H{RIGHT}", numbers[-1], (RIGHT, y(numbers[-1]))
    )
