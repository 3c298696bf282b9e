"""Campaigns that were played on a built-in dose ruleset before its tables were corrected."""

from importlib.resources import files

import pytest

from campaigns.archive.upgrades import as_built_in_now
from campaigns.homebrew.built_ins import load_built_ins
from campaigns.homebrew.rulesets.services import save_ruleset
from campaigns.models import Ruleset
from rules.actions.time import Enter, Wait
from rules.homebrew.library import built_in, read_ruleset
from tests.played import undo_and_redo_all
from tests.table import Table


def released(key):
    return read_ruleset((files("rules.homebrew") / f"data/released/{key}.1.json").read_bytes())


def table_on_released(gm, key):
    save_ruleset(Ruleset.objects.get(built_in=key).pk, released(key), None)
    table = Table(gm, key)
    table.add("Ada")
    return table


@pytest.mark.parametrize("key", ["cepheus", "pathfinder-1e", "starfinder-1e"])
def test_an_archive_of_one_lands_on_the_built_in(key):
    assert released(key) != built_in(key) == as_built_in_now(released(key))


@pytest.mark.slow
def test_a_stay_that_waits_on_dice_ends_by_the_tables_that_it_began_with(gm):
    table = table_on_released(gm, "cepheus")
    table.configure(dice="gm", type_all=True)
    table.do(Enter(table.who(), "medium-source"))
    table.do(Wait(120))
    table.answer("Ada", 1)
    journal = table.shown("#journal .entry")
    load_built_ins()
    assert table.scene.rules == built_in("cepheus")
    assert table.shown("#journal .entry") == journal
    table.answer("Ada", 2)
    undo_and_redo_all(table.campaign)
    table.do(Wait(100))
    assert (table["Ada"].dose, list(table.scene.owed)) == (30, [])


@pytest.mark.slow
def test_the_journal_keeps_the_reminders_that_it_gave(gm):
    table = table_on_released(gm, "starfinder-1e")
    table.expose("Ada", "high", 2, save=[2, 20])
    load_built_ins()
    assert "Lose 12 hit points." in table.dashboard()
