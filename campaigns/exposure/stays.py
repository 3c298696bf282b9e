"""Tells whom a stay exposes, and works out how long the party can stay."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import PartyTool, set_choices
from campaigns.core.presenters import odds
from campaigns.core.presenters.phrases import Phrase, Working, named, time_text
from campaigns.core.presenters.status import SPARED, totals_text
from campaigns.core.registry import display_of
from campaigns.maps.zones.presenters import source_name
from rules.actions import Action
from rules.actions.time import Settle
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.odds.base import Budget, Odds
from rules.odds.forecast import STEPS, focused_on, longest_stay
from rules.space.hazards import level_at
from rules.space.places import Zone
from rules.space.surroundings import Surroundings, spared_by
from rules.units.words import listed


def staying_text(around: Surroundings, staying: list[Character]) -> str:
    exposed = [character for character in staying if around.levels(character)]
    adds = f"In radiation: {named(exposed)}. The clock adds to their stay." if exposed else ""
    return f"{adds} {spared_text(around, staying)}".strip()


def spared_text(around: Surroundings, staying: Iterable[Character]) -> str:
    """Names those who are in a stay or a zone but take nothing from it, and says why."""
    spared = defaultdict(list)
    for character in staying:
        if sparing := spared_by(around, character):
            spared[sparing].append(character)
    groups = [f"{named(who)} ({SPARED[sparing]})" for sparing, who in spared.items()]
    return f"Nothing is added for {listed(groups)}." if groups else ""


class StayLimitForm(PartyTool):
    """Asks how long the party can stay somewhere, and changes nothing."""

    slug = "limit"
    layout = "exposure/stay_limit.html"
    has_odds = True
    title = "How long can we stay?"
    button = ""
    level = forms.ChoiceField(label="Level or zone", error_messages={"required": "Choose a level."})
    of = forms.ChoiceField(label="Risk to avoid")
    risk = WholeNumberField(0, 99, label="Highest chance, in %", initial=5)

    def prepare(self) -> None:
        super().prepare()
        rules = self.scene.rules
        zones = self.scene.world.zones.values()
        self.display = display_of(rules).odds
        set_choices(self, "of", self.display.risks(rules).items())
        self.levels = {z.id: key for z in zones if (key := level_at(z, rules, self.scene.clock))}
        named = [(z.id, source_name(self.scene, z)) for z in zones if z.id in self.levels]
        levels = [(level.key, level.name) for level in rules.levels]
        groups = [("Levels", levels), ("Zones", sorted(named, key=lambda choice: choice[1]))]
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
        forecaster = odds.forecaster(self._free_to_stay(key), self.scene.rules)
        forecaster.budget = Budget(STEPS // len(self.chosen))
        forecaster.most_plays = 200
        if not self._is_safe(forecaster.odds(Settle((key,)), [key])[key]):
            return ["over that risk already"]
        level = self.levels.get(self.cleaned_data["level"], self.cleaned_data["level"])
        limit = longest_stay(forecaster, forecaster.world.characters[key], level, self._is_safe)
        if not limit.rounds:
            return ["not even a round"]
        text = ("at least " if limit.is_floor else "") + time_text(self.scene.rules, limit.rounds)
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
        """Turns an open stay into a zone round them, since a stay cannot be logged over another."""
        world = focused_on(self.scene.world, [key])
        character = world.characters[key]
        if character.stay and character.stay.ends is None:
            world.zones[key] = Zone(key, "", level=character.stay.level)
            character.stay = None
            character.inside = [*character.inside, key]
        return world
