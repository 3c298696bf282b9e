"""Decides which names a recap or a medical record may show to players."""

from dataclasses import dataclass
from functools import cached_property

from msgspec import structs

from campaigns.core.scene import Scene
from campaigns.journal.chronicle import Activity
from rules.actions.monsters import MonsterAttack
from rules.actions.places import Detonate
from rules.engine.ledger import Journey, Origin, Site, Stint
from rules.space.detection import shown_name, unnumbered


@dataclass
class KnownNames:
    """These are the names that players may read, who know of no entry after number `last`."""

    scene: Scene
    last: int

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

    def of_foe(self, name: str) -> str:
        return name if name in self._attackers else ""

    def of_map(self, key: str, name_as_shown: str = "") -> str:
        if game_map := self.scene.world.maps.get(key):
            return game_map.name if game_map.shared else ""
        return name_as_shown

    @cached_property
    def _attackers(self) -> set[str]:
        """Returns the monsters that have shown themselves, by attacking a player character."""
        entries = self.scene.campaign.entries.filter(number__lte=self.last)
        attacks = entries.filter(action__do=MonsterAttack.__struct_config__.tag)
        characters = self.scene.world.characters
        return {
            attack["name"]
            for attack in attacks.values_list("action", flat=True)
            if (target := characters.get(attack["target"])) and target.is_player_character
        }

    def _of_zone(self, noted: Origin | Site) -> str:
        """Returns its shown name. A zone that is gone, or an artifact, keeps the one they knew."""
        zone = self.scene.world.zones.get(noted.zone or "")
        name_as_shown = unnumbered(noted.name) if noted.shown else ""
        if not zone:
            return name_as_shown
        return shown_name(self.scene.world, zone) or (name_as_shown if zone.artifact else "")

    def _innermost(self, stint: Stint) -> Origin:
        is_players = self.scene.world.characters[stint.who[0]].is_player_character
        for origin in stint.origins:
            name = self._of_zone(origin)
            if origin.kind == "creature":
                name = name or self.of_foe(origin.name)
            elif origin.kind == "intake" and is_players:
                name = origin.name
            if name:
                return Origin(origin.kind, name, origin.level, carrier=origin.carrier)
        return Origin("stay", "", stint.origin.level)

    def _journey(self, journey: Journey) -> Journey:
        return structs.replace(
            journey,
            map_name=self.of_map(journey.map, journey.map_name if journey.shared else ""),
            departure=self._sites(journey.departure),
            through=self._sites(journey.through),
            arrival=self._sites(journey.arrival),
        )

    def _sites(self, sites: tuple[Site, ...]) -> tuple[Site, ...]:
        named = ((site, self._of_zone(site)) for site in sites)
        return tuple(structs.replace(site, name=name) for site, name in named if name)
