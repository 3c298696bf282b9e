"""What becomes of an adventure once it has been played, changed or thrown away."""

import pytest
from msgspec import structs

from campaigns.homebrew.rulesets.services import change_ruleset, create_ruleset
from rules.actions.correction import Replace
from rules.actions.gear import PickUp, PutDown
from rules.actions.maps import Put, SaveZones
from rules.actions.monsters import DismissFoes
from rules.actions.offstage import BringOn
from rules.actions.places import DeletePlace
from rules.actions.time import SetClock, Wait
from rules.units.clock import DAY, HOUR
from tests.adventures.prepared import bring, download, named
from tests.archives import exported, imported
from tests.table import Table, text_of

pytestmark = pytest.mark.slow


@pytest.fixture
def away(gm):
    return Table(gm, "d20-modern-5e", "Away")


def test_deleting_a_map_says_what_becomes_of_its_places_and_of_those_who_wait(home):
    vault = named(home.world.maps, "Vault")
    told = text_of(home.client.post(home.url("delete-map", vault.id), follow=True))
    assert "Deleted Vault and its zones and places. Undo brings them back." in told
    assert "Still listed under Offstage, on no map: Ghoul 1 and Ghoul 2." in told


def test_a_time_that_was_changed_is_wound_back_to_how_it_was_last_set(home, away):
    squall = named(home.world.zones, "Squall")
    later = structs.replace(squall, starts=10 * HOUR, ends=12 * HOUR)
    home.do(SaveZones((later,)))
    home.do(Wait(HOUR))
    home.do(SaveZones((structs.replace(later, radius=60),)))
    home.do(SetClock(DAY))
    home.do(Wait(DAY))
    bring(away, download(home))
    assert named(away.world.zones, "Squall").starts == 10 * HOUR


def test_loot_that_the_party_left_elsewhere_goes_back_where_it_lay(home, away):
    idol = named(home.world.zones, "Idol")
    mira = home.ids["Mira"]
    home.place((700, 500))
    home.do(PickUp(idol.id, idol.name, mira))
    home.do(PutDown(mira, idol.artifact.key, idol.name))
    bring(away, download(home))
    found = named(away.world.zones, "Idol")
    assert (away.world.maps[found.map].name, found.centre) == ("Vault", idol.centre)


def test_what_was_cleared_under_other_levels_is_still_put_back(home, away):
    world = home.world
    idol = named(world.zones, "Idol")
    home.do(Put(home.who(), named(world.places, "Hall").spot))
    home.do(DismissFoes((named(world.characters, "Ghoul 1").id,)))
    home.do(PickUp(idol.id, idol.name, home.ids["Mira"]))
    rules = home.scene.rules
    keys = {level.key: f"far-{level.key}" for level in rules.levels}
    levels = tuple(structs.replace(level, key=keys[level.key]) for level in rules.levels)
    far = create_ruleset(structs.replace(rules, name="Far", levels=levels), home.gm)
    change_ruleset(home.submission(), far, Replace(keys, {}))
    bring(away, download(home))
    world = away.world
    assert named(world.zones, "Idol").level == idol.level
    assert named(world.characters, "Ghoul 1").attack.level == "moderately-radioactive"
    assert named(world.zones, "Ghoul 1").level == "lightly-radioactive"


def test_an_npc_who_was_met_at_no_place_still_goes_with_the_map(home, away):
    town = named(home.world.places, "Dry Wells")
    home.do(DeletePlace(town.id, town.name))
    home.do(BringOn((named(home.world.characters, "Doc Ames").id,)))
    bring(away, download(home))
    assert not named(away.world.characters, "Doc Ames").active


def test_an_undone_import_comes_whole_through_an_archive(home, away, gm):
    bring(away, download(home))
    away.undo()
    bring(away, download(home))
    away.undo()
    away.id = imported(exported(away.campaign), gm).pk
    away.post("redo", entry=away.scene.undone_entry.pk)
    world = away.world
    assert away.campaign.zone_set.get(name="Squall").notes == "It smells of tin."
    assert away.scene.row(named(world.characters, "Doc Ames").id).notes == "She knows the code."
    assert named(world.places, "Dry Wells").notes == "Tainted."
    assert named(world.places, "Hatch").link.target == named(world.places, "Hall").id
    assert away.campaign.map_set.exclude(picture="").count() == 2
