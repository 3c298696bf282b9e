"""What a plan or a one-off dose would add to a count, for the verdict."""

import math
from bisect import bisect_left
from functools import partial

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import Phrase, Verdict
from campaigns.core.presenters.previews import Prospect, Totals
from campaigns.core.presenters.status import totals_text
from campaigns.core.scene import Scene
from campaigns.mechanics.dose import words
from rules.engine.damage import Blow
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character
from rules.mechanics.dose import ticks
from rules.mechanics.dose.character import DoseCharacter, Protection, protection_of
from rules.mechanics.dose.ruleset import DoseRuleset, InstantDose, dose_rules
from rules.mechanics.dose.schedule import Afresh, DoseStep, Recover, Ticks, steps_of
from rules.units.clock import plural
from rules.units.words import listed


def of_exposure(
    scene: Scene, character: Character, rehearsal: Rehearsal, typed: Totals | None
) -> Prospect:
    assert isinstance(character, DoseCharacter)
    rules, added = dose_rules(scene.rules), rehearsal.exposure(character.id)
    steps = steps_of(rules, character, rehearsal, scene.clock)
    runs = [step for step in steps if isinstance(step, Ticks)]
    note = "" if added == typed else f"This adds {totals_text(rules, added)}."
    if not runs:
        remark = "The time still counts towards the next one."
        return Prospect(["no tick yet"], f"{note} {remark}".strip(), ["No tick yet"], remark)
    if any(run.level.dc is not None for run in runs):
        return _with_saves(rules, character, steps, note)
    return _without_saves(rules, character, steps, note)


def of_hit(scene: Scene, character: Character, least: Blow, most: Blow) -> Prospect:
    assert isinstance(character, DoseCharacter)
    rules, stats = dose_rules(scene.rules), character.stats
    protection = protection_of(stats, scene.around.working_gear(character))
    if rules.is_immune(stats) or scene.around.shields.cover(character):
        protection = Protection(resistance=100)
    low, high = (protection.lets_through(blow.radiation) for blow in (least, most))
    amount = f"{low:,} to {high:,}" if low < high else high or "no"
    text = words.amount_text(rules, amount)
    stage = _new_stage(rules, character, character.dose + high, "" if low == high else "at worst ")
    rank = rules.stage_number(stats, character.dose + high)
    return Prospect([text, *stage], gist=[capfirst(text) or "", *stage], rank=rank if high else -1)


def _new_stage(rules: DoseRuleset, character: DoseCharacter, dose: int, lead: str = "") -> Phrase:
    number = rules.stage_number(character.stats, dose)
    if number == rules.stage_number(character.stats, character.dose):
        return []
    return [f" → {lead}", words.stage_tag(rules, number)]


def _without_saves(
    rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep], note: str
) -> Prospect:
    """By the mean of each tick, which is quick. The odds beneath it are exact."""
    dose, gained = float(character.dose), 0.0
    for step in steps:
        if isinstance(step, Ticks):
            mean = ticks.Gain(rules.read_dice(step.level.gain)).mean(step.protection)
            rise = max(0, mean - dose) if step.level.at_least else mean * step.number
            dose, gained = dose + rise, gained + rise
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
    return Prospect(
        phrase=[f"{listed(counts)} → {gain}", *stage],
        note=note,
        gist=[capfirst(gain) or "", *stage],
        rank=_rank(rules, character, round(dose)),
    )


def _by_noun(runs: list[Ticks]) -> dict[str, list[Ticks]]:
    """Sorts them into instant doses and ticks."""
    found: dict[str, list[Ticks]] = {}
    for run in runs:
        noun = "instant dose" if isinstance(run.level, InstantDose) else "tick"
        found.setdefault(noun, []).append(run)
    return found


def _with_saves(
    rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep], note: str
) -> Prospect:
    rises, dcs, worst, saves, others = character.rises, [], character.dose, 0, []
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
                rises, saves = rises + number, saves + number
    dc = f"DC {min(dcs)}" + (f" to {max(dcs)}" if max(dcs) > min(dcs) else "")
    text = f"{plural(saves, 'save')} · {dc}"
    for noun, alike in _by_noun(others).items():
        text += f" · {plural(sum(run.number for run in alike), noun)} with no save"
    danger: Phrase = []
    if rules.kills(character.stats, worst):
        danger = [" · ", Verdict("could kill", good=False)]
    remark = ""
    if hit_points := _most_hit_points(rules, character, steps):
        cost = plural(hit_points, "hit point")
        remark = f"It costs {cost}, pass or fail." if saves == 1 else f"It costs up to {cost}."
    phrase, rank = [text, *danger], _rank(rules, character, worst)
    return Prospect(phrase, f"{note} {remark}".strip(), phrase, remark, rank)


def _most_hit_points(rules: DoseRuleset, character: DoseCharacter, steps: list[DoseStep]) -> int:
    """Returns what the saves cost someone who soon reaches a stage that hurts, and lives."""
    thresholds = zip(rules.thresholds(character.stats), rules.stages, strict=True)
    hurts_from = min((at for at, stage in thresholds if stage.hurts), default=math.inf)
    counts = character.counts
    saved_at = {level.key for level in rules.levels if level.ticks_in(0, counts.get(level.key, 0))}
    dose, total = character.dose, 0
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
    """By the stage that it comes to, and then by the gain."""
    return rules.stage_number(character.stats, dose) * 10**12 + max(0, dose - character.dose) + 1
