"""Builds the world as the players could piece it together from their phones, to plan routes in.

It is built up from what they are sent, so that whatever is not named here is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from django.utils.functional import cached_property
from msgspec import structs

from campaigns.core.presenters.loot import is_known
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import known_zones
from rules.engine.character import Character, StatBlock
from rules.engine.loot import loot_of
from rules.engine.state import CampaignState, World
from rules.mechanics.registry import mechanic_of
from rules.space.geometry import holds
from rules.space.hazards import parts_at, placed
from rules.space.maps import Map, Zone
from rules.space.shadows import seen_from
from rules.space.survey import Survey, is_read_from, zones_from

OUTLINED = "outlined ground"


class Knowledge(NamedTuple):
    """This is the world that routes are planned in, with the limits on what can be told of it."""

    world: World
    has_odds: bool = True
    strangers: Sequence[str] = ()
    """Their numbers are not known, so they have a stand-in's."""
    notes: Sequence[str] = ()


def players_knowledge(scene: Scene, game_map: Map) -> Knowledge:
    true = scene.world
    # A player's sheet tells of the fields that they keep up.
    players = {character.id for character in true.party if character.is_player_character}
    shields = [s for s in true.spells_in_force() if s.behaviour.shields and s.caster in players]
    campaign = CampaignState(scene.clock, options=true.campaign.options, spells=shields)
    party = {character.id: _character(scene, character) for character in true.copy().party}
    world = World(campaign, party, {game_map.id: game_map})
    if game_map.walls_shown:
        world.walls = {key: walls for key, walls in true.walls.items() if key == game_map.id}
        doors = true.doors.get(game_map.id, ())
        world.doors[game_map.id] = tuple(door.as_players_see_it() for door in doors)
    known = _KnownZones(scene, game_map, world)
    # The order in which they were made is not known either.
    zones = sorted(known.zones(), key=msgspec.json.encode)
    world.zones = {str(n): structs.replace(zone, id=str(n)) for n, zone in enumerate(zones)}
    notes = ["Zones count as the players’ map shows them now."]
    if any(zone.name == OUTLINED for zone in zones):
        level = scene.rules.level(known.guess).name
        notes.append(f"An outline is taken to be {level}, unless the survey has read worse in it.")
    if scene.campaign.hidden:
        notes.append("There are no odds, since the players cannot see the rules’ tables.")
    strangers = [key for key in party if key not in players]
    return Knowledge(world, not scene.campaign.hidden, strangers, notes)


def _character(scene: Scene, character: Character) -> Character:
    """Returns them standing where their token is, with no more than their sheet tells."""
    character.drop_plan(scene.clock)
    character.inside = []
    character.intakes = [intake for intake in character.intakes if not intake.secret]
    if character.is_player_character and not scene.row(character.id).in_the_dark:
        return character
    stats = character.stats if character.is_player_character else StatBlock(character.name)
    blank: Character = mechanic_of(scene.rules).new_character(character.id, character.order, stats)
    return structs.replace(
        blank,
        presence=character.presence,
        frozen_at=character.frozen_at,
        dead=character.dead,
        crowd=character.crowd,
        spot=character.spot,
        walked=character.walked,
        last_walked=character.last_walked,
        gear=character.gear if character.is_player_character else [],
    )


@dataclass(frozen=True)
class _KnownZones:
    scene: Scene
    game_map: Map
    known: World  # It has only the party, and the walls that are shown.

    @property
    def guess(self) -> str:
        """Returns the level that an outline is taken to be, which is the middle one for areas."""
        areas = self.scene.rules.levels_of_kind(source=False)
        return areas[len(areas) // 2].key

    @cached_property
    def survey(self) -> Survey:
        """Leaves out what the players know to have been read from a storm, and not the ground."""
        world = self.scene.world
        here = (zone for zone in world.zones.values() if zone.map == self.game_map.id)
        storms = [z for z in here if z.is_storm and z.on and z.revealed == "level"]
        survey = world.surveys.get(self.game_map.id, ())
        return tuple(one for one in survey if not any(is_read_from(one, z) for z in storms))

    def zones(self) -> Iterator[Zone]:
        scene = self.scene
        for zone in scene.world.zones.values():
            if zone.on and zone.artifact and self._is_on_a_sheet(zone):
                gear = zone.artifact.gear
                level = scene.rules.source_level(gear.strength).key
                source = Zone("", gear.name, "source", level, radius=gear.radius)
                yield structs.replace(source, carrier=zone.carrier, artifact=zone.artifact)
        for zone in known_zones(scene):
            if not self._is_on_a_sheet(zone):
                yield from self._drawn(zone)
        yield from zones_from(self.survey, self.game_map, scene.rules)

    def _is_on_a_sheet(self, zone: Zone) -> bool:
        """A sheet tells its player what in their kit is known to be radioactive."""
        holder = self.scene.world.characters.get(zone.carrier or "")
        is_a_players = holder is not None and holder.is_player_character
        if not is_a_players or not zone.artifact:
            return False
        return is_known(self.scene, loot_of(self.scene.world, zone))

    def _drawn(self, zone: Zone) -> Iterator[Zone]:
        """Yields its parts as they lie now, with nothing of how they will drift, fade or end."""
        lying = placed(zone, self.scene.world)
        if lying.map != self.game_map.id or not lying.drawn or (lying.centre and not lying.radius):
            return
        parts = parts_at(lying, self.scene.rules, self.scene.clock)
        carrier = zone.carrier if zone.carrier in self.known.characters else None
        walls = self.known.opaque_walls(self.game_map.id)
        for part in parts if zone.revealed == "level" else parts[-1:]:
            # Only near a wall does the map show whether walls stop it.
            is_walled = part.centre and seen_from(part.centre, part.radius, walls) is not None
            shape = Zone("", OUTLINED, "area", None, part.map, part.corners)
            if part.centre:
                shape = structs.replace(shape, corners=(), centre=part.centre, radius=part.radius)
            if zone.revealed == "level":
                shape = structs.replace(shape, name=zone.name, kind=part.kind, level=part.level)
            else:
                is_source = carrier or (is_walled and part.is_shaded)
                kind = "source" if is_source else shape.kind
                shape = structs.replace(shape, kind=kind, level=self._worst_in(part))
            if is_walled and shape.kind == "source":
                shape = structs.replace(shape, through_walls=part.through_walls)
            yield structs.replace(shape, carrier=carrier, centre=None) if carrier else shape

    def _worst_in(self, outline: Zone) -> str:
        read = [one.level for one in self.survey if one.level and holds(outline, one.end)]
        return max([self.guess, *read], key=self.scene.rules.heat)
