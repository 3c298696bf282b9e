"""Takes an adventure out of a campaign: chosen maps, with what is prepared on them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models.fields.json import KT
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import models
from campaigns.adventures.cleared import Cleared, cleared_in
from campaigns.core.scene import Scene, patch_of
from campaigns.maps.drawing import by_name
from rules.actions.adventures import Adventure, Creature, unplayed
from rules.actions.spells import Cast
from rules.actions.time import SetClock
from rules.engine.character import Character
from rules.space.hazards import level_at
from rules.space.maps import Spot, Zone
from rules.space.packs import room_round
from rules.space.places import Place


@dataclass(frozen=True)
class Gathering:
    scene: Scene
    map_ids: Collection[str]
    name: str
    rewinds: bool = False
    """Zones that have begun are wound back. Otherwise they go as they stand, or are over."""
    keeps_revealed: bool = False
    restores: bool = False
    """Monsters that were met and dismissed, and artifacts that were picked up, are put back."""

    @cached_property
    def adventure(self) -> Adventure:
        world = self.scene.world
        maps = by_name(world.maps[key] for key in self.map_ids)
        over = {zone.id for zone in self.over}
        zones = (zone for zone in self._zones if zone.id not in over)
        adventure = Adventure(
            self.name,
            tuple(maps),
            tuple(_counted_from(zone, self.beginning) for zone in zones),
            {one.id: tuple(world.walls[one.id]) for one in maps if one.id in world.walls},
            {one.id: world.doors[one.id] for one in maps if one.id in world.doors},
            tuple(
                structs.replace(place, link=None) if self._leads_away(place) else place
                for place in self._places.values()
            ),
            self._creatures,
        )
        return unplayed(adventure if self.keeps_revealed else _concealed(adventure))

    @cached_property
    def notes(self) -> dict[str, str]:
        """Returns the GM's notes on its zones and creatures, by id."""
        notes: dict[str, str] = {}
        for rows in (models.Zone.with_undone, models.Character.with_undone):
            notes.update(rows.filter(pk__in=self.adventure.ids).values_list("pk", "notes"))
        return {key: text for key, text in notes.items() if text}

    @cached_property
    def pictures(self) -> dict[str, str]:
        """Returns the name of each picture's file, by its map."""
        rows: dict[str, models.Map] = self.scene.map_rows
        return {one.id: rows[one.id].picture for one in self.adventure.maps if rows[one.id].picture}

    @property
    def dropped_links(self) -> list[tuple[Place, Place]]:
        """Returns both ends of each link that leads to a map which is not chosen."""
        places = self.scene.world.places
        leaving = filter(self._leads_away, self._places.values())
        return [(place, places[place.link.target]) for place in leaving if place.link]

    @cached_property
    def begun(self) -> list[Zone]:
        """Returns the zones that have had a start, a fading or an end, the earliest first."""
        timed = (zone for zone in self._zones if zone.times)
        past = (zone for zone in timed if min(zone.times) < self.scene.clock)
        return sorted(past, key=lambda zone: min(zone.times))

    @cached_property
    def over(self) -> list[Zone]:
        """Returns the zones that are left out because they have ended or faded away."""
        clock = self.scene.clock
        zones = (zone for zone in self._zones if not (self.rewinds or zone.artifact))
        return [
            zone
            for zone in zones
            if (zone.ends is not None and zone.ends <= clock)
            or (zone.level and not level_at(zone, self.scene.rules, clock))
        ]

    @cached_property
    def beginning(self) -> int:
        """Returns the campaign's time that the adventure's times count from."""
        if not self.rewinds or not self.begun:
            return self.scene.clock
        first = self.begun[0]
        return min(first.times) - self._notice_of(first)

    @property
    def has_revealed(self) -> bool:
        maps = (self.scene.world.maps[key] for key in self.map_ids)
        return (
            any(game_map.walls_shown for game_map in maps)
            or any(zone.revealed for zone in self._zones if not zone.artifact)
            or any(place.revealed for place in self._places.values())
        )

    @cached_property
    def cleared(self) -> Cleared:
        """Returns what play has cleared off the chosen maps."""
        found = cleared_in(self.scene)
        monsters = [one for one in found.monsters if one.waits_at in self._places]
        ids = {one.id for one in monsters}
        zones = {
            key: zone
            for key, zone in found.zones.items()
            if zone.carrier in ids or zone.map in self.map_ids
            if not self._is_held_by_a_creature(key)
        }
        return Cleared(monsters, zones)

    def _is_held_by_a_creature(self, zone_id: str) -> bool:
        zone = self.scene.world.zones.get(zone_id)
        return zone is not None and zone.carrier in dict(
            self._spots(self.scene.world.with_offstage)
        )

    @property
    def _restored(self) -> Cleared:
        return self.cleared if self.restores else Cleared()

    def _notice_of(self, zone: Zone) -> int:
        """Returns how far ahead the zone was when the GM last set its first time."""
        campaign = self.scene.campaign
        entries = campaign.entries.filter(
            number__lte=campaign.cursor, after__zones__has_key=zone.id
        ).exclude(action__do=SetClock.__struct_config__.tag)
        for entry in entries.order_by("-number").iterator(chunk_size=20):
            first = _first_time(patch_of(entry, "after").zones[zone.id])
            if first is not None and first != _first_time(patch_of(entry, "before").zones[zone.id]):
                return max(0, first - entry.ended)
        return 0

    @cached_property
    def _places(self) -> dict[str, Place]:
        world = self.scene.world
        return {place.id: place for key in sorted(self.map_ids) for place in world.places_on(key)}

    def _leads_away(self, place: Place) -> bool:
        return place.link is not None and place.link.target not in self._places

    @cached_property
    def _zones(self) -> list[Zone]:
        world = self.scene.world
        creatures = {creature.id for creature in self._creatures}
        casts = self.scene.campaign.entries.filter(action__do=Cast.__struct_config__.tag)
        # A spell's zones have its casting's id, or that with another last digit.
        conjured = {key[:-1] for key in casts.values_list(KT("action__id"), flat=True)}
        zones = (
            zone
            for zone in (world.zones | self._restored.zones).values()
            if (zone.carrier in creatures if zone.carrier else zone.map in self.map_ids)
            and zone.id not in world.places
            and zone.id[:-1] not in conjured
        )
        return sorted(zones, key=lambda zone: (zone.name.casefold(), zone.id))

    @cached_property
    def _creatures(self) -> tuple[Creature, ...]:
        characters = [*self.scene.world.with_offstage, *self._restored.monsters]
        characters.sort(key=lambda one: one.order)
        spots = dict(self._spots(characters))
        return tuple(self._creature(one, spots[one.id]) for one in characters if one.id in spots)

    def _spots(self, characters: list[Character]) -> Iterator[tuple[str, Spot]]:
        """Yields where each who belongs to the adventure is to wait."""
        strayed: dict[str, list[str]] = {}
        for one in characters:
            is_removed = one.presence == "archived" and not one.dead
            if one.is_player_character or is_removed:
                continue
            spot = one.position(self.scene.clock)
            place = self._places.get(one.waits_at or "")
            if not place:
                is_loose = not one.waits_at and (one.foe or one.is_local or one.is_offstage)
                if is_loose and spot and spot.map in self.map_ids:
                    yield one.id, spot
            elif spot and spot.map == place.map and (one.is_offstage or place.holds(spot)):
                yield one.id, spot
            else:
                strayed.setdefault(place.id, []).append(one.id)
        for key, ids in strayed.items():
            place = self._places[key]
            room = room_round(self.scene.world, place.spot, len(ids), place.reach)
            yield from zip(ids, room, strict=True)

    def _creature(self, one: Character, spot: Spot) -> Creature:
        around = (key for key, place in self._places.items() if place.holds(spot))
        waits_at = one.waits_at if one.is_offstage else one.waits_at or next(around, None)
        return Creature(
            one.id, one.stats, spot, waits_at, one.foe, one.crowd, one.attack, tuple(one.gear)
        )


def _first_time(zone: Zone | None) -> int | None:
    return min(zone.times, default=None) if zone else None


def _counted_from(zone: Zone, beginning: int) -> Zone:
    """A start that is past is kept only while it decides where a plume or a storm lies."""
    has_arrived = zone.starts is not None and zone.starts + zone.drift < beginning
    if has_arrived and not zone.is_storm:
        zone = structs.replace(zone, starts=None)
    return zone.shifted(-beginning)


def _concealed(adventure: Adventure) -> Adventure:
    return structs.replace(
        adventure,
        maps=tuple(structs.replace(one, walls_shown=False) for one in adventure.maps),
        zones=tuple(structs.replace(zone, revealed="") for zone in adventure.zones),
        places=tuple(structs.replace(place, revealed=False) for place in adventure.places),
    )
