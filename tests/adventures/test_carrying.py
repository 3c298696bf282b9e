"""An adventure is exported, and imported into other campaigns."""

import pytest
from msgspec import structs

from campaigns import models
from campaigns.archive.deleting import delete_campaign
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import artifacts_in, carried
from campaigns.home.starting import EXAMPLES, load_example
from campaigns.maps import pictures, swaps
from campaigns.models import random_id
from rules.actions.correction import Correct
from rules.actions.gear import PickUp, PlantArtifact, PutDown
from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.monsters import AddMonsters, DismissFoes, Foes
from rules.actions.places import SavePlaces
from rules.actions.roster import AddCrowd
from rules.actions.spells import Cast
from rules.actions.time import SetClock, Wait
from rules.engine.character import StatBlock
from rules.homebrew.library import BUILT_IN
from rules.space.maps import Spot, Zone
from rules.spells.spell import Spell
from rules.units.clock import DAY, HOUR
from tests.adventures.prepared import bring, confirm, download, named, preview
from tests.archives import exported, imported
from tests.played import play_on, scene_of
from tests.table import HTMX, Phone, Table, soup_of, text_of, values_of
from tests.tiers import first_quick

slow = pytest.mark.slow


def names(things):
    return sorted(one.name for one in things.values())


@pytest.fixture
def away(gm):
    return Table(gm, "d20-modern-5e", "Away")


@pytest.mark.database
@pytest.mark.parametrize("ruleset", first_quick(list(BUILT_IN)))
def test_it_is_one_action_under_any_ruleset_and_comes_through_an_archive(home, gm, ruleset):
    table = Table(gm, ruleset)
    table.add("Tam")
    table.do(SetClock(3 * DAY))
    before = table.world
    assert "Imported Kestrel." in text_of(bring(table, download(home)))
    world = table.world
    assert names(world.zones) == names(home.world.zones)
    assert [one.name for one in world.offstage] == ["Doc Ames", "Ghoul 1", "Ghoul 2"]
    assert named(world.places, "Hatch").link.target == named(world.places, "Hall").id
    assert named(world.zones, "Squall").starts == 3 * DAY + 6 * HOUR
    assert world.doors[named(world.maps, "Vault").id][0].name == "Gate"
    assert table.campaign.zone_set.get(name="Squall").notes == "It smells of tin."
    assert table.scene.row(named(world.characters, "Doc Ames").id).notes == "She knows the code."
    assert "Undone: Import the adventure Kestrel" in text_of(table.undo())
    assert table.world == before
    copy = imported(exported(table.campaign), gm)
    play_on(copy)
    assert names(scene_of(copy).world.characters) == names(world.characters)
    assert [pictures.path_of(row.picture).is_file() for row in copy.map_set.all()] == [True, True]


@slow
def test_its_pictures_last_as_long_as_anything_can_bring_them_back(home, away, media):
    content = download(home)
    originals = set(media.iterdir())
    bring(away, content)
    away.undo()
    swaps.clear_forgotten_maps()
    play.redo(away.submission(), away.scene.undone_entry.pk)
    shown = soup_of(away.client.get(away.url("maps"))).select(".thumbnail img")
    assert [away.client.get(one["src"]).status_code for one in shown] == [200, 200]
    away.undo()
    bring(away, content)
    swaps.clear_forgotten_maps()
    assert len(set(media.iterdir()) - originals) == 2
    delete_campaign(away.id)
    assert set(media.iterdir()) == originals


@slow
@pytest.mark.parametrize("hidden", [False, True])
def test_nothing_of_it_shows_to_the_party(home, away, player, hidden):
    away.add("Tam", player=player)
    away.configure(hidden=hidden)
    phone = Phone(away, "Tam")

    def seen():
        pages = [phone.text(page) for page in ("", "map/", "history/")]
        return pages, away.shown("#party article"), away.recap()

    before = seen()
    bring(away, download(home))
    assert before[1]
    assert seen() == before
    away.do(Put(away.who(), named(away.world.places, "Dry Wells").spot))
    assert named(away.world.characters, "Doc Ames").active


@slow
def test_exporting_after_play_still_gives_the_adventure(home, away, gm):
    unplayed = Table(gm, "d20-modern-5e")
    bring(unplayed, download(home))
    world = home.world
    town = named(world.places, "Dry Wells")
    idol = named(world.zones, "Idol")
    ghoul = named(world.characters, "Ghoul 1")
    tested = structs.replace(town.provisions[0], tested=True)
    known = structs.replace(
        idol, revealed="level", artifact=structs.replace(idol.artifact, known=True)
    )
    blight = Spell("Blight", effect="zone", radius=20, strength=1, duration="10 days")
    for action in (
        SavePlaces((structs.replace(town, provisions=(tested,), revealed=True),)),
        SaveZones((known, structs.replace(named(world.zones, "Squall"), revealed="level"))),
        Put(home.who(), named(world.places, "Hall").spot),
        Put(home.who(), town.spot),
        Correct(ghoul.id, dead=True),
        Put((named(world.characters, "Doc Ames").id,), Spot(home.map, (10, 10))),
        Cast(random_id(), blight, home.ids["Mira"], 1, at=Spot(home.map, (700, 500))),
        Wait(DAY),
    ):
        home.do(action)
    assert home.scene.clock >= DAY
    bring(away, download(home))

    def gist(world):
        return (
            sorted((m.name, m.shared, m.shared_on_arrival) for m in world.maps.values()),
            sorted((z.name, z.starts, z.ends, z.revealed) for z in world.zones.values()),
            sorted((p.name, p.is_known, p.provisions) for p in world.places.values()),
            [(c.stats, c.dead, world.places[c.waits_at].holds(c.spot)) for c in world.offstage],
            named(world.zones, "Idol").artifact.known,
        )

    assert gist(away.world) == gist(unplayed.world)
    assert gist(away.world)[0] == [("Valley", False, True), ("Vault", False, True)]


@slow
def test_what_the_party_has_cleared_away_is_put_back(home, away, gm):
    world = home.world
    idol = named(world.zones, "Idol")
    vault = named(world.maps, "Vault")
    mira = home.ids["Mira"]
    for action in (
        DismissFoes((named(world.characters, "Ghoul 2").id,)),
        Put(home.who(), named(world.places, "Hall").spot),
        DismissFoes((named(world.characters, "Ghoul 1").id,)),
        PickUp(idol.id, idol.name, mira),
        PutDown(mira, idol.artifact.key, idol.name),
        PickUp(idol.id, idol.name, mira),
        SaveMap(structs.replace(vault, width=400, height=200), 2),
    ):
        home.do(action)
    page = home.client.get(home.url("export-adventure"))
    assert "Otherwise the file puts back Ghoul 1 and Idol." in text_of(page)
    bring(away, download(home))
    ghoul = named(away.world.characters, "Ghoul 1")
    assert names(away.world.characters) == ["Doc Ames", "Ghoul 1"]
    assert named(away.world.places, "Hall").holds(ghoul.spot)
    assert away.world.aura(ghoul.id).radius == 10
    assert named(away.world.zones, "Idol").centre == (300, 100)
    bare = Table(gm, "d20-modern-5e")
    bring(bare, download(home, as_left="on"))
    assert names(bare.world.characters | bare.world.zones) == ["Doc Ames", "Dry Wells", "Squall"]


@slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_can_be_carried_to_each_mechanic(gm, away, example):
    away.id = load_example(gm, example).pk
    content = download(away)
    for ruleset in ("ground-zero", "d20-modern-5e", "cepheus"):
        table = Table(gm, ruleset)
        bring(table, content)
        assert names(table.world.maps) == names(away.world.maps)
        assert names(table.world.places) == names(away.world.places)
        assert table.world.everyone == []


@slow
def test_loot_that_the_campaign_offers_stays_its_catalogues(home, away):
    row = artifacts_in(home.campaign).first()
    home.do(PlantArtifact(random_id(), row.pk, carried(row), Spot(home.map, (5, 5))))
    bring(away, download(home))
    assert named(away.world.zones, row.name).artifact.key == row.pk
    assert not models.Gear.objects.filter(pk=named(away.world.zones, "Idol").artifact.key).exists()


@slow
def test_times_can_be_left_as_they_stand(home, away):
    home.do(Wait(7 * HOUR))
    bring(away, download(home, times="keep"))
    squall = named(away.world.zones, "Squall")
    assert (squall.starts, squall.ends) == (None, HOUR)
    home.do(Wait(HOUR))
    sent = {"name": "K", "maps": home.map, "times": "keep"}
    told = text_of(home.client.get(home.url("export-adventure"), sent, headers=HTMX))
    assert "Squall is over, and left out." in told
    assert "The link from Hatch to Hall, on Vault, is dropped." in told


@slow
def test_a_storm_under_way_keeps_its_speed(home, away):
    way = {"corners": ((-100, 300), (1100, 300)), "radius": 100, "starts": 0, "ends": 4 * HOUR}
    storm = Zone(
        random_id(), "Storm", "area", "lightly-irradiated", home.map, spread="storm", **way
    )
    home.do(SaveZones((storm,)))
    home.do(Wait(HOUR))
    bring(away, download(home, times="keep"))
    storm = named(away.world.zones, "Storm")
    assert (storm.starts, storm.ends) == (-HOUR, 3 * HOUR)


@slow
def test_a_monster_that_stands_on_the_map_arrives_offstage(home, away):
    for name, at in (("Rat", (305, 300)), ("Hound", (600, 500))):
        foes = Foes((random_id(),), StatBlock(name, gms_own=True))
        home.do(AddMonsters(foes, None, None, Spot(home.map, at)))
    page = preview(away, download(home))
    assert "Hound Monster on Valley, until you bring it on" in text_of(page)
    confirm(away, page)
    world = away.world
    assert world.everyone == []
    assert named(world.characters, "Rat").waits_at == named(world.places, "Dry Wells").id
    assert named(world.characters, "Hound").spot.at == (600, 500)


@slow
def test_levels_are_matched_by_rank_and_can_be_corrected(home, gm):
    table = Table(gm, "ground-zero")
    page = preview(table, download(home))
    menus = {menu["aria-label"]: menu for menu in soup_of(page).select("select")}
    chosen = {label: menu.select_one("[selected]").text for label, menu in menus.items()}
    assert list(chosen.values()) == ["Moderate", "Mild", "Low", "Moderate"]
    for sentence in (
        "Ghoul × 2 These rules have no use for “Immune to exhaustion”.",
        "Becomes immune to radiation.",
        "no radiation damage, so the attack with its bite keeps only its wound",
        "Idol These rules have no use for its cure for exhaustion.",
    ):
        assert sentence in text_of(page)
    confirm(table, page, **{list(menus.values())[-1]["name"]: "lethal"})
    idol = named(table.world.zones, "Idol")
    assert (idol.level, idol.artifact.gear.strength, idol.artifact.gear.levels) == ("lethal", 6, 0)
    ghoul = named(table.world.characters, "Ghoul 1")
    assert (ghoul.stats.immune, ghoul.attack.damage, ghoul.attack.level) == (True, "", "low")


@slow
def test_one_level_becomes_an_area_and_a_source(gm, away):
    table = Table(gm, "ground-zero")
    table.add_map()
    table.add_zone("Pit", "low", centre=(100, 100), radius=20)
    table.add_zone("Drum", "low", "source", centre=(300, 100), radius=20)
    table.add_zone("Core", "lethal", centre=(500, 100), radius=20)
    bring(away, download(table))
    assert {zone.name: zone.level for zone in away.world.zones.values()} == {
        "Pit": "moderately-irradiated",
        "Drum": "moderately-radioactive",
        "Core": "severely-irradiated",
    }


@slow
def test_clashing_names_are_numbered(home):
    town = named(home.world.places, "Dry Wells")
    home.do(AddCrowd((random_id(), random_id()), StatBlock("Drover"), waits_at=town.id))
    page = preview(home, download(home))
    assert not soup_of(page).select("select")
    assert "You already have a map called Vault." in text_of(page)
    confirm(home, page)
    world = home.world
    assert names(world.maps) == ["Valley", "Valley 2", "Vault", "Vault 2"]
    added = [one.name for one in world.offstage[5:]]
    assert added == ["Doc Ames 2", "Ghoul 3", "Ghoul 4", "Drover (2) 1", "Drover (2) 2"]
    assert world.aura(named(world.characters, "Ghoul 3").id).name == "Ghoul 3"


@slow
def test_a_double_submit_imports_once(home, away, media):
    page = preview(away, download(home))
    confirm(away, page)
    assert "already been imported" in text_of(confirm(away, page))
    assert (len(away.world.maps), len(list(media.iterdir()))) == (2, 4)


@slow
def test_it_can_be_imported_while_dice_are_owed(home, gm):
    table = Table(gm, "ground-zero")
    table.add("Tam")
    table.configure(dice="gm")
    table.expose("Tam", "high", HOUR)
    owed = table.scene.owed
    bring(table, download(home))
    assert owed
    assert table.scene.owed == owed
    assert named(table.world.zones, "Squall").starts == table.scene.clock + 6 * HOUR


@slow
def test_duplicating_a_map_is_the_same_without_the_file(home, media):
    before = home.world
    page = soup_of(home.client.get(home.url("maps")))
    form = page.select_one("[aria-label='Duplicate Vault']").parent
    told = text_of(home.client.post(form["action"], values_of(form), follow=True))
    assert (
        "Duplicated Vault as Vault 2. The link from Hall to Hatch, on Valley, is dropped." in told
    )
    assert "Already done" in text_of(home.client.post(form["action"], values_of(form), follow=True))
    copy = named(home.world.maps, "Vault 2")
    assert [one.name for one in home.world.offstage if one.map == copy.id] == ["Ghoul 3", "Ghoul 4"]
    assert pictures.path_of(models.Map.objects.get(pk=copy.id).picture).is_file()
    assert len(list(media.iterdir())) == 3
    assert "Undone: Duplicate the map Vault" in text_of(home.undo())
    assert home.world == before
    play_on(imported(exported(home.campaign), home.gm))


@slow
def test_duplicating_a_map_that_another_tab_has_deleted_says_so(away):
    away.add_map()
    url = away.url("duplicate-map", away.map)
    away.client.post(away.url("delete-map", away.map), {"key": random_id()})
    answer = away.client.post(url, {"key": random_id()}, follow=True)
    assert "That map has been deleted." in text_of(answer)
    assert not away.world.maps
