"""Words a wasteland's dilemma, and lays what only the GM sees over its picture."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property

from campaigns.core.caching import digest
from campaigns.core.presenters.odds import assumptions, percent
from campaigns.core.presenters.phrases import Phrase, Tag, grouped_by, level_tag, named
from campaigns.core.registry import display_of
from campaigns.maps.zones.presenters import storm_path
from campaigns.wasteland.dilemma import LEAST_DETOUR, SAMPLE_PARTY, Order, Wasteland, party_of
from rules.engine.character import Character
from rules.engine.state import World
from rules.mechanics.registry import mechanic_of
from rules.odds.base import any_death
from rules.routes.planner import Route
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
class Preview:
    wasteland: Wasteland
    order: Order
    campaign_world: World

    @cached_property
    def through(self) -> str:
        return self._told(self.wasteland.through)

    @cached_property
    def around(self) -> str:
        return self._told(self.wasteland.around)

    @property
    def worst_hit(self) -> Phrase:
        """Returns the odds of whoever fares worst on the way through."""
        route = self.wasteland.through
        if not (route.odds and route.exposed):
            return []
        rules = self.wasteland.blueprint.rules
        worst = self._worst(route)
        who = "Everyone" if worst == self.wasteland.party and worst[1:] else named(worst)
        return [f"{who}: ", *display_of(rules).odds.summary(rules, route.odds[worst[0].id])]

    @property
    def digest(self) -> str:
        """Returns what tells whether the GM is keeping what they were shown."""
        return digest((self.wasteland.adventure, self.through, self.around))

    @property
    def is_for_a_sample(self) -> bool:
        return not party_of(self.campaign_world)

    @property
    def basis(self) -> str:
        """Says whose odds these are, and what they were held to."""
        wasteland = self.wasteland
        rules = wasteland.blueprint.rules
        whose = f"{named(wasteland.party)} as they are now"
        if self.is_for_a_sample:
            whose = f"a sample party of {len(SAMPLE_PARTY)}, since there is no party yet"
        sentences = [f"For {whose}, on foot."]
        if wasteland.band:
            aim = display_of(rules).odds.band_text(rules, wasteland.band)
            sentences.append(f"{self.order.harshness.capitalize()} means {aim}.")
        if wasteland.through.odds:
            sentences.append(assumptions(rules, wasteland.through.odds.values()))
        return " ".join(sentences)

    @property
    def shortfalls(self) -> Iterator[str]:
        wasteland = self.wasteland
        band = wasteland.band
        asked = f"No {self.order.harshness} {self.order.size} was found for this party and ruleset"
        if not band:
            yield "These rules have no stages, so the dose cannot be held to a band."
        elif wasteland.danger is None:
            yield f"{asked}: even a short crossing takes too many rolls to have odds."
        elif band.miss(wasteland.danger):
            kind = "deadlier" if wasteland.danger > band.high else "safer"
            yield f"{asked}. This is the nearest, and it is {kind} than you asked."
        if wasteland.around.exposed:
            yield "No way is clean, because the party takes radiation along with it."
        if wasteland.around.rounds < LEAST_DETOUR * wasteland.through.rounds:
            yield "At this party’s speed, the way round takes less than half as long again."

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
        for place, (sketch, _) in zip(blueprint.places, blueprint.sites, strict=True):
            holds = [
                "shelter" if sketch.shelter else "",
                f"{sketch.water} water" if sketch.water else "",
                f"hot loot ({sketch.loot.name})" if sketch.loot else "",
                f"a monster ({sketch.monster.name})" if sketch.monster else "",
            ]
            pins.append(Pin(place, *self._scaled(place.at), list(filter(None, holds))))
        return pins

    def _told(self, route: Route) -> str:
        """Words a way with the figures that Routes gives for it."""
        rules = self.wasteland.blueprint.rules
        parts = [format_rough(route.rounds)]
        death = any_death(route.odds.values())
        if not route.exposed:
            parts.append("clean")
            if death > 1e-9:
                parts.append(f"but {percent(death)} that someone dies of earlier exposure")
        elif not route.odds:
            parts.append(f"exposed for {format_rough(route.exposed)}")
        else:
            worst = self._worst(route)
            harm = display_of(rules).odds.harm_text(rules, route.odds[worst[0].id])
            if death > 1e-9 or not harm:
                parts.append(f"{percent(death)} that someone dies")
            if harm and len(self.wasteland.party) > 1:
                harm += " each" if worst == self.wasteland.party else " for the worst hit"
            parts.append(harm if death < 0.5 else "")
        return ", ".join(filter(None, parts))

    def _worst(self, route: Route) -> list[Character]:
        cost = mechanic_of(self.wasteland.blueprint.rules).odds.cost
        party = self.wasteland.party
        return max(
            grouped_by(party, lambda one: route.odds[one.id]).values(),
            key=lambda alike: (route.odds[alike[0].id].death, cost(route.odds[alike[0].id])),
        )

    def _scaled(self, point: Point) -> tuple[int, int]:
        scale = _WIDTH / self.wasteland.blueprint.map.width
        return round(point[0] * scale), round(point[1] * scale)

    def _points(self, corners: Iterable[Sequence[float]]) -> str:
        scale = _WIDTH / self.wasteland.blueprint.map.width
        return " ".join(f"{x * scale:.1f},{y * scale:.1f}" for x, y in corners)
