"""The warning that a change to a character's numbers would kill them."""

from campaigns.core.presenters.crowds import named
from campaigns.core.scene import Scene
from rules.actions import Action
from rules.engine.rehearsal import rehearse


def deaths(scene: Scene, action: Action) -> list[str]:
    """Names whom an action that takes no time would kill, from harm that they have already."""
    after = rehearse(scene.world, scene.rules, action).world.characters
    killed = [one for one in scene.world.everyone if not one.dead and after[one.id].dead]
    return [f"With the harm already taken, this would kill {named(killed)}."] if killed else []
