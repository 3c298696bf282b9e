"""The dashboard follows the party from map to map. Each page says where it last showed them."""

from collections import Counter

from campaigns.core.scene import Scene
from rules.engine.crossings import is_stood_on, last_map
from rules.space.maps import Map


def whereabouts(scene: Scene) -> str:
    """Returns how many player characters each map has, for the page to send back."""
    return " ".join(f"{key}:{count}" for key, count in sorted(_head_count(scene).items()))


def map_moved_to(scene: Scene, shown: str) -> Map | None:
    """Returns the map that player characters have gone to from another, since a page showed so."""
    gained = _head_count(scene) - _read(shown)
    if not gained or not _read(shown) - _head_count(scene):
        return None
    ((key, _),) = gained.most_common(1)
    return scene.world.maps[key] if key != scene.map_id else None


def is_deserted(scene: Scene, shown: str) -> bool:
    """Returns whether the last of the party have left the page's map, since it showed them."""
    has_lost = scene.map_id in _read(shown) - _head_count(scene)
    return has_lost and not is_stood_on(scene.world, scene.map_id)


def _head_count(scene: Scene) -> Counter[str]:
    world = scene.world
    maps = (last_map(world, one) for one in world.party if one.is_player_character)
    return Counter(key for key in maps if key)


def _read(shown: str) -> Counter[str]:
    pairs = (pair.partition(":") for pair in shown.split())
    return Counter({key: int(n) for key, _, n in pairs if n.isdecimal() and len(n) < 5})
