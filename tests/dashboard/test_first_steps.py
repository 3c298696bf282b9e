"""A new campaign shows its next step."""

import pytest

from campaigns.accounts.seats import assign_player
from rules.actions.health import Hit
from rules.actions.time import SetClock
from rules.units.clock import DAY
from tests.table import Table

pytestmark = pytest.mark.slow


@pytest.fixture
def table(gm):
    return Table(gm, "ground-zero")


def next_step(table):
    return table.shown("#first-steps [aria-current] b")


def test_each_step_is_ticked_off_and_the_list_goes_with_the_last(table, player):
    assert next_step(table) == ["Add the party"]
    table.add("Ada")
    assert next_step(table) == ["Bring in players"]
    assign_player(table.id, table.ids["Ada"], player)
    assert next_step(table) == ["Add a map"]
    assert table.shown("#first-steps .done b") == ["Add the party", "Bring in players"]
    table.add_map()
    assert not table.shown("#first-steps")


def test_a_table_with_no_phones_or_maps_loses_the_list_when_time_passes(table):
    table.add("Ada")
    table.do(SetClock(DAY))
    assert next_step(table) == ["Bring in players"]
    table.expose("Ada", "mild", 1)
    assert not table.shown("#first-steps")
    table.undo()
    assert next_step(table) == ["Bring in players"]


def test_the_list_makes_way_for_dice_that_are_owed(gm):
    table = Table(gm, "d20-modern-5e")
    table.configure(dice="gm")
    table.add("Ada")
    table.do(Hit(table.who(), "60"))
    assert table.shown("#owed")
    assert not table.shown("#first-steps")


def test_the_list_stays_while_there_is_no_party(table):
    table.press("+1 h")
    assert next_step(table) == ["Add the party"]


def test_the_list_is_shown_once_beside_a_map(table):
    table.add("Ada")
    table.add_map()
    table.place((0, 0))
    assert table.shown("#first-steps .done b") == ["Add the party", "Add a map"]
