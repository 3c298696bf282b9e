"""These are the ruleset editor's forms for the dose mechanic."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

import msgspec
from django import forms
from django.utils.functional import cached_property
from django.utils.text import capfirst

from campaigns.core.forms.editor_fields import NameField, NumberField, ProseField
from campaigns.core.forms.editor_tables import AboutForm, Row, RowForm
from campaigns.core.forms.fields import ParsedField, WholeNumberField, checked
from campaigns.mechanics.dose import words
from rules.dice.styles import D20, Under
from rules.errors import RuleError
from rules.mechanics.dose import validation
from rules.mechanics.dose.importing.cells import SECONDS_A_ROUND, interval_in
from rules.mechanics.dose.layout import EACH_REST
from rules.mechanics.dose.ruleset import (
    USUAL_COUNTER,
    USUAL_SAVE,
    DoseLevel,
    DoseRuleset,
    Stage,
    usual_tick,
)
from rules.mechanics.dose.validation import HIGHEST_DOSE, LARGEST_MODIFIER, LONGEST_WORD
from rules.ruleset import HIGHEST_DC
from rules.units.clock import YEAR, parse_span
from rules.units.words import AMOUNT, read_amount

STYLES = {
    "over": "Roll and add a bonus, to reach a target: d20 + 3 against DC 15, or 2d6 + 1 against 8",
    "under": "Roll at or under your own number: d100 against 45%, or 3d6 against 12",
    "wild": "Roll your own die and a wild d6, and keep the higher: Vigor d8 against 4",
    "pool": "Roll a pool of d6s, and count the sixes: 4 dice, needing one six",
}


def _read_interval(text: str) -> int:
    """Reads a time as rounds. It also takes a bare “hour”, since it answers “How often”."""
    seconds = re.fullmatch(r"(?i)([0-9]*) ?s(ec(ond)?s?)?", text)
    if seconds and int(seconds[1] or 1) % SECONDS_A_ROUND:
        raise RuleError("Time passes in rounds of 6 seconds. Give the gain for whole rounds.")
    is_exact = not re.search(r"[-–+<]|\b(to|or)\b", text)
    rounds = (is_exact and interval_in(text)) or parse_span(text)
    if rounds > YEAR:
        raise RuleError("An interval can be at most 1 year.")
    return rounds


def _read_recovery(text: str) -> int | str:
    if re.fullmatch(r"(?i)((each|every|per|a) )?((long )?rest|night)", text):
        return "rest"
    if text.isdecimal():
        raise RuleError(f"Give a unit, as in “{text} days”, or say “{EACH_REST}”.")
    return _read_interval(text)


def _read_share(text: str) -> float:
    if not re.fullmatch(rf"({AMOUNT}) ?%?", text):
        raise RuleError("Give a share, such as 0.5, 1/2 or 50%.")
    return float(read_amount(text.rstrip(" %")) / (100 if text.endswith("%") else 1))


def _read_special_dice(text: str) -> dict[str, list[int]]:
    dice = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        found = re.fullmatch(r"(\S+?) ?[:=] ?((?:[0-9]{1,4}\b[ ,;]*)+)", line)
        if not found:
            raise RuleError("Give each die a line such as “cd: 1, 2, 0, 0, 1, 1”.")
        dice[found[1]] = [int(value) for value in re.findall("[0-9]+", found[2])]
    for problem in validation.special_dice_problems(dice):
        raise RuleError(problem)
    return dice


def _word_field(label: str, usual: str) -> forms.CharField:
    missing = {"required": f"Give a word, such as “{usual}”."}
    return forms.CharField(label=label, max_length=LONGEST_WORD, error_messages=missing)


def _settings_so_far(typed: Mapping[str, Any]) -> DoseRuleset:
    """Returns a ruleset with no tables, and the usual value for each setting that is wrong."""
    settings = {name: typed[name] for name in ("counter", "save_name") if typed.get(name)}
    settings |= {name: bool(typed.get(name)) for name in ("naturals", "drains_con")}
    if typed.get("save_style") in STYLES:
        settings["save_style"] = typed["save_style"]
    for name, read in (("save_dice", validation.read_save_dice), ("dice", _read_special_dice)):
        with suppress(RuleError):
            settings[name] = read(typed.get(name, ""))
    return DoseRuleset("", "dose", **settings)


class SettingsForm(AboutForm):
    save_style = forms.ChoiceField(
        label="How the game rolls", choices=STYLES, widget=forms.RadioSelect, required=False
    )
    save_name = _word_field("The save’s name", USUAL_SAVE)
    save_dice = forms.CharField(label="Its dice", required=False)
    counter = _word_field("What is counted", USUAL_COUNTER)
    recovery_amount = NumberField(1, HIGHEST_DOSE, label="Amount recovered", required=False)
    recovery_every = ParsedField(
        _read_recovery, f"{EACH_REST}, or 2 days", label="How often they recover", required=False
    )
    left_to_table = ProseField(label="What is left to the GM, for the Rules page")
    naturals = forms.BooleanField(label="A natural 1 fails and a 20 passes", required=False)
    drains_con = forms.BooleanField(label="The count is lost Con", required=False)
    is_poison = forms.BooleanField(label="Immunity to poison stops radiation", required=False)
    dc_rise = NumberField(0, LARGEST_MODIFIER, label="Rise in difficulty", required=False)
    rise_on = forms.ChoiceField(
        label="When the difficulty rises",
        choices=(
            ("save", "Each save, until a day clear"),
            ("pass", "Each pass, until the count is 0"),
        ),
    )
    dice = ProseField(label="Special dice, one a line, as in “cd: 1, 2, 0, 0, 1, 1”")

    _USUAL = ("counter", "recovery_amount", "recovery_every", "left_to_table")
    _RARE = ("naturals", "drains_con", "is_poison", "dc_rise", "rise_on", "dice")

    @property
    def usual_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._USUAL]

    @property
    def save_fields(self) -> list[forms.BoundField]:
        return [self["save_name"], self["save_dice"]]

    @property
    def save_sentence(self) -> str:
        return f"{words.style_sentence(_settings_so_far(self.initial))}."

    @property
    def dc_hint(self) -> str:
        style = _settings_so_far(self.initial).style
        none = " A plain roll has a penalty of 0." if isinstance(style, Under) else ""
        return f"Leave the {words.dc_name(style)} empty if there is no save.{none}"

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._RARE]

    @property
    def is_unfolded(self) -> bool:
        is_used = any(self.initial.get(n) not in (None, "", "0", 0, "save") for n in self._RARE)
        return is_used or any(field.errors for field in self.rare_fields)

    def clean_save_style(self) -> str:
        return self.cleaned_data["save_style"] or "over"

    def clean_save_dice(self) -> str:
        is_read = self.cleaned_data.get("save_style") in ("over", "under")
        typed = self.cleaned_data["save_dice"]
        return checked(validation.read_save_dice, typed) if is_read and typed else D20.dice

    def clean_dc_rise(self) -> int:
        return self.cleaned_data["dc_rise"] or 0

    def clean_dice(self) -> dict[str, list[int]]:
        return checked(_read_special_dice, self.cleaned_data["dice"])

    def clean(self) -> None:
        amount = self.cleaned_data.get("recovery_amount", 1)
        every = self.cleaned_data.get("recovery_every", 1)
        if amount and not every:
            self.add_error(
                "recovery_every", f"Say when: “{EACH_REST}”, or a time such as “2 days”."
            )
        if every and not amount:
            self.add_error("recovery_amount", "Say how much it removes.")
        for problem in validation.style_problems(_settings_so_far(self.data)):
            self.add_error(problem.field, str(problem))

    @property
    def values(self) -> Row:
        values = super().values
        recovery = {name: values.pop(f"recovery_{name}") for name in ("amount", "every")}
        return values | {"recovery": recovery if any(recovery.values()) else None}


class FoldedRowForm(RowForm):
    """Shows a few fields and a sentence that reads the row back, and folds the rest away."""

    usual: ClassVar[tuple[str, ...]]

    def fit_fields(self) -> None:
        # In a table, the headings stand in for labels.
        for field in self.usual_fields:
            field.field.widget.attrs["aria-label"] = f"{self.title}, {field.label}"

    @property
    def usual_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.usual]

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.usual]

    @property
    def is_unfolded(self) -> bool:
        return any(field.errors for field in self.rare_fields)

    @cached_property
    def settings(self) -> DoseRuleset:
        return _settings_so_far(self.draft.about)

    @property
    def sentence(self) -> str:
        """Reads the row back as soon as its numbers can be read, even if it has no name."""
        read = type(self)(data=self.initial, draft=self.draft, place=self.place)
        return "" if read.errors.keys() - {"name"} else read.read_back()

    def read_back(self) -> str:
        raise NotImplementedError

    def _mark(self, problems: Iterable[RuleError]) -> None:
        for problem in problems:
            if problem.field not in self.errors:
                self.add_error(problem.field, str(problem))


class LevelForm(FoldedRowForm):
    noun = "level"
    usual = ("name", "every", "dc", "gain")
    name = NameField()
    every = ParsedField(
        _read_interval,
        "10 minutes",
        label="How often",
        error_messages={"required": "Give a time, such as “1 hour”."},
    )
    dc = NumberField(1, HIGHEST_DC, label="DC", required=False)
    gain = ParsedField(str, "1d6", error_messages={"required": "Give a number or dice."})
    first = ParsedField(str, label="Instant dose, on first exposure", required=False)
    tick = forms.ChoiceField(
        label="When the dose comes",
        choices=(
            ("", "Start if it has a save, or else end"),
            ("start", "At the start of the interval"),
            ("end", "At the end of the interval"),
        ),
        required=False,
    )
    bad_miss = NumberField(1, LARGEST_MODIFIER, label="Critical failure’s margin", required=False)
    bad_gain = ParsedField(str, label="Gain on a critical failure", required=False)
    hit_points = NumberField(
        1, validation.MOST_HIT_POINTS, label="Hit points that its first save costs", required=False
    )
    half_on_pass = forms.BooleanField(label="A passed save takes half", required=False)
    at_least = forms.BooleanField(
        label="Doses do not add up: only the highest counts", required=False
    )
    source = forms.BooleanField(
        label="A source (an object or creature), not an area", required=False
    )
    reminder = ProseField(label="Reminder, whenever it raises the count")

    def fit_fields(self) -> None:
        # The heading of a narrow column has room for one word.
        label = capfirst(words.dc_name(self.settings.style).split()[-1])
        least, most = validation.dc_range(self.settings)
        self.fields["dc"] = NumberField(least, most, label=label, required=False)
        super().fit_fields()

    def clean(self) -> None:
        if not self.cleaned_data.get("tick"):
            has_save = self.cleaned_data.get("dc") is not None
            self.cleaned_data["tick"] = usual_tick(has_save=has_save)
        self._mark(validation.level_problems(self._level(), self.settings))

    def _level(self) -> DoseLevel:
        """Returns the level with stand-ins for what is wrong, so that the rest can be checked."""
        stand_ins: Row = {"key": "", "name": "", "every": 1, "gain": "0", "dc": 10, "bad_miss": 1}
        return msgspec.convert(stand_ins | self.cleaned_data, DoseLevel)

    def read_back(self) -> str:
        return words.level_sentence(self._level(), self.settings)


class StageForm(FoldedRowForm):
    noun = "stage"
    usual = ("name", "at", "dead", "text")
    name = NameField()
    at = WholeNumberField(-HIGHEST_DOSE, HIGHEST_DOSE, label="Starts at", required=False)
    dead = forms.BooleanField(label="Kills", required=False)
    text = ProseField(label="Symptoms to narrate")
    share = ParsedField(
        _read_share, label="Share of their limit to add to its start", required=False
    )
    save = WholeNumberField(
        -LARGEST_MODIFIER, LARGEST_MODIFIER, label="Modifier to saves", required=False
    )
    speed = ParsedField(_read_share, "1", label="Share of their speed that is left", required=False)
    disadvantage = forms.BooleanField(label="Disadvantage on saves", required=False)
    hurts = forms.BooleanField(label="Every save costs the level’s hit points", required=False)
    reminder = ProseField(label="Reminder, whenever radiation leaves someone in this stage")

    def clean(self) -> None:
        if self.cleaned_data.get("at", 0) is None and not self.cleaned_data.get("share"):
            self.add_error("at", "Give the count at which it starts.")
        for name, usual in (("at", 0), ("share", 0.0), ("save", 0), ("speed", 1.0)):
            if self.cleaned_data.get(name, usual) is None:
                self.cleaned_data[name] = usual
        self._mark(validation.stage_problems(self._stage()))

    def _stage(self) -> Stage:
        stand_ins: Row = {"name": "", "at": 1}
        return msgspec.convert(stand_ins | self.cleaned_data, Stage)

    def read_back(self) -> str:
        return words.stage_sentence(self._stage(), self.settings.counter)
