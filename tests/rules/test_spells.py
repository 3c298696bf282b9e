import pytest
from msgspec import structs

from rules.actions.gear import GiveGear, UseGear
from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.monsters import DismissFoes, Foes
from rules.actions.roster import SetPresence
from rules.actions.spells import Cast, TakeDamage
from rules.actions.time import Group, Spend, Wait
from rules.engine.character import StatBlock
from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew.library import built_in_spells
from rules.mechanics.disease.play import TreatInjury
from rules.space.detection import detect
from rules.space.hazards import all_parts_at
from rules.space.maps import Map, March, Spot, Zone
from rules.space.surroundings import Surroundings
from rules.spells.spell import Spell
from rules.units.clock import DAY, HOUR
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES
from tests.table import loaded

FIFTH, GROUND_ZERO = RULES["d20-modern-5e"], RULES["ground-zero"]
SPELLS = {spell.effect: spell for _, spell in built_in_spells().values()}
CORE = Zone("core", "Core", "source", "heavily-radioactive", "m", centre=(0, 0), radius=500)


def played(*actions, rules=FIFTH, **faces):
    world, roller = world_of(rules, StatBlock("a", con=30), StatBlock("b", con=30)), loaded(**faces)
    for action in (SaveMap(Map("m", "Map", 1000, 1000, 5)), *actions):
        world = play_out(world, rules, action, roller)
    return world


def cast(effect, caster="a", **details):
    spell = SPELLS.get(effect, effect)
    return Cast(spell.name[:4], spell, caster, spell.level, **details)


def put(who, x):
    return Put((who,), Spot("m", (x, 0)))


def exposed(world, who):
    day = world.characters[who].day
    return day.rounds if day else 0


def test_a_field_moves_with_its_caster():
    march = Spend((Group(("a",), march=March("m", ((100, 0), (200, 0)), 5)),))
    world = played(SaveZones((CORE,)), put("b", 150), cast("shield"), march, save=[20, 20])
    assert (exposed(world, "a"), exposed(world, "b")) == (0, 15)


def test_with_no_map_a_field_covers_whoever_is_ticked():
    stay = Spend((Group(("a", "b"), HOUR + 7, "lightly-irradiated"),))
    assert exposed(played(cast("shield", targets=("b",)), stay, save=[20, 20]), "b") == 7


def test_an_absent_casters_spell_keeps_its_time():
    away, back = SetPresence("a", "absent"), SetPresence("a", "present")
    assert played(cast("shield"), away, Wait(DAY), back).campaign.spells[0].ends == DAY + HOUR


def test_a_second_concentration_spell_or_a_sword_ends_the_first():
    assert [s.effect for s in played(cast("shield"), cast("detect")).campaign.spells] == ["detect"]
    assert not played(cast("shield"), TakeDamage("a", 30), concentration=[14]).campaign.spells
    assert played(cast("shield"), TakeDamage("a", 30), concentration=[15]).campaign.spells


def test_a_ritual_takes_ten_minutes_before_its_own():
    assert played(cast("detect", ritual=True)).campaign.spells[0].ends == 200


def test_a_suppressed_creature_saves_each_round_and_then_glows_again():
    beast = structs.replace(CORE, creature_save=2)
    quell = cast("suppress", source="core", dc=15)
    world = played(SaveZones((beast,)), put("b", 9), quell, Wait(10), spell_save=[3, 12, 13])
    assert (exposed(world, "b"), world.campaign.spells) == (7, [])


def test_a_suppressed_creature_cannot_deal_radiation_damage():
    with pytest.raises(RuleError, match="cannot deal radiation damage"):
        played(cast("suppress", targets=("b",)), cast("attack", "b", targets=("a",), ac=1))


def test_detection_finds_near_sources_but_not_through_a_barrier():
    def found(x, **changes):
        world = played(SaveZones((structs.replace(CORE, radius=5, **changes),)), put("a", x))
        finding = detect(Surroundings(world, FIFTH), world.characters["a"], 30)
        return finding.present, sorted((zone.name, zone.level) for zone in finding.sources)

    assert found(30) == (True, [("Core", "heavily-radioactive")])
    assert (found(34), found(36), found(20, barrier=True)) == ((True, []), (False, []), (False, []))


def test_a_blast_strikes_quick_foes_and_can_leave_a_crater():
    foes, spot = Foes(("f", "g"), StatBlock("Ghoul", save=30)), Spot("m", (0, 0))
    blast = cast("area", dc=15, foes=foes, at=spot, level="moderately-irradiated")
    world = played(blast, spell=[2] * 30, spell_save=[9, 9], save=[9, 9])
    assert [(c.name, c.hp_lost) for c in world.everyone[2:]] == [("Ghoul 1", 30), ("Ghoul 2", 30)]
    rings = all_parts_at(world.zones.values(), FIFTH, 0)
    assert (len(world.party), [ring.radius for ring in rings]) == (2, [25, 50])
    assert len(play_out(world, FIFTH, DismissFoes(("f", "g")), None).characters) == 2


def test_a_conjured_zone_goes_when_its_spell_does():
    fog = Spell("Fog", 1, duration="1 minute", effect="zone", radius=20)
    world = played(put("b", 5), cast(fog, at=Spot("m", (0, 0))), Wait(50), save=[20])
    assert (exposed(world, "b"), world.zones) == (10, {})


def test_gear_on_cells_stops_inside_a_field():
    world = played(GiveGear(("a",), "k", Gear("Meter", cells=True, geiger=True)), cast("shield"))
    assert Surroundings(world, FIFTH).working_gear(world.characters["a"]) == []


def test_a_dose_protects_until_it_wears_off_and_then_runs_out():
    pills = Gear("Pills", doses=1, immunity=2, lasts="1 hour")
    stay = Spend((Group(("a",), HOUR + 3, "moderately-irradiated"),))
    world = played(GiveGear(("b",), "k", pills), UseGear("b", "k", "Pills", "a"), stay, save=[20])
    assert (exposed(world, "a"), [c.gear for c in world.party]) == (3, [[], []])


def test_a_slow_cure_ends_the_sickness_when_it_is_due():
    serum = Gear("Serum", doses=1, cures=True, cure_delay="2 hours")
    start = [Spend((Group(("a",), 12, "moderate"),)), GiveGear(("a",), "k", serum)]
    start.append(UseGear("a", "k", "Serum", "a"))
    for rounds, sick in ((2 * HOUR - 1, True), (2 * HOUR, False)):
        world = played(*start, Wait(rounds), rules=GROUND_ZERO, save=[2], incubation=[6] * 3)
        assert bool(world.characters["a"].sickness) == sick


def test_a_healers_ranks_count_for_one_daily_save():
    story = (
        Spend((Group(("a",), 12, "moderate"),)),
        TreatInjury("a", "b", 5, 7),
        Wait(2 * DAY + 3 * HOUR),
    )
    dice = {"save": [2, 9, 9], "incubation": [1] * 3, "damage": [3, 3], "treat_injury": [10]}
    assert played(*story, rules=GROUND_ZERO, **dice).characters["a"].damage == 2
