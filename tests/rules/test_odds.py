"""The exact odds, held against many seeded plays through the real engine."""

import random

import pytest
from msgspec import structs

from rules.actions.spells import Cast
from rules.actions.time import Group, Spend
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.play import play
from rules.engine.state import Options
from rules.gear import Gear, Item
from rules.homebrew.library import built_in_spells
from rules.mechanics.disease.character import PendingDamage, Sickness
from rules.mechanics.grid.character import ExposureDay
from rules.odds.base import Budget, OverBudgetError
from rules.odds.forecast import Forecaster, longest_stay, simulate
from rules.space.maps import Map, March, Zone
from rules.units.clock import DAY, HOUR
from tests.rules.playing import world_of
from tests.strategies import RULES
from tests.tiers import first_quick

GROUND_ZERO, FIFTH = RULES["ground-zero"], RULES["d20-modern-5e"]
HOMEBREW = structs.replace(
    GROUND_ZERO,
    severities=tuple(
        structs.replace(
            s, dc=13, incubation="1d3", pass_damage="1d3-1", fail_damage="2d4-3", drain=True
        )
        for s in GROUND_ZERO.severities
    ),
)
PLAYS = 1500
SUIT = Item("suit", Gear("Suit", save_bonus=3, advantage=True))
PILLS = Item("pills", Gear("Pills", doses=1, save_bonus=9, lasts="2 days"), until=2 * DAY)


def seeded():
    draw = random.Random(7).random
    return lambda _who, _purpose, sides: int(draw() * sides) + 1


def someone(options=None, rules=GROUND_ZERO, **state):
    world = world_of(rules, StatBlock("a", con=14, save=4), options=options)
    world.characters["a"] = structs.replace(world.characters["a"], **state)
    return world


def stay(level, rounds):
    return Spend((Group(("a",), rounds, level),))


def exact(world, rules, action):
    odds = Forecaster(world, rules, None, Budget(10**7), 10**6).odds(action, ["a"])["a"]
    assert not odds.plays
    return odds


def assert_agree(odds, played):
    def near(chance):
        return pytest.approx(chance, abs=4 * (chance * (1 - chance) / PLAYS) ** 0.5 + 2 / PLAYS)

    assert sum(odds.spread) == pytest.approx(1)
    assert [played.fail, *played.spread] == [
        near(max(0, min(1, p))) for p in (odds.fail, *odds.spread)
    ]
    assert dict(played.gains) == pytest.approx(dict(odds.gains), abs=0.25)


def test_one_moderate_save_kills_46_percent_of_the_time():
    assert round(exact(someone(), GROUND_ZERO, stay("high", 100)).death, 2) == 0.46


CASES = {
    "healthy": (GROUND_ZERO, someone(), stay("high", 10)),
    "drain": (GROUND_ZERO, someone(gear=[SUIT]), stay("lethal", 100)),
    "a dose that wears off": (GROUND_ZERO, someone(gear=[PILLS]), stay("high", 100)),
    "already sick": (
        GROUND_ZERO,
        someone(damage=3, drain=1, care=5, sickness=Sickness("low", 5 * HOUR, False, 1)),
        stay("severe", 5),
    ),
    "damage to come and a cure": (
        GROUND_ZERO,
        someone(pending=[PendingDamage("severe", 2 * HOUR)], cure_at=30 * HOUR),
        stay("severe", 50),
    ),
    "an open day": (
        GROUND_ZERO,
        someone(day=ExposureDay(HOUR, {"high": 8}, 8, False, "low", "high", 1)),
        stay("severe", HOUR + 5),
    ),
    "homebrew, over two days": (HOMEBREW, someone(), stay("moderate", DAY + 50)),
    "a week of exhaustion": (
        FIFTH,
        someone(rules=FIFTH, gear=[SUIT]),
        stay("moderately-irradiated", 7 * DAY),
    ),
    "worn out, 2024": (
        FIFTH,
        someone(Options(exhaustion="2024", critical="miss-by-5"), FIFTH, other_exhaustion=2),
        stay("heavily-irradiated", DAY + 5),
    ),
}


@pytest.mark.parametrize("case", first_quick(CASES))
def test_exact_odds_agree_with_play(case):
    rules, world, action = CASES[case]
    played = simulate(world, rules, action, ["a"], seeded(), Budget(10**9), PLAYS)["a"]
    assert_agree(exact(world, rules, action), played)


def test_a_journeys_odds_count_its_camps():
    world = someone(rules=FIFTH)
    world.maps["m"] = Map("m", "Map", 9e4, 9e4, 5)
    world.zones["z"] = Zone(
        "z", "z", "area", "moderately-irradiated", "m", centre=(0, 0), radius=9e4
    )
    walk = Spend((Group(("a",), march=March("m", ((0, 0), (24_000, 0)), 1, 8)),))
    played = simulate(world, FIFTH, walk, ["a"], seeded(), Budget(10**9), PLAYS)["a"]
    assert_agree(exact(world, FIFTH, walk), played)


@pytest.mark.parametrize("key", ["rutherfords-withering-beam", "oppenheimers-scorched-earth"])
def test_a_spells_odds_agree_with_play(key):
    world, roller = someone(rules=FIFTH, other_exhaustion=3), seeded()
    cast = Cast("id", built_in_spells()[key][1], None, 9, ("a",), dc=12, attack=5, ac=13)
    ends = [play(world, FIFTH, cast, Cup({}, roller)).world.characters["a"] for _ in range(PLAYS)]
    found = [sum(end.exhaustion == level for end in ends) / PLAYS for level in range(7)]
    assert found == pytest.approx(exact(world, FIFTH, cast).spread, abs=0.045)


def test_a_tangled_plan_is_simulated_and_says_so():
    plan = stay("moderate", 3 * DAY)
    rough = Forecaster(someone(), GROUND_ZERO, seeded(), exact_steps=100).odds(plan, ["a"])["a"]
    assert rough.plays == 1000
    assert rough.death == pytest.approx(
        exact(someone(), GROUND_ZERO, plan).death, abs=1.5 * rough.margin
    )


def test_work_stops_at_the_budget():
    with pytest.raises(OverBudgetError):
        Forecaster(someone(), GROUND_ZERO, seeded(), Budget(500)).odds(
            stay("mild", 99 * DAY), ["a"]
        )


def test_the_longest_stay_counts_todays_total():
    world = someone(day=ExposureDay(DAY, {"high": 4}, 4, False, "low", "high", 1))
    asker = Forecaster(world, GROUND_ZERO, seeded())
    limit = longest_stay(asker, world.characters["a"], "high", lambda odds: odds.death <= 0.05)
    assert (limit.rounds, limit.is_floor) == (6, False)
