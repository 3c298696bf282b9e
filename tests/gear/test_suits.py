"""Nobody wears two suits at once."""

from itertools import permutations

import pytest

from campaigns import models
from campaigns.homebrew.catalogue import services
from rules.gear import Gear, gear_problems
from tests.table import Table, text_of

HEAVY = "Hostile environment vacc suit"


@pytest.fixture
def table(gm):
    table = Table(gm, "cepheus")
    table.add("Ada")
    return table


def worn(table):
    return [item.gear.name for item in table["Ada"].gear if item.worn]


@pytest.mark.parametrize("suits", list(permutations(["vacc-suit", "hostile-environment-suit"])))
def test_whoever_is_given_two_wears_the_better(table, suits):
    for suit in suits:
        table.give(suit, "Ada")
    table.post("hit", who=table.who(), damage=300)
    assert table["Ada"].dose == 120
    assert "Vacc suit (not in use)" in text_of(table.open("gear"))


def test_two_armours_do_not_add_their_bonuses(gm, middling_dice):
    table = Table(gm, "starfinder-1e")
    table.add("Ada", save=3)
    table.give("ordinary-armour", "Ada")
    table.give("advanced-armour", "Ada")
    table.post("expose", who=table.who(), level="high", time="1 round")
    assert "Failed: 20 against DC 22" in table.dashboard()


def test_equipping_one_stows_the_other_and_nothing_else(table):
    table.give("dosimeter", "Ada")
    light = table.give("vacc-suit", "Ada")
    table.give("hostile-environment-suit", "Ada")
    table.post("wear", on=1, **light)
    table.give("purgative-dose", "Ada")
    assert worn(table) == ["Dosimeter", "Vacc suit", "Purgative"]
    table.undo()
    table.undo()
    assert worn(table) == ["Dosimeter", HEAVY]


def test_held_gear_that_is_edited_into_a_suit_stops_adding(table, gm):
    apron = models.Gear(name="Apron", mechanic="dose", reduction=5, owner=gm)
    services.save_gear(apron, gm)
    table.post("gear", gear=apron.pk, who=table.who())
    table.give("vacc-suit", "Ada")
    assert worn(table) == ["Apron", "Vacc suit"]
    apron.suit = True
    services.save_gear(apron, gm)
    assert worn(table) == ["Vacc suit"]


@pytest.mark.parametrize("fields", [{}, {"reduction": 5, "doses": 2, "lasts": "1 hour"}])
def test_only_what_can_be_worn_is_a_suit(fields):
    (problem,) = gear_problems(Gear("Apron", suit=True, **fields), "dose")
    assert "A suit is worn" in str(problem)
