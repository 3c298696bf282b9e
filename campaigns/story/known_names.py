"""Decides which names a recap or a medical record may show to players."""

from dataclasses import dataclass, field
from functools import partial

from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.utils.functional import cached_property
from msgspec import Struct, structs

from campaigns.core.caching import remembered
from campaigns.core.scene import Scene
from campaigns.journal.chronicle import Activity
from campaigns.models import Entry
from rules.actions.maps import Detonate
from rules.actions.monsters import MonsterAttack
from rules.engine.ledger import Journey, Origin, Site, Stint
from rules.space.detection import shown_name, unnumbered
from rules.space.maps import Zone

ENTRIES_READ_AFRESH = 200


class Lookups(Struct):
    """These are the zones, maps and characters, by id, and the foes whose names were asked for."""

    zones: set[str] = set()
    maps: set[str] = set()
    characters: set[str] = set()
    foes: set[str] = set()


@dataclass
class KnownNames:
    """These are the names that players may read, who know of no entry after number `last`."""

    scene: Scene
    last: int
    lookups: Lookups = field(default_factory=Lookups)

    def answers(self, lookups: Lookups) -> object:
        """Returns all that decides those names today."""
        world = self.scene.world
        zones = (world.zones.get(key) for key in sorted(lookups.zones))
        maps = (world.maps.get(key) for key in sorted(lookups.maps))
        return (
            [zone and (shown_name(world, zone), _keeps_its_name(zone)) for zone in zones],
            sorted(lookups.zones & world.places.keys()),
            [game_map and (game_map.shared, game_map.name) for game_map in maps],
            [self.scene.name(key) for key in sorted(lookups.characters)],
            [name in self._attackers for name in sorted(lookups.foes)],
        )

    def redact(self, activity: Activity) -> Activity:
        """Returns it with today's name for what they know, and no trace of the rest."""
        if isinstance(activity, Stint):
            return structs.replace(activity, origins=(self._innermost(activity),))
        if isinstance(activity, Journey):
            return self._journey(activity)
        if isinstance(activity, MonsterAttack):
            return structs.replace(activity, name=self.of_foe(activity.name))
        if isinstance(activity, Detonate):
            named = ((zone, self._of_zone(Site(zone.id, zone.name))) for zone in activity.zones)
            zones = tuple(structs.replace(zone, name=name) for zone, name in named if name)
            return structs.replace(activity, zones=zones, name="")
        return activity

    def of_character(self, key: str) -> str:
        self.lookups.characters.add(key)
        return self.scene.name(key)

    def of_foe(self, name: str) -> str:
        if not name:
            return ""
        self.lookups.foes.add(name)
        return name if name in self._attackers else ""

    def of_map(self, key: str, name_as_shown: str = "") -> str:
        self.lookups.maps.add(key)
        if game_map := self.scene.world.maps.get(key):
            return game_map.name if game_map.shared else ""
        return name_as_shown

    @cached_property
    def _attackers(self) -> set[str]:
        """Returns the monsters that have shown themselves, by attacking a player character."""
        entries = self.scene.campaign.entries
        settled = self.last - self.last % ENTRIES_READ_AFRESH
        # Only the last entry in force can change, so each one vouches for all before it.
        mark = entries.filter(number=settled).values_list("pk", "played").first()
        earlier = partial(_attacks, entries.filter(number__lte=settled))
        attacks = remembered(("attacks", mark), earlier) if mark else []
        attacks += _attacks(entries.filter(number__gt=settled, number__lte=self.last))
        players = {one.id for one in self.scene.world.party if one.is_player_character}
        return {name for name, target in attacks if target in players}

    def _of_zone(self, noted: Origin | Site) -> str:
        """Returns its shown name. A zone that is gone, or an artifact, keeps the one they knew."""
        self.lookups.zones.add(noted.zone or "")
        zone = self.scene.world.zones.get(noted.zone or "")
        name_as_shown = unnumbered(noted.name) if noted.shown else ""
        if not zone:
            return name_as_shown
        return shown_name(self.scene.world, zone) or (
            name_as_shown if _keeps_its_name(zone) else ""
        )

    def _innermost(self, stint: Stint) -> Origin:
        is_players = self.scene.world.characters[stint.who[0]].is_player_character
        for origin in stint.origins:
            name = self._of_zone(origin)
            if origin.kind == "creature":
                name = name or self.of_foe(origin.name)
            elif origin.kind == "intake" and is_players and not origin.secret:
                name = origin.name
            if name:
                return Origin(origin.kind, name, origin.level, carrier=origin.carrier)
        return Origin("stay", "", stint.origin.level)

    def _journey(self, journey: Journey) -> Journey:
        arrival = self._sites(journey.arrival)
        return structs.replace(
            journey,
            map_name=self.of_map(journey.map, journey.map_name if journey.shared else ""),
            departure=self._sites(journey.departure),
            through=self._but_places(self._sites(journey.through)),
            # The zones round a shelter were on the way, and not the goal.
            arrival=self._but_places(arrival[:1]),
        )

    def _but_places(self, sites: tuple[Site, ...]) -> tuple[Site, ...]:
        """Leaves out the shelters of places, since an arrival is told by itself."""
        return tuple(site for site in sites if site.zone not in self.scene.world.places)

    def _sites(self, sites: tuple[Site, ...]) -> tuple[Site, ...]:
        named = ((site, self._of_zone(site)) for site in sites)
        return tuple(structs.replace(site, name=name) for site, name in named if name)


def _keeps_its_name(zone: Zone) -> bool:
    """Returns whether it is an artifact that is not being kept secret."""
    return zone.artifact is not None and zone.artifact.known is not False


def _attacks(entries: QuerySet[Entry]) -> list[tuple[str, str]]:
    """Returns each monster's name with the id of each one whom it attacked."""
    attacks = entries.filter(action__do=MonsterAttack.__struct_config__.tag)
    return list(attacks.values_list(KT("action__name"), KT("action__target")).distinct())
