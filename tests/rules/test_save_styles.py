"""The odds of each style of save, held against icepool's."""

from functools import cache

import icepool
import pytest
from msgspec import structs

from rules.actions.time import Group, Spend
from rules.engine.character import StatBlock
from rules.errors import RuleError
from rules.odds.forecast import Forecaster
from tests.dose_rules import STYLED, USUAL_NUMBERS, dose_ruleset
from tests.rules.playing import world_of

THREE_UNDER = structs.replace(STYLED["under"], save_dice="3d6")
TICKS = 4


def one_throw(rules, number, change):
    if rules.save_style == "wild":
        own, wild = (icepool.d(sides).explode(depth=20) for sides in (number, 6))
        return icepool.highest(own, wild) + change
    if rules.save_style == "pool":
        return max(1, number + change) @ icepool.Die([0, 0, 0, 0, 0, 1])
    count, sides = map(int, rules.save_dice.split("d"))
    dice = count @ icepool.d(sides)
    return number + change + (dice if rules.save_style == "over" else -dice)


def with_icepool(rules, level, number, advantage):
    @cache
    def tick(dose, rises):
        if dose >= 5:
            return dose, rises
        once = one_throw(rules, number, -1 if 1 <= dose < 3 else 0)
        choose = {1: icepool.highest, -1: icepool.lowest}.get(advantage - (dose >= 3))
        dc = level.dc + rises * rules.dc_rise
        total = choose(once, once) if choose else once
        gain = total.map(lambda n: (n < dc) + (n <= dc - (level.bad_miss or 10**6))).simplify()
        return gain.map(lambda n: (dose + n, rises + 1))

    return icepool.Die([(0, 0)]).map(tick, repeat=TICKS, star=True).marginals[0]


@pytest.mark.parametrize(("advantage", "rise"), [(False, 0), (True, 1)])
@pytest.mark.parametrize("key", ["low", "high"])
@pytest.mark.parametrize(
    ("rules", "number"),
    [
        *((STYLED[style], number) for style, number in USUAL_NUMBERS.items()),
        (THREE_UNDER, 12),
        (STYLED["wild"], 4),
        (STYLED["pool"], 1),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_the_odds_agree_with_icepool(rules, number, key, advantage, rise):
    rules = structs.replace(rules, dc_rise=rise)
    level = rules.level(key)
    world = world_of(rules, StatBlock("a", save=number, advantage=advantage))
    stay = Spend((Group(("a",), TICKS * level.every, key),))
    odds = Forecaster(world, rules, None).odds(stay, ["a"])["a"]
    doses = with_icepool(rules, level, number, advantage)
    stages = doses.map(lambda dose: sum(dose >= at for at in (1, 3, 5)))
    expected = [*(float(stages.probability(n)) for n in range(4)), float(doses.mean())]
    assert not odds.plays
    assert [*odds.spread, odds.gain("dose")] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"save_style": "wild", "naturals": True}, "only when rolling over on 1d20"),
        ({"save_dice": "2d6", "drains_con": True}, "only when rolling over on 1d20"),
        ({"save_dice": "2d6+1"}, "with nothing added"),
        ({"save_dice": "1d6+1d8"}, "dice of one size"),
        ({"save_style": "sideways"}, "sideways"),
    ],
)
def test_what_cannot_be_rolled_is_refused(settings, cause):
    with pytest.raises(RuleError, match=cause):
        dose_ruleset({"Low": {"every": 1, "dc": 4, "gain": "1"}}, **settings)
