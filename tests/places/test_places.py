"""Places through the pages: the form, the card, the banner, routes and the recap."""

import json

import pytest

from campaigns.places.forms import usual_reach
from rules.actions.offstage import SendOffstage
from rules.space.maps import Map
from rules.space.places import Provision
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.table import HTMX, Phone, Table, filled_in, question_in, soup_of, text_of

WELL = {"text": "A stone well.", "notes": "The mayor knows."}
TAINTED = (Provision("water", "mild", 600),)


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((100, 300))
    return ground_zero


def press(table, within, label):
    page = soup_of(table.client.get(table.url("dashboard")))
    button = page.select_one(within).find("button", string=label)
    return table.client.post(button["formaction"], {"key": label, "heard": ""}, headers=HTMX)


def edit(table, key, **changes):
    return table.post("pin", **filled_in(table.open("pin", place=key)) | changes)


def drawing(table):
    page = soup_of(table.client.get(table.url("dashboard")))
    return json.loads(page.select_one("#drawing")["data-drawing"])


@pytest.mark.parametrize(
    ("width", "unit", "feet"),
    [(100, "ft", 10), (1500, "ft", 20), (30 * 5280, "mi", 2640), (600 * 5280, "mi", 52_800)],
)
def test_the_usual_reach_follows_the_scale(width, unit, feet):
    assert usual_reach(Map("m", "", width, width / 2, 5, unit)) == pytest.approx(feet)


def test_a_place_is_set_up_found_tested_and_drunk_from(table):
    table.give_counter("Mira")
    typed = {"name": "Well", "at": "300,300", "water": "at-mild", "water_time": "2", **WELL}
    table.post("pin", **filled_in(table.open("pin")) | typed)
    (key,) = table.world.places
    verdict = table.preview("walk", who=table.who(), path="900,300")
    assert "The walk stops at Well after 7 rounds." in verdict
    assert "Reached Well" in text_of(table.post("walk", who=table.who(), path="900,300"))
    assert table.shown(".arrival .read-aloud") == ["A stone well."]
    assert table.shown(".arrival .private-notes") == ["Private The mayor knows."]
    phone = Phone(table, "Behzed")
    assert phone.drawing()["places"][0]["readings"] == []
    press(table, ".arrival", "Test")
    assert phone.drawing()["places"][0]["readings"][0][1][0] == "Mild"
    assert "finds the water at Well tainted: Mild" in phone.text()
    press(table, ".arrival", "Drink")
    assert [intake.ends - table.scene.clock for intake in table["Behzed"].intakes] == [1200]
    assert "reached Well, found the water at Well tainted (Mild)" in table.recap()
    table.press("Continue")
    assert not table.shown(".arrival")
    assert "None of the party is at Well" in text_of(
        table.post("partake", place=key, provision="water")
    )


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", ["d20-modern-5e", "wasteland-rads"])
def test_every_taint_on_offer_can_be_drunk_under_the_other_mechanics(gm, ruleset):
    table = Table(gm, ruleset)
    table.add("Ada")
    table.add_map()
    key = table.add_place("Well", (100, 100))
    table.place((100, 100))
    options = soup_of(table.open("pin", place=key)).select("[name=water] [value^=at-]")
    for option in options:
        edit(table, key, water=option["value"])
        table.post("partake", place=key, provision="water")
    assert len(table["Ada"].intakes) == len(options) > 0


@pytest.mark.slow
class TestTheForm:
    @pytest.mark.parametrize(
        ("typed", "error"),
        [
            ({"name": "well"}, "already has a place called Well"),
            ({"reach": "far"}, "is not a distance"),
            ({"at": ""}, "Mark it on the map"),
            ({"text": "x" * 4001}, "at most 4000 characters"),
            ({"water": "at-mild", "water_time": "99 years"}, "10 years"),
        ],
    )
    def test_bad_input_is_named_and_kept(self, table, typed, error):
        table.add_place("Well", (300, 300))
        sent = {"name": "Hut", "at": "5,5", "reach": "10", "notes": "Kept."} | typed
        answer = table.post("pin", **sent)
        assert error in text_of(answer)
        assert filled_in(answer)["notes"] == "Kept."
        assert len(table.world.places) == 1

    def test_a_form_that_is_sent_back_changes_nothing(self, table):
        key = table.add_place("Well", (1 / 3, 300), 7.7, provisions=TAINTED, text="One.\nTwo.")
        assert "Nothing was changed" in text_of(edit(table, key, text="One.\r\nTwo."))

    def test_a_test_holds_only_for_the_taint_that_was_tested(self, table):
        key = table.add_place("Well", (300, 300), provisions=(Provision("water", "mild", 9, True),))
        edit(table, key, water_time="3 hours")
        assert table.world.places[key].provisions == (Provision("water", "mild", 1800, True),)
        edit(table, key, water="clean")
        assert table.world.places[key].provisions == (Provision("water"),)

    def test_those_who_wait_move_with_the_pin(self, table):
        key = table.add_place("Well", (300, 300))
        table.add("Doc", gms_own=True)
        table.do(SendOffstage(table.who("Doc"), key))
        x, y = table["Doc"].spot.at
        table.tap("move-pin", place=key, at="400,350")
        assert table["Doc"].spot.at == pytest.approx((x + 100, y + 50))
        assert "off the edge" in question_in(table.tap("move-pin", place=key, at="4000,0"))

    def test_a_shelter_is_no_zone_of_its_own(self, table):
        key = table.add_place("Bunker", (300, 300), shelter=True, revealed=True)
        assert "Bunker" not in text_of(table.open("zones"))
        for shown in (drawing(table), Phone(table, "Behzed").drawing()):
            assert (shown["shapes"], len(shown["places"])) == ([], 1)
        for tool in ("zone", "switch", "delete-zone"):
            assert "Bunker is a place" in text_of(table.post(tool, zone=key))
        table.post("delete-place", place=key)
        assert not table.world.zones

    def test_an_open_card_survives_the_undoing_of_its_place(self, table):
        key = table.add_place("Well", (300, 300))
        table.undo()
        answer = table.open("at-place", place=key, key="again")
        assert answer.status_code == 200
        assert "no longer in this campaign" in text_of(answer)


@pytest.mark.slow
class TestTheBanner:
    def test_it_shows_for_a_token_that_is_put_there_and_goes_with_an_undo(self, table):
        table.add_place("Well", (300, 300), **WELL)
        table.place((300, 300), "Mira")
        assert table.shown(".arrival summary") == ["Well Mira has arrived."]
        table.undo()
        assert not table.shown(".arrival")

    def test_it_shows_where_a_walk_ends_and_on_coming_back(self, table):
        key = table.add_place("Well", (400, 300), reach=5)
        table.post("walk", who=table.who(), goal=key)
        assert table.shown(".arrival summary") == ["Well The party has arrived."]
        table.walk([(100, 300), (400, 300), (100, 300)])
        table.post("walk", who=table.who(), goal=key)
        assert table.shown(".arrival summary") == ["Well The party has arrived. Visited before."]

    def test_it_tells_places_of_one_name_apart_by_their_maps(self, table):
        table.add_place("Stairs", (300, 300), text="Up.")
        table.add_map()
        table.add_place("Stairs", (300, 300), text="Down.")
        table.place((300, 300))
        assert table.shown(".arrival .read-aloud") == ["Down."]

    def test_all_who_were_carried_past_a_small_reach_drink_and_nobody_else(self, table):
        key = table.add_place("Well", (135, 300), reach=2, provisions=TAINTED)
        table.add("Mule", gms_own=True)
        table.add("Doc", gms_own=True)
        table.place((100, 300), "Mule")
        table.do(SendOffstage(table.who("Doc"), key))
        table.walk([(900, 300)], "Behzed", "Mule")
        assert "nobody here has a working Geiger counter" in table.shown(".provision")[0]
        press(table, ".arrival", "Drink")
        assert [name for name in table.ids if table[name].intakes] == ["Behzed", "Mule"]

    def test_it_waits_for_dice_and_shows_what_was_edited_meanwhile(self, table):
        table.add_zone("Pit", "severe", centre=(200, 300), radius=40)
        key = table.add_place("Well", (500, 300), **WELL)
        table.configure(dice="gm")
        table.walk([(900, 300)], "Behzed")
        assert not table.shown(".arrival")
        rest = soup_of(table.client.get(table.url("dashboard"))).select_one("[value=rest]")
        assert "a new place" in rest["title"]
        edit(table, key, text="A dry well.")
        table.answer("Behzed", 20)
        assert table.shown(".arrival .read-aloud") == ["A dry well."]


@pytest.mark.slow
class TestRoutes:
    def test_routes_go_to_a_place_and_say_where_they_stop(self, table):
        table.add_place("Hut", (400, 300))
        key = table.add_place("Well", (700, 300))
        told = table.odds("routes", who=table.who(), goal=key)
        assert "600 ft" in told
        assert "Route A stops on reaching Hut and Well." in told
        known = table.odds("routes", who=table.who(), goal=key, revealed_only=1)
        assert "The players do not know of Well yet." in known

    def test_a_player_can_choose_only_a_place_that_they_know(self, table):
        key = table.add_place("Well", (700, 300))
        phone = Phone(table, "Behzed")
        assert "Well" not in phone.get("map/").text
        assert phone.propose("", goal=key).status_code == 422
        table.post("reveal-place", place=key, on=1)
        assert [one.text for one in soup_of(phone.get("map/")).select("[name=goal] option")] == [
            "To a place…",
            "Well",
        ]
        assert phone.estimate("", goal=key).startswith("600 ft")
        assert "walk 600 ft" in text_of(phone.propose("", goal=key))

    def test_the_recap_names_a_shelter_once(self, table):
        key = table.add_place("Bunker", (400, 300), reach=5, shelter=True)
        table.post("walk", who=table.who(), goal=key)
        assert "The party walked 300 ft through Field. They reached Bunker." in table.recap()

    def test_the_zone_round_a_shelter_is_not_told_as_the_goal(self, table):
        table.add_zone("Outskirts", "mild", centre=(400, 300), radius=50, revealed="level")
        key = table.add_place("Bunker", (400, 300), reach=5, shelter=True)
        table.post("walk", who=table.who(), goal=key)
        assert "walked 300 ft through Field, by way of Outskirts." in table.recap()


@pytest.mark.slow
def test_what_was_done_at_a_place_comes_through_an_archive(table, gm):
    table.give_counter("Mira")
    key = table.add_place("Well", (100, 300), shelter=True, provisions=TAINTED, **WELL)
    table.post("arrive", place=key)
    for tool in ("measure", "partake"):
        table.post(tool, place=key, provision="water")
    copy = imported(exported(table.campaign), gm)
    (place,) = scene_of(copy).world.places.values()
    assert (place.notes, place.visited, place.provisions[0].tested) == (WELL["notes"], True, True)
    assert "A stone well." in text_of(table.client.get(copy.get_absolute_url()))
    undo_and_redo_all(copy)
