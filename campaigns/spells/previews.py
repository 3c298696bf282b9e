"""Works out where a spell is aimed and what it would do, before it is cast."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.functional import cached_property

from campaigns.core.presenters.graphics import Shape, circle
from campaigns.core.presenters.phrases import named
from campaigns.core.presenters.previews import (
    CharacterPreview,
    PreviewRow,
    exposure_preview,
    hit_preview,
)
from campaigns.core.scene import Scene
from rules.actions.spells import Cast
from rules.dice.expressions import parse_dice
from rules.engine.character import Character
from rules.engine.play import Rehearsal
from rules.space.maps import Map, Point, Spot
from rules.space.surroundings import Surroundings
from rules.spells.spell import Spell, duration_warning
from rules.units.clock import format_span
from rules.units.distances import format_distance
from rules.units.words import listed


def in_brief(cast: Cast) -> str:
    spell = cast.spell
    parts = [
        f"takes {format_span(cast.rounds)} to cast" if cast.rounds else "",
        f"{parse_dice(spell.other_damage)} {spell.other_type}" if spell.other_damage else "",
        f"{spell.radiation_dice(max(cast.slot, spell.level))} radiation" if spell.radiation else "",
        f"{spell.radius}-foot radius" if spell.radius else "",
        f"range {spell.range}" if spell.reach else "",
        f"for {spell.lasts}" if spell.lasts else "",
        "concentration" if spell.concentration else "",
    ]
    return " · ".join(filter(None, parts))


def rows(scene: Scene, cast: Cast, rehearsal: Rehearsal) -> list[PreviewRow]:
    """Returns rows for those whom it strikes or shields, and those exposed while it is cast."""
    found = []
    if cast.spell.strike:
        struck = (creature for creature in scene.world.everyone if creature.id in cast.targets)
        found += hit_preview(scene, struck, *cast.spell.strike.extremes(cast))
    if cast.spell.behaviour.shields:
        shields = Surroundings(rehearsal.world, scene.rules).shields
        if covered := [c for c in rehearsal.world.everyone if c.active and shields.cover(c)]:
            found.append(
                PreviewRow(
                    covered, CharacterPreview(["shielded"], gist=[f"Shields {named(covered)}"])
                )
            )
    return found + (exposure_preview(scene, rehearsal) if cast.rounds else [])


def cautions(scene: Scene, cast: Cast) -> Iterator[str]:
    spell = cast.spell
    caster = scene.world.characters.get(cast.caster or "")
    held = scene.world.concentration(cast.caster)
    if held and cast.rounds:
        yield f"This ends {held.name} as the casting begins."
    elif held and spell.concentration and held.name != spell.name:
        yield f"This ends {held.name}."
    if warning := duration_warning(spell):
        yield warning
    if spell.lasts and spell.lasts.per_level and not (caster and caster.stats.level):
        yield f"The caster’s sheet gives no level, so {spell.name} runs until it is ended."
    yield from spell.behaviour.cautions(scene.world, cast)


@dataclass(frozen=True)
class Aim:
    scene: Scene
    spell: Spell | None
    caster: Character | None
    tapped: Point | None = None

    @property
    def is_on_caster(self) -> bool:
        return bool(self.spell and self.spell.centres_on_caster and self.caster)

    @property
    def map(self) -> Map | None:
        """Returns the map on which it is cast, whichever page it is cast from."""
        if self.caster and (self.is_on_caster or not self.scene.map):
            return self.scene.world.maps.get(self.caster.map or "")
        return self.scene.map

    @cached_property
    def tokens(self) -> dict[str, Point]:
        """Returns where everyone on that map stands, by their id."""
        spots = {c.id: c.position(self.scene.clock) for c in self.scene.world.everyone if c.active}
        return {key: p.at for key, p in spots.items() if self.map and p and p.map == self.map.id}

    @property
    def origin(self) -> Point | None:
        return self.tokens.get(self.caster.id) if self.caster else None

    @property
    def area(self) -> tuple[Point, int] | None:
        """Returns its centre and its radius."""
        centre = self.origin if self.is_on_caster else self.tapped
        return (centre, self.spell.radius) if self.spell and self.spell.radius and centre else None

    @property
    def spot(self) -> Spot | None:
        return Spot(self.map.id, self.area[0]) if self.map and self.area else None

    def caught(self) -> set[str] | None:
        """Returns those in its area, or None if tokens do not decide who its targets are."""
        if not self.area or not self.spell or not self.spell.behaviour.takes_all_in_area:
            return None
        centre, radius = self.area
        inside = {key for key, at in self.tokens.items() if math.dist(at, centre) <= radius}
        return inside - {self.caster.id} if self.caster and self.is_on_caster else inside

    def shapes(self) -> list[Shape]:
        if self.map != self.scene.map:
            return []
        shapes = []
        if self.origin and self.spell and self.spell.reach:
            shapes.append(circle(self.origin, self.spell.reach, "reach"))
        if self.area:
            shapes.append(circle(*self.area, "draft"))
        return shapes

    def out_of_range(self, cast: Cast) -> list[str]:
        reach = cast.spell.reach
        if not self.origin or not reach or not self.map:
            return []
        spots = {self.scene.name(key): at for key, at in self.tokens.items() if key in cast.targets}
        source = self.scene.world.zones.get(cast.source or "")
        if source and source.centre and source.map == self.map.id:
            spots[source.name] = source.centre
        if cast.at:
            spots = {"That spot": cast.at.at}
        far = [name for name, at in spots.items() if math.dist(self.origin, at) > reach]
        if not far:
            return []
        return [f"{listed(far)}: beyond the range of {format_distance(reach, self.map.unit)}."]
