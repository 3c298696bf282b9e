"""These are the bases of the dashboard's forms, which each turn into one call of a service."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property

from campaigns.core.caching import digest
from campaigns.core.commit import play, preparing
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import Select
from campaigns.core.presenters import cautions, odds
from campaigns.core.presenters.graphics import Shape
from campaigns.core.presenters.phrases import named
from campaigns.core.presenters.previews import PreviewRow
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.models import random_id
from rules.actions import Action
from rules.engine.character import Character
from rules.engine.play import Rehearsal, rehearse
from rules.errors import RuleError

NOT_HERE = "That character is not in this campaign, or can no longer take part."
NOT_ON_OFFER = "That choice is no longer on offer. Choose again."


@dataclass(frozen=True)
class Preview:
    rows: Sequence[PreviewRow] = ()
    warnings: Iterable[str] = ()
    hint: str = ""
    heard: str = ""
    """This holds the digests of the cautions among its warnings."""

    @property
    def worst(self) -> PreviewRow | None:
        return max(self.rows, key=lambda row: row.preview.rank, default=None)

    @property
    def worst_off(self) -> str:
        """Names those whom the worst result is for, unless it is the same for all."""
        worst = self.worst
        if not worst:
            return ""
        alike = [row for row in self.rows if row.preview.gist == worst.preview.gist]
        if len(alike) == len(self.rows):
            return ""
        return named(character for row in alike for character in row.characters)


class Command(forms.Form):
    """A command is a form that is only ever posted, by a button."""

    slug: ClassVar[str]
    then: ClassVar[str | None] = None
    """This tool opens once it is done. "" is the usual one, and None leaves the panel alone."""
    keeps: ClassVar[tuple[str, ...]] = ()
    """A tool that opens again once it is done starts with what these fields held."""
    agree: ClassVar[str] = "Go on"
    """This button carries it out in spite of its cautions."""
    initial: dict[str, Any]
    key = forms.SlugField(
        max_length=40,
        widget=forms.HiddenInput,
        error_messages={"required": "This form is incomplete. Reload the page."},
    )

    def __init__(self, scene: Scene, given: QueryDict, *, bound: bool) -> None:
        sent = given.get("key", "") if bound else ""
        self.token = sent if sent.isalnum() else random_id()
        # Ids that are new with each form stop a refresh from carrying typed text across forms.
        super().__init__(given if bound else None, auto_id=f"f{self.token}-%s")
        self.scene = scene
        self.given = given
        self.initial["key"] = self.token
        self.prepare()
        for field in self.fields.values():
            # Django's own wording would show an id.
            if "%(value)s" in str(field.error_messages.get("invalid_choice")):
                field.error_messages["invalid_choice"] = NOT_ON_OFFER

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return True

    def prepare(self) -> None:
        """Fits the fields to the campaign."""

    def action(self) -> Action | None:
        """Returns its action, or None if it changes nothing in the game."""
        return None

    def trial(self) -> Action | None:
        """Returns the action that its preview, odds and cautions are about."""
        return self.action()

    @cached_property
    def rehearsal(self) -> Rehearsal:
        play.refuse_if_owed(self.scene)
        action = self.trial()
        assert action
        return rehearse(self.scene.world, self.scene.rules, action)

    def cautions(self) -> list[str]:
        """Returns what the GM must have been shown before this is carried out."""
        scene = self.scene
        has_plans = any(one.plan or one.crossing for one in scene.world.everyone)
        if not self.trial() or not has_plans or scene.owed:
            return []
        rounds = self.rehearsal.world.campaign.clock - scene.clock
        upsets = cautions.disruptions(scene, self.rehearsal.events)
        return upsets + cautions.meanwhile(scene, self.rehearsal, rounds)

    def unheard(self) -> list[str]:
        """Returns all its cautions, if the page that sent it has not shown one of them."""
        if "heard" not in self.given:
            return []
        found = self.cautions()
        shown = " ".join(self.given.getlist("heard")).split()
        return [] if all(digest(caution) in shown for caution in found) else found

    def submit(self, submission: Submission) -> str | None:
        """Carries it out, and may return a message to show in place of the journal's summary."""
        action = self.action()
        if not action:
            return "Nothing was changed."
        play.perform(submission, action)
        return preparing.PREPARED if self.scene.owed else None

    def refuse(self, error: RuleError) -> None:
        self.add_error(error.field if error.field in self.fields else None, str(error))

    def carry(self, name: str) -> str:
        """Keeps a value from the link that opened this form as a hidden field, and returns it.
        In a template the field hides any attribute of the same name."""
        value = self.given.get(name, "")
        self.fields[name] = forms.CharField(widget=forms.HiddenInput, initial=value, required=False)
        return value

    @cached_property
    def subject(self) -> Character:
        """Returns the one character whom the form is about."""
        character = self.scene.world.characters.get(self.carry("character"))
        if not character:
            raise RuleError(NOT_HERE)
        return character

    @property
    def active(self) -> list[Character]:
        return [character for character in self.scene.world.party if character.active]

    def keep_only(self, *names: str) -> None:
        self.fields = {name: self.fields[name] for name in ("key", *names)}


class Tool(Command):
    """A tool is a form that the GM fills in, in the dashboard's panel."""

    tab: ClassVar[str] = ""
    tab_order: ClassVar[int] = 1000
    """Tabs stand in this order. The commonest come first, and those that come with a map last."""
    html_id: ClassVar[str] = "tool"
    back: ClassVar[str] = ""
    """Cancel opens this tool, if not the usual one."""
    then: ClassVar[str | None] = ""
    layout: str = "core/plain_tool.html"
    live: ClassVar[bool] = False
    """A live tool is drawn again, with a preview, as the GM types and as the game changes."""
    has_odds: ClassVar[bool] = False
    title: str
    button: str = "Save"
    prompt = ""
    """This stands beside its button until there is a preview."""
    previewing = False

    def __init__(self, scene: Scene, given: QueryDict, *, bound: bool) -> None:
        super().__init__(scene, given, bound=bound)
        for field in self.fields.values():
            if type(field.widget) is forms.Select:
                field.widget = Select(field.widget, scene.world.characters)

    @classmethod
    def tab_in(cls, scene: Scene) -> str:
        return cls.tab

    def follow(self) -> None:
        """Brings what was sent up to date with the game, before a preview."""

    def preview(self) -> Preview:
        return Preview()

    def odds(self) -> dict[str, Any]:
        """Works out a valid form's odds. That may be slow, so it is apart from the preview."""
        action = self.trial()
        return {"report": odds.report(self.scene, action, self.at_risk)} if action else {}

    @property
    def at_risk(self) -> Collection[str]:
        return [character.id for character in self.active]

    @property
    def drawing(self) -> str:
        """Returns a map to show in place of the GM's own."""
        return ""

    def shapes(self) -> list[Shape]:
        """Returns what to draw on the map, from as much of the form as is valid."""
        return []

    @property
    def overlay(self) -> str:
        if not self.is_bound or not self.scene.map:
            return "[]"
        self.is_valid()
        return json.dumps(self.shapes())

    @cached_property
    def outcome(self) -> Preview:
        if not self.is_bound:
            return Preview()
        if not self.is_valid():
            errors = [e for found in self.errors.as_data().values() for e in found]
            typos = [error.messages[0] for error in errors if error.code != "required"]
            return Preview(warnings=typos[:1] if self.previewing else ())
        shown = Preview()
        try:
            with odds.forecasting():
                shown = self.preview()
                found = self.cautions()
                warnings = [*found, *shown.warnings]
                return replace(shown, warnings=warnings, heard=cautions.digests(found))
        except RuleError as error:
            return replace(shown, warnings=[str(error)])
        return replace(shown, warnings=["The preview failed, and the fault has been logged."])


class MechanicCommand(Command):
    """Only the mechanics that declare this command have it."""

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return cls in display_of(scene.rules).forms.tools


class MechanicTool(MechanicCommand, Tool):
    """Only the mechanics that declare this tool have it."""


class CorrectionTool(EditForm, Tool):
    """A mechanic adds its own fields to this form, which corrects a character by hand."""

    values: dict[str, Any]
    written: dict[str, str]
    """This is the text for values that a field cannot show as they are."""

    def add(self, name: str, field: forms.Field, value: object) -> None:
        self.fields[name] = field
        self.values[name] = value


class PartyTool(Tool):
    """This tool acts on whoever is ticked in the party's rows."""

    html_id = "party-tool"
    """The rows' boxes name this as their form."""
    live = True
    who = forms.MultipleChoiceField(
        error_messages={"required": "Choose at least one character.", "invalid_choice": NOT_HERE}
    )

    def prepare(self) -> None:
        set_choices(self, "who", [(character.id, character.name) for character in self.active])

    def follow(self) -> None:
        """Drops those who have died or left since they were ticked."""
        ticked = self.given.getlist("who")
        self.given.setlist("who", [c.id for c in self.active if c.id in ticked])

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data["who"])

    @property
    def at_risk(self) -> Collection[str]:
        return self.chosen

    @property
    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "who"]


class TargetTool(Tool):
    """This tool has a button for each character, and a tap on one carries it out."""

    button = ""
    target = forms.ChoiceField(
        error_messages={"invalid_choice": NOT_HERE, "required": "Tap one of the names."}
    )

    def offer(self, characters: Iterable[Character]) -> None:
        self.targets = list(characters)
        set_choices(self, "target", [(character.id, character.name) for character in self.targets])


def set_choices(form: forms.BaseForm, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)
