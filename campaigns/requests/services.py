"""These store the making and the answering of requests."""

from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, attempted, changing_once
from campaigns.core.secrets import PlayersScene
from campaigns.requests.standing import known_requests
from campaigns.requests.stored import (
    MOST_REQUESTS,
    CastRequest,
    Grant,
    PlayerRequest,
    change_request,
    keep_requests,
    remove_request,
    requests_of,
)
from rules.actions import Action
from rules.errors import RuleError


@attempted
def make(submission: Submission, character_id: str, request: PlayerRequest) -> None:
    kept = _kept_beside(submission, character_id, request)
    with changing_once(submission) as scene:
        _add(scene.row(character_id), request, kept)


@attempted
def let_through(
    submission: Submission, character_id: str, request: PlayerRequest, action: Action
) -> None:
    """Makes a request that needs no GM, and carries it out."""
    kept = _kept_beside(submission, character_id, request)
    entry = play.perform(submission, action)
    granted = replace(request, granted=Grant(entry.pk, automatic=True))
    _add(submission.scene.row(character_id), granted, kept)


def _add(row: models.Character, request: PlayerRequest, kept: set[str]) -> None:
    keep_requests(row, [*(one for one in requests_of(row) if one.topic in kept), request])


def _kept_beside(submission: Submission, character_id: str, request: PlayerRequest) -> set[str]:
    """Returns the topics that stay. A new request takes the place of any on its own topic,
    and clears away the news of those accepted."""
    # By the game as its player knows it, or a request that vanished would tell of a pause.
    scene = PlayersScene(submission.scene.campaign)
    known = known_requests(scene, scene.world.characters[character_id])
    is_repeat = any(other.is_waiting and other.topic == request.topic for other in known)
    if is_repeat and isinstance(request, CastRequest):
        raise RuleError(f"You have already asked to cast {request.name}. Withdraw that first.")
    others = [other for other in known if other.topic != request.topic]
    waiting = [other for other in others if other.is_waiting]
    if len(waiting) >= MOST_REQUESTS:
        raise RuleError(f"You can have {MOST_REQUESTS} requests at once. Withdraw one first.")
    unmet = [other for other in reversed(others) if other.declined or other.lapsed]
    return {other.topic for other in [*waiting, *unmet][: MOST_REQUESTS - 1]}


@attempted
def withdraw(submission: Submission, character_id: str, topic: str) -> None:
    """Takes back a request that is still waiting, as far as its player knows."""
    row = submission.scene.row(character_id)
    grant = next((one.granted for one in requests_of(row) if one.topic == topic), None)
    with changing_once(submission):
        if grant:
            change_request(row, topic, granted=replace(grant, withdrawn=True))
        else:
            remove_request(row, topic)


@attempted
def dismiss(submission: Submission, character_id: str, topic: str) -> None:
    """Forgets a request whose player has read what came of it, unless Undo may bring it back."""
    row = submission.scene.row(character_id)
    with changing_once(submission):
        if any(one.topic == topic and one.is_waiting for one in requests_of(row)):
            change_request(row, topic, dismissed=True)
        else:
            remove_request(row, topic)


@attempted
def decline(submission: Submission, character_id: str, topic: str) -> None:
    with changing_once(submission) as scene:
        change_request(scene.row(character_id), topic, declined=True)


@attempted
def grant(submission: Submission, character_id: str, topic: str, action: Action) -> None:
    entry = play.perform(submission, action)
    change_request(submission.scene.row(character_id), topic, granted=Grant(entry.pk))
