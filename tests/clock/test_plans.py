"""Nothing ends a stopped journey or rest, or carries it into radiation, without saying so."""

import pytest

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from rules.actions.correction import Correct, Course
from rules.units.clock import DAY, HOUR
from tests.table import filled_in, question_in, soup_of, text_of


def stop_after_three_hours(table, tool, **data):
    table.do(Correct(table.ids["Mira"], course=Course("mild", 3 * HOUR, incubating=True)))
    table.post(tool, who=table.who(), **data)
    assert table.campaign.clock == 3 * HOUR


@pytest.fixture
def journey(ground_zero):
    """On a map whose squares are no round number across."""
    ground_zero.add_map()
    ground_zero.post("scale", ends="0,0 7,0", length="1 mile")
    ground_zero.place((0, 0))
    stop_after_three_hours(ground_zero, "walk", path="100,0", pace=3)
    return ground_zero


@pytest.fixture
def bed_rest(ground_zero):
    stop_after_three_hours(ground_zero, "pass", time="7 days", rest="bed")
    return ground_zero


def test_sharing_a_scaled_map_leaves_the_journey_alone(journey):
    before = journey.world
    assert journey.post("map", **filled_in(journey.open("map")), shared="on").status_code == 200
    after = journey.world
    assert (after.characters, after.campaign) == (before.characters, before.campaign)
    assert after.maps[journey.map].width == before.maps[journey.map].width
    assert after.maps[journey.map].shared


ENDINGS = {
    "expose": {"level": "mild", "span": 1},
    "rest": {},
    "pass": {"time": "1 hour"},
    "walk": {"path": "5,5"},
    "place": {"at": "5,5"},
    "drag": {"at": "5,5"},
    "scale": {"ends": "0,0 1,0", "length": "2 miles"},
    "zones": {"zone": "nowhere"},
}


@pytest.mark.parametrize("tool", ENDINGS)
def test_whatever_ends_a_journey_asks_first_and_leaves_no_time_behind(journey, tool):
    before = journey.world
    asked = journey.tap(tool, who=journey.who(), **ENDINGS[tool])
    assert "This ends the journey of Behzed and Mira, with 3 days 22 h" in question_in(asked)
    assert journey.world == before
    assert "Behzed and Mira journey cut short" in text_of(journey.go_on(asked))
    assert journey.world.campaign.until is None


def test_a_warning_that_the_preview_showed_is_not_asked_again(journey):
    preview = journey.open("expose", key="k", who=journey.who(), level="mild", span=1)
    assert "This ends the journey" in text_of(preview)
    assert journey.post("expose", who=journey.who(), **filled_in(preview)).status_code == 200


def test_time_is_kept_for_as_long_as_somebody_walks_on(journey):
    until = journey.world.campaign.until
    asked = journey.tap("presence", character=journey.ids["Mira"], presence="absent")
    assert "ends the journey of Mira" in question_in(asked)
    journey.go_on(asked)
    assert journey.world.campaign.until == until
    journey.do(Correct(journey.ids["Behzed"], dead=True))
    assert journey.world.campaign.until is None


def test_deleting_the_map_warns_and_takes_the_time_left(journey):
    assert "ends the journey of Behzed, Mira" in text_of(journey.client.get(journey.url("maps")))
    journey.client.post(journey.url("delete-map", journey.map))
    assert journey.world.campaign.until is None


def test_until_they_leave_ends_a_stopped_rest(bed_rest):
    asked = bed_rest.tap("expose", who=bed_rest.who(), level="severe", span="open")
    assert "This ends the rest of Behzed and Mira, with 6 days 21 h to go" in question_in(asked)
    bed_rest.go_on(asked)
    assert (bed_rest.world.campaign.until, bed_rest["Mira"].rest) == (None, None)


def test_continuing_into_radiation_is_said_beside_the_button_or_else_asked(bed_rest):
    stale = soup_of(bed_rest.client.get(bed_rest.url("dashboard"))).select_one("#continue")
    zone = bed_rest.add_zone("Core", "mild", starts=6 * DAY)
    board = soup_of(bed_rest.post("zones", who=bed_rest.who("Behzed"), zone=zone))
    warning = "Behzed would be in radiation: 1 day Mild"
    assert warning in board.select_one("#unfinished").text

    def press(button):
        return bed_rest.client.post(button["formaction"], {"key": "k", "heard": ""})

    assert warning in question_in(press(stale))
    assert press(board.select_one("#continue")).status_code == 302


def test_the_clock_asks_when_a_zone_is_about_to_start_on_the_party(ground_zero):
    zone = ground_zero.add_zone("Plume", "high", starts=30)
    ground_zero.post("zones", who=ground_zero.who("Mira"), zone=zone)
    assert not question_in(ground_zero.tap("wait", rounds=10))
    for tool, data in (("wait", {"rounds": DAY}), ("wait", {"rounds": 100}), ("rest", {})):
        assert "in radiation" in question_in(ground_zero.tap(tool, **data))
    assert ground_zero.campaign.clock == 10


def test_titles_say_what_really_passed(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], course=Course("mild", 3 * HOUR, True)))
    assert "3 hours of rest (8 hours planned)" in ground_zero.post("rest").context["notice"]
    assert "Continue for 5 hours" in ground_zero.post("continue").context["notice"]
    assert "3 hours of rest (8 hours planned)" in ground_zero.dashboard()


def test_a_walk_that_stopped_is_not_called_done(journey):
    assert "Set out on 100 mi, 8 hours a day; time stopped after 3 hours" in journey.dashboard()


def test_a_stop_stands_when_a_group_is_taken_out_and_put_back(fifth):
    steven, ada = fifth.who()
    fifth.configure(dice="gm")
    rows = {f"does-{steven}": "level:heavily-irradiated", f"time-{steven}": "10 min"}
    fifth.post("split", **rows, **{f"does-{ada}": "rest:night"})
    entry = fifth.scene.last_entry.pk
    play.stop_here(Submission(fifth.id), entry)
    fifth.answer("Steven", 19)
    for first_group in ([], [steven]):
        form = filled_in(fifth.open("regroup", entry=entry)) | {"group-0": first_group}
        assert fifth.post("regroup", **form).status_code == 200
        assert (fifth.campaign.clock, bool(fifth["Steven"].day)) == (100, bool(first_group))


def test_a_split_uses_a_time_typed_beside_a_rest_and_says_who_rested(fifth):
    rests, time = {f"does-{fifth.ids['Ada']}": "rest:night"}, f"time-{fifth.ids['Ada']}"
    assert "at least 8 hours" in text_of(fifth.post("split", **rests, **{time: "3 hours"}))
    assert "Ada: 2 days with nightly rest" in text_of(fifth.post("split", **rests, **{time: "2d"}))
    assert fifth.campaign.clock == 2 * DAY


def test_a_dead_walkers_time_is_not_left_to_run(journey):
    journey.post("drag", who=journey.who("Mira"), at="0,0")
    journey.do(Correct(journey.ids["Mira"], course=Course("mild", 2 * HOUR, incubating=True)))
    dying = Course("severe", HOUR, incubating=True)
    journey.do(Correct(journey.ids["Behzed"], numbers={"damage": 13}, course=dying))
    journey.post("continue")
    assert (journey.campaign.clock, journey.world.campaign.until) == (4 * HOUR, None)
    assert "Behzed has died" in journey.dashboard()


def test_a_held_walk_that_an_action_would_send_off_is_said(fifth):
    fifth.add_map()
    fifth.place((0, 0))
    fifth.post("walk", who=fifth.who("Ada"), path="900,0", hold="on")
    wait = {"who": fifth.who("Steven"), "time": "1 round"}
    warning = "Ada would walk meanwhile. The clock moves by 3 minutes."
    assert "Until Day 1, 00:03" in fifth.preview("pass", **wait)
    assert warning in fifth.preview("walk", who=fifth.who("Steven"), path="9,0")
    asked = fifth.tap("pass", **wait)
    assert question_in(asked) == warning
    assert "Wait 1 round; 3 minutes passed while others walked" in text_of(fifth.go_on(asked))
