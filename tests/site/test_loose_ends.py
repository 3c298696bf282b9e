"""When something leaves the game, nothing that hung on it is left dangling."""

from campaigns import models
from campaigns.core.commit import play
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import copy_ruleset
from rules.actions.correction import Correct
from rules.actions.gear import GiveGear, UseGear
from rules.actions.maps import DeleteMap, SaveZones
from rules.actions.monsters import DismissFoes, Foes
from rules.actions.spells import Cast
from rules.actions.time import Group, Spend, Wait
from rules.engine.character import StatBlock
from rules.gear import Gear
from rules.space.maps import Spot, Zone
from rules.spells.spell import Spell
from rules.units.clock import DAY
from tests.played import answer_all
from tests.table import text_of

CLOUD = Spell("Cloud", effect="zone", duration="1 minute", radius=10)


def test_a_deleted_map_takes_its_zones_off_those_who_had_no_token(fifth):
    fifth.add_map()
    fifth.do(SaveZones((Zone(models.random_id(), "Lab", "area", "lightly-irradiated"),)))
    at = Spot(fifth.map, (5, 5))
    fifth.do(Cast(models.random_id(), CLOUD, None, 1, targets=fifth.who("Ada"), at=at))
    assert "In Cloud" in fifth.dashboard()
    fifth.do(DeleteMap(fifth.map, "Field"))
    assert fifth["Ada"].inside == []
    assert "In Cloud" not in fifth.dashboard()


def test_a_dismissed_foes_zone_ends_with_its_spell(fifth):
    ghoul = Foes((models.random_id(),), StatBlock("Ghoul"))
    fifth.do(Cast(models.random_id(), Spell("Poke"), None, 1, foes=ghoul))
    fifth.do(Cast(models.random_id(), CLOUD, ghoul.ids[0], 1, targets=fifth.who("Steven")))
    fifth.do(DismissFoes(ghoul.ids))
    assert (fifth.world.zones, fifth.world.campaign.spells) == ({}, [])
    assert "the monster is dismissed" in fifth.dashboard()


def test_a_ritual_that_is_cut_short_says_so(fifth):
    fifth.configure(dice="gm")
    fifth.do(Spend((Group(fifth.who("Steven"), 5, "lightly-irradiated"),), hold=True))
    entry = fifth.do(
        Cast(models.random_id(), Spell("Rite", ritual=True), fifth.ids["Ada"], 1, ritual=True)
    )
    assert "Stop here" not in fifth.dashboard()
    play.stop_here(fifth.submission(), entry.pk)
    answer_all(fifth.campaign)
    assert "The ritual is broken off" in fifth.dashboard()


def test_a_dose_ends_at_death_and_does_not_pull_the_clock_back(fifth):
    key, steven = models.random_id(), fifth.ids["Steven"]
    fifth.do(GiveGear((steven,), key, Gear("Pill", doses=1, save_bonus=2, lasts="1 hour")))
    for action in (
        UseGear(steven, key, "Pill", steven),
        Correct(steven, dead=True),
        Wait(DAY),
        Correct(steven, dead=False),
    ):
        fifth.do(action)
    fifth.expose("Ada", "lightly-irradiated", 1, save=[20])
    assert {event.at for event in fifth.scene.last_events} == {DAY + 1}


def test_an_edit_reaches_unticked_gear_but_spares_a_redo(fifth, gm):
    suit = models.Gear(name="Suit", mechanic="exhaustion", save_bonus=2)
    services.save_gear(suit, gm)
    fifth.post("gear", gear=suit.pk, who=fifth.who("Ada"))
    fifth.campaign.gear.remove(suit)
    entry = play.undo(fifth.submission(), fifth.do(Wait(DAY)).pk)
    suit.save_bonus = 3
    assert [delay.campaign for delay in services.save_gear(suit, gm)] == ["Ashfall"]
    play.redo(fifth.submission(), entry.pk)
    assert fifth["Ada"].gear[0].gear.save_bonus == 3


def test_a_deleted_accounts_ruleset_is_offered_to_admins_alone(gm, outsider, admin, sign_in):
    copy_ruleset(models.Ruleset.objects.get(built_in="ground-zero"), gm)
    gm.delete()
    offered = ["(homebrew)" in text_of(sign_in(user).get("/")) for user in (outsider, admin)]
    assert offered == [False, True]
