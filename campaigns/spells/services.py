"""Teaches spells, which are known outside the game, and casts what a player asked for."""

from collections.abc import Iterable

from campaigns.core.commit import play
from campaigns.core.commit.store import Submission, attempted, changing_once
from campaigns.requests import services
from campaigns.requests.standing import standing_requests
from campaigns.requests.stored import CastRequest
from rules.actions.spells import Cast


@attempted
def teach(submission: Submission, character_id: str, spells: Iterable[str]) -> None:
    with changing_once(submission) as scene:
        scene.row(character_id).spells.set(scene.campaign.spells.filter(pk__in=spells))


@attempted
def cast(submission: Submission, action: Cast, spell_id: str) -> None:
    """Casting what a player asked for answers their request."""
    scene = submission.scene
    caster = scene.world.characters.get(action.caster or "")
    for request in standing_requests(scene, caster) if caster else ():
        if caster and isinstance(request, CastRequest) and request.spell == spell_id:
            services.grant(submission, caster.id, request.topic, action)
            return
    play.perform(submission, action)
