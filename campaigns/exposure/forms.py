"""These forms log stays, radiation damage and intakes, and end them."""

from collections import defaultdict
from functools import partial
from typing import Any

from django import forms
from django.utils.functional import cached_property

from campaigns.core.commit.play import refuse_if_owed
from campaigns.core.forms.fields import AS_TYPED, ParsedField, checked
from campaigns.core.forms.tools import Command, PartyTool, Preview, Tool, set_choices
from campaigns.core.presenters import cautions, odds
from campaigns.core.presenters.phrases import grouped_by_crowd, name_of, time_text
from campaigns.core.presenters.previews import exposure_preview, hit_preview
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.exposure.stays import spared_text
from rules.actions import Action
from rules.actions.health import USUAL_ROUNDS, Hit, Purge, TakeIn
from rules.actions.time import Enter, Group, Leave, Settle, Spend, Wait
from rules.dice.cup import Cup
from rules.dice.expressions import Dice
from rules.engine.damage import Blow
from rules.engine.play import play, rehearse
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.surroundings import Surroundings
from rules.units.clock import DAY, HOUR, NIGHT, UNIT_NAMES, format_span, parse_span

WAYS = {"ingested": "Swallowed", "inhaled": "Breathed in", "injury": "In a wound"}

OPEN_ENDED = "open"
_UNNAMED = {"ingested": "tainted water", "inhaled": "hot dust", "injury": "a hot shard"}


class ExposeForm(PartyTool):
    slug = "expose"
    tab = "Expose"
    layout = "exposure/expose.html"
    tab_order = 10
    title = "Log exposure"
    button = "Log"
    has_odds = True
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
        widget=forms.Select({"aria-label": "Unit of time"}),
    )

    def prepare(self) -> None:
        super().prepare()
        # The ids are the same every time, so that its blank fields can be cached.
        self.auto_id = "expose-%s"
        rules = self.scene.rules
        set_choices(self, "level", [(level.key, level.name) for level in rules.levels])
        spans = [(str(n), format_span(n)) for n in display_of(rules).forms.usual_spans(rules)]
        set_choices(self, "span", [*spans, (OPEN_ENDED, "until they leave")])

    def clean_time(self) -> int | None:
        """Returns the rounds, or None for “until they leave”. Typed text wins over a chip."""
        typed = self.cleaned_data["time"]
        span = self.cleaned_data.get("span")
        if typed.casefold() == "until they leave" or (not typed and span == OPEN_ENDED):
            return None
        if typed:
            unit = next((size for size in UNIT_NAMES if str(size) == self.given.get("unit")), 1)
            return checked(parse_span, typed, unit)
        if not span:
            raise forms.ValidationError("Choose or type a time.", code="required")
        return int(span)

    def action(self) -> Action:
        level = self.cleaned_data["level"]
        rounds = self.cleaned_data["time"]
        return Spend((Group(self.chosen, rounds, level),)) if rounds else Enter(self.chosen, level)

    def odds(self) -> dict[str, Any]:
        return super().odds() if self.cleaned_data["time"] else {}

    def preview(self) -> Preview:
        if rounds := self.cleaned_data["time"]:
            typed = {self.cleaned_data["level"]: rounds}
            return Preview(exposure_preview(self.scene, self.rehearsal, self.chosen, typed))
        around = Surroundings(self.rehearsal.world, self.scene.rules)
        staying = [one for one in around.world.party if one.id in self.chosen]
        adds = "The clock buttons add to the stay, until you tap Leave."
        spared = spared_text(around, staying)
        is_exposed = any(map(around.levels, staying))
        return Preview(hint=f"{adds} {spared}".strip() if is_exposed else spared)


class SplitForm(Tool):
    """It has a row for each character or crowd. Those who do the same for as long are a group."""

    slug = "split"
    tab = "Split"
    layout = "exposure/split.html"
    live = True
    tab_order = 120
    title = "Log a split party"
    button = "Log all"
    has_odds = True

    def prepare(self) -> None:
        rules = self.scene.rules
        doings = [("", "Waits"), ("rest:night", "Rests")]
        if "bed" in mechanic_of(rules).rests:
            doings.append(("rest:bed", "Bed rest"))
        doings += [(f"level:{level.key}", f"At {level.name}") for level in rules.levels]
        self.row_groups = {group[0].id: group for group in grouped_by_crowd(self.active)}
        for key, group in self.row_groups.items():
            self.fields[f"does-{key}"] = forms.ChoiceField(
                label=name_of(group), choices=doings, required=False
            )
            time = ParsedField(parse_span, "12 rounds", required=False)
            time.widget.attrs["aria-label"] = f"Time for {name_of(group)}"
            self.fields[f"time-{key}"] = time
        self.rows = [(self[f"does-{key}"], self[f"time-{key}"]) for key in self.row_groups]

    def clean(self) -> dict[str, Any]:
        members: dict[tuple[str, int], list[str]] = defaultdict(list)
        for key, group in self.row_groups.items():
            if doing := self._doing(key):
                members[doing] += [character.id for character in group]
        self.groups = tuple(_group(tuple(who), *doing) for doing, who in members.items())
        return self.cleaned_data

    def _doing(self, key: str) -> tuple[str, int] | None:
        does = self.cleaned_data.get(f"does-{key}", "")
        field = f"time-{key}"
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
        moves_by = time_text(
            self.scene.rules, self.rehearsal.world.campaign.clock - self.scene.clock
        )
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
    slug = "hit"
    tab = "Damage"
    layout = "core/party_tool.html"
    tab_order = 30
    title = "Deal radiation damage"
    button = "Deal"
    has_odds = True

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
        dice = self.cleaned_data["damage"]
        struck = (one for one in self.active if one.id in self.chosen)
        return Preview(hit_preview(self.scene, struck, Blow(dice.low), Blow(dice.high)))


class LeaveCommand(Command):
    """Ends the stay of the character whom it names, or else of all who are in one."""

    slug = "leave"

    def action(self) -> Action:
        if "character" in self.given:
            return Leave((self.subject.id,))
        return Leave(tuple(character.id for character in self.active if character.can_leave))

    def cautions(self) -> list[str]:
        return []  # Ending the stay is what was asked for.


class SettleCommand(Command):
    slug = "settle"

    def action(self) -> Action:
        return Settle((self.subject.id,))


class TakeInForm(PartyTool):
    slug = "take-in"
    tab = "Eat, drink or breathe in"
    layout = "exposure/take_in.html"
    has_odds = True
    tab_order = 105
    title = "Eat, drink or breathe in"
    button = "Log"
    prompt = "Tap a level."
    way = forms.ChoiceField(label="How it gets in", choices=WAYS.items(), initial="ingested")
    level = forms.ChoiceField(error_messages={"required": "Choose a level."})
    label = forms.CharField(
        label="What it is",
        max_length=60,
        required=False,
        widget=forms.TextInput({"placeholder": "the well water", "autocomplete": "off"}),
    )
    time = ParsedField(
        partial(parse_span, unit=HOUR), "1 hour", label="How long it lasts", required=False
    )

    def prepare(self) -> None:
        super().prepare()
        set_choices(self, "level", [(level.key, level.name) for level in self.scene.rules.levels])

    def action(self) -> TakeIn:
        values = self.cleaned_data
        label = values["label"] or _UNNAMED[values["way"]]
        rounds = values["time"] or USUAL_ROUNDS
        return TakeIn(self.chosen, label, values["way"], values["level"], rounds)

    @cached_property
    def _afterwards(self) -> World:
        refuse_if_owed(self.scene)
        return play(self.scene.world, self.scene.rules, self.action(), Cup({}, lambda *_: 1)).world

    def preview(self) -> Preview:
        """Shows all of its time, though that passes only as the clock runs."""
        rounds = self.action().rounds
        rehearsal = rehearse(self._afterwards, self.scene.rules, Wait(rounds))
        hint = (
            f"It lasts {time_text(self.scene.rules, rounds)} as the clock runs, wherever they go."
        )
        return Preview(exposure_preview(self.scene, rehearsal, self.chosen), hint=hint)

    def odds(self) -> dict[str, Any]:
        wait = Wait(self.action().rounds)
        return {"report": odds.report(self.scene, wait, self.chosen, self._afterwards)}


class PurgeCommand(Command):
    slug = "purge"

    def action(self) -> Action:
        return Purge((self.subject.id,))
