"""The dose mechanic's exact odds, held against every way that the dice can fall in the engine."""

from collections import defaultdict
from functools import partial
from itertools import product

import msgspec
import pytest

from rules.actions.health import Hit
from rules.actions.time import Group, Spend, Wait
from rules.dice.cup import Cup, Test
from rules.engine.character import Rest, StatBlock
from rules.engine.game import Stops
from rules.engine.play import play
from rules.gear import Gear, Item
from rules.mechanics.dose import chain, ticks
from rules.odds.base import Budget, OverBudgetError, results
from rules.odds.forecast import Forecaster, longest_stay
from rules.space.maps import Zone
from rules.units.clock import DAY, HOUR, NIGHT
from tests.dose_rules import dose_ruleset
from tests.rules.playing import world_of
from tests.strategies import RULES, fated


class OutOfFacesError(Exception):
    pass


def every_play(world, rules, action, faces=()):
    """Each outcome with its chance."""
    left = iter(faces)

    def roller(_who, _purpose, sides):
        for face in left:
            return face
        raise OutOfFacesError(sides)

    try:
        yield play(world, rules, action, Cup({}, roller), Stops(alarms=())), 1
    except OutOfFacesError as wanted:
        (sides,) = wanted.args
        for face in range(1, sides + 1):
            for outcome, chance in every_play(world, rules, action, (*faces, face)):
                yield outcome, chance / sides


def brute_force(world, rules, actions):
    """Plays that have come to the same state are merged after each action."""
    states = {None: (world, False, 1)}
    for action in actions:
        merged = {}
        for before, failed, chance in states.values():
            for outcome, share in every_play(before, rules, action):
                fails = failed or any(
                    getattr(e, "result", "success") != "success" for e in outcome.events
                )
                key = msgspec.json.encode(outcome.world.party), fails
                merged[key] = outcome.world, fails, merged.get(key, (0, 0, 0))[2] + chance * share
        states = merged
    found = defaultdict(float)
    for after, failed, chance in states.values():
        (character,) = after.party
        found[rules.stage_number(character.stats, character.dose)] += chance
        for name, value in (("fail", failed), ("death", character.dead), ("dose", character.dose)):
            found[name] += chance * value
    return found


def assert_agrees(world, rules, action, steps):
    odds = Forecaster(world, rules, None).odds(action, ["a"])["a"]
    found = dict(enumerate(odds.spread)) | {"fail": odds.fail, "death": odds.death}
    expected = dict.fromkeys(found, 0) | brute_force(world, rules, steps)
    assert not odds.plays
    assert found | {"dose": odds.gain("dose")} == pytest.approx(expected, abs=1e-9)


def someone(rules, dose=0, **stats):
    world = world_of(rules, StatBlock("a", **{"con": 8, "save": 2} | stats))
    world.party[0].dose, world.party[0].clear_since = dose, 0
    return world


@pytest.fixture(params=["by squaring", "tick by tick"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(chain, "MOST_STATES_SQUARED", 600 if request.param == "by squaring" else 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "dose", "stats"),
    [
        ("rising", 1, {}),
        ("passes", 0, {"limit": 40, "save": 6}),
        ("passes", 1, {"limit": 7, "save": -1}),
        ("fixed", 10, {"reduction": 2}),
        ("instant", 0, {}),
        ("instant", 4, {"reduction": 1}),
        ("endless", 0, {"resistance": 25}),
        ("endless", 5000, {}),
    ],
)
def test_two_levels_with_a_rest_and_a_clear_day_between(key, dose, stats, either_way):
    rules, later = RULES[key], DAY + 2
    world = someone(rules, dose, **stats)
    spans = (("low", 0, 2), ("high", later, later + 2), ("low", later + 1, later + 3))
    world.zones = {
        str(n): Zone(str(n), "", level=k, starts=a, ends=b) for n, (k, a, b) in enumerate(spans)
    }
    character = world.party[0]
    character.inside, character.rest = list(world.zones), Rest("night", 0, NIGHT)
    character.gear = [
        Item("p", Gear("Pills", doses=1, save_bonus=3, reduction=int(key == "fixed")), until=1)
    ]
    waits = [1, 1, DAY, 1, 1, 1, 9 * HOUR]
    assert_agrees(world, rules, Wait(sum(waits)), list(map(Wait, waits)))


@pytest.mark.parametrize(
    ("key", "level", "ticks", "dose", "stats"),
    [
        ("pathfinder-1e", "medium", 3, 1, {}),
        ("starfinder-1e", "low", 2, 3, {"advantage": True}),
        ("cepheus", "medium-source", 3, 90, {"reduction": 15}),
        ("wasteland-rads", "searing", 4, 975, {}),
    ],
)
def test_a_built_in(key, level, ticks, dose, stats):
    rules = RULES[key]
    world, every = someone(rules, dose, **stats), rules.level(level).every
    world.zones["z"], world.party[0].inside = Zone("z", "", level=level), ["z"]
    assert_agrees(world, rules, Wait(ticks * every), [Wait(every)] * ticks)


def test_a_one_off_dose():
    rules, hit = RULES["wasteland-rads"], Hit(("a",), "2d6x100")
    assert_agrees(someone(rules, 150, resistance=10), rules, hit, [hit])


def test_a_year_past_the_last_stage_is_still_exact():
    rules = RULES["cepheus"]
    year = Spend((Group(("a",), 365 * DAY, "low-area"),))
    odds = Forecaster(someone(rules), rules, None).odds(year, ["a"])["a"]
    assert (odds.plays, odds.spread[-1]) == (0, pytest.approx(1))
    assert odds.gain("dose") == pytest.approx(365 * 24 * 3.5)


def test_what_is_too_tangled_is_simulated_and_says_so():
    rules, stay = RULES["rising"], Spend((Group(("a",), 4, "high"),))
    exact = Forecaster(someone(rules), rules, None).odds(stay, ["a"])["a"]
    rough = Forecaster(someone(rules), rules, fated(1), exact_steps=0).odds(stay, ["a"])["a"]
    assert rough.plays
    assert rough.spread == pytest.approx(exact.spread, abs=rough.margin)
    assert rough.gain("dose") == pytest.approx(exact.gain("dose"), rel=0.05)


@pytest.mark.parametrize(("key", "level"), [("wasteland-rads", "faint"), ("pathfinder-1e", "low")])
def test_the_longest_stay_is_the_last_round_within_the_risk(key, level):
    rules = RULES[key]
    world = someone(rules, con=14)
    asker = Forecaster(world, rules, None, Budget(80_000))
    limit = longest_stay(asker, world.party[0], level, lambda odds: odds.death <= 0.05)

    def death(rounds):
        stay = Spend((Group(("a",), rounds, level),))
        return Forecaster(world, rules, None).odds(stay, ["a"])["a"].death

    assert (limit.is_floor, limit.margin) == (False, 0)
    assert death(limit.rounds) == limit.odds.death <= 0.05 < death(limit.rounds + 1)


def test_years_of_ticks_that_are_beyond_the_budget_are_given_up_early():
    rules = dose_ruleset({"Hot": {"every": 1, "gain": "1d2"}}, {"Sick": {"at": 1_000_000}})
    years, faces = Spend((Group(("a",), 3650 * DAY, "hot"),)), iter([1] * 20_000)
    with pytest.raises(OverBudgetError):
        Forecaster(someone(rules), rules, lambda *_: next(faces)).odds(years, ["a"])


@pytest.mark.parametrize("naturals", [False, True])
@pytest.mark.parametrize("bad_miss", [None, 1, 5, 30])
def test_a_saves_chances_are_those_of_judging_every_face(naturals, bad_miss):
    level = {"every": 1, "dc": 15, "gain": "1", "bad_miss": bad_miss}
    rules = dose_ruleset({"Low": level}, naturals=naturals)
    low, edges = rules.level("low"), ((), ("gear",))
    for bonus, advantages, disadvantages in product(range(-40, 25), edges, edges):
        test = Test(15, (("", bonus),), advantages, disadvantages)
        judged = results(test, partial(ticks.judge, rules, low, test.dc))
        assert ticks.chances(rules, low, test) == pytest.approx(judged, abs=1e-12)
