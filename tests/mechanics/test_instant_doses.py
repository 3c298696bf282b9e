"""A level's instant dose, and the Cepheus Engine's hours, through the pages."""

import re

import pytest

from rules.actions.time import Enter, Wait
from rules.units.clock import DAY, HOUR
from tests.dose_rules import dose_ruleset
from tests.table import Phone, Table, text_of


@pytest.fixture
def cepheus(gm, player):
    table = Table(gm, "cepheus")
    table.add("Ada", player=player)
    return table


def table_with(gm, level, stages=()):
    table = Table(gm, dose_ruleset({"Hot": level}, stages))
    table.add("Ada")
    return table


def test_a_suit_comes_off_each_of_the_books_doses_once(cepheus):
    cepheus.add("Suited", reduction=180)
    stay = {"who": cepheus.who("Suited"), "level": "severe-source", "time": "1 hour"}
    preview = cepheus.preview("expose", **stay)
    assert "1 instant dose of 4d6×10 and 1 dose of 3d6×100 → about 872 rads" in preview
    assert "about 872 rads in all" in cepheus.odds("expose", **stay)
    cepheus.expose("Suited", "severe-source", HOUR, dose=[5, 5, 5, 5, 1, 1, 1])
    (line,) = cepheus.shown(".run summary")
    assert line.startswith("Suited 1 instant dose and 1 dose: 140 rads → Low")


def test_an_area_gives_nothing_until_its_hour_is_full(cepheus):
    cepheus.expose("Ada", "low-area", HOUR - 1)
    assert cepheus["Ada"].dose == 0
    cepheus.expose("Ada", "low-area", 1, dose=[4])
    assert cepheus["Ada"].dose == 4


def test_it_comes_once_at_each_level_until_a_day_clear(cepheus):
    cepheus.expose("Ada", "low-source", 1, dose=[1, 2, 3])
    assert "instant dose: 6 rads" in cepheus.dashboard()
    assert "instant dose: 6 rads" in Phone(cepheus, "Ada").text()
    cepheus.do(Wait(DAY - 1))
    cepheus.expose("Ada", "low-source", 1)
    cepheus.expose("Ada", "medium-source", 1, dose=[2])
    assert cepheus["Ada"].dose == 26
    cepheus.do(Wait(DAY))
    cepheus.expose("Ada", "low-source", 1, dose=[1, 1, 1])
    assert cepheus["Ada"].dose == 29


def test_coming_up_has_it_only_until_it_is_taken(cepheus):
    cepheus.do(Enter(cepheus.who("Ada"), "severe-source"))
    coming = " | ".join(cepheus.shown("#coming-up li"))
    assert "Ada: instant dose at Severe source" in coming
    assert "Ada: Low in about 1 round" in coming
    cepheus.do(Wait(1), dose=[1, 1, 1, 1])
    assert not any("instant" in line for line in cepheus.shown("#coming-up li"))


def test_how_long_can_we_stay(cepheus):
    def answer(level):
        return cepheus.odds("limit", who=cepheus.who("Ada"), level=level, of="stage-1", risk=0)

    assert re.search("Ada 59 min", answer("medium-source"))
    assert "59" not in answer("severe-source")


def test_a_route_that_only_brushes_a_source_is_charged_it(cepheus):
    cepheus.add_map()
    cepheus.add_zone("Rod", "severe-source", "source", centre=(500, 300), radius=90)
    cepheus.place((100, 300))
    routes = cepheus.odds("routes", who=cepheus.who("Ada"), path="900,300")
    assert re.search("≈ 140 rads.*≈ 0 rads", routes)


def test_the_rules_page_gives_both_doses(cepheus):
    page = text_of(cepheus.client.get(cepheus.url("rules")))
    assert "At once: gain 4d6×10 rads. After every full hour: gain 3d6×100 rads." in page
    assert "again only after 24 hours clear" in page


def test_typed_dice_ask_for_it_before_the_save_of_its_round(gm):
    table = table_with(gm, {"every": 1, "first": "1d4", "dc": 15, "gain": "1d6"})
    table.configure(dice="gm", type_all=True)
    table.expose("Ada", "hot", 1)
    for face in (3, 2, 5):
        table.answer("Ada", face)
    assert (table["Ada"].dose, list(table.scene.owed)) == (8, [])
    assert re.search("Failed: 2 against DC 15 → 5 rads · instant dose: 3 rads", table.dashboard())


def test_it_adds_even_at_a_level_that_raises_the_count(gm):
    table = table_with(gm, {"every": 1, "first": 7, "gain": 5, "at_least": True})
    table.post("hit", who=table.who("Ada"), damage=10)
    table.expose("Ada", "hot", 3)
    assert table["Ada"].dose == 17


def test_whoever_dies_of_it_makes_no_save(gm):
    level = {"every": 1, "first": 9, "dc": 15, "gain": 1}
    table = table_with(gm, level, {"Dead": {"at": 9, "dead": True}})
    table.expose("Ada", "hot", 1)
    assert (table["Ada"].dead, table["Ada"].dose) == (True, 9)
    assert "against DC" not in table.dashboard()


@pytest.mark.parametrize(("tick", "is_fatal"), [("start", True), ("end", False)])
def test_danger_counts_it_with_a_tick_of_the_same_round(gm, tick, is_fatal):
    level = {"every": 5, "tick": tick, "first": 5, "gain": 5}
    table = table_with(gm, level, {"Dead": {"at": 10, "dead": True}})
    table.do(Enter(table.who("Ada"), "hot"))
    assert ("could kill" in table.dashboard()) == is_fatal


def test_routes_give_no_chance_of_death_where_it_is_left_to_the_table(cepheus):
    cepheus.add_map()
    cepheus.add_zone("Core", "high-source", kind="source", centre=(400, 300), radius=100)
    cepheus.place((100, 300))
    compared = cepheus.odds("routes", who=cepheus.who(), path="800,300")
    assert "≈ 70 rads" in compared
    assert "% die" not in compared


def test_a_dose_that_cannot_get_through_a_suit_is_not_an_estimate(cepheus):
    cepheus.give("vacc-suit", "Ada")
    stay = {"who": cepheus.who(), "level": "low-source", "time": "1 round"}
    assert "1 instant dose of 3d6 → 0 rads" in cepheus.preview("expose", **stay)
