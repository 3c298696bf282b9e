"""Shows how a character stands under the exhaustion mechanic, and what is likely to come of it."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import capfirst

from campaigns.core.displays import Looks
from campaigns.core.presenters.graphics import SHADES, Cell, Gauge, segments_of
from campaigns.core.presenters.health import (
    UNDIAGNOSED,
    Figure,
    OwnSave,
    lost_speed,
    radiation_save,
)
from campaigns.core.presenters.phrases import Phrase, severity_tag, signed
from campaigns.core.presenters.previews import CharacterPreview
from campaigns.core.scene import Scene
from campaigns.mechanics.grid.odds import GridOddsDisplay, sickness_gist
from campaigns.mechanics.grid.status import IMMUNE, GridStatus
from rules.engine.character import Character
from rules.engine.damage import Blow
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.exhaustion.play import save_test, taken
from rules.odds.base import Band, Odds
from rules.ruleset import Ruleset


class ExhaustionStatus(GridStatus[ExhaustionCharacter]):
    def save_name(self, rules: Ruleset) -> str:
        return "Constitution"

    def gauge(self, rules: Ruleset, character: ExhaustionCharacter, *, dark: bool) -> Gauge:
        # In the dark, all exhaustion looks alike.
        other = 0 if dark else character.other_exhaustion
        parts = {"other": other, "damage": character.exhaustion - other}
        segments = segments_of(parts, FATAL_EXHAUSTION)
        return Gauge("Exhaustion", character.exhaustion, FATAL_EXHAUSTION, segments)

    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        return {"Exhaustion": "exhaustion"}

    def looks(self, rules: Ruleset, character: ExhaustionCharacter) -> Looks:
        if character.exhaustion * 2 >= FATAL_EXHAUSTION:
            return "very ill"
        return "unwell" if character.symptoms or character.exhaustion else "well"

    def condition(self, scene: Scene, character: ExhaustionCharacter) -> Phrase:
        if character.injuries and self.looks(scene.rules, character) == "well":
            return ["Injured"]
        return super().condition(scene, character)

    def marks(self, scene: Scene, character: ExhaustionCharacter) -> list[str]:
        is_ill = self.looks(scene.rules, character) != "well"
        return ["Injured"] if character.injuries and is_ill else []

    def saves(
        self, scene: Scene, character: ExhaustionCharacter, *, dark: bool
    ) -> Iterator[OwnSave]:
        if character.is_tireless and not dark:
            return
        # The severity sets only the DC.
        test = save_test(scene.world.campaign.options, character, scene.rules.severities[0])
        yield radiation_save(scene, character, test)

    def changes(
        self, scene: Scene, character: ExhaustionCharacter, *, dark: bool
    ) -> Iterator[Figure]:
        yield from _exhaustion_effects(scene, character)
        texts = {injury.name: injury.text for injury in scene.rules.injuries}
        for name in dict.fromkeys(character.injuries):
            yield Figure(f"{name} (injury).", texts.get(name, ""), "mark")
        if character.is_tireless and not dark:
            yield Figure("Immune to exhaustion.", "Radiation calls for no save.", "better")

    def outlook(
        self, scene: Scene, character: ExhaustionCharacter, *, dark: bool
    ) -> Iterator[Phrase]:
        if character.exhaustion:
            yield [f"Each long rest removes 1 level of exhaustion. Level {FATAL_EXHAUSTION} kills."]
        if character.symptoms and dark:
            yield [UNDIAGNOSED]
        elif character.from_radiation and not dark:
            levels = character.from_radiation
            order = " Rest removes other levels first." if character.other_exhaustion else ""
            yield [f"The sickness lasts while any level is from radiation (now {levels}).{order}"]
        if character.injuries:
            yield ["Rest never heals a lingering injury."]

    def report(self, rules: Ruleset, character: ExhaustionCharacter) -> dict[str, Any]:
        return {
            "exhaustion": character.exhaustion,
            "from_radiation": character.from_radiation,
            "hp_lost": character.hp_lost,
            "injuries": len(character.injuries),
        }


def _exhaustion_effects(scene: Scene, character: ExhaustionCharacter) -> Iterator[Figure]:
    levels = character.exhaustion
    if not levels:
        return
    if scene.world.campaign.options.exhaustion == "2024":
        yield Figure(f"Attacks, ability checks and other saves {signed(-2 * levels)}")
        yield from lost_speed(scene, character, f"{signed(-5 * levels)} feet")
        return
    rolls = "attacks, ability checks and other saves" if levels >= 3 else "ability checks"
    yield Figure(f"Disadvantage on {rolls}")
    yield from lost_speed(scene, character, "0" if levels >= 5 else "halved")
    if levels >= 4:
        yield Figure("Maximum hit points halved")


class ExhaustionOddsDisplay(GridOddsDisplay):
    caption = "Exhaustion"
    assumptions = "As things stand at the end, with no treatment, and no rest but what is planned."
    heat_measure = "The levels of exhaustion to expect."

    def heat_cell(self, odds: Odds) -> Cell:
        return Cell(f"{odds.mean:.1f}", min(SHADES, round(odds.mean + 0.45)))

    def route_cost(self, odds: Odds) -> str:
        return f"{odds.mean:.1f} levels"

    def harm_text(self, rules: Ruleset, odds: Odds) -> str:
        return f"about {self.route_cost(odds)} of exhaustion"

    def band_text(self, rules: Ruleset, band: Band) -> str:
        levels = f"{band.low:g} to {band.high:g} levels"
        return f"that the way through adds {levels}, on average, for whoever fares worst"

    def report(self, odds: Odds) -> dict[str, Any]:
        return {"exhaustion": list(odds.spread)}

    def hit_preview(
        self, scene: Scene, character: Character, least: Blow, most: Blow
    ) -> CharacterPreview:
        rules = scene.rules
        shielded = scene.around.shields.cover(character)
        low, high = (taken(character, blow, shielded=shielded) for blow in (least, most))
        other = ""
        if high.other > 0:
            other = f"{_between(low.other, high.other)} {high.other_type}".strip() + " damage and "
        if high.radiation <= 0:
            return _with_no_save(f"takes {other}no radiation damage", rank=-1)
        text = f"takes {other}{_between(low.radiation, high.radiation)}"
        if other:
            text += " radiation"
        if character.is_tireless:
            return _with_no_save(f"{text} → no save: {IMMUNE}", rank=0)
        if not rules.bands:
            return _with_no_save(f"{text} → no save: {rules.name} has no damage table", rank=0)
        worst = rules.band(high.radiation)
        at_worst = "" if low.radiation == high.radiation else "at worst "
        save = f"DC {rules.severity(worst).dc}" if worst else "no save"
        return CharacterPreview(
            phrase=[f"{text} → {at_worst}", severity_tag(rules, worst), f" → {save}"],
            gist=[capfirst(at_worst), *sickness_gist(rules, worst, save)],
            remark=f"{capfirst(text)} damage.",
            rank=high.radiation,
        )


def _with_no_save(text: str, rank: int) -> CharacterPreview:
    return CharacterPreview([text], gist=[capfirst(text)], rank=rank)


def _between(low: int, high: int) -> str:
    return str(high) if low == high else f"{max(0, low)} to {high}"
