"""A new campaign shows the steps that set it up, until play begins."""

from dataclasses import dataclass

from django.db.models import F

from campaigns.core.scene import Scene


@dataclass(frozen=True)
class FirstSteps:
    """Says which of the steps are done."""

    party: bool
    players: bool
    map: bool


def first_steps(scene: Scene) -> FirstSteps | None:
    """Returns None once all are done, or play has begun, since a table needs no phones or maps."""
    has_players = any(row.player_id for row in scene.rows.values())
    steps = FirstSteps(bool(scene.world.party), has_players, bool(scene.world.maps))
    if steps.party and ((steps.players and steps.map) or _has_play_begun(scene)):
        return None
    return steps


def _has_play_begun(scene: Scene) -> bool:
    last = scene.last_entry
    # The last entry answers for nearly every log, which so costs no query.
    if last and (last.owed or (last.ended > last.started and last.action["do"] != "set-clock")):
        return True
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor)
    return in_force.filter(ended__gt=F("started")).exclude(action__do="set-clock").exists()
