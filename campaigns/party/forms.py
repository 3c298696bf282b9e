"""These forms add, edit, correct and treat characters."""

from typing import Any, ClassVar, get_args

import msgspec
from django import forms

from campaigns.core.commit.play import annotate
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import Command, CorrectionTool, PartyTool, Tool
from campaigns.core.presenters.cautions import deaths
from campaigns.core.presenters.phrases import name_of
from campaigns.core.registry import display_of
from campaigns.models import random_id
from campaigns.party.sheets import save_field, sheet_of, usual_save_text
from rules.actions import Action, roster
from rules.actions.correction import Correct
from rules.actions.health import Treat
from rules.actions.roster import MOST_CHARACTERS
from rules.dice.save_numbers import usual_save
from rules.engine.character import Poison, StatBlock
from rules.errors import RuleError
from rules.importing.characters.draft import LABELS, LONGEST_NAME, RANGES
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.clock import DAY

LONGEST_NOTES = 10_000

APP_ROLLS = "The app rolls for them, and time never stops for them."
ESSENTIALS = ("name", "con", "save", "count", "gms_own")
POISON_CHOICES = [(key, key.title()) for key in get_args(Poison)]
_HELP = {
    "level": "For spells that last by level.",
    "speed": "Feet a round; 30 if blank.",
    "creep_threshold": "Stages come at its multiples. If blank, Con and the pace of Creep set it.",
    "treat_bonus": "A healer’s whole skill bonus.",
    "treat_ranks": "A passed check adds these to a patient’s save.",
    "limit": "Their Con if blank. Some stages are a share of it.",
    "reduction": "Taken off each dose of radiation.",
    "resistance": "A percentage, taken off after the reduction.",
    "tireless": "They make no radiation saves. Levels that they have stay until removed.",
}


class AddCharacterForm(Tool):
    slug = "add"
    tab = "Add"
    layout = "party/character.html"
    tab_order = 100
    title = "Add a character"
    button = "Add"
    then: ClassVar[str | None] = "add"
    name = forms.CharField(
        max_length=LONGEST_NAME, widget=forms.TextInput({"autocomplete": "off", "data-first": True})
    )
    count = WholeNumberField(
        1, MOST_CHARACTERS, label="How many", required=False, help_text="Two or more make a crowd."
    )
    gms_own = forms.BooleanField(
        label="NPC",
        required=False,
        help_text=f"{APP_ROLLS} A crowd starts as NPCs.",
    )

    def prepare(self) -> None:
        self.sheet = sheet_of(self.scene.rules)
        self.fields |= stat_fields(self.scene.rules)
        self.order_fields(["key", *ESSENTIALS])

    @property
    def asks_level(self) -> bool:
        """Tells whether Level is on the short form, as it is where hit points depend on it."""
        return mechanic_of(self.scene.rules).lowers_con(self.scene.rules)

    @property
    def up_front(self) -> list[forms.BoundField]:
        """Returns the numbers that are on the short form."""
        return [self[name] for name in self.sheet.needed + ("level",) * self.asks_level]

    @property
    def extras(self) -> list[forms.BoundField]:
        """Returns the numbers that are folded away."""
        shown = ("name", "gms_own", *(field.name for field in self.up_front))
        stats = (name for name in self.fields if name in StatBlock.__struct_fields__)
        return [self[name] for name in stats if name not in shown]

    @property
    def shows_extras(self) -> bool:
        return any(field.errors for field in self.extras)

    def stats(self, old: StatBlock | None = None) -> StatBlock:
        """Returns what was typed. A number that is not asked for stays as it is in `old`."""
        kept = msgspec.structs.asdict(old) if old else {}
        typed = kept | self.cleaned_data
        names = StatBlock.__struct_fields__
        given = {name: typed[name] for name in names if typed.get(name) not in ("", None)}
        return msgspec.convert({"save": usual_save(self.sheet.style)} | given, StatBlock)

    def action(self) -> Action | None:
        return addition(self.stats(), self.cleaned_data["count"] or 1)


def addition(stats: StatBlock, count: int, prior_harm: int = 0) -> roster.ImportStep:
    """Returns the action that adds one character, or a crowd of several."""
    if count == 1:
        return roster.AddCharacter(random_id(), stats, prior_harm)
    return roster.AddCrowd(tuple(random_id() for _ in range(count)), stats, prior_harm)


def stat_fields(rules: Ruleset) -> dict[str, forms.Field]:
    """Returns fields for the numbers that this ruleset reads, in its words."""
    names = ("con", "save", "level", "speed", *mechanic_of(rules).stats_read(rules), "immune")
    fields = {name: _stat_field(name) for name in names}
    display = display_of(rules).status
    sheet = sheet_of(rules)
    fields["save"] = save_field(sheet, required=sheet.has_saves)
    if not sheet.reads_con:
        del fields["con"]
    if mechanic_of(rules).lowers_con(rules):
        fields["level"].help_text = "For hit points."
    if sheet.has_bonus:
        fields["save"].help_text = "" if sheet.has_saves else "Only spells call for it."
    elif sheet.has_saves:
        fields["save"].help_text = f"As on their sheet, such as {usual_save_text(sheet)}."
    else:
        del fields["save"]
    if "poison" in fields and "poison" not in mechanic_of(rules).stat_fields:
        fields["poison"].label = "Poison"
        fields["poison"].help_text = "Only Immune counts here. It stops radiation too."
    if "advantage" in fields:
        fields["advantage"].label = f"Advantage on saves {display.advantage}"
    return fields


def _stat_field(name: str) -> forms.Field:
    options: dict[str, Any] = {"label": LABELS[name], "help_text": _HELP.get(name, "")}
    if name in RANGES:
        return WholeNumberField(*RANGES[name], required=name in ESSENTIALS, **options)
    if name == "poison":
        return forms.ChoiceField(choices=POISON_CHOICES, required=False, **options)
    return forms.BooleanField(required=False, **options)


class EditStatsForm(EditForm, AddCharacterForm):
    tab = ""
    button = "Save"
    then = ""
    shows_extras = True

    def start_from_stats(self, stats: StatBlock) -> None:
        self.start_from(msgspec.structs.asdict(stats), save=self.sheet.written("save", stats.save))

    def cautions(self) -> list[str]:
        action = self.action()
        if not action or self.scene.owed:
            return []
        return deaths(self.scene, action) + super().cautions()


class EditCharacterForm(EditStatsForm):
    slug = "edit"

    def prepare(self) -> None:
        super().prepare()
        del self.fields["count"]
        self.title = f"Edit {self.subject.name}"
        self.start_from_stats(self.subject.stats)

    def action(self) -> Action | None:
        stats = self.stats(self.subject.stats)
        return roster.EditStats(self.subject.id, stats) if stats != self.subject.stats else None

    def submit(self, submission: Submission) -> str:
        return super().submit(submission) or f"Saved {self.cleaned_data['name']}."


class EditCrowdForm(EditStatsForm):
    """A change in it is made to every member, and they keep whatever else sets them apart."""

    slug = "edit-crowd"

    def prepare(self) -> None:
        super().prepare()
        del self.fields["count"]
        self.crowd_name = self.carry("crowd")
        self.members = self.scene.world.members(self.crowd_name, with_offstage=True)
        if not self.members:
            raise RuleError("That crowd is no longer in this campaign.")
        self.title = f"Edit {name_of(self.members)}"
        self.start_from_stats(msgspec.structs.replace(self.members[0].stats, name=self.crowd_name))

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
                edits.append(roster.EditStats(member.id, edited))
        return roster.EditCrowd(self.crowd_name, stats.name, tuple(edits)) if changes else None


class PresenceCommand(Command):
    """Marks a character, or a whole crowd, as present or not."""

    slug = "presence"
    presence = forms.ChoiceField(choices=[(key, key) for key in ("present", "absent", "archived")])

    def action(self) -> Action:
        if crowd := self.given.get("crowd"):
            return roster.SetCrowdPresence(crowd, self.cleaned_data["presence"])
        return roster.SetPresence(self.subject.id, self.cleaned_data["presence"])


class CorrectForm(CorrectionTool):
    slug = "correct"
    button = "Correct"
    layout = "party/correct.html"

    def prepare(self) -> None:
        character = self.subject
        display = display_of(self.scene.rules)
        self.title = f"Correct {character.name}"
        self.values = {}
        self.written = {}
        self.numbers = mechanic_of(self.scene.rules).correctable_numbers
        for name, most in self.numbers.items():
            field = WholeNumberField(0, most, label=display.journal.corrected_names[name])
            self.add(name, field, getattr(character, name))
        display.forms.add_correction_fields(self)
        totals = character.totals
        for key in sorted(totals, key=self.scene.rules.level_rank):
            label = f"Rounds today at {self.scene.rules.level(key).name}"
            rounds = WholeNumberField(0, DAY, label=label, required=False)
            self.add(f"today-{key}", rounds, totals[key])
        if len(totals) > 1:
            rounds.help_text = "The table counts a round at every level that reached them in it."
        self.add("dead", forms.BooleanField(required=False), character.dead)
        self.fields["note"] = forms.CharField(
            max_length=200, required=False, help_text="For the journal."
        )
        self.start_from(self.values, **self.written)

    def action(self) -> Action:
        values = self.cleaned_data
        changed = {name: values[name] for name in self.changed_data}
        if not changed and not values["note"]:
            raise RuleError("Nothing was changed.")
        today = {n.removeprefix("today-"): changed[n] for n in changed if n.startswith("today-")}
        return Correct(
            self.subject.id,
            values["note"],
            numbers={n: changed[n] for n in self.numbers if n in changed},
            totals={level: rounds for level, rounds in today.items() if rounds is not None},
            dead=changed.get("dead"),
            **display_of(self.scene.rules).forms.correction(self),
        )


class NotesForm(EditForm, Tool):
    slug = "notes"
    notes = forms.CharField(
        label="Private notes",
        max_length=LONGEST_NOTES,
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="Only GMs see these.",
    )

    def prepare(self) -> None:
        self.title = f"Notes on {self.subject.name}"
        self.start_from({"notes": self.scene.row(self.subject.id).notes})

    def submit(self, submission: Submission) -> str:
        annotate(submission, self.subject.id, notes=self.cleaned_data["notes"])
        return "Notes saved."


class DiagnoseCommand(Command):
    slug = "diagnose"
    on = forms.BooleanField(required=False)

    def submit(self, submission: Submission) -> str:
        on = self.cleaned_data["on"]
        annotate(submission, self.subject.id, diagnosed=on)
        return f"{self.subject.name}’s sheet shows {'everything' if on else 'only what they feel'}."


class TreatForm(PartyTool):
    slug = "treat"
    tab = "Treat"
    tab_order = 50
    title = "Treat or cure"
    button = "Treat"

    def prepare(self) -> None:
        super().prepare()
        display = display_of(self.scene.rules).forms
        self.layout = display.treat_layout
        self.treatments = display.treat_fields(self.scene.rules)
        self.fields.update(self.treatments)

    def action(self) -> Action:
        given = {name: value for name in self.treatments if (value := self.cleaned_data.get(name))}
        if not given:
            raise RuleError("Tick the cure, or type an amount to heal.", "points")
        return Treat(self.chosen, **given)
