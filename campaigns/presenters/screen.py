"""The table's screen, which shows only what all the players may know."""

from dataclasses import dataclass

from campaigns.core.caching import digest
from campaigns.core.scene import partys_maps
from campaigns.core.secrets import PlayersScene, as_they_look
from campaigns.exposure.meter import Meter, party_meter
from campaigns.maps import drawing as maps
from rules.units.clock import format_clock
from rules.units.words import listed


@dataclass(frozen=True)
class Screen:
    campaign: str
    clock: str
    map: str
    drawing: str
    meter: Meter | None
    looks: list[tuple[str, str]]
    owing: str

    @property
    def mark(self) -> str:
        return digest(self)


def screen(scene: PlayersScene, token: str) -> Screen:
    shared = (one for one in (*partys_maps(scene.world), *maps.shared_maps(scene)) if one.shared)
    game_map = next(shared, None)
    asked = {ask.who for ask in scene.asked_of_players}
    owing = [character.name for character in scene.world.party if character.id in asked]
    return Screen(
        campaign=scene.campaign.name,
        clock=format_clock(scene.clock),
        map=game_map.name if game_map else "",
        drawing=maps.for_player(scene, game_map, "", token) if game_map else "",
        meter=party_meter(scene),
        looks=as_they_look(scene.rules, scene.world.party),
        owing=listed(owing) if owing else "",
    )
