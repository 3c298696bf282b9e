"""These links open the Walk tool already filled in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from campaigns.core.scene import Scene
from campaigns.maps.travel.cautions import speed_of
from rules.engine.state import Character
from rules.space.places import March, Pace, Walk
from rules.space.walking import NO_BREAKS, TRAVEL_HOURS, speed_at
from rules.units.distances import write_points

PACES: dict[str, Pace] = {"": "own", "2": "slow", "3": "normal", "4": "fast"}


@dataclass(frozen=True)
class WalkLink:
    map: str
    fields: dict[str, Any]


def walk_link(scene: Scene, party: Sequence[Character], like: March | Walk) -> WalkLink:
    """Returns a link with the speed and hours of `like` and, if that is a march, its path."""
    speeds = {one.id: speed_of(scene, one) for one in party}
    fields: dict[str, Any] = {"who": list(speeds)}
    fields["carried"] = [key for key, speed in speeds.items() if not speed or key in like.carried]
    walkers = [one for one in party if one.id not in fields["carried"]]
    own = min((speeds[one.id] for one in walkers), default=0)
    if like.speed and like.on_foot:
        # A typed speed would put them in a vehicle.
        share = min((speeds[one.id] / one.full_speed for one in walkers), default=1)
        gaps = {
            key: abs(like.speed - (own if pace == "own" else speed_at(pace, share)))
            for key, pace in PACES.items()
        }
        if nearest := min(gaps, key=gaps.__getitem__):
            fields["pace"] = nearest
    elif like.speed and like.speed != own:
        fields["speed"] = f"{like.speed:.6g} ft a round"
    if like.hours != TRAVEL_HOURS:
        fields["hours"] = like.hours or NO_BREAKS
    if isinstance(like, March):
        fields["path"] = write_points(like.path[1:], like.unit)
    return WalkLink(like.map, fields)


def planning_again(scene: Scene) -> WalkLink | None:
    """Returns the link for the first group that a counter has stopped."""
    for character in scene.world.party:
        walk = character.walk
        if walk and character.is_warned(scene.clock):
            group = [other for other in scene.world.party if walk.is_shared_with(other.walk)]
            return walk_link(scene, group, walk)
    return None
