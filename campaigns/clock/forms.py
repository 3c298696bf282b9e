"""These forms pass time, set the clock, and go on or not when time has stopped."""

from functools import partial
from typing import Any

from django import forms

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import ParsedField, WholeNumberField
from campaigns.core.forms.tools import Command, PartyTool, Preview, Tool, set_choices
from campaigns.core.presenters import cautions
from campaigns.core.presenters.previews import exposure_preview
from campaigns.maps.travel.cautions import locked_out, unable_to_walk
from rules.actions import Action
from rules.actions.roster import JoinIn
from rules.actions.time import (
    Continue,
    DropPlans,
    Group,
    PressOn,
    SetClock,
    Spend,
    TurnBack,
    Wait,
    wait_a_day,
)
from rules.mechanics.registry import mechanic_of
from rules.units.clock import DAY, LONGEST_ACTION, NIGHT, format_clock, parse_clock, parse_span

_RESTS = {"night": "Nightly rest", "bed": "Bed rest", "care": "Long-term care"}
_USUAL_WAITS = (
    (NIGHT, "8 hours"),
    (DAY, "1 day"),
    (3 * DAY, "3 days"),
    (7 * DAY, "1 week"),
    (30 * DAY, "30 days"),
)


class PassTimeForm(PartyTool):
    slug = "pass"
    tab = "Time"
    layout = "clock/pass.html"
    tab_order = 60
    title = "Pass time or rest"
    button = "Pass time"
    prompt = "Choose or type a time."
    span = forms.TypedChoiceField(
        label="How long", coerce=int, choices=_USUAL_WAITS, required=False, empty_value=None
    )
    time = ParsedField(partial(parse_span, unit=DAY), "or type: 5 days, 12 hours", required=False)
    rest = forms.ChoiceField(label="Rest", initial="night", required=False)

    def prepare(self) -> None:
        super().prepare()
        rests = [(kind, _RESTS[kind]) for kind in mechanic_of(self.scene.rules).rests]
        set_choices(self, "rest", [*rests, ("", "No rest")])
        self.fields["time"].widget.attrs["aria-label"] = "How long"

    def clean_time(self) -> int:
        """Returns the rounds. Typed text wins over a chip."""
        rounds: int | None = self.cleaned_data["time"] or self.cleaned_data.get("span")
        if not rounds:
            raise forms.ValidationError("Choose or type a time.", code="required")
        return rounds

    def clean(self) -> dict[str, Any]:
        rounds = self.cleaned_data.get("time")
        if rounds and self.cleaned_data.get("rest") in ("bed", "care") and rounds < DAY:
            self.add_error("time", "Bed rest and long-term care take at least 1 day.")
        return self.cleaned_data

    @property
    def group(self) -> Group:
        rounds = self.cleaned_data["time"]
        rest = self.cleaned_data["rest"] if rounds >= NIGHT else None
        return Group(self.chosen, rounds, rest=rest or None)

    def action(self) -> Action:
        return Spend((self.group,))

    def preview(self) -> Preview:
        hint = f"Until {format_clock(self.rehearsal.world.campaign.clock)}."
        if self.cleaned_data["rest"] and not self.group.rest:
            hint += " That is too short for a rest."
        return Preview(exposure_preview(self.scene, self.rehearsal), hint=hint)

    def cautions(self) -> list[str]:
        resting = [c for c in self.active if c.id in self.chosen and self.group.rest]
        rounds = self.group.rounds
        return super().cautions() + cautions.of_resting(self.scene, self.rehearsal, resting, rounds)


class SetClockForm(EditForm, Tool):
    slug = "clock"
    title = "Set the clock"
    button = "Set"

    def prepare(self) -> None:
        now = self.scene.clock
        self.fields["clock"] = ParsedField(
            partial(parse_clock, now=now),
            label="Game time",
            help_text="No time passes: every timer keeps what it has left.",
        )
        self.start_from({"clock": now}, clock=format_clock(now))

    def action(self) -> Action | None:
        return SetClock(self.cleaned_data["clock"]) if self.changed_data else None


class WaitCommand(Command):
    slug = "wait"
    rounds = WholeNumberField(1, LONGEST_ACTION)

    def action(self) -> Action:
        rounds = self.cleaned_data["rounds"]
        return wait_a_day(self.scene.world) if rounds == DAY else Wait(rounds)

    def cautions(self) -> list[str]:
        """For less than a day, it asks only about radiation that the rows do not show yet."""
        at_risk = self.active
        if self.cleaned_data["rounds"] < DAY:
            shown = self.scene.around.levels
            at_risk = [c for c in at_risk if self.rehearsal.exposure(c.id).keys() - shown(c)]
        return cautions.in_radiation(self.scene, self.rehearsal, at_risk)


class RestCommand(Command):
    slug = "rest"

    def action(self) -> Action:
        everyone = tuple(character.id for character in self.active)
        return Spend((Group(everyone, NIGHT, rest="night"),))

    def cautions(self) -> list[str]:
        resting = cautions.of_resting(self.scene, self.rehearsal, self.active, NIGHT)
        return super().cautions() + resting


class ContinueCommand(Command):
    slug = "continue"

    def action(self) -> Action:
        return Continue()

    def cautions(self) -> list[str]:
        exposed = cautions.in_radiation(self.scene, self.rehearsal, self.active)
        hindered = unable_to_walk(self.scene) + locked_out(self.scene)
        return exposed + hindered + cautions.of_death(self.scene)


class RollTheRestCommand(ContinueCommand):
    slug = "roll-the-rest"

    def submit(self, submission: Submission) -> None:
        play.perform(submission, self.action(), hurried=True)


class DropCommand(Command):
    slug = "drop"
    agree = "Go back"

    def action(self) -> Action:
        return DropPlans()

    def cautions(self) -> list[str]:
        # Ending the plans is what was asked for.
        return cautions.of_turning_back(self.scene)


class JoinInCommand(Command):
    slug = "join-in"

    def action(self) -> Action:
        return JoinIn(tuple(self.given.getlist("who")), self.subject.id)


class PressOnCommand(ContinueCommand):
    slug = "press-on"

    def action(self) -> Action:
        return PressOn()


class TurnBackCommand(ContinueCommand):
    slug = "turn-back"
    agree = "Turn back"

    def action(self) -> Action:
        return TurnBack()
