"""Making and answering players' requests."""

import msgspec

from campaigns.player_requests import MOST_REQUESTS, PlayerRequest, keep_requests, requests_of
from campaigns.presenters.secrets import PlayersScene
from campaigns.requested import standing_requests
from campaigns.services import play
from campaigns.services.store import Submission, attempted, changing_once
from rules.actions import Action
from rules.errors import RuleError


@attempted
def make(submission: Submission, character_id: str, request: PlayerRequest) -> None:
    # By the game as its player knows it, or a request that vanished would tell of a pause.
    scene = PlayersScene(submission.scene.campaign)
    standing = standing_requests(scene, scene.world.characters[character_id])
    others = [other for other in standing if other.topic != request.topic]
    if len(others) >= MOST_REQUESTS:
        raise RuleError(f"You can have {MOST_REQUESTS} requests at once. Withdraw one first.")
    with changing_once(submission):
        keep_requests(scene.row(character_id), [*others, request])


@attempted
def withdraw(submission: Submission, character_id: str, topic: str) -> None:
    with changing_once(submission):
        _remove(submission, character_id, topic)


@attempted
def decline(submission: Submission, character_id: str, topic: str) -> None:
    with changing_once(submission) as scene:
        row = scene.row(character_id)
        marked = [
            msgspec.structs.replace(request, declined=True) if request.topic == topic else request
            for request in requests_of(row)
        ]
        keep_requests(row, marked)


@attempted
def grant(submission: Submission, character_id: str, topic: str, action: Action) -> None:
    play.perform(submission, action)
    _remove(submission, character_id, topic)


def _remove(submission: Submission, character_id: str, topic: str) -> None:
    row = submission.scene.row(character_id)
    keep_requests(row, [request for request in requests_of(row) if request.topic != topic])
