"""The meter, the stop at a warning and the survey, as the pages show them."""

import json

import pytest

from campaigns.accounts.seats import assign_player
from rules.actions.gear import GiveGear
from rules.actions.time import Group, Spend
from rules.gear import Gear
from rules.space.maps import March
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, question_in, soup_of


@pytest.fixture
def table(ground_zero, middling_dice):
    """Behzed has the counter, and a hidden pit lies 500 feet to the east."""
    ground_zero.configure(hidden=True)
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.add_zone("Pit", "high", centre=(600, 300), radius=95)
    ground_zero.give_counter("Behzed")
    ground_zero.place((0, 300))
    return ground_zero


@pytest.fixture
def phone(table):
    return Phone(table, "Behzed")


@pytest.fixture
def stopped(table):
    table.post("walk", who=table.who(), path="990,300")
    return table


def meter(phone, page=""):
    return soup_of(phone.get(page)).select_one("#meter")


def readout(phone, page=""):
    return " ".join(meter(phone, page).select_one(".readout p").text.split())


def place_of(table, name="Behzed"):
    return table[name].position(table.scene.clock).at


def test_the_needle_and_the_rate_rise_with_every_level(table, phone):
    found = [meter(phone)]
    for level in table.scene.rules.levels:
        table.post("expose", who=table.who("Behzed"), level=level.key, span="open")
        found.append(meter(phone))
        assert level.name in readout(phone, "map/")
    for name in ("data-angle", "data-rate"):
        values = [float(one[name]) for one in found]
        assert values == sorted(set(values))


def test_a_counter_on_cells_falls_dead_in_a_field(fifth):
    fifth.do(GiveGear(fifth.who("Steven"), "0" * 16, Gear("Meter", cells=True, geiger=True)))
    fifth.cast("curies-counterrad-field", "Steven")
    phone = Phone(fifth, "Steven")
    assert readout(phone) == "Geiger reading: Dead No power inside the shield."
    assert meter(phone)["data-rate"] == "0"


def test_a_logged_stay_leaves_its_peak_beside_the_save(table, phone, outsider):
    table.configure(dice="players")
    table.expose("Behzed", "severe", 920)
    assert "Your roll" in phone.text()
    assert readout(phone) == "Geiger reading: Quiet Peaked at Severe"
    assert "the Geiger counter peaks at Severe" in phone.text("history/")
    assert "peaks" not in table.dashboard()
    assign_player(table.id, table.ids["Mira"], outsider)
    assert "counter is quiet, after a peak of Severe." in Phone(table, "Mira").text()


def test_the_preview_says_where_the_counter_will_stop_them(table):
    walk = {"who": table.who(), "path": "990,300"}
    assert "The counter stops them after 16 rounds, short of High." in table.preview("walk", **walk)
    assert "counter stops" not in table.preview("walk", heedless="on", **walk)
    table.post("walk", heedless="on", **walk)
    assert place_of(table) == (990, 300)


def test_everyone_learns_of_the_edge_and_nobody_is_exposed(stopped, phone, outsider):
    warning = "Behzed’s Geiger counter warns of High just ahead."
    assert warning in stopped.shown("#unfinished")[0]
    assert readout(phone) == readout(phone, "map/") == "Geiger reading: High Just ahead"
    assert not any(character.totals for character in stopped.world.party)
    stopped.add("Tam", player=outsider)
    companion = Phone(stopped, "Tam")
    assert warning in companion.text()
    assert meter(companion) is None
    assert companion.drawing()["survey"]["strokes"][-1] == [
        [480, 300],
        [510, 300],
        "high",
        16,
        True,
    ]
    assert "Pit" not in companion.get("map/").text


@pytest.mark.parametrize(
    ("label", "end"),
    [("Go on", 990), ("Go on and stop asking", 990), ("Turn back", 0), ("Stay here", 480)],
)
def test_each_choice_at_the_edge_is_one_tap(stopped, phone, label, end):
    assert stopped.press(label).status_code == 200
    assert place_of(stopped) == place_of(stopped, "Mira") == (end, 300)
    assert readout(phone).startswith("Geiger reading: Quiet")
    assert not stopped.shown("#unfinished")


def test_turning_back_through_radiation_asks_in_its_own_words(table):
    table.add_zone("Dust", "low", centre=(300, 300), radius=95)
    table.post("walk", who=table.who(), path="990,300")
    table.press("Go on")
    asked = table.press("Turn back")
    assert "would be in radiation: 8 rounds Low" in question_in(asked)
    assert soup_of(asked).select_one("#question .primary").text == "Turn back"


def test_planning_again_asks_nothing_and_leaves_another_group_walking(table):
    away = March(table.map, ((0, 300), (0, 0), (990, 0)), 30)
    table.do(Spend((Group(table.who("Mira"), march=away),), hold=True))
    table.post("walk", who=table.who("Behzed"), path="990,300")
    asked = table.tap("walk", who=table.who("Behzed"), path="480,500")
    assert question_in(asked).startswith("Mira would walk meanwhile.")
    table.go_on(asked)
    assert (place_of(table), place_of(table, "Mira")) == ((480, 500), (990, 0))


def test_roll_the_rest_does_not_stop_for_a_counter(table):
    table.post("walk", who=table.who(), path="990,300", hold="on")
    table.press("Roll the rest")
    assert place_of(table) == (990, 300)


def test_a_walk_that_a_release_stored_never_stops_for_a_counter(table):
    old = March(table.map, ((0, 300), (990, 300)), 30)
    assert (
        "heeds"
        not in table.do(Spend((Group(table.who(), march=old),))).action["groups"][0]["march"]
    )
    assert place_of(table) == (990, 300)


def test_undo_takes_readings_back(stopped, phone):
    at_the_edge = phone.drawing()["survey"]
    stopped.press("Go on")
    assert len(phone.drawing()["survey"]["strokes"]) == len(at_the_edge["strokes"]) + 2
    stopped.undo()
    assert phone.drawing()["survey"] == at_the_edge
    stopped.undo()
    assert phone.drawing()["survey"]["strokes"] == [[[0, 300], [0, 300], None, 0, False]]


def test_a_survey_and_a_warning_travel_in_an_archive(stopped):
    copy = imported(exported(stopped.campaign), stopped.gm)
    world = scene_of(copy).world
    assert world.surveys == {world.party[0].map: stopped.world.surveys[stopped.map]}
    assert world.party[0].is_warned(world.campaign.clock)
    undo_and_redo_all(copy)


def test_routes_by_what_the_players_know_go_round_what_was_read(table):
    def ways():
        query = {"who": table.who(), "path": "990,300", "revealed_only": "on"}
        odds = table.open("routes", key="preview", part="odds", **query).context["odds"]
        return [column.name for column in odds["comparison"].columns]

    assert ways() == ["Fastest, clean"]
    table.post("walk", who=table.who(), path="990,300")
    assert (ways()[0], ways()[-1]) == ("Fastest", "Clean")


def test_ground_that_has_since_read_quiet_is_not_gone_round(stopped):
    stopped.press("Go on")
    (pit,) = stopped.world.zones.values()
    stopped.post("delete-zone", zone=pit.id)
    stopped.post("walk", who=stopped.who(), path="0,300")
    assert "Fastest, clean" in stopped.odds(
        "routes", who=stopped.who(), path="990,300", revealed_only="on"
    )


def test_the_gms_map_has_the_survey_folded_away(stopped):
    page = soup_of(stopped.client.get(stopped.url("dashboard")))
    assert json.loads(page.select_one("#drawing")["data-drawing"])["survey"]["folded"]
