"""Whoever rolls real dice can tap Passed or Failed, where that is enough and tells no secret."""

import pytest

from rules.actions.correction import Correct, Course
from rules.actions.time import Group, Spend
from rules.units.clock import DAY, HOUR
from tests.dose_rules import STYLED
from tests.table import Phone, Table, soup_of, text_of, values_of

pytestmark = pytest.mark.slow


def offered(page):
    return [
        [button.text for button in row.select(".outcomes button")] for row in page.select(".roll")
    ]


def owed_form(table):
    return soup_of(table.client.get(table.url("dashboard"))).select_one("#owed")


def tap(table, label, row=0):
    form = owed_form(table)
    button = form.select(".roll")[row].find("button", string=label)
    return table.post("answer", **values_of(form), **{button["name"]: button["value"]})


def test_a_tap_answers_one_save(ground_zero):
    ground_zero.configure(dice="gm")
    ground_zero.do(Spend((Group(ground_zero.who(), 12, "moderate"),)))
    assert "Passed against DC 15" in text_of(tap(ground_zero, "Passed"))
    assert "Failed against DC 15" in text_of(tap(ground_zero, "Failed"))
    assert [bool(ground_zero[name].sickness) for name in ("Behzed", "Mira")] == [False, True]
    assert "scraped" not in ground_zero.recap()


def test_a_failure_that_could_be_critical_needs_its_dice(fifth):
    fifth.configure(dice="gm")
    entry = fifth.expose("Steven", "heavily-irradiated", 12)
    assert offered(owed_form(fifth)) == [["Passed"]]
    key = fifth.scene.owed[0].id
    refused = fifth.post("answer", entry=entry.pk, failed=key, **{f"die-{key}": ""})
    assert "This roll needs its dice." in text_of(refused)
    assert fifth.scene.owed


@pytest.mark.parametrize(("level", "first"), [("low", ["Passed", "Failed"]), ("high", ["Passed"])])
def test_only_the_next_save_of_a_roll_call_has_them(gm, level, first):
    table = Table(gm, STYLED["wild"])
    table.add("Ada", save=8)
    table.configure(dice="gm")
    table.expose("Ada", level, 2 * STYLED["wild"].level(level).every)
    assert offered(owed_form(table)) == [first, []]
    tap(table, "Passed")
    assert offered(owed_form(table)) == [first]


def test_an_outcome_is_asked_again_if_an_earlier_save_changes_it(gm):
    table = Table(gm, STYLED["wild"])
    table.add("Ada", save=8)
    table.configure(dice="gm")
    table.expose("Ada", "low", 20)
    first = table.scene.owed[0].id
    tap(table, "Passed")
    tap(table, "Passed")
    table.retype(first, failed=first)
    assert "(again, since the save has changed)" in table.dashboard()
    tap(table, "Failed")
    assert table["Ada"].dose == 2


def change_form(table):
    """Returns Change a roll for a save that was marked Failed."""
    table.configure(dice="gm")
    entry = table.expose("Behzed", "moderate", 12)
    key = table.scene.owed[0].id
    tap(table, "Failed")
    return soup_of(table.open("retype", entry=entry.pk, roll=key)).select_one(
        "form:has([name=was])"
    )


def test_enter_in_change_a_roll_presses_neither(ground_zero):
    assert not change_form(ground_zero).select_one("button[type=submit]").get("name")


def test_change_a_roll_says_why_it_has_no_die(ground_zero):
    assert "This save was marked Failed, so it has no die." in change_form(ground_zero).text


def call_ahead(table, **settings):
    """Starts a roll call in which Behzed's save comes after Mira's."""
    table.configure(dice="players", **settings)
    for name, hours in (("Mira", 1), ("Behzed", 9)):
        table.do(Correct(table.ids[name], course=Course("mild", hours * HOUR)))
    table.do(Spend((Group(table.who(), DAY, rest="bed"),)))


@pytest.mark.parametrize(("outcome", "kept"), [("passed", "a pass"), ("failed", "a failure")])
def test_a_player_is_told_which_outcome_is_kept(ground_zero, outcome, kept):
    call_ahead(ground_zero)
    phone = Phone(ground_zero, "Behzed")
    form = soup_of(phone.get()).select_one("#owed")
    page = phone.post("do/answer/", **values_of(form), **{outcome: ground_zero.scene.owed[1].id})
    assert f"Your roll: {kept}" in text_of(page)
    assert f"Rolled ahead for a later save: {kept}." in phone.text()


@pytest.mark.parametrize("label", ["Passed", "Failed"])
def test_a_player_in_the_dark_is_not_told_which_outcome_is_kept(ground_zero, label):
    call_ahead(ground_zero, hidden=True)
    tap(ground_zero, label, row=1)
    assert "later save: a result that your GM entered." in Phone(ground_zero, "Behzed").text()


def test_a_player_taps_it_on_their_phone(ground_zero):
    ground_zero.configure(dice="players")
    ground_zero.expose("Behzed", "moderate", 12)
    phone = Phone(ground_zero, "Behzed")
    form = soup_of(phone.get()).select_one("#owed")
    assert offered(form) == [["Passed", "Failed"]]
    page = phone.post("do/answer/", **values_of(form), passed=ground_zero.scene.owed[0].id)
    assert soup_of(page).select_one(".landing").text.split() == ["Fortitude", "save", "Passed", "×"]
    assert "Your last save passed." in phone.text()


def test_a_player_in_the_dark_is_offered_neither_and_learns_nothing_from_the_gms_tap(twins):
    pair = twins("ground-zero", dice="players")
    for table, label in ((pair.plain, "Passed"), (pair.secret, "Failed")):
        table.expose("Behzed", "moderate", 12)
        phone = Phone(table, "Behzed")
        form = soup_of(phone.get()).select_one("#owed")
        assert offered(form) == [[]]
        refused = phone.post("do/answer/", **values_of(form), passed=table.scene.owed[0].id)
        assert refused.status_code == 422
        tap(table, label)
    assert "rolled at the table" in pair.alike()["history"][-1]


def test_a_player_in_the_dark_is_not_told_the_penalty(twins):
    pair = twins(STYLED["under"], dice="players")
    pair.plain.expose("Behzed", "low", 1)
    pair.secret.expose("Behzed", "high", 1)
    assert "or under" not in pair.alike()["sheet"]
    for table in (pair.plain, pair.secret):
        table.answer("Behzed", 90)
    assert "Stamina save: 90" in Phone(pair.secret, "Behzed").text()
    assert "penalty" not in Phone(pair.secret, "Behzed").text()
