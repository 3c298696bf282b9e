"""Each stated limit lets its last item in, and refuses the next by name."""

import math

import pytest

from campaigns.models import random_id
from rules.actions.maps import SaveZones
from rules.space.maps import Zone
from tests.table import text_of


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    return ground_zero


def ring(count):
    turns = (2 * math.pi * n / count for n in range(count))
    return " ".join(f"{300 + 200 * math.cos(t):.1f},{300 + 200 * math.sin(t):.1f}" for t in turns)


def check_edge(table, slug, last, too_much, cause):
    start = table.campaign.cursor
    table.post(slug, **last)
    assert table.campaign.cursor == start + 1
    assert cause in text_of(table.post(slug, **too_much))
    assert table.campaign.cursor == start + 1


def test_characters(table):
    for number in range(97):
        table.add(f"Scout {number}")
    sheet = {"con": 10, "save": 0, "creep_threshold": 5, "poison": "normal"}
    check_edge(table, "add", sheet | {"name": "Last"}, sheet | {"name": "Next"}, "100 characters")


def test_zones(table):
    table.do(SaveZones(tuple(Zone(random_id(), f"Z{n}", "area", "low") for n in range(499))))
    zone = {"kind": "area", "level": "low", "shape": ring(3)}
    check_edge(table, "zone", zone | {"name": "Last"}, zone | {"name": "Next"}, "500 zones")


def test_corners(table):
    zone = {"name": "Ring", "kind": "area", "level": "low"}
    check_edge(table, "zone", zone | {"shape": ring(500)}, zone | {"shape": ring(501)}, "500")


def test_legs(table):
    who = {"who": table.who()}
    check_edge(table, "walk", who | {"path": ring(501)}, who | {"path": ring(502)}, "500 legs")


def test_a_jump_of_the_clock(table):
    who = {"who": table.who()}
    check_edge(table, "pass", who | {"time": "10 years"}, who | {"time": "11 years"}, "10 years")


def test_an_upload_is_refused_before_it_is_read(table):
    response = table.client.generic("POST", table.url("maps"), CONTENT_LENGTH=str(60 * 2**20))
    assert (response.status_code, "over 50 MB" in text_of(response)) == (413, True)
