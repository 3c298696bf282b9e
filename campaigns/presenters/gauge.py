from dataclasses import dataclass
from typing import NamedTuple


class Segment(NamedTuple):
    kind: str
    start: str
    width: str


@dataclass(frozen=True)
class Gauge:
    label: str
    value: int
    full: int
    """With 0, it is a bare number."""
    segments: list[Segment]
    marks: tuple[str, ...] = ()
    """Where it is divided, if not at each point."""


def segments_of(parts: dict[str, int], full: int) -> list[Segment]:
    segments, start = [], 0
    for kind, size in parts.items():
        if size:
            segments.append(Segment(kind, f"{start / full:.1%}", f"{size / full:.1%}"))
        start += size
    return segments
