"""Lays what only the GM sees over a wasteland's picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.core.presenters.phrases import Tag, level_tag
from campaigns.maps.zones.presenters import storm_path
from campaigns.wasteland.dilemma import Wasteland
from rules.space.hazards import parts_of
from rules.space.maps import Point, Zone
from rules.space.places import Place
from rules.units.clock import format_rough

_WIDTH = 900
"""This is the overlay's width in its own units."""


class Pin(NamedTuple):
    place: Place
    x: int
    y: int
    holds: list[str]


@dataclass(frozen=True)
class Overlay:
    wasteland: Wasteland

    @property
    def areas(self) -> list[tuple[Zone, str, Tag]]:
        """Returns each hot area with its outline, mildest first."""
        rules = self.wasteland.blueprint.rules
        zones = (z for z in self.wasteland.adventure.zones if z.kind == "area" and not z.is_storm)
        parts = [part for zone in zones for part in parts_of(zone, rules, 0)]
        return [
            (part, self._points(part.outline.exterior.coords), level_tag(rules, part.level or ""))
            for part in sorted(parts, key=lambda part: rules.heat(part.level))
        ]

    @property
    def levels(self) -> list[Tag]:
        return list(dict.fromkeys(tag for _, _, tag in self.areas))

    @property
    def ways(self) -> list[str]:
        return [self._points(r.march.path) for r in (self.wasteland.through, self.wasteland.around)]

    @property
    def storm(self) -> dict[str, object] | None:
        blueprint = self.wasteland.blueprint
        for zone in (zone for zone in self.wasteland.adventure.zones if zone.is_storm):
            (path,) = storm_path(zone, blueprint.map, 0)
            return {
                "points": self._points(path["corners"]),
                "level": level_tag(blueprint.rules, zone.level or ""),
                "when": format_rough(zone.starts or 0),
            }
        return None

    @property
    def pins(self) -> list[Pin]:
        blueprint = self.wasteland.blueprint
        pins = []
        for place, (sketch, _) in zip(blueprint.places, blueprint.pinned, strict=True):
            holds = [
                "shelter" if sketch.shelter else "",
                f"{sketch.water} water" if sketch.water else "",
                f"hot loot ({sketch.loot.name})" if sketch.loot else "",
                f"a monster ({sketch.monster.name})" if sketch.monster else "",
            ]
            pins.append(Pin(place, *self._scaled(place.at), list(filter(None, holds))))
        return pins

    def _scaled(self, point: Point) -> tuple[int, int]:
        scale = _WIDTH / self.wasteland.blueprint.map.width
        return round(point[0] * scale), round(point[1] * scale)

    def _points(self, corners: Iterable[Sequence[float]]) -> str:
        scale = _WIDTH / self.wasteland.blueprint.map.width
        return " ".join(f"{x * scale:.1f},{y * scale:.1f}" for x, y in corners)
