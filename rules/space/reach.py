"""When the zones of a map reach someone on it, allowing for shelters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rules.space.geometry import (
    Motion,
    Span,
    is_sheltered_from,
    rounds_touching,
    spans_in,
    spans_near,
    without,
)
from rules.space.places import Zone


@dataclass(frozen=True)
class Reach:
    motion: Motion
    drawn: list[Zone]
    """The live areas, sources and shelters."""
    carried: list[tuple[Zone, Motion]]
    """The live sources that someone carries, each with how it moves."""

    @property
    def motions(self) -> list[Motion]:
        return [self.motion, *(source for _, source in self.carried)]

    def rounds(self, during: Span) -> Iterator[tuple[Zone, Iterable[Span]]]:
        """Each zone with the rounds in which it reaches them. Only `during` can be relied on."""
        inside = spans_in(self.motion, self.drawn, during)
        met = [zone for zone in self.drawn if zone.id in inside]
        shelters = [zone for zone in met if zone.kind == "shelter"]
        for zone in met:
            if zone.level:
                holes = [h for s in shelters if is_sheltered_from(s, zone) for h in inside[s.id]]
                yield zone, map(rounds_touching, without(inside[zone.id], holes))
        for zone, source in self.carried:
            shared = spans_in(source, shelters, during)
            holes = [h for s in shelters for h in without(inside[s.id], shared.get(s.id, []))]
            near = spans_near(self.motion, source, zone.radius, during)
            yield zone, map(rounds_touching, without(near, holes))
