"""Finds when the zones of a map reach someone on it, allowing for shelters and walls."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from rules.space.geometry import (
    Motion,
    Span,
    is_sheltered_from,
    overlaps,
    rounds_touching,
    spans_in,
    spans_near,
    without,
)
from rules.space.places import Point, Zone
from rules.space.shadows import OpaqueWalls


@dataclass(frozen=True)
class Reach:
    motion: Motion
    drawn: list[Zone]
    """These are the live areas, sources and shelters."""
    carried: list[tuple[Zone, Motion]]
    """These are the live sources that someone carries, each with how it moves."""
    walls: OpaqueWalls

    @property
    def motions(self) -> list[Motion]:
        return [self.motion, *(source for _, source in self.carried)]

    def rounds(self, during: Span) -> Iterator[tuple[Zone, Iterable[Span]]]:
        """Yields each zone with the rounds in which it reaches them. Only `during` is reliable."""
        inside = spans_in(self.motion, self.drawn, during)
        met = [zone for zone in self.drawn if zone.id in inside]
        shelters = [zone for zone in met if zone.kind == "shelter"]
        for zone in met:
            if zone.level:
                holes = [h for s in shelters if is_sheltered_from(s, zone) for h in inside[s.id]]
                yield zone, self._lit(zone, zone.centre, without(inside[zone.id], holes))
        for zone, source in self.carried:
            shared = spans_in(source, shelters, during)
            holes = [h for s in shelters for h in without(inside[s.id], shared.get(s.id, []))]
            near = without(spans_near(self.motion, source, zone.radius, during), holes)
            if self.walls and zone.is_shaded and source is not self.motion:
                yield zone, list(self._in_sight(zone, source, near, during))
            else:
                yield zone, map(rounds_touching, near)

    def _lit(self, zone: Zone, centre: Point | None, spans: list[Span]) -> Iterator[Span]:
        """Returns the rounds in which any part of these spans is out of the zone's shadows."""
        if self.walls and zone.is_shaded and centre:
            hidden = partial(self.walls.spans_hidden, centre, zone.radius, self.motion)
            spans = without(spans, [hole for span in spans for hole in hidden(span)])
        return map(rounds_touching, spans)

    def _in_sight(
        self, zone: Zone, source: Motion, near: list[Span], during: Span
    ) -> Iterator[Span]:
        """Yields the rounds in which a carried source is in sight. While it stands still it is
        judged as a fixed one, and otherwise by where both are as the round starts."""
        halts = source.halts(during)
        for first, after in overlaps(halts, during):
            spans = [(start, end) for start, end in near if start <= after and first <= end]
            yield from overlaps(self._lit(zone, source.at(first), spans), (first, after))
        rounds = overlaps(map(rounds_touching, near), during)
        edges = [-math.inf, *chain.from_iterable(halts)]
        for on_the_move in zip(edges[::2], edges[1::2], strict=False):
            for span in overlaps(rounds, on_the_move):
                yield from self.walls.rounds_seen(source, self.motion, span)
