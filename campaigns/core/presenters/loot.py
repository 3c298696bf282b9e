"""Says whether the players know that an item is radioactive."""

from campaigns.core.scene import Scene
from rules.engine.loot import Loot, loot_of
from rules.space.maps import Zone


def is_known(scene: Scene, loot: Loot) -> bool:
    return loot.is_known(hidden=scene.campaign.hidden)


def secrecy(scene: Scene, loot: list[Loot]) -> str:
    """Tells the GM how much the players know of these, which are all of one kind."""
    known = sum(is_known(scene, one) for one in loot)
    if not known:
        return "players don’t know"
    return "players know" if known == len(loot) else f"players know of {known}"


def source_secrecy(scene: Scene, zone: Zone) -> str:
    return secrecy(scene, [loot_of(scene.world, zone)]) if zone.artifact else ""


def radioactive(level_name: str) -> str:
    """Returns “radioactive (Low)”, or only the level's name if that says as much."""
    return level_name if "radioactive" in level_name.casefold() else f"radioactive ({level_name})"
