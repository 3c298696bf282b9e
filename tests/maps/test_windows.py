"""Windows, and doors that lie on one line."""

import json
import re

import pytest

from rules.actions.walls import EditWalls
from rules.space.maps import Spot
from rules.space.obstacles import can_reach
from rules.space.walls import Door, one_to_a_line
from tests.archives import exported, imported
from tests.maps.test_walls import drawing, upload_vtt
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, question_in, soup_of, text_of
from tests.vtt import line

GAP = ((500, 275), (500, 325))
HOT = {"heavily-radioactive"}


@pytest.fixture
def lab(fifth):
    """A wall cuts the map in two. The party stand before its window, and the core behind it."""
    fifth.add_map()
    fifth.post("walls", mode="wall", path="500,0 500,600")
    assert "Draw Window 1" in text_of(fifth.post("walls", mode="window", path="500,275 500,325"))
    fifth.add_zone("Core", "heavily-radioactive", "source", centre=(450, 300), radius=200)
    fifth.place((510, 300))
    return fifth


def levels(table):
    return table.scene.around.levels(table["Ada"])


def doors(table):
    return [(door.name, door.state) for door in table.world.doors.get(table.map, ())]


def routes(table, **more):
    asked = {"who": table.who(), "path": "400,300"} | more
    return text_of(table.open("routes", key="k", part="odds", **asked))


def portal(top, bottom, closed, x=12):
    return {"bounds": line((x, top), (x, bottom)), "closed": closed}


def test_a_window_lets_a_source_through_and_stops_walkers(lab):
    assert levels(lab) == HOT
    assert "crosses a window" in question_in(lab.tap("walk", who=lab.who(), path="490,300"))
    assert "walls, windows or locked doors cut it off" in routes(lab)
    assert not can_reach(lab.world, Spot(lab.map, (490, 300)), lab["Ada"].spot, 30)
    assert "no door called" in text_of(lab.post("door", door="Window 1", state="open"))


def test_players_know_of_a_window_only_once_the_walls_are_shown(lab):
    lab.share_map()
    phone = Phone(lab, "Steven")
    assert "doors" not in phone.drawing()
    assert "crosses" not in phone.estimate("490,300")
    assert "cut it off" not in routes(lab, revealed_only="on")
    lab.post("show-walls", on=1)
    screen = soup_of(lab.client.get(lab.screen_url())).select_one("#drawing")["data-drawing"]
    seen = [{"name": "", "ends": [[500, 275], [500, 325]], "state": "window"}]
    assert phone.drawing()["doors"] == json.loads(screen)["doors"] == seen
    assert "That crosses a window" in phone.estimate("490,300")
    assert "cut it off" in routes(lab, revealed_only="on")


def test_a_window_becomes_a_door_and_undo_takes_that_back(lab):
    assert "Make Window 1 a door" in text_of(lab.post("door-kind", door="Window 1", kind="door"))
    assert (doors(lab), levels(lab)) == ([("Door 1", "closed")], set())
    assert "no door or window" in text_of(lab.post("door-kind", door="Window 1", kind="door"))
    assert "Nothing was changed" in text_of(lab.post("door-kind", door="Door 1", kind="door"))
    lab.undo()
    assert (doors(lab), levels(lab)) == ([("Window 1", "window")], HOT)


def test_a_door_that_becomes_a_window_keeps_the_gms_name_for_it(lab):
    lab.post("walls", mode="door", path="500,100 500,150", name="Hatch")
    lab.post("door-kind", door="Hatch", kind="window")
    assert doors(lab) == [("Window 1", "window"), ("Hatch", "window")]


def test_a_window_is_erased_before_a_door_is_drawn_in_its_place(lab):
    assert "Window 1 is there" in text_of(lab.post("walls", mode="door", path="500,280 500,320"))
    assert "Erase Window 1" in text_of(lab.post("walls", mode="erase", path="500,300"))
    assert doors(lab) == []


@pytest.mark.slow
def test_a_window_outlasts_an_archive(lab, outsider):
    copy = imported(exported(lab.campaign), outsider)
    undo_and_redo_all(copy)
    assert [*scene_of(copy).world.doors.values()] == [(Door("Window 1", GAP, "window"),)]


def test_two_stored_doors_on_one_line_are_worked_as_one(lab):
    twins = Door("Door 1", GAP, "open"), Door("Door 2", GAP[::-1])
    lab.do(EditWalls(lab.map, doors=twins, erased_doors=("Window 1",)))
    assert [(one["name"], one["state"]) for one in drawing(lab)["doors"]] == [("Door 1", "closed")]
    assert "Doors (1)" in text_of(lab.open("walls"))
    lab.post("door", door="Door 1", state="open")
    assert levels(lab) == HOT
    lab.undo()
    assert lab.world.doors[lab.map] == twins
    lab.post("door-kind", door="Door 1", kind="window")
    assert doors(lab) == [("Window 1", "window")]
    lab.undo()
    lab.post("walls", mode="erase", path="500,300")
    assert doors(lab) == []


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ([((0, 0), (3, 4)), ((3.05, 4), (0, 0.05))], 1),
        ([((0, 0), (0, 5)), ((0, 5), (0, 10)), ((0, -1), (0, 11))], 1),
        ([((0, 0), (0, 5)), ((0, 4.9), (0, 10))], 2),
        ([((0, 0), (0, 5)), ((1, 0), (1, 5))], 2),
        ([((0, 0), (0, 5)), ((-2, 2), (2, 2))], 2),
    ],
    ids=["askew", "two leaves in a frame", "end to end", "side by side", "crossing"],
)
def test_only_doors_on_top_of_each_other_make_one(lines, left):
    assert len(one_to_a_line(tuple(Door("", ends) for ends in lines), 5)) == left


@pytest.mark.parametrize(
    ("version", "portals", "told", "states"),
    [
        (0.3, [portal(4, 5, True), portal(7, 7.78, False)], "1 door and 1 window", "closed window"),
        (1.0, [portal(4, 5, True), portal(7, 7.78, False)], "2 doors", "closed open"),
        (0.3, [portal(3.9, 5.1, False), portal(5, 4, True)], "1 door", "closed"),
    ],
    ids=["Dungeondraft", "Arkenforge", "a door in its frame"],
)
@pytest.mark.slow
def test_a_files_portals_come_in_as_its_maker_means_them(fifth, version, portals, told, states):
    assert f" {told}." in upload_vtt(fifth, format=version, portals=portals)
    assert [state for _, state in doors(fifth)] == states.split()


@pytest.mark.slow
def test_a_route_out_of_a_room_goes_round_by_the_door(fifth):
    room = [line((12, 4), (12, 2), (4, 2), (4, 4)), line((4, 5), (4, 10), (12, 10), (12, 4.78))]
    portals = [portal(4, 4.78, False), portal(4, 5, True, x=4), portal(4, 5, True, x=4)]
    upload_vtt(fifth, line_of_sight=room, portals=portals)
    fifth.place((45, 17))
    feet = re.search(r"Distance (\d+) ft", routes(fifth, path="55,17"))
    assert 95 < int(feet[1]) < 110
