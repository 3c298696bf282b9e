"""The order of what falls at one instant, and the timers that wait for the absent."""

import pytest

from rules.actions.roster import SetPresence
from rules.actions.spells import TakeDamage
from rules.actions.time import Wait
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.play import play
from rules.engine.state import Options, Running
from rules.gear import Gear, Item
from rules.mechanics.disease.character import Sickness
from rules.units.clock import DAY, HOUR
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES, fated


def test_a_cure_comes_before_a_sickness_that_is_due_at_the_same_instant():
    world = world_of(RULES["ground-zero"], StatBlock("a", con=14))
    world.characters["a"].sickness = Sickness("severe", HOUR)
    world.characters["a"].cure_at = HOUR
    outcome = play(world, RULES["ground-zero"], Wait(HOUR), Cup({}, fated(0)))
    assert ([event.kind for event in outcome.events], outcome.world.party[0].con) == (["cured"], 14)


def test_a_dose_and_a_slow_cure_wait_for_an_absent_character():
    world = world_of(RULES["ground-zero"], StatBlock("a"))
    pills = Gear("Pills", doses=1, save_bonus=2, lasts="4 hours")
    world.characters["a"].gear = [Item("pills", pills, until=4 * HOUR)]
    world.characters["a"].cure_at = HOUR
    for action in (SetPresence("a", "absent"), Wait(DAY), SetPresence("a", "present")):
        world = play_out(world, RULES["ground-zero"], action, fated(0))
    assert (world.party[0].gear[0].until, world.party[0].cure_at) == (DAY + 4 * HOUR, DAY + HOUR)


@pytest.mark.parametrize(("edition", "dc"), [("2014", 50), ("2024", 30)])
def test_only_the_2024_rules_cap_concentration(edition, dc):
    world = world_of(RULES["d20-modern-5e"], StatBlock("a"), options=Options(exhaustion=edition))
    world.campaign.spells = [Running("s", "Ward", "text", "a", HOUR, concentration=True)]
    (ask,) = play(world, RULES["d20-modern-5e"], TakeDamage("a", 100), Cup({}, None, "saves")).owed
    assert ask.test.dc == dc
