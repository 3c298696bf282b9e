import re

import pytest

from rules.actions.health import Hit
from rules.actions.time import Wait
from rules.units.clock import DAY
from tests.table import filled_in, question_in, soup_of, text_of


def correct(table, name, **changes):
    """Post the correction form as it is shown, with some fields changed."""
    data = filled_in(table.open("correct", character=table.ids[name]))
    return lambda: table.post("correct", **data | changes)


def test_a_character_needs_only_a_name_con_and_save(ground_zero):
    text = text_of(ground_zero.post("add", name="<i>Tam</i>", con="11", save="−1"))
    assert "<i>Tam</i> Con 11/11 Well" in text
    assert "Fortitude save −1" in text


def test_a_second_character_of_the_same_name_is_refused(ground_zero):
    response = ground_zero.post("add", name="mira", con="11", save="0")
    assert "already a character called Mira" in text_of(response)


@pytest.mark.parametrize("presence", ["absent", "archived"])
def test_those_away_are_left_off_the_forms(ground_zero, presence):
    ground_zero.post("presence", character=ground_zero.ids["Mira"], presence=presence)
    assert "Mira" not in text_of(ground_zero.open("expose"))


def test_damage_is_a_number_or_dice(fifth):
    fifth.post("hit", who=fifth.who("Steven"), damage="4")
    fifth.post("hit", who=fifth.who("Ada"), damage="D4 + 10")
    assert fifth["Steven"].hp_lost == 4
    assert 11 <= fifth["Ada"].hp_lost <= 14
    assert "A die has 2 to 100 sides" in text_of(fifth.post("hit", who=fifth.who(), damage="1d0"))


def test_passing_days_rests_each_night(fifth):
    fifth.do(Hit(fifth.who("Steven"), "31"), save=[5])
    fifth.post("pass", who=fifth.who(), time="2", rest="night")
    assert (fifth.campaign.clock, fifth["Steven"].exhaustion) == (2 * DAY, 1)


def test_a_second_rest_in_a_day_warns_but_is_allowed(fifth):
    assert fifth.tap("rest").status_code == 200
    asked = fifth.tap("rest")
    assert "second rest within 24 hours for Steven and Ada" in question_in(asked)
    assert fifth.go_on(asked).status_code == 200


def test_a_cure_ends_the_sickness_and_its_timer(ground_zero):
    ground_zero.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 2, 3])
    assert "6 h Behzed: Low sickness sets in" in ground_zero.dashboard()
    ground_zero.post("treat", who=ground_zero.who("Behzed"), cure="on")
    assert ground_zero["Behzed"].sickness is None


def test_a_correction_changes_only_what_the_gm_changed(ground_zero):
    send = correct(ground_zero, "Behzed", damage=3, note="ghoul bite")
    ground_zero.expose("Behzed", "moderate", 12, save=[13])
    assert "Correction: ghoul bite" in text_of(send())
    assert (ground_zero["Behzed"].con, ground_zero["Behzed"].creep) == (11, 1)


def test_a_correction_kills_and_brings_back(ground_zero):
    correct(ground_zero, "Behzed", damage=14)()
    assert ground_zero["Behzed"].dead
    correct(ground_zero, "Behzed", damage=10, severity="high", due_in="2")()
    assert not ground_zero["Behzed"].dead
    assert "(none so far). Next save in 2 h" in ground_zero.dashboard()


def test_a_stale_undo_takes_back_nothing(ground_zero):
    first = ground_zero.do(Wait(1))
    ground_zero.do(Wait(2))
    assert "moved on" in text_of(ground_zero.post("undo", entry=first.pk))
    assert ground_zero.campaign.clock == 3


def test_the_journal_is_paged(ground_zero):
    for rounds in range(1, 14):
        ground_zero.do(Wait(rounds))
    newest = ground_zero.client.get(ground_zero.url("dashboard"))
    older = ground_zero.client.get(
        ground_zero.url("dashboard"), {"journal_before": newest.context["older"]}
    )
    titles = ["Wait 3 rounds", "Wait 2 rounds", "Wait 1 round", "Add Mira", "Add Behzed"]
    assert [title.text for title in soup_of(older).select("#journal h3")] == titles
    assert older.context["older"] == ""


def test_the_journal_filters_by_character(ground_zero):
    ground_zero.expose("Behzed", "moderate", 12, save=[13])
    ground_zero.expose("Mira", "moderate", 12, save=[17])
    page = ground_zero.dashboard(journal_who=ground_zero.ids["Mira"])
    assert re.findall(r"rolled \d+", page) == ["rolled 17"]


def test_a_long_entry_has_a_page_of_its_own(fifth):
    entry = fifth.expose("Ada", "lightly-irradiated", 30 * DAY, save=[19] * 30)
    assert "with 22 earlier events" in fifth.dashboard()
    assert text_of(fifth.client.get(fifth.url("entry", entry.pk))).count("Passed") == 30


def test_the_menu_reaches_the_admin_only_for_those_who_may_use_it(ground_zero, gm):
    assert "Admin" not in ground_zero.shown("#campaign-menu a")
    gm.is_staff = True
    gm.save()
    assert "Admin" in ground_zero.shown("#campaign-menu a")
    page = soup_of(ground_zero.client.get("/admin/"))
    assert page.select_one("header.site nav a")["href"] == "/"


def test_the_dashboard_opens_on_the_partys_map_with_every_tool(fifth):
    fifth.add_map()
    assert not fifth.shown("#canvas")
    fifth.place((0, 0))
    assert fifth.shown("#views label") == ["Journal", "Field"]
    assert fifth.shown(".tabs > a") == ["Expose", "Walk", "Damage", "Cast", "Treat", "Time"]
    assert {"Gear", "Routes", "Zones"} <= set(fifth.shown("#more-tabs a"))
    assert fifth.shown(".levels legend") == ["Area", "Object"]
