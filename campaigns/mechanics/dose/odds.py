"""The odds of each stage in words, and how deadly each level is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from campaigns.core.displays import OddsDisplay
from campaigns.core.presenters.figures import SHADES, Cell, HeatMap
from campaigns.core.presenters.odds import WORTH_TELLING, Chance, death_part, forecasting, percent
from campaigns.core.presenters.phrases import Phrase, joined
from campaigns.core.presenters.previews import Prospect, Totals
from campaigns.core.scene import Scene
from campaigns.mechanics.dose import previews, words
from rules.engine.damage import Blow
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character
from rules.mechanics.dose.character import DoseCharacter, Protection
from rules.mechanics.dose.odds import after_steps
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, dose_rules
from rules.mechanics.dose.schedule import ticks_of_stay
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.odds.forecast import STEPS
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE, format_span

STAYS = (1, MINUTE, 10 * MINUTE, HOUR, DAY)
LETTERS_UNDER_THE_BARS = 52
_STAGE = "stage-"


class DoseOddsDisplay(OddsDisplay):
    caption = "Stage"
    assumptions = "As things stand at the end, with no treatment, and no rest but what is planned."
    is_reported_alone = True

    def is_worth_showing(self, odds: Odds) -> bool:
        return bool(odds.fail or odds.gain("gained"))

    def summary(self, rules: Ruleset, odds: Odds) -> Phrase:
        rules = dose_rules(rules)
        parts: list[Phrase] = [[f"{percent(odds.fail)} fail"]] if odds.fail else []
        parts += [[death_part(odds)]] if _can_kill(rules) else []
        parts += [[text] for text in (*_stage_chances(rules, odds), _expected(rules, odds))]
        return joined(parts, " · ")

    def chances(self, rules: Ruleset, odds: Odds) -> list[Chance]:
        rules, room = dose_rules(rules), LETTERS_UNDER_THE_BARS // len(odds.spread)
        tags = [words.stage_tag(rules, number) for number in range(len(odds.spread))]
        chances = zip(tags, odds.spread, strict=True) if rules.stages else ()
        return [Chance(tag.text, chance, _cut(tag.text, room), tag.tone) for tag, chance in chances]

    def risks(self, rules: Ruleset) -> Mapping[str, str]:
        rules = dose_rules(rules)
        risks = {"death": "Death"} if _can_kill(rules) or not rules.stages else {}
        for number, stage in enumerate(rules.stages, start=1):
            if not stage.dead:
                risks[f"{_STAGE}{number}"] = f"{stage.name} or worse"
        return risks | ({"fail": "Failing a save"} if rules.has_saves else {})

    def chance_of(self, risk: str, odds: Odds) -> float:
        if risk.startswith(_STAGE):
            return sum(odds.spread[int(risk.removeprefix(_STAGE)) :])
        return super().chance_of(risk, odds)

    def at_limit(self, rules: Ruleset, odds: Odds) -> Phrase:
        return ["By then: ", *self.summary(rules, odds)]

    def route_figures(self, rules: Ruleset, odds: Odds) -> list[str]:
        rules = dose_rules(rules)
        total = words.amount_text(rules, words.rough(odds.gain("dose")))
        return [*_stage_chances(rules, odds), f"≈ {total}"]

    def route_notes(self, party: Sequence[Any]) -> Iterator[str]:
        if any(character.dose for character in party):
            yield "Each count includes what they have already."

    def report(self, odds: Odds) -> dict[str, Any]:
        return {"dose": odds.gain("dose"), "stages": list(odds.spread)}

    def exposure_preview(
        self, scene: Scene, character: Character, rehearsal: Rehearsal, typed: Totals | None
    ) -> Prospect:
        return previews.of_exposure(scene, character, rehearsal, typed)

    def hit_preview(self, scene: Scene, character: Character, least: Blow, most: Blow) -> Prospect:
        return previews.of_hit(scene, character, least, most)

    def heat_map(self, rules: Ruleset, sample: Character) -> HeatMap:
        assert isinstance(sample, DoseCharacter)
        rules = dose_rules(rules)
        steps = STEPS // (len(rules.levels) * len(STAYS))
        rows = [
            (level.name, [_cell(rules, sample, level, stay, Budget(steps)) for stay in STAYS])
            for level in rules.levels
        ]
        death = " A percentage is the chance of death." if _can_kill(rules) else ""
        measure = f"The {rules.counter} to expect from one stay.{death}"
        return HeatMap(measure, list(map(format_span, STAYS)), rows)


def _can_kill(rules: DoseRuleset) -> bool:
    return any(stage.dead for stage in rules.stages)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else text[: max(1, room - 1)] + "…"


def _stage_chances(rules: DoseRuleset, odds: Odds) -> list[str]:
    """Worst first, and short of death."""
    chances = list(zip(rules.stages, odds.spread[1:], strict=True))[::-1]
    return [f"{percent(n)} {s.name}" for s, n in chances if n >= WORTH_TELLING and not s.dead]


def _expected(rules: DoseRuleset, odds: Odds) -> str:
    return f"about {words.amount_text(rules, words.rough(odds.gain('dose')))} in all"


def _cell(
    rules: DoseRuleset, sample: DoseCharacter, level: DoseLevel, stay: int, budget: Budget
) -> Cell:
    steps = list(ticks_of_stay(level, 0, stay, Protection()))
    if not steps:
        return Cell("—", 0)
    try:
        with forecasting():
            odds = after_steps(rules, sample, steps, budget)
            if odds.death >= WORTH_TELLING:
                return Cell(percent(odds.death), SHADES if odds.death >= 0.5 else SHADES - 1)
            edges = (0.05, 0.25, 0.5, 1) if rules.stages else ()
            shade = sum(odds.gain("share") >= edge for edge in edges)
            return Cell(words.rough(odds.gain("dose")), shade)
    except OverBudgetError:
        return Cell("?", 0)
    return Cell("no odds", 0)
