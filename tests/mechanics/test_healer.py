"""A healer's Treat Injury bonus and ranks are typed once."""

import pytest
from msgspec import structs

from campaigns import models
from rules.actions.roster import EditStats
from tests.table import Phone, Table, filled_in, text_of

pytestmark = pytest.mark.slow


@pytest.fixture
def table(gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=14)
    table.add("Mira", player=models.User.objects.create_user("mira"))
    table.sicken("Behzed", "low", after=100)
    return table


def skill(table):
    return table["Mira"].stats.treat_bonus, table["Mira"].stats.treat_ranks


def test_what_is_typed_once_is_kept_and_filled_in(table):
    mira = table.ids["Mira"]
    typed = {"healer": mira, f"bonus-{mira}": "+14", f"ranks-{mira}": "4"}
    answer = table.post("tend", **filled_in(table.open("tend")) | typed)
    assert "Behzed: +4 on the next daily save · Mira: passed" in text_of(answer)
    assert (skill(table), table["Behzed"].care) == ((14, 4), 4)
    form = filled_in(table.open("tend"))
    assert {name: form[name] for name in typed} == typed | {f"bonus-{mira}": "14"}
    table.undo()
    assert skill(table) == (None, None)


def test_only_the_chosen_healers_boxes_count(table):
    mira = table.ids["Mira"]
    form = filled_in(table.open("tend")) | {f"bonus-{mira}": "lots", "bonus": 14, "ranks": 2}
    refused = text_of(table.post("tend", **form | {"healer": mira}))
    assert "Type a whole number from −20 to 60" in refused
    assert "It takes at least 1 to help" in refused
    table.post("tend", **form | {"healer": ""})
    assert (skill(table), table["Behzed"].care) == ((None, None), 2)


def test_a_form_left_open_does_not_undo_an_edit_of_the_sheet(table):
    def give(bonus, ranks):
        stats = structs.replace(table["Mira"].stats, treat_bonus=bonus, treat_ranks=ranks)
        table.do(EditStats(table.ids["Mira"], stats))

    give(14, 3)
    form = filled_in(table.open("tend"))
    give(15, 4)
    assert "Treat Injury ranks 3 to 4" in table.dashboard()
    table.post("tend", **form)
    assert (skill(table), table["Behzed"].care) == ((15, 4), 4)


def test_a_player_sends_their_own(table):
    phone = Phone(table, "Mira")
    assert "Treat Injury ranks" in phone.text("numbers/")
    phone.post("numbers/", **{"own-treat_bonus": "+7", "own-treat_ranks": "4"})
    table.press("Accept")
    assert skill(table) == (7, 4)
