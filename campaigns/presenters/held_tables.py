"""Why a campaign plays an earlier version of its ruleset."""

from campaigns.core.commit.store import keys_missing, living_dead
from campaigns.core.scene import Scene, rules_at
from rules.units.words import listed_briefly


def held_text(scene: Scene) -> str:
    """It is empty for a campaign that plays today's tables."""
    held, rules, world = scene.campaign.held_version, scene.rules, scene.world
    if not held:
        return ""
    today = rules_at(scene.campaign.ruleset.version_id)
    levels, severities = keys_missing(world, today)
    lacking = {rules.level(key).name for key in levels}
    lacking |= {rules.severity(key).name for key in severities}
    why = ""
    if lacking:
        why = f", because today’s tables lack {listed_briefly(sorted(lacking))}"
    elif doomed := living_dead(world, today):
        why = f", because today’s tables would kill {listed_briefly(doomed)}"
    return f"For now this campaign is played under version {held.number} of {rules.name}{why}."
