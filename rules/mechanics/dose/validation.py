"""Checks that a dose ruleset is playable. Each problem names its field, for the editor."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from rules.dice.expressions import HIGHEST_WORTH, MOST_SPECIAL_SIDES, parse_dice
from rules.dice.styles import D20, PLAIN_DICE
from rules.engine.character import StatBlock
from rules.errors import RuleError
from rules.mechanics.dose.character import Protection
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, Stage
from rules.mechanics.dose.ticks import Gain
from rules.ruleset import HIGHEST_DC, LONGEST_TEXT, MOST_ROWS
from rules.units.clock import YEAR

HIGHEST_DOSE = 1_000_000
HIGHEST_SHARE = 100
LARGEST_MODIFIER = 100
LONGEST_WORD = 30
MOST_HIT_POINTS = 9999
MOST_SAVE_DICE = 20
MOST_SPECIAL_DICE = 10
SpecialDice = Mapping[str, Sequence[int]]


def problems(rules: DoseRuleset) -> Iterator[str]:
    if rules.columns or rules.severities or rules.bands or rules.injuries:
        yield "A dose ruleset has levels and stages, and no exposure table or severities."
    if len(rules.stages) > MOST_ROWS:
        yield f"A ruleset has at most {MOST_ROWS} stages; this has {len(rules.stages)}."
    for name, times in Counter(stage.name.casefold() for stage in rules.stages).items():
        if times > 1 or not name:
            yield f"Two stages are called “{name}”." if name else "All stages need a name."
    yield from _setting_problems(rules)
    yield from map(str, style_problems(rules))
    if found := list(special_dice_problems(rules.dice)):
        yield from found
        return
    for level in rules.levels:
        yield from (f"{level.name}: {error}" for error in level_problems(level, rules))
    for stage in rules.stages:
        yield from (f"{stage.name}: {error}" for error in stage_problems(stage))


def level_problems(level: DoseLevel, rules: DoseRuleset) -> Iterator[RuleError]:
    if not 1 <= level.every <= YEAR:
        yield RuleError("An interval runs from 1 round to 1 year.", "every")
    yield from _save_problems(level, rules)
    gains = {"gain": level.gain, "bad_gain": level.bad_gain or 0, "first": level.first or 0}
    for field, gain in gains.items():
        try:
            if rules.read_dice(gain).high < 0:
                yield RuleError("A gain cannot be below 0.", field)
        except RuleError as error:
            yield RuleError(str(error), field)
    yield from _reminder_problems(level.reminder)


def _reminder_problems(reminder: str) -> Iterator[RuleError]:
    if len(reminder) > LONGEST_TEXT:
        yield RuleError(f"A reminder can be at most {LONGEST_TEXT:,} characters long.", "reminder")


def dc_range(rules: DoseRuleset) -> tuple[int, int]:
    """Returns the least and the most that a DC can be. Rolling under, it is a penalty."""
    return (0, LARGEST_MODIFIER) if rules.save_style == "under" else (1, HIGHEST_DC)


def _save_problems(level: DoseLevel, rules: DoseRuleset) -> Iterator[RuleError]:
    least, most = dc_range(rules)
    if level.dc is not None and not least <= level.dc <= most:
        yield RuleError(f"A DC can be from {least} to {most}.", "dc")
    if level.bad_miss is not None and not 1 <= level.bad_miss <= most:
        yield RuleError(f"A critical failure’s margin can be from 1 to {most}.", "bad_miss")
    if level.dc is None and level.half_on_pass:
        yield RuleError("There is no save to pass. Give the level a DC.", "half_on_pass")
    if level.dc is None and level.bad_miss is not None:
        yield RuleError("There is no save to miss. Give the level a DC.", "bad_miss")
    if level.hit_points is not None and not 1 <= level.hit_points <= MOST_HIT_POINTS:
        yield RuleError(f"A save can cost 1 to {MOST_HIT_POINTS:,} hit points.", "hit_points")
    if level.dc is None and level.hit_points is not None:
        yield RuleError("There is no save to cost them. Give the level a DC.", "hit_points")
    if level.bad_miss is None and level.bad_gain not in (None, ""):
        yield RuleError("Say by how much a critical failure misses the DC.", "bad_gain")


def stage_problems(stage: Stage) -> Iterator[RuleError]:
    for field, noun, least, most in (
        ("at", "A threshold", -HIGHEST_DOSE, HIGHEST_DOSE),
        ("share", "A share of the limit", 0, HIGHEST_SHARE),
        ("save", "A change to saves", -LARGEST_MODIFIER, LARGEST_MODIFIER),
        ("speed", "Speed, as a share of their own,", 0, 1),
    ):
        if not least <= getattr(stage, field) <= most:
            yield RuleError(f"{noun} can be from {least:,} to {most:,}.", field)
    if stage.dead and stage.at <= 0 and not stage.share:
        yield RuleError("Everyone would be dead from the start. Give it a threshold above 0.", "at")
    yield from _reminder_problems(stage.reminder)


def special_dice_problems(dice: SpecialDice) -> Iterator[str]:
    if len(dice) > MOST_SPECIAL_DICE:
        yield f"A ruleset has at most {MOST_SPECIAL_DICE} special dice."
    for name, values in dice.items():
        if not re.fullmatch("[A-Za-z]{1,12}", name) or name.lower() in ("d", "x"):
            yield f"“{name:.20}” cannot name a die. Use up to 12 letters, other than a lone d or x."
        if not 2 <= len(values) <= MOST_SPECIAL_SIDES:
            yield f"A special die has 2 to {MOST_SPECIAL_SIDES} sides."
        if not all(0 <= value <= HIGHEST_WORTH for value in values):
            yield f"A special die’s side counts for 0 to {HIGHEST_WORTH}."


def style_problems(rules: DoseRuleset) -> Iterator[RuleError]:
    try:
        read_save_dice(rules.save_dice)
    except RuleError as error:
        yield RuleError(str(error), "save_dice")
        return
    if rules.style != D20:
        if rules.naturals:
            yield RuleError("A natural 1 or 20 counts only when rolling over on 1d20.", "naturals")
        if rules.drains_con:
            yield RuleError("Con can be drained only when rolling over on 1d20.", "drains_con")


def read_save_dice(text: str) -> str:
    with suppress(RuleError):
        dice = parse_dice(text)
        if re.fullmatch(PLAIN_DICE, str(dice)) and len(dice.sides) <= MOST_SAVE_DICE:
            return str(dice)
    wanted = f"up to {MOST_SAVE_DICE} dice of one size, such as 1d20, 2d6 or 1d100"
    raise RuleError(f"A save rolls {wanted}, with nothing added.")


def _setting_problems(rules: DoseRuleset) -> Iterator[str]:
    if not all(1 <= len(word) <= LONGEST_WORD for word in (rules.counter, rules.save_name)):
        yield f"The count and the save each need a name of at most {LONGEST_WORD} characters."
    if not 0 <= rules.dc_rise <= LARGEST_MODIFIER:
        yield f"The DC can rise by 0 to {LARGEST_MODIFIER}."
    if rules.recovery and not 1 <= rules.recovery.amount <= HIGHEST_DOSE:
        yield f"Recovery removes 1 to {HIGHEST_DOSE:,}."
    if (interval := rules.recovery_interval) is not None and not 1 <= interval <= YEAR:
        yield "Recovery comes at each rest, or every 1 round to 1 year."
    if len(rules.left_to_table) > LONGEST_TEXT:
        yield f"A description can be at most {LONGEST_TEXT:,} characters long."


def oddities(rules: DoseRuleset) -> Iterator[str]:
    if not rules.stages:
        yield "There are no stages, so the count has no effect."
    thresholds = list(zip(rules.stages, rules.thresholds(StatBlock("", con=14)), strict=True))
    for stage, threshold in thresholds:
        if threshold <= 0:
            yield f"Everyone starts at {stage.name}, since its threshold is not above 0."
    for (earlier, low), (later, high) in pairwise(thresholds):
        if high <= low:
            yield f"{later.name} starts no later than {earlier.name}, which is then never in force."
    if not any(level.hit_points for level in rules.levels):
        for stage in (stage for stage in rules.stages if stage.hurts):
            yield f"Saves at {stage.name} cost the level’s hit points, but no level gives any."
    for milder, worse in pairwise(rules.levels):
        is_gentler = _rate(rules, worse) < _rate(rules, milder)
        if milder.source == worse.source and is_gentler and (worse.dc or 0) <= (milder.dc or 0):
            yield f"{worse.name} is milder than {milder.name}, yet it counts where both reach."


def _rate(rules: DoseRuleset, level: DoseLevel) -> float:
    return Gain(rules.read_dice(level.gain)).mean(Protection()) / level.every
