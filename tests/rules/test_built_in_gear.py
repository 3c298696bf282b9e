"""Each built-in item, held against the odds of each ruleset that offers it."""

import pytest
from msgspec.structs import replace

from rules.actions.gear import GiveGear, UseGear
from rules.actions.health import Hit
from rules.actions.time import Group, Spend, Wait
from rules.engine.character import StatBlock
from rules.homebrew.library import BUILT_IN, MADE_FOR, built_in, built_in_gear, fits
from rules.odds.forecast import Forecaster
from rules.units.clock import HOUR
from tests.rules.playing import play_out, world_of

GEAR = built_in_gear()
MINUTE = 10


def kit(rules):
    return {
        key: gear
        for key, (mechanic, gear) in GEAR.items()
        if mechanic == rules.mechanic and fits(gear, MADE_FOR.get(key, ()), rules)
    }


def shields(gear):
    return gear.save_bonus or gear.advantage or gear.immunity or gear.reduction or gear.resistance


def offered(wanted):
    return [(name, key) for name in BUILT_IN for key, g in kit(built_in(name)).items() if wanted(g)]


def middling(_who, _purpose, sides):
    return sides // 2 + 1


def equipped(rules, *keys, world=None):
    """Ada has these, and has taken a dose of each that has any."""
    world = world or world_of(rules, StatBlock("Ada", con=12, save=4))
    for key in keys:
        gear = GEAR[key][1]
        world = play_out(world, rules, GiveGear(("Ada",), key, gear), middling)
        if gear.doses:
            world = play_out(world, rules, UseGear("Ada", key, gear.name, "Ada"), middling)
    return world


def odds(rules, action, *keys):
    return Forecaster(equipped(rules, *keys), rules, middling).odds(action, ["Ada"])["Ada"]


def stay(level, rounds):
    return Spend((Group(("Ada",), rounds, level=level),))


def harm(rules, level, *keys):
    """The count to expect from one interval, or else the chance of failing the save for an hour."""
    if rules.mechanic == "dose":
        return odds(rules, stay(level.key, level.every), *keys).gain("dose")
    return odds(rules, stay(level.key, HOUR), *keys).fail


@pytest.mark.parametrize(("name", "key"), offered(shields))
def test_protection_helps_and_leaves_the_worst_level_harmful(name, key):
    rules = built_in(name)
    bare, covered = ([harm(rules, lv, *keys) for lv in rules.levels] for keys in ((), (key,)))
    assert all(after <= before + 1e-9 for before, after in zip(bare, covered, strict=True))
    assert any(after < before * 0.75 for before, after in zip(bare, covered, strict=True))
    assert covered[-1] > bare[-1] * 0.4


@pytest.mark.parametrize(("name", "key"), offered(lambda gear: gear.strength))
def test_a_radioactive_thing_does_harm_but_does_not_kill_in_rounds(name, key):
    rules = built_in(name)
    assert odds(rules, Wait(MINUTE), key).death < 0.001
    evening = odds(rules, Wait(8 * HOUR), key)
    assert evening.fail or evening.gain("dose")
    if GEAR[key][1].doses or GEAR[key][1].strength == 1:
        assert evening.death < 0.1


@pytest.mark.parametrize(("name", "key"), offered(lambda gear: gear.removes))
def test_medicine_takes_some_of_a_small_count_and_leaves_some(name, key):
    rules = built_in(name)
    world = play_out(equipped(rules), rules, Hit(("Ada",), "4"), middling)
    assert equipped(rules, key, world=world).characters["Ada"].dose == 2


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_ruleset_has_a_counter_protection_and_medicine(name):
    items = kit(built_in(name)).values()
    assert any(gear.geiger for gear in items)
    assert any(shields(gear) and not gear.doses for gear in items)
    assert any(gear.treats and not gear.purges for gear in items)
    assert any(gear.purges for gear in items)


def test_every_item_is_offered_somewhere():
    assert {key for _, key in offered(bool)} == GEAR.keys() >= MADE_FOR.keys()


@pytest.mark.parametrize(
    ("key", "failures"),
    [("ordinary-armour", [0, 0.4, 0.65, 0.95]), ("advanced-armour", [0, 0, 0.55, 0.95])],
)
def test_starfinders_armour_gives_the_books_odds(key, failures):
    rules = built_in("starfinder-1e")
    found = [odds(rules, stay(level.key, 1), key).fail for level in rules.levels]
    assert found == pytest.approx(failures)


@pytest.mark.parametrize(
    ("key", "rads"), [("vacc-suit", 1110), ("hostile-environment-suit", 871.944444)]
)
def test_a_cepheus_suit_comes_off_the_instant_and_the_hourly_dose(key, rads):
    found = odds(built_in("cepheus"), stay("severe-source", HOUR), key)
    assert found.gain("dose") == pytest.approx(rads)


def test_a_copy_keeps_its_kit_until_its_numbers_change():
    original = built_in("wasteland-rads")
    renamed = tuple(replace(level, name=level.name.upper()) for level in original.levels)
    assert kit(replace(original, name="Ours", levels=renamed)) == kit(original)
    in_ones = replace(original, levels=tuple(replace(level, gain="1") for level in renamed))
    names = {gear.name for gear in kit(in_ones).values()}
    assert names == {"Geiger counter", "Dosimeter", "Chelation drip", "Purgative"}


def test_gear_that_counts_levels_needs_a_worse_one():
    fifth = built_in("d20-modern-5e")
    only_one = kit(replace(fifth, levels=fifth.levels[-1:])).values()
    assert only_one
    assert not any(gear.immunity or gear.strength for gear in only_one)
