"""Tells whom a stay exposes, and works out how long the party can stay."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django import forms

from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import PartyTool, set_choices
from campaigns.core.presenters import odds
from campaigns.core.presenters.phrases import (
    Phrase,
    Working,
    grouped_by,
    grouped_by_crowd,
    name_of,
    named,
    time_text,
)
from campaigns.core.presenters.status import SPARED, totals_text
from campaigns.core.registry import display_of
from campaigns.maps.zones.presenters import source_name
from rules.actions import Action
from rules.actions.time import Settle
from rules.engine.character import Character
from rules.engine.state import World
from rules.errors import RuleError
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.odds.forecast import LONGEST, STEPS, focused_on, longest_stay
from rules.odds.likeness import alone, heroes_first, lookalikes_among
from rules.space.hazards import level_at
from rules.space.maps import Zone
from rules.space.surroundings import Surroundings, spared_by
from rules.units.words import listed

STEPS_FOR_FULL_ANSWERS = 3 * STEPS
NO_ANSWER = "too much to work out"


class Answer(NamedTuple):
    phrase: Phrase
    is_cut_short: bool = False
    """A larger budget might have given a better one."""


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
        world = self.scene.world
        alike = lookalikes_among(world, self.chosen)
        answers = dict(self._answers(heroes_first(world, alike)))
        characters = [world.characters[key] for key in self.chosen]
        limits = [
            (name_of(members), answers[alike[members[0].id]])
            for crowd in grouped_by_crowd(characters)
            for members in grouped_by(crowd, lambda one: repr(answers[alike[one.id]])).values()
        ]
        is_cut_short = any(answer.is_cut_short for answer in answers.values())
        note = odds.assumptions(self.scene.rules, []).removeprefix("Exact. ")
        return {"limits": limits, "is_cut_short": is_cut_short, "note": note}

    def _answers(self, in_turn: list[str]) -> Iterator[tuple[str, Answer]]:
        """Gives each the budget that they would have alone, for as long as that can be afforded.
        The rest then share one more."""
        waiting = deque(in_turn)
        spent = 0
        while waiting and spent < STEPS_FOR_FULL_ANSWERS:
            key = waiting.popleft()
            budget = Budget(STEPS)
            yield key, self._answer(key, budget)._replace(is_cut_short=False)
            spent += STEPS - budget.left
        for key in waiting:
            yield key, self._answer(key, Budget(STEPS // len(waiting)))

    def _answer(self, key: str, budget: Budget) -> Answer:
        if self.scene.world.characters[key].is_tireless:
            return Answer(["no limit: immune to exhaustion"])
        forecaster = odds.forecaster(self._free_to_stay(key), self.scene.rules)
        forecaster.budget = budget
        forecaster.most_plays = 200
        try:
            at_present = forecaster.odds(Settle((key,)), [key])[key]
        except OverBudgetError:
            return Answer([NO_ANSWER], is_cut_short=True)
        if not self._is_safe(at_present):
            return Answer(["over that risk already"], is_cut_short=bool(at_present.plays))
        level = self.levels.get(self.cleaned_data["level"], self.cleaned_data["level"])
        limit = longest_stay(forecaster, forecaster.world.characters[key], level, self._is_safe)
        is_cut_short = bool(limit.margin) or (limit.is_floor and limit.rounds < LONGEST)
        if not limit.rounds:
            return Answer([NO_ANSWER if limit.is_floor else "not even a round"], is_cut_short)
        text = ("at least " if limit.is_floor else "") + time_text(self.scene.rules, limit.rounds)
        if limit.exposure != {level: limit.rounds}:
            text += f", which adds {totals_text(self.scene.rules, limit.exposure) or 'nothing'}"
        if limit.margin:
            text += f" (simulated, ±{limit.margin:.0%})"
        by_then = self.display.at_limit(self.scene.rules, limit.odds) if limit.odds else []
        return Answer([text, Working(by_then)] if by_then else [text], is_cut_short)

    def _is_safe(self, found: Odds) -> bool:
        chance = self.display.chance_of(self.cleaned_data["of"], found)
        return bool(chance <= self.cleaned_data["risk"] / 100 + 1e-9)

    def _free_to_stay(self, key: str) -> World:
        """Turns an open stay into a zone round them, since a stay cannot be logged over another."""
        world = focused_on(alone(self.scene.world, key), [key])
        character = world.characters[key]
        if character.stay and character.stay.ends is None:
            world.zones[key] = Zone(key, "", level=character.stay.level)
            character.stay = None
            character.inside = [*character.inside, key]
        return world
