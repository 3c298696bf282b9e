"""A walk that is sent to a new place is over when it arrives."""

import pytest

from rules.space.places import Provision
from tests.table import HTMX, Phone, soup_of, text_of

pytestmark = pytest.mark.slow


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((100, 300))
    return ground_zero


@pytest.mark.parametrize(("reach", "rounds"), [(100, 7), (90, 7), (89, 8), (59, 9), (500, 1)])
def test_it_leaves_no_time_to_continue(table, reach, rounds):
    key = table.add_place("Town", (400, 300), reach, shelter=True)
    verdict = table.preview("walk", who=table.who(), goal=key)
    assert f"{30 * rounds} ft in {rounds} round" in verdict
    assert "The walk ends at Town." in verdict
    table.post("walk", who=table.who(), goal=key)
    assert table.scene.clock == rounds
    assert table.world.places[key].holds(table["Mira"].spot)
    assert table.shown(".arrival h2") == ["Town"]
    assert not table.shown("#unfinished")


def test_a_route_has_the_figures_of_what_is_walked(table):
    key = table.add_place("Town", (400, 300), 100)
    answer = table.open("routes", key="preview", part="odds", who=table.who(), goal=key)
    assert "210 ft" in text_of(answer)
    assert "7 rounds" in text_of(answer)
    route = soup_of(answer).select_one("[name=route]")["value"]
    table.post("routes", who=table.who(), goal=key, route=route)
    assert table.scene.clock == 7
    assert not table.shown("#unfinished")


def test_a_players_route_ends_there_and_is_answered(table):
    key = table.add_place("Town", (400, 300), 100, revealed=True)
    Phone(table, "Behzed").propose("", goal=key)
    page = soup_of(table.client.get(table.url("dashboard")))
    accept = page.select_one("[formaction*=accept]")["formaction"]
    table.client.post(accept, {"key": "accept"}, headers=HTMX)
    assert "The GM has accepted" in Phone(table, "Behzed").text()
    assert table.scene.clock == 7
    assert not table.shown("#unfinished")


def test_a_spot_that_was_chosen_inside_the_place_is_still_walked_to(table):
    table.add_place("Town", (400, 300), 100)
    table.post("walk", who=table.who(), path="450,300")
    table.press("Continue")
    assert table["Mira"].spot.at == (450, 300)


def test_nobody_is_left_outside_a_door(table):
    key = table.add_place("Town", (400, 300), 100)
    table.post("walls", mode="door", path="350,290 350,310")
    assert table.world.doors
    table.post("walk", who=table.who(), goal=key)
    table.press("Continue")
    assert table["Mira"].spot.at == (400, 300)


def test_what_a_group_takes_in_is_told_in_words_that_fit_several(table):
    key = table.add_place("Town", (100, 300), provisions=(Provision("water"),))
    table.post("arrive", place=key)
    table.post("partake", place=key, provision="water")
    assert "drank at Town" in table.shown("#journal")[0]


def test_the_stops_of_a_walk_are_foretold_in_their_order(table):
    table.give_counter("Mira")
    table.add_place("Town", (200, 300))
    table.add_zone("Pit", "high", centre=(500, 300), radius=50)
    verdict = table.preview("walk", who=table.who(), path="600,300")
    assert verdict.index("The walk stops at Town") < verdict.index("The counter stops them")


def test_the_banner_stays_when_they_choose_to_go_no_further(table):
    table.add_place("Town", (200, 300))
    table.post("walk", who=table.who(), path="600,300")
    table.press("End it here")
    assert table.shown(".arrival h2") == ["Town"]


def test_a_pack_comes_on_in_one_line(table):
    key = table.add_place("Nest", (400, 300))
    table.post("monster-at", place=key, name="Ghoul", count=3, immune=1)
    table.post("walk", who=table.who(), goal=key)
    assert "Ghoul 1, Ghoul 2 and Ghoul 3 came on at Nest" in table.shown("#journal")[0]


def test_a_turn_within_the_reach_is_left_out_too(table):
    key = table.add_place("Town", (400, 300), 100)
    table.post("walk", who=table.who(), path="370,300 370,340", goal=key)
    assert table["Mira"].spot.at == pytest.approx((310, 300))
    assert not table.shown("#unfinished")


def test_a_path_that_leaves_the_reach_again_is_walked_to_its_end(table):
    key = table.add_place("Town", (400, 300), 100)
    table.post("walk", who=table.who(), path="580,300", goal=key)
    table.press("Continue")
    assert table["Mira"].spot.at == (400, 300)


def test_no_summary_repeats_the_banner_of_a_quiet_journey(table):
    key = table.add_place("Town", (900, 300))
    table.post("npc-at", place=key, name="Vale", con=10, save=0)
    table.post("walk", who=table.who(), goal=key, speed="1 ft a round")
    assert "Vale" in table.shown(".arrival")[0]
    assert "Appeared" not in table.shown("#board")[0]
