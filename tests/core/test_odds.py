import re

import pytest

from campaigns.dashboard.turns import turn_to_forecast
from rules.units.clock import DAY
from tests.table import text_of


def odds_of(table, tool, **data):
    return text_of(table.open(tool, key="k", part="odds", **data))


def test_the_exposure_form_gives_odds_in_words_and_a_chart(ground_zero):
    ground_zero.add("Tam", con=14, save=4)
    text = odds_of(ground_zero, "expose", who=ground_zero.who("Tam"), level="high", span=100)
    assert "Tam 65% fail · 46% die · Creep +1.5 Lowest Con" in text
    assert "Exact. To the sickness’s end, untreated" in text


@pytest.mark.slow
def test_a_long_stay_is_simulated_with_its_margin(ground_zero):
    text = odds_of(ground_zero, "expose", who=ground_zero.who("Mira"), level="low", time="60 days")
    assert "simulated" in text
    assert "±" in text


def test_odds_wait_their_turn_and_play_does_not(ground_zero):
    stay = {"who": ground_zero.who(), "level": "mild", "span": DAY}
    with turn_to_forecast(ground_zero.id):
        assert "Working out the odds" in odds_of(ground_zero, "expose", **stay)
        assert ground_zero.post("expose", **stay).status_code == 200


def test_a_sick_card_has_a_prognosis(ground_zero):
    ground_zero.add("Tam", con=14, save=4)
    ground_zero.expose("Tam", "high", 100, creep=[1], save=[2], incubation=[6, 6])
    # A 46% risk, once its 65% chance of failing has come true.
    assert "With rest alone: 71% chance of death" in ground_zero.dashboard()


def test_how_long_each_can_stay(ground_zero):
    ground_zero.give("sealed-suit", "Mira")
    text = odds_of(ground_zero, "limit", who=ground_zero.who(), level="high", of="death", risk=30)
    assert re.search(r"Behzed 1 minute\s*Mira \d+ days", text)


def test_planning_can_keep_to_revealed_zones(ground_zero):
    ground_zero.add_map()
    ground_zero.post(
        "zone", name="Pit", kind="area", level="high", on=1, shape="500,300", radius=200
    )
    trip = {"who": ground_zero.who(), "path": "0,300 1000,300"}
    assert re.search("Fastest.*Clean", odds_of(ground_zero, "routes", **trip))
    known = odds_of(ground_zero, "routes", revealed_only=1, **trip)
    assert "Fastest, clean" in known


def test_the_gm_sees_a_heat_map(ground_zero):
    rows = dict(ground_zero.client.get(ground_zero.url("rules")).context["heat"].rows)
    assert [cell.text for cell in rows["High"][2:4]] == ["46%", "46%"]
