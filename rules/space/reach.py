"""When the zones of a map reach someone on it, allowing for shelters and walls."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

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
from rules.space.shadows import Shade


@dataclass(frozen=True)
class Reach:
    motion: Motion
    drawn: list[Zone]
    """The live areas, sources and shelters."""
    carried: list[tuple[Zone, Motion]]
    """The live sources that someone carries, each with how it moves."""
    shade: Shade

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
                holes += self._in_shadow(zone, inside[zone.id])
                yield zone, map(rounds_touching, without(inside[zone.id], holes))
        for zone, source in self.carried:
            shared = spans_in(source, shelters, during)
            holes = [h for s in shelters for h in without(inside[s.id], shared.get(s.id, []))]
            near = spans_near(self.motion, source, zone.radius, during)
            rounds = map(rounds_touching, without(near, holes))
            yield zone, self._in_sight(zone, source, rounds, during)

    def _in_shadow(self, zone: Zone, spans: list[Span]) -> Iterator[Span]:
        if self.shade and zone.is_shaded and zone.centre:
            for span in spans:
                yield from self.shade.spans_hidden(zone.centre, zone.radius, self.motion, span)

    def _in_sight(
        self, zone: Zone, source: Motion, rounds: Iterable[Span], during: Span
    ) -> Iterable[Span]:
        if not self.shade or not zone.is_shaded or source is self.motion:
            return rounds
        asked = [(max(first, during[0]), min(after, during[1])) for first, after in rounds]
        seen = partial(self.shade.rounds_seen, source, self.motion)
        return [span for one in asked if one[0] < one[1] for span in seen(one)]
