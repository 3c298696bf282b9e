"""These tools undo, redo or stop the last action, or change who took part in it."""

from django import forms
from msgspec import structs

from campaigns.clock.feature import activity
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.tools import NOT_HERE, Command, Tool
from campaigns.core.presenters import cautions
from campaigns.core.presenters.wording import TitleContext, title
from campaigns.core.scene import action_of, rules_at, world_before
from campaigns.journal.entries import entry_title
from campaigns.maps.travel.cautions import camping
from rules.actions import Action
from rules.actions.roster import AddCharacter
from rules.actions.time import Spend, groups_of, with_groups
from rules.engine.play import rehearse
from rules.engine.state import World
from rules.errors import RuleError
from rules.ruleset import Ruleset


class UndoCommand(Command):
    slug = "undo"

    def cautions(self) -> list[str]:
        action = action_of(play.last_entry(self.scene, self.given.get("entry", "")))
        if isinstance(action, AddCharacter) and (player := self.scene.row(action.id).player):
            return [f"{player.display_name} plays {action.stats.name}, and would have no sheet."]
        return []

    def submit(self, submission: Submission) -> str:
        entry = play.undo(submission, self.given.get("entry", ""))
        return f"Undone: {entry_title(self.scene, entry)}"


class RedoCommand(Command):
    slug = "redo"

    def submit(self, submission: Submission) -> str:
        entry = play.redo(submission, self.given.get("entry", ""))
        return f"Redone: {entry_title(self.scene, entry)}"


class StopCommand(Command):
    slug = "stop"

    def submit(self, submission: Submission) -> str:
        play.stop_here(submission, self.given.get("entry", ""))
        return "Time stops here, once any dice of this moment are in."


class RegroupForm(EditForm, Tool):
    slug = "regroup"
    layout = "journal/regroup.html"
    title = "Change who took part"
    button = "Change"

    def prepare(self) -> None:
        self.last_entry = play.last_entry(self.scene, self.carry("entry"))
        self.old = action = action_of(self.last_entry)
        groups = {f"group-{index}": who for index, who in enumerate(groups_of(action))}
        if not groups:
            raise RuleError("That action has no list of characters to change.")
        told = TitleContext(rules_at(self.last_entry.version_id))
        labels = [title(told, action)]
        if isinstance(action, Spend):
            labels = [activity(told, group) for group in action.groups]
        party = [(c.id, c.name) for c in self.scene.world.party if c.presence == "present"]
        for name, label in zip(groups, labels, strict=True):
            self.fields[name] = forms.MultipleChoiceField(
                label=label,
                choices=party,
                required=False,
                error_messages={"invalid_choice": NOT_HERE},
            )
        self.start_from(groups)

    def action(self) -> Action:
        return with_groups(self.old, [tuple(self.ticks(name)) for name in self.current])

    def cautions(self) -> list[str]:
        """Returns only those that the change brings."""
        start = world_before(self.scene.world, self.last_entry)
        rules = rules_at(self.last_entry.version_id)
        old, new = (rehearse(start, rules, _held(action)) for action in (self.old, self.action()))
        brought = [event for event in new.events if event not in old.events]
        rules = self.scene.rules
        camps = [text for text in _camps(new.world, rules) if text not in _camps(old.world, rules)]
        return cautions.disruptions(self.scene, brought) + camps

    def submit(self, submission: Submission) -> None:
        play.amend(submission, self.last_entry.pk, self.action())


def _held(action: Action) -> Action:
    """Stops the action as it sets out, which leaves each walk in the world to be looked at."""
    return structs.replace(action, hold=True) if isinstance(action, Spend) else action


def _camps(world: World, rules: Ruleset) -> list[str]:
    walks = (character.walk for character in world.everyone if character.walk)
    found = (text for walk in walks for text in camping(walk, world, rules))
    return list(dict.fromkeys(found))
