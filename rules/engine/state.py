"""The world is all that the engine reads and changes. Its field names are stored."""

from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field, structs

from rules.engine.character import Character
from rules.engine.timers import Timer, kept_in
from rules.gear import Item
from rules.space.maps import Map, Spot, Zone
from rules.space.places import Place
from rules.space.shadows import OpaqueWalls
from rules.space.survey import Survey
from rules.space.walls import NO_WALLS, Doors, Walls
from rules.spells.effect import Effect, effect_named

MixedLevels = Literal["separate", "pooled", "highest"]
CreepPace = Literal["long", "short", "one-shot"]
Copied = TypeVar("Copied", bound=Struct)


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    mixed_levels: MixedLevels = "separate"
    critical: Literal["natural-1", "miss-by-5", "miss-by-10"] = "natural-1"
    exhaustion: Literal["2014", "2024"] = "2014"
    lingering: bool = False
    creep_pace: CreepPace = "long"


class Running(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It is a spell that has not ended."""

    id: str
    name: str
    effect: str
    caster: str | None
    ends: int | None
    """It is None if the spell lasts until it is ended."""
    concentration: bool = False
    radius: int = 0
    covered: tuple[str, ...] = ()
    """It reaches these by the GM's word, where positions cannot be compared: those whom a shield
    covers, or the people and zones that a detecting spell senses."""
    spot: Spot | None = field(default=None, name="place")
    """A shield stands here if it has no caster to follow."""
    zone: str | None = None
    """It names the source that it suppresses, or the zone that it keeps in being."""
    target: str | None = None
    dc: int | None = None
    """It is the DC of the save that a suppressed creature makes each round."""

    def __post_init__(self) -> None:
        effect_named(self.effect)

    @property
    def behaviour(self) -> Effect:
        return effect_named(self.effect)

    @property
    def timer(self) -> Timer:
        return kept_in(self, "ends", kind="spell", about=self.name)

    def suppresses(self, zone: Zone) -> bool:
        """Returns whether it suppresses a source, such as the glow that its target carries."""
        is_its_own = self.target is not None and zone.carrier == self.target and not zone.artifact
        return self.behaviour.suppresses and (self.zone == zone.id or is_its_own)


class CampaignState(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It holds what belongs to the whole campaign."""

    clock: int = 0
    until: int | None = None
    """It is the end of a stretch of time that was cut short and can be continued."""
    options: Options = Options()
    spells: list[Running] = []

    @property
    def left(self) -> int:
        return (self.until or self.clock) - self.clock


class World(Struct, forbid_unknown_fields=True):
    campaign: CampaignState
    characters: dict[str, Character] = {}
    maps: dict[str, Map] = {}
    zones: dict[str, Zone] = {}
    surveys: dict[str, Survey] = {}
    """They are kept by map, as the walls and doors are. None of them is empty."""
    walls: dict[str, Walls] = {}
    doors: dict[str, Doors] = {}
    places: dict[str, Place] = {}
    """One that is a shelter also has a zone, under the same id."""

    @property
    def with_offstage(self) -> list[Character]:
        return sorted(self.characters.values(), key=lambda character: character.order)

    @property
    def everyone(self) -> list[Character]:
        """Returns all but those who wait offstage, whom only the GM may know of."""
        return [one for one in self.with_offstage if not one.is_offstage]

    @property
    def offstage(self) -> list[Character]:
        return [one for one in self.with_offstage if one.is_offstage]

    @property
    def party(self) -> list[Character]:
        return [one for one in self.everyone if not one.foe]

    @property
    def active_player_characters(self) -> list[Character]:
        return [one for one in self.with_offstage if one.active and one.is_player_character]

    def offstage_at(self, place_id: str) -> list[Character]:
        return [one for one in self.offstage if one.waits_at == place_id]

    def places_on(self, map_id: str | None) -> list[Place]:
        here = (place for place in self.places.values() if place.map == map_id)
        return sorted(here, key=lambda place: place.name.casefold())

    def put_place(self, place: Place) -> None:
        self.places[place.id] = place
        if place.shelter:
            self.zones[place.id] = place.as_shelter
        else:
            self.zones.pop(place.id, None)

    def remove_place(self, key: str) -> None:
        """Removes a place, and the links to it. Whoever waited there stays offstage."""
        del self.places[key]
        self.zones.pop(key, None)
        for other in list(self.places.values()):
            if other.link and other.link.target == key:
                self.put_place(structs.replace(other, link=None))
        for character in self.characters.values():
            if character.waits_at == key:
                character.waits_at = None

    def members(self, crowd: str, *, with_offstage: bool = False) -> list[Character]:
        among = self.with_offstage if with_offstage else self.everyone
        return [character for character in among if crowd and character.crowd == crowd]

    def opaque_walls(self, map_id: str | None) -> OpaqueWalls:
        return OpaqueWalls(self.walls.get(map_id or "", NO_WALLS), self.doors.get(map_id or "", ()))

    def aura(self, key: str) -> Zone | None:
        """Returns the source that is a creature's own glow."""
        return next((z for z in self.zones.values() if z.carrier == key and not z.artifact), None)

    def carried_by(self, holder: str) -> list[Zone]:
        """Returns their aura and their artifacts, in an order that no database changes."""
        carried = (zone for zone in self.zones.values() if zone.carrier == holder)
        return sorted(carried, key=lambda zone: (zone.name, zone.id))

    def sources_of(self, holder: str, item: Item) -> list[Zone]:
        """Returns a source for each that they have of an item, if it is an artifact."""
        return [z for z in self.carried_by(holder) if z.artifact and z.artifact.key == item.key]

    def source_of(self, holder: str, item: Item, key: str | None = None) -> Zone | None:
        """Returns that one of an item's sources or, given no key, the first."""
        return next((z for z in self.sources_of(holder, item) if key in (None, z.id)), None)

    def concentration(self, caster: str | None) -> Running | None:
        held = (
            s for s in self.campaign.spells if s.concentration and caster and s.caster == caster
        )
        return next(held, None)

    def spells_in_force(self) -> list[Running]:
        """Returns the running spells, but for those that an inactive caster concentrates on."""
        return [
            spell
            for spell in self.campaign.spells
            if not (spell.concentration and spell.caster) or self.characters[spell.caster].active
        ]

    def copy(self) -> "World":
        """Returns a copy that shares what is immutable: maps, all that is on them, and tracks."""
        characters = {}
        for key, character in self.characters.items():
            characters[key] = _copied(structs.replace(character, walk=None))
            if character.walk:
                characters[key].walk = structs.replace(character.walk)
        return World(
            _copied(self.campaign),
            characters,
            dict(self.maps),
            dict(self.zones),
            dict(self.surveys),
            dict(self.walls),
            dict(self.doors),
            dict(self.places),
        )

    def levels_in_use(self) -> set[str]:
        keys = {zone.level for zone in self.zones.values() if zone.level}
        keys |= {s.level for survey in self.surveys.values() for s in survey if s.level}
        keys |= {p.level for place in self.places.values() for p in place.provisions if p.level}
        return keys.union(*(character.levels_in_use() for character in self.characters.values()))

    def severities_in_use(self) -> set[str]:
        return {key for one in self.characters.values() for key in one.severities_in_use()}


def _copied(original: Copied) -> Copied:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(original), type=type(original))
