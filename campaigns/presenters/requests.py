"""Players' requests, as the GM's board and their own pages show them."""

from dataclasses import dataclass, field

from msgspec.structs import asdict

from campaigns import requested
from campaigns.player_requests import (
    CastRequest,
    PlayerRequest,
    RouteRequest,
    StatsRequest,
    UseRequest,
)
from campaigns.presenters import cautions
from campaigns.presenters.catalogue import card_url
from campaigns.presenters.change_wordings import edits_text
from campaigns.presenters.crowds import named
from campaigns.presenters.digests import digest
from campaigns.presenters.travel import WalkLink, walk_link
from campaigns.presenters.zones import known_zones
from campaigns.queries import Scene
from rules.actions.correction import changes_between
from rules.actions.time import walking
from rules.engine.events import Edited
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.space.obstacles import obstacles_on
from rules.space.places import March, Zone
from rules.space.walking import length_of, plan_walk
from rules.units.clock import format_rough
from rules.units.distances import format_distance
from rules.units.words import listed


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
    walk: WalkLink | None = None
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
    if isinstance(request, StatsRequest):
        return "update the sheet"
    if isinstance(request, RouteRequest):
        distance = format_distance(length_of(request.path), scene.world.maps[request.map].unit)
        return f"walk {distance}{' alone' if request.alone else ''}"
    if not isinstance(request, UseRequest):
        return f"{'put on' if request.worn else 'stow'} {request.name}"
    if request.patient == character.id:
        return f"take {request.name}"
    return f"give {request.name} to {scene.name(request.patient)}"


def estimate(scene: Scene, character: Character, request: RouteRequest) -> str:
    """For its player, who knows of slow or impassable ground only if it is revealed as that."""
    party, march = requested.march_for(scene, character, request)
    known = [zone for zone in known_zones(scene) if zone.revealed == "level"]
    distance = format_distance(length_of(march.path), march.unit)
    text = f"{distance}, about {_time_and_party(scene, party, march, known)}"
    seen = World(scene.world.campaign, zones={zone.id: zone for zone in known})
    if scene.world.maps[march.map].walls_shown:
        seen.walls = scene.world.walls
    found = obstacles_on(march.path, march.map, seen)
    if not found:
        return text
    crossed = [*found.impassable, "a wall"] if found.has_wall else found.impassable
    return f"That crosses {listed(crossed)}. {text}"


def _waiting(scene: Scene, character: Character, request: PlayerRequest) -> WaitingRequest:
    asked = character, request, deed(scene, character, request)
    if isinstance(request, CastRequest):
        card = card_url(scene.campaign.pk, "spell", request.spell)
        return WaitingRequest(*asked, detail=f"“{request.note}”" if request.note else "", card=card)
    if isinstance(request, StatsRequest):
        old, new = asdict(character.stats), asdict(requested.stats_for(character, request))
        changes = changes_between(old, new)
        detail = edits_text(scene.rules, Edited(changes)) if changes else "it is like that already"
        return WaitingRequest(*asked, detail=f"{detail}.")
    if not isinstance(request, RouteRequest):
        return WaitingRequest(*asked)
    try:
        party, march = requested.march_for(scene, character, request)
        action = walking(party, march, scene.clock)
        return WaitingRequest(
            *asked,
            detail=_time_and_party(scene, party, march, list(scene.world.zones.values())),
            cautions=[] if scene.owed else cautions.of_walk(scene, action),
            walk=walk_link(scene, party, march),
        )
    except RuleError as error:
        return WaitingRequest(*asked, cautions=[str(error)])


def _time_and_party(scene: Scene, party: list[Character], march: March, zones: list[Zone]) -> str:
    rounds = plan_walk(march, zones, scene.clock).ends - scene.clock
    is_everyone = len(party) == sum(character.active for character in scene.world.party)
    return f"{format_rough(rounds)}, for {'everyone' if is_everyone else named(party)}."
