"""Many characters as one form, one row, one token and one line."""

import json

import pytest

from rules.actions.correction import Correct
from rules.actions.roster import MOST_CHARACTERS
from rules.units.clock import HOUR
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import filled_in, soup_of, text_of

pytestmark = pytest.mark.usefixtures("middling_dice")


@pytest.fixture
def drovers(ground_zero):
    return ground_zero.add_crowd("Drover", 12, con=11, save=1)


def names_in(table, crowd):
    return [member.name for member in table.world.members(crowd)]


def test_one_form_adds_a_crowd_and_one_undo_takes_it_away(ground_zero):
    before = ground_zero.world
    ground_zero.post("add", name="Drover", con=11, save=1, count=12)
    assert names_in(ground_zero, "Drover") == [f"Drover {number}" for number in range(1, 13)]
    assert ground_zero.shown("#party > .row > h3") == ["Behzed", "Mira", "Drover × 12"]
    ground_zero.undo()
    assert ground_zero.world == before


def test_more_of_the_same_name_join_the_crowd(ground_zero):
    ground_zero.add("Drover 2")
    for name in ("Drover", "drover"):
        ground_zero.post("add", name=name, con=11, save=1, count=2)
    assert names_in(ground_zero, "Drover") == ["Drover 1", "Drover 3", "Drover 4", "Drover 5"]


def test_a_crowd_that_would_overfill_the_campaign_adds_nobody(ground_zero):
    response = ground_zero.post("add", name="Drover", con=11, save=1, count=MOST_CHARACTERS)
    assert (response.status_code, len(ground_zero.world.party)) == (422, 2)
    assert str(MOST_CHARACTERS) in soup_of(response).select_one("#panel .error").text
    assert filled_in(response)["name"] == "Drover"


def test_the_gms_own_start_unticked(ground_zero, drovers):
    ground_zero.post("add", name="Guide", con=11, save=1, gms_own="on")
    page = soup_of(ground_zero.client.get(ground_zero.url("dashboard")))
    assert [box["aria-label"] for box in page.select("#party [checked]")] == ["Behzed", "Mira"]


def test_the_row_counts_the_sick_and_the_dead(ground_zero, drovers):
    for number in (1, 2, 3):
        ground_zero.sicken(f"Drover {number}", "moderate", after=HOUR)
    ground_zero.do(Correct(drovers[3], dead=True))
    ground_zero.post("wait", rounds=2 * HOUR)
    assert ground_zero.campaign.clock == 2 * HOUR
    assert ground_zero.shown(".crowd > .now > :first-child") == ["3 sick, 1 dead"]
    assert ground_zero.shown(".crowd .row > h3")[-1] == "Drover 4"


def test_the_dead_and_absent_sink(ground_zero, drovers):
    ground_zero.do(Correct(ground_zero.ids["Behzed"], dead=True))
    ground_zero.post("presence", character=ground_zero.ids["Mira"], presence="absent")
    assert ground_zero.shown("#party > .row > h3") == ["Drover × 12", "Mira", "Behzed"]


def test_the_app_rolls_for_a_crowd_and_the_journal_folds_it(ground_zero, drovers):
    ground_zero.configure(dice="gm")
    ground_zero.post("expose", who=ground_zero.who(), level="moderate", time="12")
    assert {ask.who for ask in ground_zero.scene.owed} == set(ground_zero.who("Behzed", "Mira"))
    ground_zero.post("answer", entry=ground_zero.scene.last_entry.pk, roll="all")
    newest = "#journal > :first-child"
    assert ground_zero.shown(f"{newest} > ul > li > b:first-child") == ["Behzed", "Mira"]
    (fold,) = ground_zero.shown(f"{newest} summary")
    assert fold.startswith("Drover × 12")
    assert "12 of 12 saves failed" in fold


def test_a_crowd_on_one_spot_is_one_token(ground_zero, drovers):
    ground_zero.add_map()
    ground_zero.place((100, 100))
    ground_zero.place((300, 100), "Drover 5")
    page = soup_of(ground_zero.client.get(ground_zero.url("dashboard")))
    tokens = json.loads(page.select_one("#drawing")["data-drawing"])["tokens"]
    assert [token["name"] for token in tokens] == ["Behzed", "Mira", "Drover × 11", "Drover 5"]


def test_editing_a_crowd_changes_only_what_was_changed(ground_zero, drovers):
    ground_zero.post("edit", character=drovers[1], name="Old Nan", con=7, save=1, gms_own="on")
    form = filled_in(ground_zero.open("edit-crowd", crowd="Drover"))
    ground_zero.post("edit-crowd", **form | {"name": "Carter", "save": 3})
    first, second, *_ = (member.stats for member in ground_zero.world.members("Carter"))
    assert (first.name, first.con, first.save) == ("Carter 1", 11, 3)
    assert (second.name, second.con, second.save) == ("Old Nan", 7, 3)


def test_a_crowd_cannot_take_anothers_name(ground_zero, drovers):
    ground_zero.add_crowd("Guard", 2)
    form = filled_in(ground_zero.open("edit-crowd", crowd="Guard"))
    response = ground_zero.post("edit-crowd", **form | {"name": "drover"})
    assert "There is already a crowd called drover." in text_of(response)
    assert names_in(ground_zero, "Guard") == ["Guard 1", "Guard 2"]


def test_a_crowd_is_sent_away_as_one(ground_zero, drovers):
    ground_zero.post("presence", crowd="Drover", presence="absent")
    assert [c.name for c in ground_zero.world.party if c.active] == ["Behzed", "Mira"]


def test_a_crowd_survives_an_archive(ground_zero, drovers, gm):
    twin = scene_of(imported(exported(ground_zero.campaign), gm)).world
    assert [member.stats for member in twin.members("Drover")] == [
        member.stats for member in ground_zero.world.members("Drover")
    ]
