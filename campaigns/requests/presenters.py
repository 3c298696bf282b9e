"""This words players' requests, for the dashboard and for their own pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.urls import reverse
from msgspec.structs import asdict, replace

from campaigns import models
from campaigns.core.caching import digest
from campaigns.core.presenters import cautions
from campaigns.core.presenters.cautions import deaths
from campaigns.core.presenters.phrases import named
from campaigns.core.scene import Scene, campaign_by_id
from campaigns.core.secrets import PlayersScene
from campaigns.maps.travel.cautions import forced_march, walk_cautions
from campaigns.maps.travel.forms import WalkLink, walk_link
from campaigns.maps.zones.presenters import known_zones
from campaigns.party.feature import edits_text, stats_text
from campaigns.requests import standing
from campaigns.requests.stored import (
    CastRequest,
    Lapse,
    PlayerRequest,
    RouteRequest,
    StatsRequest,
    UseRequest,
    requests_of,
)
from rules.actions import Action
from rules.actions.roster import EditStats
from rules.actions.time import Spend
from rules.engine.character import Character
from rules.engine.events import Edited, changes_between
from rules.engine.state import World
from rules.errors import RuleError
from rules.space.hexes import format_length
from rules.space.maps import March, Zone
from rules.space.obstacles import obstacles_on
from rules.space.walking import length_of, plan_walk
from rules.units.clock import format_rough
from rules.units.words import listed

State = Literal["waiting", "accepted", "unmet"]
_LAPSES: dict[Lapse, str] = {
    "dead": "{name} died",
    "away": "{name} was marked as away",
    "moved": "{name} left the spot where it starts",
    "no-item": "{name} no longer had it",
    "no-patient": "the patient died or left",
    "no-spell": "the spell was taken out of the campaign",
    "already-so": "that had been done already",
}


@dataclass(frozen=True)
class OwnRequest:
    """This is a request as its player reads it, in a sentence with its text in the middle."""

    character: str
    mark: str
    state: State
    opening: str
    text: str
    ending: str
    sheet_url: str
    name: str
    """The character is named only if their player has another."""

    @property
    def is_waiting(self) -> bool:
        return self.state == "waiting"


@dataclass(frozen=True)
class WaitingRequest:
    character: Character
    request: PlayerRequest
    text: str
    detail: str = ""
    cautions: list[str] = field(default_factory=list)
    walk: WalkLink | None = None
    card: str = ""
    """This is the address of a spell's card."""
    lapse: str = ""
    """This says why it can no longer be answered, if the game has just overtaken it."""

    @property
    def mark(self) -> str:
        return mark_of(self.request)

    @property
    def heard(self) -> str:
        # A death is not agreed to by the one tap, so it is asked about as well.
        return "" if isinstance(self.request, StatsRequest) else cautions.digests(self.cautions)


def mark_of(request: PlayerRequest) -> str:
    """Returns what a tap names, so that it counts only for the request that was on show."""
    return digest(replace(request, granted=None, declined=False, lapsed=None, dismissed=False))


def of_player(scene: Scene, own: models.Character) -> list[OwnRequest]:
    """Returns those in one campaign of the player of `own`, with the answers first."""
    rows = [own]
    if own.player_id:
        rows = [row for row in scene.rows.values() if row.player_id == own.player_id]
    return _answers_first([(scene, row) for row in rows if row.requests], is_named=len(rows) > 1)


def of_user(user: models.User) -> list[OwnRequest]:
    """Returns those in all their campaigns, with the answers first."""
    rows = list(user.characters.only("name", "campaign", "player", "requests"))
    campaigns = {row.campaign_id for row in rows if row.requests}
    scenes = {key: PlayersScene(campaign_by_id(key)) for key in campaigns}
    asking = [(scenes[row.campaign_id], row) for row in rows if row.requests]
    return _answers_first(asking, is_named=len(rows) > 1)


def _answers_first(
    asking: Sequence[tuple[Scene, models.Character]], *, is_named: bool
) -> list[OwnRequest]:
    found = []
    for scene, row in sorted(asking, key=lambda pair: (pair[1].name, pair[1].pk)):
        character = scene.world.characters.get(row.pk)
        if not character:
            continue
        url = row.get_absolute_url()
        name = character.name if is_named else ""
        for request in reversed(standing.known_requests(scene, character)):
            if request.lapsed and request.dismissed:
                continue
            state, opening, ending = _told(scene, character, request)
            words = opening, request_text(scene, character, request), ending
            found.append(OwnRequest(row.pk, mark_of(request), state, *words, url, name))
    return sorted(found, key=lambda one: one.is_waiting)


def _told(scene: Scene, character: Character, request: PlayerRequest) -> tuple[State, str, str]:
    """Returns how it stands, and the words that go before and after its text."""
    if request.declined:
        return "unmet", "The GM has declined your request to", "."
    if request.lapsed:
        why = _LAPSES[request.lapsed].format(name=character.name)
        return "unmet", "Your request to", f" has lapsed, because {why}."
    if not request.granted:
        return "waiting", "You have asked to", _particulars(scene, request)
    grant = request.granted
    if grant.automatic:
        if grant.undone:
            return "unmet", "Your request to", " went through, and then the GM undid it."
        late = " went through before you withdrew it."
        return "accepted", "Your request to", late if grant.withdrawn else " has gone through."
    if grant.undone:
        return "unmet", "The GM accepted your request to", ", and then undid it."
    if grant.withdrawn:
        return "accepted", "The GM had accepted your request to", " before you withdrew it."
    return "accepted", "The GM has accepted your request to", "."


def _particulars(scene: Scene, request: PlayerRequest) -> str:
    """Returns only what its player sent, who may not know the numbers that it would replace."""
    if isinstance(request, StatsRequest):
        return f": {stats_text(scene.rules, request.values)}."
    return f": “{request.note}”" if isinstance(request, CastRequest) and request.note else "."


def for_gm(scene: Scene) -> list[WaitingRequest]:
    """Returns those that wait for an answer, and then those that the last action overtook."""
    found = []
    for character in scene.world.party:
        unanswered = {one.topic for one in requests_of(scene.row(character.id)) if one.is_waiting}
        for request in standing.known_requests(scene, character):
            if request.topic in unanswered:
                found.append(_as_gm_reads_it(scene, character, request))
    return sorted(found, key=lambda one: bool(one.lapse))


def cautions_of(scene: Scene, character: Character, action: Action) -> list[str]:
    """Returns what the GM must know before accepting a request of this character's."""
    if isinstance(action, EditStats):
        return deaths(scene, action)
    if not isinstance(action, Spend):
        return []
    (group,) = action.groups
    companions = [scene.world.characters[key] for key in group.who if key != character.id]
    overruled = [
        f"This takes {other.name} along, whose own request to "
        f"{request_text(scene, other, route)} lapses."
        for other in companions
        for route in standing.waiting_requests(scene, other)
        if isinstance(route, RouteRequest)
        if not standing.carries_out(scene, action, other, route)
    ]
    return walk_cautions(scene, action) + overruled


def request_text(scene: Scene, character: Character, request: PlayerRequest) -> str:
    """Returns the words that follow “asks to”."""
    if isinstance(request, CastRequest):
        return f"cast {request.name}"
    if isinstance(request, StatsRequest):
        return "update the sheet"
    if isinstance(request, RouteRequest):
        # An answer can outlast the map or the patient that it is about.
        game_map = scene.world.maps.get(request.map)
        way = format_length(length_of(request.path), game_map) if game_map else "a route"
        return f"walk {way}{' alone' if request.alone else ''}"
    if not isinstance(request, UseRequest):
        return f"{'equip' if request.worn else 'stow'} {request.name}"
    if request.patient == character.id:
        return f"take {request.name}"
    return f"give {request.name} to {scene.name(request.patient) or 'a companion'}"


def estimate(scene: Scene, character: Character, request: RouteRequest) -> str:
    """Describes a route to its player, who knows of slow or impassable ground only if it is
    revealed as that, of walls only if shown, and of no lock. So it cannot say just who will go."""
    known = [zone for zone in known_zones(scene) if zone.revealed == "level"]
    seen = World(scene.world.campaign, zones={zone.id: zone for zone in known})
    if scene.world.maps[request.map].walls_shown:
        seen.maps = scene.world.maps
        seen.walls = scene.world.walls
        doors = scene.world.doors.get(request.map, ())
        seen.doors[request.map] = tuple(door.as_players_see_it() for door in doors)
    party, march = standing.march_for(scene, character, request, seen)
    distance = format_length(length_of(march.path), scene.world.maps[request.map])
    who = "you and those who can join you" if party[1:] else "you alone"
    text = f"{distance}, about {_time(scene, march, known)}, for {who}."
    walk = plan_walk(march, known, scene.clock)
    text = " ".join([text, *forced_march(walk, [character.id], scene.world, scene.rules)])
    found = obstacles_on(march.path, march.map, seen)
    if not found:
        return text
    return f"That crosses {listed([*found.impassable, *found.unnamed])}. {text}"


def _as_gm_reads_it(scene: Scene, character: Character, request: PlayerRequest) -> WaitingRequest:
    asked = character, request, request_text(scene, character, request)
    if request.lapsed:
        return WaitingRequest(*asked, lapse=_LAPSES[request.lapsed].format(name=character.name))
    if isinstance(request, CastRequest):
        card = card_url(scene.campaign.pk, "spell", request.spell)
        return WaitingRequest(*asked, detail=f"“{request.note}”" if request.note else "", card=card)
    if isinstance(request, StatsRequest):
        old = asdict(character.stats)
        changes = changes_between(old, asdict(standing.stats_for(character, request)))
        detail = edits_text(scene.rules, Edited(changes)) if changes else "it is like that already"
        edit = standing.action_for(scene, character, request)
        found = [] if scene.owed else cautions_of(scene, character, edit)
        return WaitingRequest(*asked, detail=f"{detail}.", cautions=found)
    if not isinstance(request, RouteRequest):
        is_held = scene.campaign.accept_gear and scene.undone_entry
        return WaitingRequest(*asked, cautions=["Accepting it clears Redo."] if is_held else [])
    try:
        party, march = standing.march_for(scene, character, request, scene.world)
        action = standing.walk_for(scene, party, march)
        is_everyone = len(party) == sum(c.active and not c.is_local for c in scene.world.party)
        time = _time(scene, march, list(scene.world.zones.values()))
        return WaitingRequest(
            *asked,
            detail=f"{time}, for {'everyone' if is_everyone else named(party)}.",
            cautions=[] if scene.owed else cautions_of(scene, character, action),
            walk=walk_link(scene, party, march),
        )
    except RuleError as error:
        return WaitingRequest(*asked, cautions=[str(error)])


def _time(scene: Scene, march: March, zones: list[Zone]) -> str:
    return format_rough(plan_walk(march, zones, scene.clock).ends - scene.clock)


def card_url(campaign_id: str, kind: str, row_id: str) -> str:
    """Returns a link to a “spell” or “gear” card, on whichever page of the list holds it."""
    return f"{reverse('catalogue', args=[campaign_id])}?show={row_id}#{kind}-{row_id}"
