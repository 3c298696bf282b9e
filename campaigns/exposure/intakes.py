"""Swallowing, breathing in or being wounded by something radioactive."""

from functools import cached_property, partial
from typing import Any

from django import forms

from campaigns.core.commit.play import refuse_if_owed
from campaigns.core.forms.chips import Chip, ChipGroup, chips, level_chips
from campaigns.core.forms.fields import ParsedField
from campaigns.core.forms.tools import Command, PartyTool, Preview, set_choices
from campaigns.core.presenters import odds
from campaigns.core.presenters.previews import exposure_preview
from rules.actions import Action
from rules.actions.health import USUAL_ROUNDS, Purge, TakeIn
from rules.actions.time import Wait
from rules.dice.cup import Cup
from rules.engine.play import play
from rules.engine.rehearsal import rehearse
from rules.engine.state import World
from rules.units.clock import HOUR, format_span, parse_span

WAYS = {"ingested": "Swallowed", "inhaled": "Breathed in", "injury": "In a wound"}
_UNNAMED = {"ingested": "tainted water", "inhaled": "hot dust", "injury": "a hot shard"}


class TakeInForm(PartyTool):
    slug, tab, layout, has_odds = "take-in", "Drinks it", "exposure/take_in.html", True
    tab_order = 90
    title, button, prompt = "Swallowed, breathed in or in a wound", "Log", "Tap a level."
    way = forms.ChoiceField(label="How", choices=WAYS.items(), initial="ingested")
    level = forms.ChoiceField(error_messages={"required": "Choose a level."})
    label = forms.CharField(
        label="What it is",
        max_length=60,
        required=False,
        widget=forms.TextInput({"placeholder": "the well water", "autocomplete": "off"}),
    )
    time = ParsedField(partial(parse_span, unit=HOUR), "1 hour", label="It lasts", required=False)

    def prepare(self) -> None:
        super().prepare()
        set_choices(self, "level", [(level.key, level.name) for level in self.scene.rules.levels])

    @property
    def way_chips(self) -> list[Chip]:
        return chips(self["way"])

    @property
    def level_chips(self) -> list[ChipGroup]:
        """It is an object, if the ruleset tells those from areas."""
        return level_chips(self["level"], self.scene.rules)[-1:]

    def action(self) -> TakeIn:
        values, way = self.cleaned_data, self.cleaned_data["way"]
        label, rounds = values["label"] or _UNNAMED[way], values["time"] or USUAL_ROUNDS
        return TakeIn(self.chosen, label, way, values["level"], rounds)

    @cached_property
    def _afterwards(self) -> World:
        refuse_if_owed(self.scene)
        return play(self.scene.world, self.scene.rules, self.action(), Cup({}, lambda *_: 1)).world

    def preview(self) -> Preview:
        """Of all its time, though that passes only as the clock runs."""
        rounds = self.action().rounds
        rehearsal = rehearse(self._afterwards, self.scene.rules, Wait(rounds))
        hint = f"It lasts {format_span(rounds)} as the clock runs, wherever they go."
        return Preview(exposure_preview(self.scene, rehearsal, self.chosen), hint=hint)

    def odds(self) -> dict[str, Any]:
        wait = Wait(self.action().rounds)
        return {"report": odds.report(self.scene, wait, self.chosen, self._afterwards)}


class PurgeCommand(Command):
    slug = "purge"

    def action(self) -> Action:
        return Purge((self.subject.id,))
