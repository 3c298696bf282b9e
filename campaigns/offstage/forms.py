"""These tools list those who wait offstage, add NPCs to them, and move them on and off."""

from typing import ClassVar

from django import forms
from django.utils.functional import cached_property
from msgspec import structs

from campaigns.core.forms.tools import NOT_HERE, Command, Tool, set_choices
from campaigns.core.scene import Scene
from campaigns.maps.forms import PlaceCommand
from campaigns.offstage.presenters import (
    Company,
    companies,
    names_in_brief,
    packs_of,
    place_choices,
)
from campaigns.party.forms import AddCharacterForm, addition
from campaigns.party.sheets import usual_save_text
from rules.actions import Action
from rules.actions.monsters import DismissFoes
from rules.actions.offstage import BringOn, JoinParty, SendOffstage
from rules.actions.roster import AddCharacter, AddCrowd
from rules.engine.character import Character
from rules.errors import RuleError
from rules.space.places import PLACE_GONE


class OffstageTool(Tool):
    slug = "offstage"
    tab = "Offstage"
    tab_order = 115
    layout = "offstage/list.html"
    live = True
    title = "Offstage"
    button = ""

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return bool(scene.world.places or scene.world.offstage)

    @cached_property
    def companies(self) -> list[Company]:
        return companies(self.scene)


class WaitingNpcForm(PlaceCommand, AddCharacterForm):
    slug = "npc-at"
    tab = ""
    back = "offstage"
    then: ClassVar[str | None] = "offstage"

    def prepare(self) -> None:
        super().prepare()
        self.title = f"Add an NPC at {self.named_place.name}"
        del self.fields["gms_own"]
        self.initial |= {"con": 10, "save": usual_save_text(self.sheet)}

    def action(self) -> Action:
        added = addition(self.stats(), self.cleaned_data["count"] or 1)
        assert isinstance(added, AddCharacter | AddCrowd)
        return structs.replace(added, waits_at=self.named_place.id)


class NamedCommand(Command):
    """This command is about those whom its address names."""

    @cached_property
    def named(self) -> list[Character]:
        keys = set(self.given.getlist("who"))
        found = [one for one in self.scene.world.with_offstage if one.id in keys]
        if not found or len(found) < len(keys):
            raise RuleError(NOT_HERE)
        return found


class BringOnCommand(NamedCommand):
    slug = "bring-on"

    def action(self) -> Action:
        return BringOn(_ids(self.named), names_in_brief(self.named))


class SendBackCommand(NamedCommand):
    slug = "send-back"

    def action(self) -> Action:
        if any(one.is_offstage for one in self.named):
            raise RuleError("They are already offstage.")
        return _sending(self.scene, self.named, self.given.get("place", ""))


class JoinPartyCommand(NamedCommand):
    slug = "join-party"

    def action(self) -> Action:
        return JoinParty(_ids(self.named), names_in_brief(self.named))


class DismissWaitingCommand(NamedCommand):
    slug = "dismiss-waiting"
    then = ""

    def action(self) -> Action:
        if not all(one.is_offstage for one in self.named):
            raise RuleError("They are no longer offstage.")
        return DismissFoes(_ids(self.named), names_in_brief(self.named))


class WaitingForm(Tool):
    """This tool shows one who is offstage, or sends one there. A crowd is taken as a whole."""

    slug = "waiting"
    layout = "offstage/waiting.html"
    live = True
    back = "offstage"
    then: ClassVar[str | None] = "offstage"
    place = forms.ChoiceField(
        label="Waits at",
        error_messages={"required": "Choose a place.", "invalid_choice": PLACE_GONE},
    )

    def prepare(self) -> None:
        one = self.subject
        if one.is_player_character:
            raise RuleError(f"{one.name} is not an NPC or a monster.")
        crowd = self.scene.world.members(one.crowd, with_offstage=True)
        self.group = [c for c in crowd if c.presence == one.presence and not c.dead] or [one]
        self.ids = _ids(self.group)
        self.names = names_in_brief(self.group)
        self.home = self.scene.world.places.get(one.waits_at or "")
        self.notes = self.scene.row(one.id).notes
        self.title = self.names
        choices = dict(place_choices(self.scene))
        if one.is_offstage:
            choices.pop(one.waits_at or "", None)
            self.fields["place"].label = "Wait at another place"
        else:
            self.initial["place"] = one.waits_at
        set_choices(self, "place", choices.items())
        verb = "Move" if one.is_offstage else "Send offstage"
        self.button = verb if choices else ""

    @property
    def packmates(self) -> list[Character]:
        """Returns the other monsters of its pack, since a list links only to the first."""
        one = self.subject
        alongside = (c for c in self.scene.world.offstage if c.foe and c.waits_at == one.waits_at)
        pack = next((pack for pack in packs_of(alongside) if one.id in pack.ids), None)
        return [mate for mate in pack.members if mate is not one] if pack else []

    def action(self) -> Action:
        return _sending(self.scene, self.group, self.cleaned_data["place"])


def _sending(scene: Scene, characters: list[Character], place: str) -> Action:
    for character in characters:
        if scene.row(character.id).player_id:
            raise RuleError(f"{character.name} has a player, and so cannot wait offstage.")
    return SendOffstage(_ids(characters), place, names_in_brief(characters))


def _ids(characters: list[Character]) -> tuple[str, ...]:
    return tuple(character.id for character in characters)
