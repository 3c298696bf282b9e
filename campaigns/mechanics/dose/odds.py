"""Shows what a plan or a one-off dose would add to a count, and how deadly each level is."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from django.utils.text import capfirst

from campaigns.core.displays import OddsDisplay
from campaigns.core.presenters.graphics import SHADES, Cell, HeatMap
from campaigns.core.presenters.odds import WORTH_TELLING, Chance, death_part, forecasting, percent
from campaigns.core.presenters.phrases import Phrase, Verdict, grouped_by, joined
from campaigns.core.presenters.previews import CharacterPreview, Totals
from campaigns.core.presenters.status import totals_text
from campaigns.core.scene import Scene
from campaigns.mechanics.dose import words
from rules.engine.character import Character
from rules.engine.damage import Blow
from rules.engine.play import Rehearsal
from rules.mechanics.dose import ticks
from rules.mechanics.dose.character import DoseCharacter, Protection, protection_of
from rules.mechanics.dose.odds import after_steps
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, InstantDose, dose_rules
from rules.mechanics.dose.schedule import Afresh, DoseStep, Recover, Ticks, steps_of, ticks_of_stay
from rules.odds.base import Band, Budget, Odds, OverBudgetError
from rules.odds.forecast import STEPS
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE, format_span, format_time, plural
from rules.units.words import listed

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
        total = words.amount_text(rules, words.rough(odds.gain("dose")))
        # The count stops at death, so it can be far below what the whole exposure would give.
        until = "by the time they die" if odds.death > 1 - WORTH_TELLING else "in all"
        parts += [[text] for text in (*_stage_chances(rules, odds), f"about {total} {until}")]
        return joined(parts, " · ")

    def chances(self, rules: Ruleset, odds: Odds) -> list[Chance]:
        rules = dose_rules(rules)
        room = LETTERS_UNDER_THE_BARS // len(odds.spread)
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
        total = words.amount_text(rules, words.rough(odds.gain("dose")))
        return [*_stage_chances(dose_rules(rules), odds), f"≈ {total}"]

    def harm_text(self, rules: Ruleset, odds: Odds) -> str:
        return f"about {words.amount_text(rules, words.rough(odds.gain('dose')))}"

    def band_text(self, rules: Ruleset, band: Band) -> str:
        last = dose_rules(rules).stages[-1]
        whole = "a fatal dose" if last.dead else f"the dose that brings {last.name}"
        share = f"{band.low:.0%} to {band.high:.0%} of {whole}"
        return f"that the way through adds {share}, on average, for whoever fares worst"

    def route_notes(self, party: Sequence[Any]) -> Iterator[str]:
        if any(character.dose for character in party):
            yield "Each count includes what they have already."

    def report(self, odds: Odds) -> dict[str, Any]:
        return {"dose": odds.gain("dose"), "stages": list(odds.spread)}

    def exposure_preview(
        self, scene: Scene, character: Character, rehearsal: Rehearsal, typed: Totals | None
    ) -> CharacterPreview:
        assert isinstance(character, DoseCharacter)
        rules = dose_rules(scene.rules)
        added = rehearsal.exposure(character.id)
        steps = steps_of(rules, character, rehearsal, scene.clock)
        runs = [step for step in steps if isinstance(step, Ticks)]
        note = "" if added == typed else f"This adds {totals_text(rules, added, format_time)}."
        if not runs:
            remark = "The time still counts towards the next one."
            return CharacterPreview(
                ["no dose yet"], f"{note} {remark}".strip(), ["No dose yet"], remark
            )
        if any(run.level.dc is not None for run in runs):
            return _with_saves(rules, character, steps, note)
        return _without_saves(rules, character, steps, note)

    def hit_preview(
        self, scene: Scene, character: Character, least: Blow, most: Blow
    ) -> CharacterPreview:
        assert isinstance(character, DoseCharacter)
        rules = dose_rules(scene.rules)
        protection = protection_of(character.stats, scene.around.working_gear(character))
        if rules.is_immune(character.stats) or scene.around.shields.cover(character):
            protection = Protection(resistance=100)
        low, high = (protection.lets_through(blow.radiation) for blow in (least, most))
        amount = f"{low:,} to {high:,}" if low < high else high or "no"
        text = words.amount_text(rules, amount)
        dose = character.dose + high
        stage = _new_stage(rules, character, dose, "" if low == high else "at worst ")
        rank = rules.stage_number(character.stats, dose) if high else -1
        return CharacterPreview([text, *stage], gist=[capfirst(text), *stage], rank=rank)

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
    """Returns the chance of each stage short of death, worst first."""
    chances = list(zip(rules.stages, odds.spread[1:], strict=True))[::-1]
    return [f"{percent(n)} {s.name}" for s, n in chances if n >= WORTH_TELLING and not s.dead]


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


def _new_stage(rules: DoseRuleset, character: DoseCharacter, dose: int, lead: str = "") -> Phrase:
    number = rules.stage_number(character.stats, dose)
    if number == rules.stage_number(character.stats, character.dose):
        return []
    return [f" → {lead}", words.stage_tag(rules, number)]


def _without_saves(
    rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep], note: str
) -> CharacterPreview:
    """Goes by the mean of each tick, which is quick. The odds beneath it are exact."""
    dose = float(character.dose)
    gained = 0.0
    for step in steps:
        if isinstance(step, Ticks):
            mean = ticks.Gain(rules.read_dice(step.level.gain)).mean(step.protection)
            rise = max(0, mean - dose) if step.level.at_least else mean * step.number
            dose += rise
            gained += rise
        elif isinstance(step, Recover) and not rules.kills(character.stats, round(dose)):
            dose = max(0, dose - step.amount)
    runs = [step for step in steps if isinstance(step, Ticks)]
    is_rolled = any(rules.read_dice(run.level.gain).terms for run in runs)
    about = "about " if is_rolled and gained else ""
    gain = about + words.amount_text(rules, words.rough(gained))
    if recovered := round(character.dose + gained - dose):
        gain += f", less {recovered:,} recovered"
    stage = _new_stage(rules, character, round(dose))
    counts = []
    for noun, alike in _by_noun(runs).items():
        dice = listed(list(dict.fromkeys(words.dice_text(run.level.gain) for run in alike)))
        counts.append(f"{plural(sum(run.number for run in alike), noun)} of {dice}")
    phrase = [f"{listed(counts)} → {gain}", *stage]
    rank = _rank(rules, character, round(dose))
    return CharacterPreview(phrase, note, gist=[capfirst(gain), *stage], rank=rank)


def _by_noun(runs: list[Ticks]) -> dict[str, list[Ticks]]:
    """Sorts the runs into instant doses and ticks."""
    return grouped_by(
        runs, lambda run: "instant dose" if isinstance(run.level, InstantDose) else "dose"
    )


def _with_saves(
    rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep], note: str
) -> CharacterPreview:
    rises = character.rises
    worst = character.dose
    saves = 0
    dcs = []
    others = []
    for step in steps:
        if isinstance(step, Afresh) and rules.rise_on == "save":
            rises = 0
        elif isinstance(step, Recover) and not rules.kills(character.stats, worst):
            worst = max(0, worst - step.amount)
        elif isinstance(step, Ticks):
            level, protection, number = step
            most = protection.lets_through(ticks.highest_gain(rules, level))
            worst = ticks.dose_after(level, worst, most, number)
            if level.dc is None:
                others.append(step)
            else:
                dcs += [ticks.dc_of(rules, level, n) for n in (rises, rises + number - 1)]
                rises += number
                saves += number
    text = f"{plural(saves, 'save')} · {words.dc_text(rules.style, min(dcs), max(dcs))}"
    for noun, alike in _by_noun(others).items():
        text += f" · {plural(sum(run.number for run in alike), noun)} with no save"
    phrase: Phrase = [text]
    if rules.kills(character.stats, worst):
        phrase += [" · ", Verdict("could kill", good=False)]
    remark = ""
    if hit_points := _most_hit_points(rules, character, steps):
        cost = plural(hit_points, "hit point")
        remark = f"It costs {cost}, pass or fail." if saves == 1 else f"It costs up to {cost}."
    rank = _rank(rules, character, worst)
    return CharacterPreview(phrase, f"{note} {remark}".strip(), phrase, remark, rank)


def _most_hit_points(rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep]) -> int:
    """Returns what the saves cost someone who soon reaches a stage that hurts, and lives."""
    thresholds = zip(rules.thresholds(character.stats), rules.stages, strict=True)
    hurts_from = min((at for at, stage in thresholds if stage.hurts), default=math.inf)
    counts = character.counts
    saved_at = {level.key for level in rules.levels if level.ticks_in(0, counts.get(level.key, 0))}
    dose = character.dose
    total = 0
    for step in steps:
        if isinstance(step, Afresh):
            saved_at.clear()
        elif isinstance(step, Recover):
            dose = max(0, dose - step.amount)
        elif isinstance(step, Ticks):
            level, protection, number = step
            most = protection.lets_through(ticks.highest_gain(rules, level))
            dose_after = partial(ticks.dose_after, level, dose, most)
            if level.hit_points:
                harmless = bisect_left(range(1, number), hurts_from, key=dose_after)
                first_hurts = level.key not in saved_at or dose >= hurts_from
                total += level.hit_points * (first_hurts + number - 1 - harmless)
                saved_at.add(level.key)
            dose = dose_after(number)
    return total


def _rank(rules: DoseRuleset, character: DoseCharacter, dose: int) -> int:
    """Ranks a dose by the stage that it comes to, and then by the gain."""
    return rules.stage_number(character.stats, dose) * 10**12 + max(0, dose - character.dose) + 1
