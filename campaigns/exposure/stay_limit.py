"""Asking how long the party can stay somewhere. It changes nothing."""

from typing import Any

from django import forms

from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import PartyTool, set_choices
from campaigns.core.presenters import odds
from campaigns.core.presenters.phrases import Phrase, Working
from campaigns.core.presenters.status import totals_text
from campaigns.core.registry import display_of
from campaigns.maps.zones.presenters import source_name
from rules.actions import Action
from rules.actions.time import Settle
from rules.engine.state import World
from rules.errors import RuleError
from rules.odds.base import Budget, Odds
from rules.odds.forecast import STEPS, focused_on
from rules.odds.limits import longest_stay
from rules.space.hazards import level_at
from rules.space.places import Zone
from rules.units.clock import format_span


class StayLimitForm(PartyTool):
    slug, layout, has_odds = "limit", "exposure/stay_limit.html", True
    title, button = "How long can we stay?", ""
    level = forms.ChoiceField(label="At", error_messages={"required": "Choose a level."})
    of = forms.ChoiceField(label="Chance of")
    risk = WholeNumberField(0, 99, label="At most, in percent", initial=5)

    def prepare(self) -> None:
        super().prepare()
        rules = self.scene.rules
        zones = self.scene.world.zones.values()
        self.display = display_of(rules).odds
        set_choices(self, "of", self.display.risks(rules).items())
        self.levels = {z.id: key for z in zones if (key := level_at(z, rules, self.scene.clock))}
        names = {z.id: source_name(self.scene, z) for z in zones if z.id in self.levels}
        named = sorted(names.items(), key=lambda choice: choice[1])
        levels = [(level.key, level.name) for level in rules.levels]
        groups = [("Levels", levels), ("Zones", named)]
        set_choices(self, "level", [(title, choices) for title, choices in groups if choices])

    def cautions(self) -> list[str]:
        return []

    def action(self) -> Action:
        raise RuleError("This only asks a question. Log the stay under Expose.")

    def odds(self) -> dict[str, Any]:
        note = odds.assumptions(self.scene.rules, []).removeprefix("Exact. ")
        return {"limits": [(self.scene.name(k), self._limit(k)) for k in self.chosen], "note": note}

    def _limit(self, key: str) -> Phrase:
        if self.scene.world.characters[key].is_tireless:
            return ["no limit: immune to exhaustion"]
        asker = odds.forecaster(self._free_to_stay(key), self.scene.rules)
        asker.budget, asker.most_plays = Budget(STEPS // len(self.chosen)), 200
        if not self._is_safe(asker.odds(Settle((key,)), [key])[key]):
            return ["over that risk already"]
        level = self.levels.get(self.cleaned_data["level"], self.cleaned_data["level"])
        limit = longest_stay(asker, asker.world.characters[key], level, self._is_safe)
        if not limit.rounds:
            return ["not even a round"]
        text = ("at least " if limit.is_floor else "") + format_span(limit.rounds)
        if limit.exposure != {level: limit.rounds}:
            text += f", which adds {totals_text(self.scene.rules, limit.exposure) or 'nothing'}"
        if limit.margin:
            text += f" (simulated, ±{limit.margin:.0%})"
        by_then = self.display.at_limit(self.scene.rules, limit.odds) if limit.odds else []
        return [text, Working(by_then)] if by_then else [text]

    def _is_safe(self, found: Odds) -> bool:
        chance = self.display.chance_of(self.cleaned_data["of"], found)
        return bool(chance <= self.cleaned_data["risk"] / 100 + 1e-9)

    def _free_to_stay(self, key: str) -> World:
        """One stay cannot be logged over another, so an open one goes on as a zone round them."""
        world = focused_on(self.scene.world, [key])
        character = world.characters[key]
        if character.stay and character.stay.ends is None:
            world.zones[key] = Zone(key, "", level=character.stay.level)
            character.stay, character.inside = None, [*character.inside, key]
        return world
