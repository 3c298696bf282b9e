"""The names that players may read: those that have been revealed to them."""

from functools import cached_property

from msgspec import structs

from campaigns.core.scene import Scene
from campaigns.journal.chronicle.facts import Doing
from rules.actions.monsters import MonsterAttack
from rules.actions.places import Detonate
from rules.engine.ledger import Journey, Origin, Site, Stint
from rules.space.revealing import shown_name, unnumbered


class KnownNames:
    def __init__(self, scene: Scene, last: int) -> None:
        """`last` is the number of the last entry that the players may know of."""
        self._scene, self._world, self._last = scene, scene.world, last

    def only_in(self, doing: Doing) -> Doing:
        """Returns it with today's name for what they know, and no trace of the rest."""
        if isinstance(doing, Stint):
            return structs.replace(doing, origins=(self._innermost(doing),))
        if isinstance(doing, Journey):
            return self._journey(doing)
        if isinstance(doing, MonsterAttack):
            return structs.replace(doing, name=self.of_foe(doing.name))
        if isinstance(doing, Detonate):
            named = ((zone, self._of_zone(Site(zone.id, zone.name))) for zone in doing.zones)
            zones = tuple(structs.replace(zone, name=name) for zone, name in named if name)
            return structs.replace(doing, zones=zones, name="")
        return doing

    def of_foe(self, name: str) -> str:
        return name if name in self._attackers else ""

    def of_map(self, key: str, name_as_shown: str = "") -> str:
        if game_map := self._world.maps.get(key):
            return game_map.name if game_map.shared else ""
        return name_as_shown

    @cached_property
    def _attackers(self) -> set[str]:
        """A monster shows itself when it attacks a player character."""
        entries = self._scene.campaign.entries.filter(number__lte=self._last)
        attacks = entries.filter(action__do=MonsterAttack.__struct_config__.tag)
        characters = self._world.characters
        return {
            attack["name"]
            for attack in attacks.values_list("action", flat=True)
            if (target := characters.get(attack["target"])) and target.is_player_character
        }

    def _of_zone(self, noted: Origin | Site) -> str:
        """A zone that is gone, or an item that has left their hands, keeps the name they knew."""
        zone = self._world.zones.get(noted.zone or "")
        name_as_shown = unnumbered(noted.name) if noted.shown else ""
        if not zone:
            return name_as_shown
        return shown_name(self._world, zone) or (name_as_shown if zone.artifact else "")

    def _innermost(self, stint: Stint) -> Origin:
        is_players = self._world.characters[stint.who[0]].is_player_character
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
