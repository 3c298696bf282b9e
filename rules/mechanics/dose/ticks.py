"""This is the arithmetic of one tick, which play, previews and the odds all share."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import structs

from rules.dice.cup import NATURALS, Test, own_test
from rules.dice.expressions import Dice
from rules.engine.character import StatBlock
from rules.mechanics.dose.character import DoseCharacter, Protection
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, Stage
from rules.odds.base import distribution

Result = Literal["success", "failure", "critical"]
RESULTS: tuple[Result, ...] = ("success", "failure", "critical")


class Gain(NamedTuple):
    """A gain is what a tick rolls."""

    dice: Dice
    halved: bool = False

    def worth(self, total: int, protection: Protection) -> int:
        return protection.lets_through(total // 2 if self.halved else total)

    def amounts(self, protection: Protection) -> Iterator[tuple[int, float]]:
        """Yields each amount with its chance. An amount may come more than once."""
        return ((self.worth(n, protection), chance) for n, chance in distribution(self.dice))

    def mean(self, protection: Protection) -> float:
        return sum(amount * chance for amount, chance in self.amounts(protection))


def modifier_lost(rules: DoseRuleset, stats: StatBlock, dose: int) -> int:
    return stats.con // 2 - max(0, stats.con - dose) // 2 if rules.drains_con else 0


def save_test(
    rules: DoseRuleset,
    level: DoseLevel,
    dc: int,
    stats: StatBlock,
    stage: Stage | None,
    lost: int,
    protection: Protection,
) -> Test:
    """Returns a tick's save. `lost` is the Con modifier that has been drained."""
    ailments = (("lost Con", -lost), ("sickness", stage.save if stage else 0))
    own = own_test(rules.style, stats.save)
    return Test(
        dc,
        (*own.modifiers, *((name, n) for name, n in ailments if n), *protection.modifiers),
        (*(["their own"] if stats.advantage else []), *protection.advantages),
        ("sickness",) if stage and stage.disadvantage else (),
        level.key,
        own.style,
    )


def dc_of(rules: DoseRuleset, level: DoseLevel, rises: int) -> int:
    assert level.dc is not None
    return level.dc + rules.dc_rise * rises


def next_save(
    rules: DoseRuleset, level: DoseLevel, character: DoseCharacter, protection: Protection
) -> Test:
    stage = rules.stage_of(character.stats, character.dose)
    lost = modifier_lost(rules, character.stats, character.dose)
    dc = dc_of(rules, level, character.rises)
    return save_test(rules, level, dc, character.stats, stage, lost, protection)


def judge(rules: DoseRuleset, level: DoseLevel, dc: int, face: int, total: int) -> Result:
    passed = face == 20 if rules.naturals and face in NATURALS else total >= dc
    if passed:
        return "success"
    return "critical" if level.bad_miss is not None and dc - total >= level.bad_miss else "failure"


def chances(rules: DoseRuleset, level: DoseLevel, test: Test) -> dict[Result, float]:
    """Returns the chance of each result of `judge`. The odds ask too often to try every face."""
    highest_miss = test.dc - 1
    if rules.naturals:
        highest_miss = min(max(highest_miss, test.bonus + 1), test.bonus + 19)
    miss = test.chance_up_to(highest_miss)
    bad_miss = 0.0
    if level.bad_miss is not None:
        bad_miss = test.chance_up_to(min(highest_miss, test.dc - level.bad_miss))
    found: dict[Result, float] = {
        "critical": bad_miss,
        "failure": miss - bad_miss,
        "success": 1 - miss,
    }
    return {result: chance for result, chance in found.items() if chance}


def adds_a_rise(rules: DoseRuleset, result: Result) -> bool:
    return bool(rules.dc_rise) and (rules.rise_on == "save" or result == "success")


def gain_on(rules: DoseRuleset, level: DoseLevel, result: Result) -> Gain | None:
    """Returns what a result rolls. A tick with no DC counts as a failure."""
    if result == "success":
        return Gain(rules.read_dice(level.gain), halved=True) if level.half_on_pass else None
    if result == "critical" and level.bad_gain not in (None, ""):
        return Gain(rules.read_dice(str(level.bad_gain)))
    return Gain(rules.read_dice(level.gain))


def next_gains(
    rules: DoseRuleset, level: DoseLevel, character: DoseCharacter, protection: Protection
) -> list[tuple[Gain, float]]:
    """Returns what their next tick could roll, each with its chance."""
    possible: dict[Result, float] = {"failure": 1}
    if level.dc is not None:
        possible = chances(rules, level, next_save(rules, level, character, protection))
    gains = ((gain_on(rules, level, result), chance) for result, chance in possible.items())
    return [(gain, chance) for gain, chance in gains if gain]


def dose_after(level: DoseLevel, dose: int, amount: int, ticks: int = 1) -> int:
    return max(dose, amount) if level.at_least else dose + amount * ticks


def fixed_amount(rules: DoseRuleset, level: DoseLevel, protection: Protection) -> int | None:
    """Returns what each tick gives, if it takes no dice at all."""
    dice = rules.read_dice(level.gain)
    return None if dice.terms or level.dc is not None else protection.lets_through(dice.constant)


def highest_gain(rules: DoseRuleset, level: DoseLevel) -> int:
    return max(0, *(rules.read_dice(gain).high for gain in (level.gain, level.bad_gain or 0)))


def could_kill(
    rules: DoseRuleset, level: DoseLevel, character: DoseCharacter, protection: Protection
) -> bool:
    """Returns whether their next tick could, or an instant dose with any tick of its round."""
    instant = character.instant_dose(level)
    if not instant:
        return _tick_could_kill(rules, level, character, protection)
    if _tick_could_kill(rules, instant, character, protection):
        return True
    most = protection.lets_through(highest_gain(rules, instant))
    dosed = structs.replace(character, dose=character.dose + most)
    ticks_too = character.rounds_to_tick(level) == 1
    return ticks_too and _tick_could_kill(rules, level, dosed, protection)


def _tick_could_kill(
    rules: DoseRuleset, level: DoseLevel, character: DoseCharacter, protection: Protection
) -> bool:
    thresholds = zip(rules.thresholds(character.stats), rules.stages, strict=True)
    fatal = min((at for at, stage in thresholds if stage.dead), default=None)
    # Most ticks are nowhere near, and this is much the cheaper question.
    if fatal is None or dose_after(level, character.dose, highest_gain(rules, level)) < fatal:
        return False
    gains = next_gains(rules, level, character, protection)
    amounts = {amount for gain, _ in gains for amount, _ in gain.amounts(protection)}
    doses = (dose_after(level, character.dose, n) for n in sorted(amounts, reverse=True))
    return any(rules.kills(character.stats, dose) for dose in doses)
