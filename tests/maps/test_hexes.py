import math

import pytest
from msgspec import structs

from campaigns.core.presenters.cautions import out_of_reach
from campaigns.core.scene import Scene
from campaigns.models import random_id
from rules.space.hexes import centre_of
from rules.space.maps import FEET, Spot
from tests.adventures.prepared import bring, download
from tests.archives import exported, imported
from tests.pictures import png, upload
from tests.table import HTMX, Table, filled_in, text_of

pytestmark = pytest.mark.slow
MILE = FEET["mi"]


def create(table, **data):
    table.client.post(
        table.url("maps"), {"key": random_id(), "name": "Waste", **data}, headers=HTMX
    )
    (game_map,) = table.world.maps.values()
    table.map = game_map.id
    return game_map


def edit(table, **changes):
    return table.post("map", **filled_in(table.open("map")) | changes)


def shown(table):
    return table.world.maps[table.map]


@pytest.fixture
def printed(ground_zero):
    create(ground_zero, square="6-mile hex", hexes="pointed", picture=upload(png(600, 400)))
    return ground_zero


def test_naming_a_hex_makes_a_hex_map_of_so_many_columns(ground_zero):
    made = create(ground_zero, square="6-mile hex", across=10)
    assert (made.hexes, made.grid, round(made.width / MILE)) == ("flat", 6 * MILE, 52)
    assert "52 mi by 45 mi, in 6-mile hexes" in text_of(
        ground_zero.client.get(ground_zero.url("maps"))
    )
    assert "Nothing was changed" in text_of(edit(ground_zero))


def test_another_grid_moves_nothing_and_can_be_undone(ground_zero):
    old = create(ground_zero, square="1 mile", across=24)
    ground_zero.place((MILE, MILE))
    answer = edit(ground_zero, hexes="pointed", square="6 mi")
    assert "It is 24 mi by 18 mi, in 6-mile hexes." in text_of(answer)
    assert shown(ground_zero) == structs.replace(old, hexes="pointed", grid=6 * MILE)
    assert ground_zero["Mira"].spot.at == (MILE, MILE)
    ground_zero.undo()
    assert shown(ground_zero) == old


@pytest.mark.parametrize(
    ("square", "typed", "miles"), [("5 ft", {}, 240), ("1 mi", {"across": 5}, 30)]
)
def test_a_map_that_is_too_small_or_is_counted_afresh_is_scaled(ground_zero, square, typed, miles):
    create(ground_zero, square=square)
    edit(ground_zero, hexes="pointed", square="6-mile hex", **typed)
    assert shown(ground_zero).width == pytest.approx(miles * MILE)


def test_lining_up_puts_centres_on_both_taps(printed):
    before = shown(printed).width
    printed.post("line-up", ends="13,21 113,21", steps=10)
    after = shown(printed)
    assert (after.grid, after.width) == (6 * MILE, pytest.approx(before * 0.6))
    for miles in (13, 113):
        tap = (miles * 0.6 * MILE, 21 * 0.6 * MILE)
        assert math.dist(centre_of(after, tap), tap) < 0.01


def test_lining_up_refuses_taps_that_are_in_no_row(printed):
    before = printed.world
    answer = printed.post("line-up", ends="13,21 13,121", steps=10)
    assert "not in a straight row of hexes with pointed tops" in text_of(answer)
    assert printed.world == before


def test_a_known_distance_keeps_the_size_of_hexes_until_they_are_lined_up(printed):
    printed.post("scale", ends="0,0 10,0", length="5 miles")
    assert (shown(printed).grid, shown(printed).width) == (6 * MILE, 120 * MILE)
    printed.post("line-up", ends="13,21 73,21", steps=10)
    printed.post("scale", ends="0,0 10,0", length="5 miles")
    assert shown(printed).grid == 3 * MILE


def test_a_duplicate_has_the_same_hexes(printed):
    printed.post("line-up", ends="13,21 113,21", steps=10)
    printed.client.post(printed.url("duplicate-map", printed.map), {"key": random_id()})
    one, other = (structs.replace(m, id="", name="") for m in printed.world.maps.values())
    assert one == other


def test_gear_in_the_next_hex_is_out_of_reach(printed):
    printed.place((MILE, MILE))
    near, far = (Spot(printed.map, (miles * MILE, MILE)) for miles in (2, 7))
    assert out_of_reach(printed.scene, printed["Mira"], "the idol", near) == []
    assert out_of_reach(printed.scene, printed["Mira"], "the idol", far) == [
        "Mira is 6 mi from the idol."
    ]


def test_an_archive_keeps_the_hexes(printed):
    printed.post("line-up", ends="13,21 113,21", steps=10)
    (copy,) = Scene(imported(exported(printed.campaign), printed.gm)).world.maps.values()
    assert structs.replace(copy, id=printed.map) == shown(printed)


def test_smaller_hexes_move_nothing_and_leave_a_walk_under_way(printed):
    printed.place((MILE, MILE))
    printed.post("walk", who=printed.who(), path="19,1", hold="on")
    before = printed.world
    assert before.party[0].walk
    assert "in 3-mile hexes" in text_of(edit(printed, square="3 mi"))
    assert shown(printed) == structs.replace(before.maps[printed.map], grid=3 * MILE)
    assert printed.world.party == before.party


def test_a_new_size_for_hexes_that_are_lined_up_rescales_the_map(printed):
    printed.post("line-up", ends="13,21 113,21", steps=10)
    before = shown(printed)
    assert "a new size rescales the map" in text_of(printed.open("map"))
    edit(printed, square="3 mi")
    assert shown(printed).width == pytest.approx(before.width / 2)


def test_a_hex_as_wide_as_the_map_moves_nothing(ground_zero):
    old = create(ground_zero, square="1 mile", across=24)
    edit(ground_zero, square="24-mile hex")
    assert shown(ground_zero).width == old.width


def test_naming_a_small_square_makes_a_battle_map_of_it(printed):
    edit(printed, square="5 ft square")
    assert (shown(printed).hexes, shown(printed).width) == ("", pytest.approx(200))


def test_the_scale_can_be_set_before_the_size_of_the_hexes(ground_zero):
    create(ground_zero, square="5 ft", hexes="pointed", picture=upload(png(600, 400)))
    ground_zero.post("scale", ends="0,0 100,0", length="60 miles")
    assert filled_in(ground_zero.open("map"))["across"] == "40"
    assert "120 mi by 80 mi, in 6-mile hexes" in text_of(edit(ground_zero, square="6-mile hex"))


def test_the_journal_and_routes_count_hexes(printed):
    printed.place((MILE, MILE))
    assert "Distance 18 mi 3 hexes" in printed.odds("routes", who=printed.who(), path="19,1")
    printed.post("walk", who=printed.who(), path="19,1")
    edit(printed, square="3 mi")
    assert "Walk 18 mi (3 hexes)" in printed.shown("#journal")[0]


def test_an_adventure_keeps_the_hexes(printed):
    printed.post("line-up", ends="13,21 113,21", steps=10)
    away = Table(printed.gm, "ground-zero")
    bring(away, download(printed))
    (copy,) = away.world.maps.values()
    assert structs.replace(copy, id=printed.map) == shown(printed)
