import pytest
from msgspec import structs

from campaigns.wasteland.dilemma import HARSHNESSES, Wish, generate
from campaigns.wasteland.land import SIZES
from campaigns.wasteland.tables import SKETCHES
from rules.engine.state import CampaignState, World
from rules.homebrew.library import BUILT_IN, built_in
from rules.space.geometry import holds

pytestmark = pytest.mark.slow
EMPTY = World(CampaignState())


def made(ruleset="ground-zero", size="region", harshness="harsh", seed="1"):
    return generate(EMPTY, built_in(ruleset), Wish(size, harshness, seed))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "wasteland-rads"])
def test_the_way_through_grows_riskier_and_the_way_round_stays_clean_and_long(ruleset, size):
    wastelands = [made(ruleset, size, harshness, seed="7") for harshness in HARSHNESSES]
    for wasteland in wastelands:
        assert wasteland.band.low <= wasteland.danger <= wasteland.band.high
        assert max(odds.fail or odds.gain("gained") for odds in wasteland.through.odds.values()) > 0
        assert not wasteland.around.exposed
        assert wasteland.around.rounds >= 1.5 * wasteland.through.rounds
    rough, harsh, brutal = (wasteland.danger for wasteland in wastelands)
    assert rough < harsh < brutal


def test_a_seed_gives_the_same_map_and_another_seed_does_not():
    assert made(seed="crow").adventure == made(seed="crow").adventure != made(seed="rook").adventure


@pytest.mark.parametrize("seed", "123456")
def test_it_holds_all_that_an_adventure_needs(seed):
    adventure = made(size="valley", seed=seed).adventure
    kinds = [zone.kind for zone in adventure.zones]
    assert {"wall", "slow", "area", "source"} <= set(kinds)
    assert any(zone.spread == "crater" for zone in adventure.zones)
    assert 6 <= len(adventure.places[2:]) <= 8
    assert len({place.name for place in adventure.places}) == len(adventure.places)
    assert all(place.text and place.notes for place in adventure.places)
    assert sum(place.shelter for place in adventure.places) >= 2
    assert any(one.level for place in adventure.places for one in place.provisions)
    assert any(zone.artifact for zone in adventure.zones)
    assert [creature.foe for creature in adventure.creatures] == [True]
    assert [place.revealed for place in adventure.places[:3]] == [True, True, False]
    assert not any(zone.revealed for zone in adventure.zones if zone.level)
    lying = [zone for zone in adventure.zones if zone.level and zone.drawn and not zone.is_storm]
    assert not any(holds(zone, place.at) for zone in lying for place in adventure.places[:2])


def test_some_have_a_storm_which_comes_only_when_the_long_way_would_be_over():
    wastelands = [made(seed=str(seed)) for seed in range(8)]
    storms = [(one, zone) for one in wastelands for zone in one.adventure.zones if zone.is_storm]
    assert 0 < len(storms) < len(wastelands)
    assert all(zone.starts > one.around.rounds for one, zone in storms)


@pytest.mark.parametrize("ruleset", BUILT_IN)
def test_every_built_in_ruleset_gets_a_clean_way_round(ruleset):
    wasteland = made(ruleset)
    assert wasteland.through.exposed
    assert not wasteland.around.exposed


@pytest.mark.parametrize("ruleset", ["ground-zero", "wasteland-rads"])
def test_homebrew_with_one_level_is_enough(ruleset):
    rules = built_in(ruleset)
    rules = structs.replace(rules, levels=rules.levels[1:2])
    adventure = generate(EMPTY, rules, Wish("valley", "brutal", "1")).adventure
    assert {zone.level for zone in adventure.zones} == {None, rules.levels[0].key}


def test_every_setting_has_a_place_for_each_role():
    settings = {sketch.setting for sketch in SKETCHES.others}
    found = {(sketch.setting, sketch.role) for sketch in SKETCHES.others}
    assert len(settings) == 10
    assert found == {
        (setting, role)
        for setting in settings
        for role in ("shelter", "taint", "loot", "monster", "plain")
    }


def test_the_way_round_is_long_even_where_it_would_end_just_before_a_night():
    wasteland = made(harshness="rough", seed="65")
    assert wasteland.around.rounds >= 1.5 * wasteland.through.rounds
