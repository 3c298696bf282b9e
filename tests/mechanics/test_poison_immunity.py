"""Where a ruleset calls radiation a poison, immunity to poison stops it."""

import pytest

from tests.party.test_party_import import accept, party, preview
from tests.table import Table, text_of


@pytest.fixture(params=["pathfinder-1e", "starfinder-1e"])
def table(gm, request):
    table = Table(gm, request.param)
    table.add("Golem", poison="immune")
    table.add("Dwarf", poison="resistant")
    return table


def test_they_take_no_ticks_and_no_doses(table):
    table.expose("Golem", "high", 10)
    table.post("hit", who=table.who(), damage=2)
    assert (table["Golem"].dose, table["Dwarf"].dose) == (0, 2)
    assert "2 dealt, immune" in table.dashboard()
    assert table.dashboard().count("Immune to radiation") == 1


def test_previews_and_odds_say_so(table):
    stay = {"who": table.who("Golem"), "level": "high", "time": "1 minute"}
    assert "Immune" in table.preview("expose", **stay)
    assert "fail" not in table.odds("expose", **stay)
    hit = {"who": table.who("Golem"), "damage": "3d6"}
    assert f"No {table.scene.rules.counter}" in table.preview("hit", **hit)
    assert "die" not in table.odds("hit", **hit)


def test_the_rules_page_says_so(table):
    assert "immunity to poison stops it" in text_of(table.client.get(table.url("rules")))


def test_the_character_form_takes_it(table):
    table.post("add", name="Wight", con=10, save=0, poison="immune")
    assert party(table)["Wight"].stats.poison == "immune"


def test_an_import_keeps_it(table):
    accept(table, preview(table, pasted="Name,Con,Save,Immunities\nWight,10,+1,poison\n"))
    assert table.scene.rules.is_immune(party(table)["Wight"].stats)


def test_other_rules_do_not_read_it(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Golem", poison="immune")
    table.post("hit", who=table.who(), damage=2)
    assert table["Golem"].dose == 2
    assert "Immune to radiation" not in table.dashboard()
