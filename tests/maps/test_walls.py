"""Walls and doors, from a VTT file or by hand."""

import json

import pytest

from campaigns import models
from rules.space.walls import MOST_SEGMENTS
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, question_in, soup_of, text_of
from tests.vtt import line, vtt_file


def upload_vtt(table, **changes):
    form = {"name": "Reactor", "square": "5 ft", "key": models.random_id()}
    page = table.client.post(
        table.url("maps"), form | {"picture": vtt_file(**changes)}, follow=True
    )
    (table.map,) = table.world.maps
    return text_of(page)


def drawing(table):
    page = soup_of(table.client.get(table.url("map", table.map)))
    return json.loads(page.select_one("#drawing")["data-drawing"])


@pytest.fixture
def indoors(fifth):
    """The core is behind a closed door, and the party stand before it."""
    fifth.add_map()
    fifth.post("walls", mode="wall", path="500,0 500,600")
    fifth.post("walls", mode="door", path="500,275 500,325", name="Hatch")
    fifth.core = fifth.add_zone(
        "Core", "heavily-radioactive", "source", centre=(450, 300), radius=200
    )
    fifth.place((550, 300))
    return fifth


def test_a_vtt_file_brings_its_walls_and_doors_and_asks_about_the_rest(fifth):
    page = upload_vtt(fifth)
    assert "Brought in 2 walls (6 segments) and 2 doors." in page
    assert "furniture stop radiation? The file outlines 1 piece (3 segments)" in page
    assert "outside the picture? The file has 1 wall (1 segment)" in page
    doors = [(door.ends, door.state) for door in fifth.world.doors[fifth.map]]
    assert doors == [(((50, 15), (50, 20)), "closed"), (((50, 30), (50, 35)), "open")]
    fifth.post("map", name="Reactor", square="10 ft", across=20)
    fifth.post("spare-walls", kind="furniture", take=1)
    fifth.post("spare-walls", kind="outside")
    assert fifth.world.walls[fifth.map][6:7] == (((40, 30), (50, 30)),)
    assert len(fifth.world.walls[fifth.map]) == 9
    assert "furniture" not in text_of(fifth.open("walls"))
    assert "answered already" in text_of(fifth.post("spare-walls", kind="furniture", take=1))


@pytest.mark.parametrize(
    ("walls", "cause"),
    [
        ([[{"x": "left", "y": 1}]], "cannot be read"),
        ([line((3, 2), (3, float("nan")))], "cannot be read"),
        (
            [line((3 + n / 500, 2), (3 + n / 500, 3)) for n in range(MOST_SEGMENTS + 1)],
            "at most 5,000",
        ),
    ],
)
def test_a_picture_still_comes_in_when_its_walls_cannot(fifth, walls, cause):
    page = upload_vtt(fifth, line_of_sight=walls)
    assert "The picture came in, but no walls did." in page
    assert cause in page
    assert (fifth.world.walls, fifth.world.doors) == ({}, {})


def test_a_map_from_before_walls_gets_them_with_its_file_and_only_once(fifth):
    upload_vtt(fifth, line_of_sight=None, portals=[], objects_line_of_sight=[])
    for told in ("Brought in 2 walls", "keeps its own walls"):
        form = {"picture": vtt_file(), "key": models.random_id()}
        assert told in text_of(
            fifth.client.post(fifth.url("replace-picture", fifth.map), form, follow=True)
        )
    assert len(fifth.world.walls[fifth.map]) == 6


def test_a_door_spills_the_source_into_the_corridor_as_it_opens(indoors):
    def farthest_lit():
        return max(x for x, _ in drawing(indoors)["shapes"][0]["corners"])

    assert (farthest_lit(), indoors.scene.around.levels(indoors["Ada"])) == (500, set())
    assert "Open Hatch" in text_of(indoors.post("door", door="Hatch", state="open"))
    assert farthest_lit() == pytest.approx(650, abs=1)
    assert indoors.scene.around.levels(indoors["Ada"]) == {"heavily-radioactive"}
    assert "Nothing was changed" in text_of(indoors.post("door", door="Hatch", state="open"))
    assert len(json.dumps(indoors.campaign.entries.latest("number").after)) < 400
    indoors.undo()
    assert farthest_lit() == 500


def test_a_drawn_walk_is_warned_of_a_wall_or_a_locked_door_and_leaves_a_closed_one_closed(indoors):
    def asked(path):
        return question_in(indoors.tap("walk", who=indoors.who(), path=path))

    assert "crosses a wall" in asked("400,100")
    indoors.post("door", door="Hatch", state="locked")
    assert "crosses Hatch, locked" in asked("490,300")
    indoors.post("door", door="Hatch", state="closed")
    assert asked("490,300") == ""
    assert (indoors["Ada"].spot.at, indoors.world.doors[indoors.map][0].state) == (
        (490, 300),
        "closed",
    )


def test_a_door_that_is_locked_before_a_stopped_walk_is_told_of(indoors):
    indoors.post("walk", who=indoors.who(), path="490,300", hold="on")
    indoors.post("door", door="Hatch", state="locked")
    assert "would walk through Hatch, locked" in indoors.dashboard()


def test_erasing_takes_only_what_is_tapped_and_a_bad_door_changes_nothing(indoors):
    assert "already has a door" in text_of(
        indoors.post("walls", mode="door", path="0,0 9,9", name="hatch")
    )
    assert "Tap each wall" in text_of(indoors.post("walls", mode="erase", path="100,100"))
    assert "Erase 1 wall segment and Hatch" in text_of(
        indoors.post("walls", mode="erase", path="505,100 498,300")
    )
    assert (indoors.world.walls[indoors.map], indoors.world.doors) == (
        (((500, 325), (500, 600)),),
        {},
    )


def test_players_are_sent_walls_and_shadows_only_once_they_are_shown(indoors):
    indoors.share_map()
    indoors.post("zone", zone=indoors.core, shown='{"revealed": ""}', revealed="level")
    indoors.post("door", door="Hatch", state="locked")
    phone = Phone(indoors, "Steven")
    assert not {"walls", "doors", "later"} & phone.drawing().keys()
    assert phone.drawing()["shapes"][0]["radius"] == 200
    assert "crosses" not in phone.estimate("400,100")
    indoors.post("show-walls", on=1)
    assert phone.drawing()["doors"] == [
        {"name": "", "ends": [[500, 275], [500, 325]], "state": "closed"}
    ]
    assert "corners" in phone.drawing()["shapes"][0]
    assert "That crosses a wall" in phone.estimate("400,100")
    indoors.post("map", name="Lab", shared=1, across=20, down=12, square="50 ft")
    assert "walls" in phone.drawing()


def test_walls_outlast_an_archive_a_deleted_map_and_undoing_everything(indoors, outsider):
    indoors.post("door", door="Hatch", state="open")
    indoors.client.post(indoors.url("delete-map", indoors.map))
    assert indoors.world.walls == {}
    key, indoors.map = indoors.map, None
    indoors.undo()
    copy = imported(exported(indoors.campaign), outsider)
    undo_and_redo_all(copy)
    world = scene_of(copy).world
    assert [*world.walls.values()] == [indoors.world.walls[key]]
    assert [*world.doors.values()] == [indoors.world.doors[key]]


def test_closing_a_door_waits_for_typed_saves_and_the_walls_can_be_shown_meanwhile(indoors):
    indoors.configure(dice="gm")
    indoors.post("door", door="Hatch", state="open")
    indoors.post("wait", rounds=5)
    indoors.post("door", door="Hatch", state="closed")
    assert "Dice are still owed" in text_of(indoors.post("door", door="Hatch", state="open"))
    indoors.post("show-walls", on=1)
    indoors.answer("Steven", 2)
    indoors.answer("Ada", 19)
    world = indoors.world
    assert (world.doors[indoors.map][0].state, world.maps[indoors.map].walls_shown) == (
        "closed",
        True,
    )
    assert (indoors["Steven"].exhaustion, indoors["Ada"].exhaustion) == (2, 0)
