"""Adding and editing characters."""

from copy import deepcopy
from typing import ClassVar, get_args

import msgspec
from django import forms

from campaigns.core.commit.store import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.presenters.crowds import name_of, named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.roster import (
    MOST_CHARACTERS,
    AddCharacter,
    AddCrowd,
    EditCrowd,
    EditStats,
    SetCrowdPresence,
    SetPresence,
)
from rules.engine.events import Presence
from rules.engine.rehearsal import rehearse
from rules.engine.state import Poison, StatBlock
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

ESSENTIALS = ("name", "con", "save", "count", "gms_own")
POISON_CHOICES = [(key, key.title()) for key in get_args(Poison)]


class AddCharacterForm(Tool):
    slug, tab, layout = "add", "Add", "party/character.html"
    tab_order = 100
    title, button = "Add a character", "Add"
    then: ClassVar[str | None] = "add"
    name = forms.CharField(
        max_length=40, widget=forms.TextInput({"autocomplete": "off", "data-first": True})
    )
    con = WholeNumberField(1, 99, label="Con")
    save = WholeNumberField(-20, 50)
    count = WholeNumberField(
        1, MOST_CHARACTERS, label="How many", required=False, help_text="Two or more make a crowd."
    )
    gms_own = forms.BooleanField(
        label="The GM’s own",
        required=False,
        help_text="The app rolls for them, and time never stops for them. A crowd starts so.",
    )
    level = WholeNumberField(1, 40, required=False, help_text="For hit points lost with Con.")
    speed = WholeNumberField(0, 1000, required=False, help_text="Feet a round; 30 if blank.")
    creep_threshold = WholeNumberField(
        1, 999, required=False, help_text="Their full Con if blank. Stages come at its multiples."
    )
    limit = WholeNumberField(
        1, 99_999, required=False, help_text="Their Con if blank. Some stages are a share of it."
    )
    reduction = WholeNumberField(0, 9999, required=False, help_text="Taken off every gain.")
    resistance = WholeNumberField(0, 100, required=False, help_text="In percent, of what is left.")
    ac = WholeNumberField(1, 60, label="AC", required=False)
    spell_dc = WholeNumberField(1, 60, label="Spell save DC", required=False)
    spell_attack = WholeNumberField(-20, 50, label="Spell attack", required=False)
    poison = forms.ChoiceField(
        label="Poison damage",
        required=False,
        choices=POISON_CHOICES,
    )
    advantage = forms.BooleanField(required=False)
    tireless = forms.BooleanField(
        label="Immune to exhaustion",
        required=False,
        help_text="They make no radiation saves. Levels that they have stay until removed.",
    )
    immune = forms.BooleanField(label="Immune to radiation", required=False)

    def prepare(self) -> None:
        self.keep_only(*ESSENTIALS)
        self.fields |= stat_fields(self.scene.rules)

    @property
    def extras(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ESSENTIALS]

    @property
    def shows_extras(self) -> bool:
        return any(field.errors for field in self.extras)

    def stats(self) -> StatBlock:
        typed = {name: self.cleaned_data.get(name, "") for name in StatBlock.__struct_fields__}
        given = {name: value for name, value in typed.items() if value not in ("", None)}
        return msgspec.convert(given, StatBlock)

    def action(self) -> Action | None:
        count = self.cleaned_data["count"] or 1
        if count == 1:
            return AddCharacter(random_id(), self.stats())
        return AddCrowd(tuple(random_id() for _ in range(count)), self.stats())


def stat_fields(rules: Ruleset) -> dict[str, forms.Field]:
    """Fresh ones, for the numbers that this ruleset reads and in its words."""
    names = ("con", "save", "level", "speed", *mechanic_of(rules).stats_read(rules), "immune")
    fields = {name: deepcopy(AddCharacterForm.base_fields[name]) for name in names}
    display = display_of(rules).status
    fields["save"].label = f"{display.save_name(rules)} save"
    if not mechanic_of(rules).has_saves(rules):
        fields["save"].required, fields["save"].help_text = False, "Only spells call for it."
    if "poison" in fields and "poison" not in mechanic_of(rules).stat_fields:
        fields["poison"].label = "Poison"
        fields["poison"].help_text = "Only Immune counts here. It stops radiation too."
    if "advantage" in fields:
        fields["advantage"].label = f"Advantage on saves {display.advantage}"
    return fields


class EditStatsForm(EditForm, AddCharacterForm):
    tab, button, then = "", "Save", ""
    shows_extras = True

    def cautions(self) -> list[str]:
        action = self.action()
        if not action or self.scene.owed:
            return []
        return [*deaths(self.scene, action), *super().cautions()]


class EditCharacterForm(EditStatsForm):
    slug = "edit"

    def prepare(self) -> None:
        super().prepare()
        del self.fields["count"]
        self.title = f"Edit {self.subject.name}"
        self.start_from(msgspec.structs.asdict(self.subject.stats))

    def action(self) -> Action | None:
        stats = self.stats()
        return EditStats(self.subject.id, stats) if stats != self.subject.stats else None

    def submit(self, submission: Submission) -> str:
        return super().submit(submission) or f"Saved {self.cleaned_data['name']}."


class EditCrowdForm(EditStatsForm):
    """What is changed in it changes for every member. They keep whatever else sets them apart."""

    slug = "edit-crowd"

    def prepare(self) -> None:
        super().prepare()
        del self.fields["count"]
        self.crowd_name = self.carry("crowd")
        self.members = self.scene.world.members(self.crowd_name)
        if not self.members:
            raise RuleError("That crowd is no longer in this campaign.")
        self.title = f"Edit {name_of(self.members)}"
        self.start_from(msgspec.structs.asdict(self.members[0].stats) | {"name": self.crowd_name})

    def action(self) -> Action | None:
        stats = self.stats()
        changes = {name: getattr(stats, name) for name in self.changed_data}
        edits = []
        for member in self.members:
            name = member.name
            if name.startswith(f"{self.crowd_name} "):
                name = stats.name + name.removeprefix(self.crowd_name)
            edited = msgspec.structs.replace(member.stats, **changes | {"name": name})
            if edited != member.stats:
                edits.append(EditStats(member.id, edited))
        return EditCrowd(self.crowd_name, stats.name, tuple(edits)) if changes else None


class PresenceCommand(Command):
    """For a whole crowd if it names one."""

    slug = "presence"
    presence = forms.ChoiceField(choices=[(key, key) for key in get_args(Presence)])

    def action(self) -> Action:
        if crowd := self.given.get("crowd"):
            return SetCrowdPresence(crowd, self.cleaned_data["presence"])
        return SetPresence(self.subject.id, self.cleaned_data["presence"])


def deaths(scene: Scene, action: Action) -> list[str]:
    """Names whom an action that takes no time would kill, from harm that they have already."""
    after = rehearse(scene.world, scene.rules, action).world.characters
    killed = [one for one in scene.world.everyone if not one.dead and after[one.id].dead]
    return [f"With the harm already taken, this would kill {named(killed)}."] if killed else []
