"""Detonations, craters and plumes."""

import json

import pytest

from rules.actions.time import SetClock, Wait
from rules.space.hazards import fading_from
from rules.units.clock import DAY, HOUR, MINUTE
from tests.table import Phone, filled_in, soup_of, text_of


@pytest.fixture
def blasted(ground_zero, middling_dice):
    """The plume will take nine minutes to reach the party."""
    table = ground_zero
    table.add_map()
    table.share_map()
    table.place((700, 300))
    table.post("detonate", at="0,300", wind=90, size="reactor", level="high")
    by_spread = {zone.spread: zone.id for zone in table.world.zones.values()}
    table.crater, table.plume = by_spread["crater"], by_spread["plume"]
    return table


def levels(table, name="Mira"):
    return table.scene.around.levels(table[name])


def edit(table, key, **changes):
    return table.post("zone", **filled_in(table.open("zone", zone=key)) | changes)


def test_the_form_says_whom_it_would_reach_and_when(ground_zero):
    ground_zero.add_map()
    ground_zero.place((700, 300))
    told = ground_zero.preview("detonate", at="0,300", wind=90, size="reactor")
    assert "It reaches Behzed and Mira in 10 min" in told
    assert "It reaches" not in ground_zero.preview("detonate", at="0,300", wind=180, size="reactor")


def test_a_plume_arrives_stops_a_long_wait_and_fades_by_sevens(blasted):
    assert levels(blasted) == set()
    assert "10 min Behzed and Mira: reached by Reactor fire plume" in blasted.shown(".timers li")
    blasted.post("wait", rounds=DAY)
    assert "Behzed and Mira have been reached by fallout" in blasted.dashboard()
    assert (blasted.campaign.clock, blasted["Mira"].day) == (96, None)
    assert levels(blasted) == {"mild", "low"}
    blasted.post("drop")
    for hours, left in ((7, {"mild"}), (49, set())):
        while (rounds := hours * HOUR - blasted.campaign.clock) > 0:
            assert levels(blasted) > left
            blasted.do(Wait(rounds))
        assert levels(blasted) == left


@pytest.mark.parametrize("knowing", ["", "counter", "revealed"])
def test_a_hidden_campaign_stops_for_fallout_only_if_they_could_know(blasted, knowing):
    blasted.configure(hidden=True)
    if knowing == "counter":
        blasted.give_counter("Mira")
    elif knowing:
        edit(blasted, blasted.plume, revealed="outline")
    blasted.post("wait", rounds=2 * HOUR)
    assert blasted.campaign.clock == (96 if knowing else 2 * HOUR)


def test_a_counter_that_already_reads_more_gives_no_stop(blasted):
    blasted.configure(hidden=True)
    blasted.give_counter("Mira")
    blasted.add_zone("Pit", "moderate", centre=(700, 300), radius=10)
    blasted.post("wait", rounds=2 * HOUR)
    assert blasted.campaign.clock == 2 * HOUR


def test_setting_the_clock_moves_the_drift_and_the_fading_with_it(blasted):
    blasted.do(Wait(5 * MINUTE))
    before = blasted.shown(".timers li")
    blasted.do(SetClock(0))
    assert blasted.shown(".timers li") == before
    edit(blasted, blasted.plume, name="Dust")
    assert blasted.world.zones[blasted.plume].starts == -5 * MINUTE


def test_a_hazard_is_moved_renamed_revealed_switched_and_deleted_as_a_whole(blasted):
    edit(blasted, blasted.crater, shape="700,300", name="Pit", revealed="level")
    assert levels(blasted) == {"mild", "low", "moderate", "high"}
    shapes = Phone(blasted, "Behzed").drawing()["shapes"]
    assert [(shape["centre"], shape["label"][:4]) for shape in shapes] == [([700, 300], "Pit:")] * 4
    edit(blasted, blasted.crater, revealed="outline")
    assert [shape["radius"] for shape in Phone(blasted, "Behzed").drawing()["shapes"]] == [150]
    blasted.post("switch", zone=blasted.crater)
    assert levels(blasted) == set()
    edit(blasted, blasted.plume, shape="690,300 990,300")
    assert "moderate" in levels(blasted)
    blasted.post("delete-zone", zone=blasted.plume)
    assert (levels(blasted), list(blasted.world.zones)) == (set(), [blasted.crater])


def test_any_zone_can_be_set_to_fade_and_keeps_its_times_when_edited(ground_zero):
    key = ground_zero.add_zone("Dust", "high")
    ground_zero.do(Wait(HOUR))
    edit(ground_zero, key, fading="on")
    ground_zero.do(Wait(HOUR))
    edit(ground_zero, key, name="Ash")
    assert ground_zero.world.zones[key].fades == fading_from(HOUR)
    assert "6 h Ash: fades to Moderate" in ground_zero.shown(".timers li")


def test_the_slider_shows_the_zones_as_they_will_be_to_the_gm_alone(blasted, player, sign_in):
    def legends(hours):
        shown = blasted.client.get(url, {"rounds": hours * HOUR}).json()
        return [
            s["legend"]
            for s in shown["shapes"]
            if "plume" in s["label"] and "idle" not in s["style"]
        ]

    url = blasted.url("map-later", blasted.map)
    assert [legends(n) for n in (6, 7, 343)] == [["Moderate", "Low", "Mild"], ["Low", "Mild"], []]
    page = soup_of(blasted.client.get(blasted.url("map", blasted.map)))
    stops = json.loads(page.select_one("#drawing")["data-drawing"])["later"]
    assert {9, 9 * HOUR, 343 * HOUR} <= set(stops)
    assert sign_in(player).get(url, {"rounds": 1}).status_code == 404


def test_routes_offers_a_wait_which_is_walked_as_one_action(ground_zero, middling_dice):
    table = ground_zero
    table.add_map()
    table.place((0, 300))
    corners = (200, -9), (800, -9), (800, 609), (200, 609)
    table.add_zone("Fallout", "high", corners=corners, fades=fading_from(0))
    asked = {"who": table.who(), "path": "1000,300"}
    page = soup_of(table.open("routes", key="k", part="odds", **asked))
    assert [name.text[1:] for name in page.select("thead th")] == ["Fastest", "Wait first"]
    assert page.select_one(".advice").text.startswith("Wait 7 hours: ")
    assert " die, not " in page.select_one(".advice").text
    told = text_of(table.post("routes", route=page.select("[name=route]")[1]["value"], **asked))
    assert "Walk 1,000 ft, after sheltering for 7 hours" in told
    assert (table["Mira"].day.totals, table.campaign.clock) == ({"moderate": 21}, 7 * HOUR + 34)


def test_a_journey_rests_each_night_after_its_wait_and_not_before(ground_zero):
    table = ground_zero
    table.add_map()
    table.post("correct", character=table.ids["Mira"], damage=5, shown='{"damage": "0"}')
    asked = {"who": table.who(), "path": "0,0 1000,0", "speed": "0.1 ft a round"}
    table.post("routes", route=f"0,0 1000,0|{2 * DAY}|0", **asked)
    assert (table.campaign.clock, table["Mira"].damage) == (4 * DAY + 400, 3)


def test_scorched_earth_can_leave_a_plume(fifth, middling_dice):
    fifth.add_map()
    blast = {"dc": 15, "at": "100,300", "wind": 90}
    assert "rises from a crater" in text_of(
        fifth.cast("oppenheimers-scorched-earth", "Ada", **blast)
    )
    fifth.cast("oppenheimers-scorched-earth", "Ada", level="severely-irradiated", **blast)
    crater, plume = sorted(fifth.world.zones.values(), key=lambda zone: zone.spread)
    assert (crater.radius, plume.corners[1], plume.level) == (50, (400, 300), "heavily-irradiated")


def test_players_are_not_told_a_blasts_number(blasted):
    blasted.post("detonate", at="650,300", wind=90, size="reactor", revealed="level")
    blasted.add_zone("Reactor 2 crater", "low", centre=(100, 100), radius=9, revealed="level")
    blasted.do(Wait(MINUTE))
    phone = Phone(blasted, "Behzed")
    names = {shape.get("name") for shape in phone.drawing()["shapes"]}
    assert names - {None} == {"Reactor fire crater", "Reactor fire plume", "Reactor 2 crater"}
    assert "fire 2" not in json.dumps(phone.drawing()) + phone.text("badge/")
    assert "Reactor fire 2 plume" in blasted.dashboard()


def test_coming_up_has_a_plural_verb_for_two_plumes(blasted):
    assert "7 h Reactor fire plume: fades to Low" in blasted.shown(".timers li")
    blasted.post("detonate", at="0,100", wind=90, size="reactor", level="high")
    both = "7 h Reactor fire 2 plume and Reactor fire plume: fade to Low"
    assert both in blasted.shown(".timers li")


def test_a_blasts_number_stays_in_the_gms_story_and_out_of_the_players(blasted):
    blasted.post("detonate", at="650,300", wind=90, size="reactor", level="low", revealed="level")
    blasted.do(Wait(MINUTE))
    private = blasted.client.get(f"{blasted.sheet_url('Behzed')}badge/?undeveloped=1")
    assert "Reactor fire 2 crater" in text_of(private)
    for zone in blasted.world.zones.values():
        blasted.post("delete-zone", zone=zone.id)
    phone = Phone(blasted, "Behzed")
    assert "Reactor fire crater" in phone.text("badge/")
    assert "fire 2" not in phone.text("badge/") + blasted.recap()
