"""Routes under drifting fallout, as the page gives them."""

import pytest

from campaigns.models import random_id
from rules.actions.maps import SaveMap
from rules.actions.time import Wait
from rules.routes import planner
from rules.space.hazards import MILE
from rules.space.maps import Map
from rules.units.clock import HOUR
from tests.table import soup_of, text_of


@pytest.fixture
def valley(ground_zero, middling_dice):
    ground_zero.map = random_id()
    ground_zero.do(SaveMap(Map(ground_zero.map, "Valley", 30 * MILE, 20 * MILE, MILE, "mi")))
    ground_zero.place((16 * MILE, 15 * MILE))
    ground_zero.add_zone("Cellar", None, "shelter", centre=(16 * MILE, 17 * MILE), radius=MILE / 4)
    return ground_zero


def columns(page):
    """Returns each route's name, with its cells from the distance down."""
    rows = [[cell.text for cell in row.select("td")] for row in page.select("tbody tr")]
    rows = [row for row in rows if "Walk" not in row]
    names = [name.text[1:] for name in page.select("thead th")]
    return list(zip(names, *rows, strict=True))


@pytest.mark.slow
def test_a_clean_way_out_of_a_plumes_path_is_offered_and_is_clean_when_walked(valley):
    valley.post("detonate", at="8,15", size="warhead", wind=90)
    valley.do(Wait(HOUR))
    trip = {"who": valley.who(), "path": "16,2"}
    page = soup_of(valley.open("routes", key="k", part="odds", **trip))
    assert columns(page)[-1][0] == "Clean"
    assert not page.select(".advice")
    valley.post("routes", route=page.select("[name=route]")[-1]["value"], **trip)
    assert valley["Mira"].spot.at == pytest.approx((16 * MILE, 2 * MILE))
    assert valley["Mira"].day is None
    assert valley.campaign.clock <= HOUR + 4 * HOUR + 350


@pytest.mark.slow
def test_a_route_that_is_too_tangled_for_odds_keeps_its_figures_and_spoils_no_other(valley):
    valley.add("Tam", con=18, save=2)
    valley.place((16 * MILE, 15 * MILE))
    valley.place((MILE, MILE), "Behzed")
    for at in ("8,15", "9,10", "10,5"):
        valley.post("detonate", at=at, size="warhead", wind=90)
        valley.do(Wait(7))
    trip = {"who": valley.who("Tam", "Mira"), "path": "16,1", "pace": "2", "hours": 1}
    answer = valley.open("routes", key="k", part="odds", **trip)
    found = columns(soup_of(answer))
    _, distance, time, exposed, *cells = next(column for column in found if "no odds" in column)
    assert distance.endswith(" mi")
    assert time.startswith("6 days")
    assert "Moderate" in exposed
    assert set(cells) == {"no odds"}
    assert any("% die" in column[-1] for column in found)
    assert "are too much to work out in good time" in text_of(answer)


def test_the_fastest_route_is_offered_even_with_no_odds(valley, monkeypatch):
    monkeypatch.setattr(planner, "STEPS_A_ROUTE", 1)
    valley.add_zone("Pit", "high", centre=(16 * MILE, 8 * MILE), radius=MILE)
    answer = valley.open("routes", key="k", part="odds", who=valley.who(), path="16,2")
    fastest, clean = columns(soup_of(answer))
    assert fastest[1:] == ("13 mi", "3 h 49 min", "35 min35 min High", "no odds", "no odds")
    assert (clean[0], clean[3]) == ("Clean", "—")
    assert "The odds for route A are too much to work out in good time." in text_of(answer)


def test_routes_with_no_odds_have_names_of_their_own_and_one_unit_to_a_row(valley):
    valley.configure(hidden=True)
    valley.post("detonate", at="10,7", size="warhead", wind=90, revealed="level")
    valley.do(Wait(HOUR // 6))
    trip = {"who": valley.who(), "path": "8,2", "revealed_only": "on"}
    found = columns(soup_of(valley.open("routes", key="k", part="odds", **trip)))
    assert [name for name, *_ in found] == ["Fastest", "Quicker", "Milder", "Clean"]
    exposed = " ".join(column[3] for column in found)
    assert "round" not in exposed
    assert "2 min High" in exposed
