"""Logging exposure, for the party together or split."""

from collections import defaultdict
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.core.forms.chips import Chip, ChipGroup, chips, level_chips
from campaigns.core.forms.fields import AS_TYPED, ParsedField, checked
from campaigns.core.forms.tools import Command, PartyTool, Preview, Tool, set_choices
from campaigns.core.presenters import cautions
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.presenters.previews import exposure_preview, hit_preview
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.exposure.presenters import spared_text
from rules.actions import Action
from rules.actions.health import Hit
from rules.actions.time import Enter, Group, Leave, Settle, Spend
from rules.dice.expressions import Dice
from rules.engine.damage import Blow
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.surroundings import Surroundings
from rules.units.clock import DAY, NIGHT, UNIT_NAMES, format_span, parse_span

OPEN_ENDED = "open"


class ExposeForm(PartyTool):
    slug, tab, layout = "expose", "Expose", "exposure/expose.html"
    tab_order = 10
    title, button, has_odds = "Log exposure", "Log", True
    prompt = "Tap a level and a time."
    level = forms.ChoiceField(error_messages={"required": "Choose a level."})
    span = forms.ChoiceField(label="Time", required=False)
    time = forms.CharField(
        required=False,
        max_length=60,
        widget=forms.TextInput(AS_TYPED | {"placeholder": "or type: 1h30", "aria-label": "Time"}),
    )
    unit = forms.TypedChoiceField(
        coerce=int,
        required=False,
        choices=[(size, f"{name}s") for size, name in reversed(UNIT_NAMES.items())],
        widget=forms.Select({"aria-label": "Unit of a bare number"}),
    )

    def __init__(self, scene: Scene, given: QueryDict, *, bound: bool) -> None:
        super().__init__(scene, given, bound=bound)
        # The same ids every time, so that its blank fields can be cached.
        self.auto_id = "expose-%s"

    def prepare(self) -> None:
        super().prepare()
        rules = self.scene.rules
        set_choices(self, "level", [(level.key, level.name) for level in rules.levels])
        spans = [(str(n), format_span(n)) for n in display_of(rules).forms.usual_spans(rules)]
        set_choices(self, "span", [*spans, (OPEN_ENDED, "until they leave")])

    @property
    def level_chips(self) -> list[ChipGroup]:
        return level_chips(self["level"], self.scene.rules)

    @property
    def span_chips(self) -> list[Chip]:
        return chips(self["span"])

    def clean_time(self) -> int | None:
        """Rounds, or None until they leave. Typed text wins over a chip."""
        typed, span = self.cleaned_data["time"], self.cleaned_data.get("span")
        if typed.casefold() == "until they leave" or (not typed and span == OPEN_ENDED):
            return None
        if typed:
            unit = next((size for size in UNIT_NAMES if str(size) == self.given.get("unit")), 1)
            return checked(parse_span, typed, unit)
        if not span:
            raise forms.ValidationError("Choose or type a time.", code="required")
        return int(span)

    def action(self) -> Action:
        level, rounds = self.cleaned_data["level"], self.cleaned_data["time"]
        return Spend((Group(self.chosen, rounds, level),)) if rounds else Enter(self.chosen, level)

    def odds(self) -> dict[str, Any]:
        if self.cleaned_data["time"] is None:
            return {}
        return super().odds()

    def preview(self) -> Preview:
        if self.cleaned_data["time"] is None:
            return Preview(hint=self._open_ended_hint())
        typed = {self.cleaned_data["level"]: self.cleaned_data["time"]}
        return Preview(exposure_preview(self.scene, self.rehearsal, self.chosen, typed))

    def _open_ended_hint(self) -> str:
        around = Surroundings(self.rehearsal.world, self.scene.rules)
        staying = [one for one in around.world.party if one.id in self.chosen]
        adds = "The clock buttons add to the stay, and Leave settles it."
        spared = spared_text(around, staying)
        return f"{adds} {spared}".strip() if any(map(around.levels, staying)) else spared


class SplitForm(Tool):
    """A row for each character or crowd. Those who do the same for as long make a group."""

    slug, tab, layout, live = "split", "Split", "exposure/split.html", True
    tab_order = 120
    title, button, has_odds = "Log a split party", "Log all", True

    def prepare(self) -> None:
        rules = self.scene.rules
        doings = [("", "Waits"), ("rest:night", "Rests")]
        if "bed" in mechanic_of(rules).rests:
            doings.append(("rest:bed", "Bed rest"))
        doings += [(f"level:{level.key}", f"At {level.name}") for level in rules.levels]
        self.row_groups = {group[0].id: group for group in gathered(self.active)}
        for key, group in self.row_groups.items():
            self.fields[f"does-{key}"] = forms.ChoiceField(
                label=name_of(group), choices=doings, required=False
            )
            time = ParsedField(parse_span, "12 rounds", required=False)
            time.widget.attrs["aria-label"] = f"Time for {name_of(group)}"
            self.fields[f"time-{key}"] = time

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"does-{key}"], self[f"time-{key}"]) for key in self.row_groups]

    def clean(self) -> dict[str, Any]:
        members: dict[tuple[str, int], list[str]] = defaultdict(list)
        for key, group in self.row_groups.items():
            if doing := self._doing(key):
                members[doing] += [character.id for character in group]
        self.groups = tuple(_group(tuple(who), *doing) for doing, who in members.items())
        return self.cleaned_data

    def _doing(self, key: str) -> tuple[str, int] | None:
        does, field = self.cleaned_data.get(f"does-{key}", ""), f"time-{key}"
        rounds = self.cleaned_data.get(field) or (NIGHT if does == "rest:night" else None)
        if does == "rest:night" and rounds and rounds < NIGHT:
            self.add_error(field, "A rest takes at least 8 hours. For less, choose Waits.")
        elif does == "rest:bed" and rounds and rounds < DAY:
            self.add_error(field, "Bed rest takes at least 1 day.")
        elif does and not rounds and field not in self.errors:
            self.add_error(field, forms.ValidationError("Type a time.", code="required"))
        return (does, rounds) if rounds else None

    def action(self) -> Action:
        if not self.groups:
            raise RuleError("Give at least one character something to do.")
        return Spend(self.groups)

    def preview(self) -> Preview:
        moves_by = format_span(self.rehearsal.world.campaign.clock - self.scene.clock)
        hint = f"The clock moves once, by {moves_by}."
        return Preview(exposure_preview(self.scene, self.rehearsal), hint=hint)

    def cautions(self) -> list[str]:
        found = super().cautions()
        for group in self.groups:
            if group.rest:
                resting = [character for character in self.active if character.id in group.who]
                found += cautions.of_resting(self.scene, self.rehearsal, resting, group.rounds)
        return found


def _group(who: tuple[str, ...], does: str, rounds: int) -> Group:
    kind, _, key = does.partition(":")
    if kind == "rest":
        return Group(who, rounds, rest="bed" if key == "bed" else "night")
    return Group(who, rounds, level=key or None)


def parse_damage(rules: Ruleset, text: str) -> Dice:
    dice = rules.read_dice(text)
    if dice.high < 1:
        raise RuleError("It must be able to reach at least 1.")
    return dice


class HitForm(PartyTool):
    slug, tab, layout = "hit", "Damage", "core/party_tool.html"
    tab_order = 30
    title, button, has_odds = "Deal radiation damage", "Deal", True

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return mechanic_of(scene.rules).hits is not None

    @classmethod
    def tab_in(cls, scene: Scene) -> str:
        return display_of(scene.rules).forms.hit_tab

    def prepare(self) -> None:
        super().prepare()
        self.fields["damage"] = ParsedField(
            partial(parse_damage, self.scene.rules),
            "12 or 3d6",
            help_text="Before resistance. Dice are rolled once for all.",
        )
        self.fields["damage"].widget.attrs["data-first"] = True
        display_of(self.scene.rules).forms.fit_hit_form(self)

    def action(self) -> Action:
        return Hit(self.chosen, str(self.cleaned_data["damage"]))

    def preview(self) -> Preview:
        if hits := mechanic_of(self.scene.rules).hits:
            hits.check(self.scene.rules)
        dice, struck = self.cleaned_data["damage"], (c for c in self.active if c.id in self.chosen)
        return Preview(hit_preview(self.scene, struck, Blow(dice.low), Blow(dice.high)))


class LeaveCommand(Command):
    """For one character if it names one, or else for all who are in a stay."""

    slug = "leave"

    def action(self) -> Action:
        staying = [character for character in self.active if character.can_leave]
        return Leave(
            tuple(c.id for c in ([self.subject] if "character" in self.given else staying))
        )

    def cautions(self) -> list[str]:
        """Ending the stay is what was asked for."""
        return []


class SettleCommand(Command):
    slug = "settle"

    def action(self) -> Action:
        return Settle((self.subject.id,))
