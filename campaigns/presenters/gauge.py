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
    segments: list[Segment]


def segments_of(parts: dict[str, int], full: int) -> list[Segment]:
    segments, start = [], 0
    for kind, size in parts.items():
        if size:
            segments.append(Segment(kind, f"{start / full:.1%}", f"{size / full:.1%}"))
        start += size
    return segments
