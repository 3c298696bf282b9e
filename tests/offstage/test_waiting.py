"""The GM prepares NPCs and monsters at a place, and moves them on and off."""

import json

import pytest

from campaigns import models
from campaigns.accounts.seats import assign_player
from campaigns.maps import drawing
from rules.actions.maps import DeleteMap
from rules.actions.places import DeletePlace
from rules.actions.time import SetClock
from rules.units.clock import DAY, HOUR
from tests.archives import exported, imported
from tests.offstage.town import add_ghouls, add_npc, add_town, press_in, waiting
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, Table, soup_of, text_of

slow = pytest.mark.slow
GLOW = {"aura": "moderately-radioactive", "radius": "100 ft"}


def dashboard(table):
    return table.client.get(table.url("dashboard"))


def test_they_wait_with_no_row_and_come_on_when_the_party_arrives(town):
    events = models.Event.objects.count()
    add_npc(town)
    add_npc(town, "Settler", count=4)
    add_ghouls(town)
    assert len(waiting(town)) == 8
    assert models.Event.objects.count() == events
    assert town.shown("#party h3") == ["Behzed", "Mira"]
    told = soup_of(town.post("walk", who=town.who("Behzed", "Mira"), path="900,100"))
    assert "Ghoul 3: came on · Settler × 4: 4 appeared" in told.select_one("#notice").text
    assert waiting(town) == []
    assert town.shown("#party > .row > h3") == ["Behzed", "Mira", "Dr. Vale", "Settler × 4"]
    assert town.shown("#foes h3") == ["Ghoul 1", "Ghoul 2", "Ghoul 3"]
    assert "came on at Tinwater" in town.dashboard()
    recap = town.recap()
    assert "met the party at Tinwater" in recap
    assert "Ghoul" not in recap
    assert town["Behzed"].walk
    assert not town["Dr. Vale"].walk
    assert len(town.shown("#party [name=who][checked]")) == 2
    town.undo()
    assert len(waiting(town)) == 8


@slow
def test_the_list_brings_on_a_pack_and_sends_it_back(town):
    add_ghouls(town)
    add_npc(town)
    answer = press_in(town, town.open("offstage"), "Bring on Ghoul × 3")
    assert "Bring on Ghoul × 3" in soup_of(answer).select_one("#notice").text
    assert waiting(town) == ["Dr. Vale"]
    press_in(town, town.open("offstage"), "Send back Ghoul × 3")
    assert len(waiting(town)) == 4
    press_in(town, town.open("offstage"), "Bring on all")
    assert "Vale turned up" in town.recap()
    assert "Tinwater" not in town.recap()


@slow
def test_a_crowd_that_is_sent_back_from_its_row_stays_in_the_journal(town):
    add_npc(town, "Settler", count=3)
    assert len({one.spot for one in town.world.offstage}) == 1
    town.place((600, 100), "Behzed")
    town.expose("Settler 1", "lightly-irradiated", 1)
    press_in(town, dashboard(town), "Send back to Tinwater")
    assert len(waiting(town)) == 3
    assert "Settler × 3" in town.dashboard()
    assert "met the party at Tinwater" in town.recap()


@slow
def test_an_npc_goes_along_only_once_she_is_taken_into_the_party(town):
    add_npc(town)
    town.place((600, 100), "Behzed", "Mira")
    phone = Phone(town, "Behzed")
    phone.propose("700,100")
    town.press("Accept")
    assert town["Mira"].spot.at == (700, 100)
    assert town["Dr. Vale"].spot.at != (700, 100)
    assert len(town.shown("[data-local]")) == 1
    town.press("Take into the party")
    assert not town.shown("[data-local]")
    assert "joined the party" in town.recap()


@slow
def test_no_time_passes_and_nothing_harms_them_offstage(gm):
    town = Table(gm, "ground-zero")
    town.add("Behzed")
    add_town(town)
    add_npc(town)
    town.post("bring-on", who=town.who("Dr. Vale"))
    town.sicken("Dr. Vale", "mild", after=HOUR)
    town.press("Send back to Tinwater")
    town.add_zone("Pit", "severe", centre=(600, 100), radius=90)
    before = town["Dr. Vale"]
    town.post("wait", rounds=DAY)
    assert town.scene.last_entry.ended - town.scene.last_entry.started == DAY
    assert town["Dr. Vale"] == before
    town.do(SetClock(town.scene.clock + DAY))
    town.post("bring-on", who=town.who("Dr. Vale"))
    dues = [timer.due for timer in town["Dr. Vale"].timers() if timer.due]
    assert dues == [town.scene.clock + HOUR]


@slow
def test_a_waiting_monsters_aura_is_real_and_nameless(town):
    town.give_counter("Behzed")
    add_ghouls(town, 1, at="560,100", **GLOW)
    shapes = json.loads(drawing.for_gm(town.scene, town.world.maps[town.map]))["shapes"]
    assert any(shape.get("name") == "Ghoul" for shape in shapes)
    town.walk([(540, 100)], "Behzed", "Mira", heeds=True)
    assert town["Behzed"].is_warned(town.scene.clock)
    town.place((540, 100), "Behzed", "Mira")
    town.cast("detect-radiation", "Behzed")
    assert town.scene.around.levels(town["Behzed"]) == {GLOW["aura"]}
    sheet = Phone(town, "Behzed").text()
    assert "A source:" in sheet
    assert "Ghoul" not in sheet + town.recap()
    assert "Ghoul" not in text_of(
        town.open("cast", spell=models.Spell.objects.get(built_in="suppress-source").pk)
    )
    town.post("walls", mode="wall", path="550,0 550,600")
    assert not town.scene.around.levels(town["Behzed"])
    assert waiting(town) == ["Ghoul"]


@slow
def test_odds_and_routes_weigh_a_waiting_monsters_aura(town):
    add_ghouls(town, 1, at="350,100", **GLOW)
    plan = {"who": town.who("Behzed", "Mira"), "path": "500,100"}
    assert "Moderately" in town.preview("walk", **plan)
    assert "Behzed" in town.odds("walk", **plan)
    routes = town.odds("routes", **plan)
    assert "Exposed 8 rounds" in routes
    assert "Clean" in routes


@slow
@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "wasteland-rads"])
def test_a_preview_has_one_who_would_come_on_into_radiation(gm, ruleset):
    town = Table(gm, ruleset)
    town.add("Behzed")
    add_town(town)
    add_npc(town)
    town.add_zone("Pit", town.scene.rules.area_level(4).key, centre=(600, 100), radius=200)
    plan = {"who": town.who("Behzed"), "path": "900,100"}
    assert "Dr. Vale" in town.preview("walk", **plan)
    assert "Behzed" in town.odds("walk", **plan)


@slow
def test_one_who_waits_is_dragged_edited_copied_and_dismissed(town):
    add_ghouls(town, 1, **GLOW)
    add_npc(town)
    events = models.Event.objects.count()
    (token,) = (t for t in tokens(town) if t["name"] == "Ghoul")
    assert token["waiting"]
    town.post("drag", who=token["ids"], at="800,300")
    assert town["Ghoul"].spot.at == (800, 300)
    town.post("edit", character=town.ids["Dr. Vale"], con=14, shown='{"con": "10"}')
    assert town["Dr. Vale"].con == 14
    town.post("notes", character=town.ids["Dr. Vale"], notes="Owes Mira a favour.")
    assert "Owes Mira" in text_of(town.open("waiting", character=town.ids["Dr. Vale"]))
    press_in(town, town.open("waiting", character=town.ids["Ghoul"]), "Copy")
    assert waiting(town) == ["Ghoul", "Dr. Vale", "Ghoul 2"]
    assert town.world.aura(town.world.offstage[-1].id).radius == 100
    for name in ("Ghoul", "Dr. Vale"):
        press_in(town, town.open("waiting", character=town.ids[name]), "Dismiss")
    assert [one.name for one in town.world.with_offstage] == ["Behzed", "Mira", "Ghoul 2"]
    assert models.Event.objects.count() == events
    town.undo()
    assert waiting(town) == ["Dr. Vale", "Ghoul 2"]


def tokens(table):
    return json.loads(drawing.for_gm(table.scene, table.world.maps[table.map]))["tokens"]


@slow
def test_dismissing_an_npc_whom_the_party_met_keeps_her_in_the_story(town):
    add_npc(town)
    town.place((600, 100), "Behzed")
    town.press("Send back to Tinwater")
    town.post("dismiss-waiting", who=town.who("Dr. Vale"))
    assert town["Dr. Vale"].presence == "archived"
    assert "Vale met the party" in town.recap()


@slow
@pytest.mark.parametrize("deleted", ["place", "map"])
def test_those_whose_place_is_deleted_can_still_be_found(town, deleted):
    add_npc(town)
    add_ghouls(town, **GLOW)
    if deleted == "map":
        town.do(DeleteMap(town.map, "Field"))
        town.map = None
        assert not any(one.spot for one in town.world.offstage)
    else:
        town.do(DeletePlace(town.town, "Tinwater"))
    assert town.shown("#tab-offstage") == ["Offstage"]
    assert "at no place" in text_of(town.open("waiting", character=town.ids["Dr. Vale"]))
    press_in(town, town.open("offstage"), "Bring on all")
    assert waiting(town) == []
    assert not town.shown("#tab-offstage")


@slow
def test_what_cannot_be_done_is_refused_with_its_cause(town, outsider):
    add_npc(town)
    vale = town.ids["Dr. Vale"]
    town.add("Guide", gms_own=True)
    assign_player(town.id, town.ids["Guide"], outsider)
    before = town.world
    for tool, data, cause in (
        ("add", {"name": "dr. vale", "con": 10, "save": 0}, "Dr. Vale, who waits offstage"),
        ("edit", {"character": vale, "shown": '{"gms_own": "True"}'}, "as only an NPC can"),
        ("presence", {"character": vale, "presence": "present"}, "Bring them on first"),
        ("send-back", {"who": vale, "place": town.town}, "already offstage"),
        ("waiting", {"character": town.ids["Guide"], "place": town.town}, "has a player"),
        ("waiting", {"character": town.ids["Mira"], "place": town.town}, "not an NPC"),
        ("bring-on", {"who": town.ids["Mira"]}, "not waiting"),
        ("dismiss-waiting", {"who": town.ids["Guide"]}, "no longer offstage"),
        ("npc-at", {"name": "Tam", "con": 10, "save": 0, "place": "gone"}, "no longer in this"),
    ):
        assert cause in text_of(town.post(tool, **data))
    assert town.world == before


@slow
def test_they_can_be_prepared_while_dice_are_owed_unless_they_glow_near_the_party(town):
    town.configure(dice="gm")
    town.expose("Mira", "heavily-irradiated", 600)
    assert town.scene.owed
    add_npc(town)
    add_ghouls(town, 2)
    assert len(waiting(town)) == 3
    assert "could affect them" in text_of(add_ghouls(town, 1, **GLOW))
    assert town.scene.owed


@slow
def test_they_come_through_an_archive_with_their_notes_and_their_history(town, gm):
    add_npc(town)
    add_ghouls(town, 1, **GLOW)
    town.post("notes", character=town.ids["Dr. Vale"], notes="Owes Mira a favour.")
    town.post("copy-monster", character=town.ids["Ghoul"])
    town.post("bring-on", who=town.who("Dr. Vale"))
    town.press("Take into the party")
    town.press("Send back to Tinwater")
    campaign = imported(exported(town.campaign), gm)
    scene = scene_of(campaign)
    (place,) = scene.world.places
    vale, *ghouls = scene.world.offstage_at(place)
    assert [one.name for one in ghouls] == ["Ghoul", "Ghoul 2"]
    assert scene.row(vale.id).notes == "Owes Mira a favour."
    undo_and_redo_all(campaign)


@slow
def test_a_campaign_with_no_places_offers_none_of_it(gm):
    table = Table(gm, "ground-zero")
    table.add("Guide", gms_own=True)
    assert "offstage" not in table.dashboard().lower()
