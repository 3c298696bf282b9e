"""Known spells and players' requests, which are kept outside the game."""

from collections.abc import Iterable

from campaigns import models
from campaigns.services import play
from campaigns.services.store import Submission, attempted, changing_once
from rules.actions.casting import Cast


@attempted
def teach(submission: Submission, character_id: str, spells: Iterable[str]) -> None:
    with changing_once(submission) as scene:
        scene.row(character_id).spells.set(scene.campaign.spells.filter(pk__in=spells))


@attempted
def cast(submission: Submission, action: Cast, spell_id: str) -> None:
    """Casting what a player asked for answers their request."""
    play.perform(submission, action)
    models.Character.objects.filter(pk=action.caster, request__spell=spell_id).update(request=None)
