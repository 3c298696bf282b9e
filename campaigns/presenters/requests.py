"""Players' requests, as the GM's board and their own pages show them."""

from dataclasses import dataclass, field

from campaigns import requested
from campaigns.player_requests import CastRequest, PlayerRequest, RouteRequest, UseRequest
from campaigns.presenters import cautions
from campaigns.presenters.catalogue import card_url
from campaigns.presenters.crowds import named
from campaigns.presenters.digests import digest
from campaigns.presenters.maps import known_zones
from campaigns.queries import Scene
from rules.actions.time import Spend
from rules.engine.state import Character
from rules.errors import RuleError
from rules.space.places import Zone
from rules.space.walking import length_of, plan_walk
from rules.units.clock import format_rough
from rules.units.distances import format_distance, write_points


@dataclass(frozen=True)
class OwnRequest:
    topic: str
    deed: str
    declined: bool


@dataclass(frozen=True)
class WaitingRequest:
    character: Character
    request: PlayerRequest
    deed: str
    detail: str = ""
    cautions: list[str] = field(default_factory=list)
    walkers: tuple[str, ...] = ()
    path: str = ""
    """As the Walk tool takes it."""
    card: str = ""
    """The address of a spell's card."""

    @property
    def mark(self) -> str:
        return mark_of(self.request)

    @property
    def heard(self) -> str:
        return cautions.marks(self.cautions)


def mark_of(request: PlayerRequest) -> str:
    """What the GM's answer names, so that it counts only for the request that they saw."""
    return digest(request)


def of_player(scene: Scene, character: Character) -> list[OwnRequest]:
    return [
        OwnRequest(request.topic, deed(scene, character, request), request.declined)
        for request in requested.standing_requests(scene, character)
    ]


def for_gm(scene: Scene) -> list[WaitingRequest]:
    return [
        _waiting(scene, character, request)
        for character in scene.world.party
        for request in requested.standing_requests(scene, character)
        if not request.declined
    ]


def deed(scene: Scene, character: Character, request: PlayerRequest) -> str:
    """It follows “asks to”."""
    if isinstance(request, CastRequest):
        return f"cast {request.name}"
    if isinstance(request, RouteRequest):
        distance = format_distance(length_of(request.path), scene.world.maps[request.map].unit)
        return f"walk {distance}{' alone' if request.alone else ''}"
    if not isinstance(request, UseRequest):
        return f"{'put on' if request.worn else 'stow'} {request.name}"
    if request.patient == character.id:
        return f"take {request.name}"
    return f"give {request.name} to {scene.name(request.patient)}"


def estimate(scene: Scene, character: Character, request: RouteRequest) -> str:
    """For its player, who knows of slow ground only if it has been revealed as that."""
    walk = requested.walk_for(scene, character, request)
    known = [zone for zone in known_zones(scene) if zone.revealed == "level"]
    distance = format_distance(length_of(request.path), scene.world.maps[request.map].unit)
    return f"{distance}, about {_time_and_party(scene, walk, known)}"


def _waiting(scene: Scene, character: Character, request: PlayerRequest) -> WaitingRequest:
    asked = character, request, deed(scene, character, request)
    if isinstance(request, CastRequest):
        card = card_url(scene.campaign.pk, "spell", request.spell)
        return WaitingRequest(*asked, detail=f"“{request.note}”" if request.note else "", card=card)
    if not isinstance(request, RouteRequest):
        return WaitingRequest(*asked)
    try:
        walk = requested.walk_for(scene, character, request)
        return WaitingRequest(
            *asked,
            detail=_time_and_party(scene, walk, list(scene.world.zones.values())),
            cautions=[] if scene.owed else cautions.of_walk(scene, walk),
            walkers=walk.groups[0].who,
            path=write_points(request.path[1:], scene.world.maps[request.map].unit),
        )
    except RuleError as error:
        return WaitingRequest(*asked, cautions=[str(error)])


def _time_and_party(scene: Scene, walk: Spend, zones: list[Zone]) -> str:
    (group,) = walk.groups
    assert group.march
    rounds = plan_walk(group.march, zones, scene.clock).ends - scene.clock
    left_behind = [c for c in scene.world.party if c.active and c.id not in group.who]
    if not left_behind:
        return f"{format_rough(rounds)}, for everyone."
    return f"{format_rough(rounds)}, for {named(scene.world.characters[k] for k in group.who)}."
