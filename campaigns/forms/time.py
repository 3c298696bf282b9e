"""Passing time, and the buttons around the clock."""

from functools import partial
from typing import Any

from django import forms

from campaigns.forms.base import Command, PartyTool, Preview, Tool, set_choices
from campaigns.forms.fields import ParsedField, WholeNumberField
from campaigns.presenters.outlook import outlook
from campaigns.presenters.party import rest_warnings
from rules.actions import Action
from rules.actions.time import Continue, DropPlans, Group, Leave, SetClock, Settle, Spend, Wait
from rules.clock import DAY, LONGEST_ACTION, NIGHT, format_clock, parse_clock, parse_span


class PassTimeForm(PartyTool):
    slug, tab, map_tab, layout = "pass", "Time", "Time", "tools/party.html"
    title, button = "Pass time or rest", "Pass the time"
    time = ParsedField(
        partial(parse_span, unit=DAY),
        "5 days, 8 hours",
        label="How long",
        help_text="A bare number is days. The wait stops if someone falls sick or could die.",
    )
    rest = forms.ChoiceField(label="Rest", initial="night", required=False)

    def prepare(self) -> None:
        super().prepare()
        rests = [("night", "Nightly rest")]
        if self.scene.rules.mechanic == "disease":
            rests += [("bed", "Bed rest"), ("care", "Long-term care")]
        set_choices(self, "rest", [*rests, ("", "No rest")])

    def clean(self) -> dict[str, Any]:
        rounds, rest = self.cleaned_data.get("time"), self.cleaned_data.get("rest")
        if rounds and rest in ("bed", "care") and rounds < DAY:
            self.add_error("time", "Bed rest and long-term care take at least 1 day.")
        return self.cleaned_data

    def action(self) -> Action:
        rounds, rest = self.cleaned_data["time"], self.cleaned_data["rest"]
        return Spend((Group(self.chosen, rounds, rest=rest if rest and rounds >= NIGHT else None),))

    def preview(self) -> Preview:
        rounds, scene = self.cleaned_data["time"], self.scene
        resting = [c for c in self.active if c.id in self.chosen and self.cleaned_data["rest"]]
        hint = f"Until {format_clock(scene.campaign.clock + rounds)}."
        if resting and rounds < NIGHT:
            resting, hint = [], f"{hint} That is too short for a rest."
        return Preview(
            outlook(scene, self.action(), ()), rest_warnings(scene, resting, rounds), hint
        )


class SetClockForm(Tool):
    slug, title, button = "clock", "Set the clock", "Set"
    clock = ParsedField(
        parse_clock,
        label="Game time",
        help_text="No time passes: every timer keeps what it has left.",
    )

    def prepare(self) -> None:
        self.initial["clock"] = format_clock(self.scene.campaign.clock)

    def action(self) -> Action:
        return SetClock(self.cleaned_data["clock"])


class WaitCommand(Command):
    slug = "wait"
    rounds = WholeNumberField(1, LONGEST_ACTION)

    def action(self) -> Action:
        return Wait(self.cleaned_data["rounds"])


class RestCommand(Command):
    slug = "rest"

    def action(self) -> Action:
        return Spend(
            (Group(tuple(character.id for character in self.active), NIGHT, rest="night"),)
        )


class ContinueCommand(Command):
    slug = "continue"

    def action(self) -> Action:
        return Continue()


class DropCommand(Command):
    slug = "drop"

    def action(self) -> Action:
        return DropPlans()


class LeaveCommand(Command):
    """For one character if it names one, or else for all who are in a stay."""

    slug = "leave"

    def action(self) -> Action:
        staying = [character for character in self.active if character.stay or character.inside]
        return Leave(
            tuple(c.id for c in ([self.subject] if "character" in self.given else staying))
        )


class SettleCommand(Command):
    slug = "settle"

    def action(self) -> Action:
        return Settle((self.subject.id,))
