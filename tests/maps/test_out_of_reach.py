"""The questions that are asked before anyone or anything jumps a distance or leaves the map."""

import pytest

from campaigns import models
from rules.actions.maps import Put
from rules.actions.walls import SetDoor
from tests.table import Phone, filled_in, question_in

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


@pytest.fixture
def table(fifth):
    """Ada is 13 feet from Steven."""
    fifth.add_map()
    fifth.post("map", name="Field", across=200, down=120, square="50 ft")
    fifth.place((100, 100), "Steven")
    fifth.place((113, 100), "Ada")
    return fifth


def wall_off(table, door, state):
    table.post("walls", mode="wall", path="105,0 105,6000")
    table.post("walls", mode="door", path=door)
    table.do(SetDoor(table.map, "Door 1", state))


def idol():
    return models.Gear.objects.get(built_in="humming-idol-exhaustion").pk


def move_to_another_map(table, name):
    field = table.map
    table.add_map()
    table.post("map", name="Cellar", across=20, down=12, square="50 ft")
    table.place((100, 100), name)
    table.map = field


@pytest.mark.parametrize(
    ("door", "state", "obstacle"),
    [
        ("105,98 105,102", "locked", "Door 1, locked"),
        ("105,98 105,102", "closed", None),
        ("105,105 105,110", "closed", None),
        ("105,105 105,110", "locked", "a wall"),
        ("105,115 105,120", "open", "a wall"),
    ],
)
def test_a_walk_asks_before_it_takes_along_someone_who_is_walled_off(table, door, state, obstacle):
    wall_off(table, door, state)
    asked = f"Ada will first be placed at the start, 13 ft away. The line to it crosses {obstacle}."
    goal = {"who": table.who(), "path": "40,100"}
    assert ("first be placed" in table.preview("routes", **goal)) == bool(obstacle)
    assert question_in(table.tap("walk", **goal)) == (asked if obstacle else "")
    assert table["Ada"].spot.at == ((113, 100) if obstacle else (40, 100))


@pytest.mark.parametrize("tool", ["plant", "monster"])
def test_leaving_an_artifact_or_a_monster_off_the_map_asks(table, tool):
    form = {"gear": idol(), "name": "Ghoul"}
    asked = table.tap(tool, at="-40,100", **form)
    assert question_in(asked) == "That spot is off the edge of the map."
    assert question_in(table.tap(tool, at="40,100", **form)) == ""


def test_moving_an_artifact_or_drawing_a_zone_off_the_map_asks(table):
    table.post("plant", gear=idol(), at="40,100")
    form = filled_in(table.open("zone", zone=next(iter(table.world.zones))))
    form.pop("heard")
    asked = table.tap("zone", **form | {"shape": "-4,100"})
    assert question_in(asked) == "Humming idol would lie off the edge of the map."
    pool = {"name": "Pool", "kind": "area", "level": "lightly-irradiated", "radius": "30"}
    assert "off the edge" in question_in(table.tap("zone", shape="-40,100", **pool))
    assert question_in(table.tap("zone", shape="-4,100", **pool)) == ""


def test_cutting_a_map_down_asks_about_what_it_leaves_outside(table):
    table.post("plant", gear=idol(), at="400,100")
    asked = table.tap("map", name="Field", across=2.1, down=120, square="50 ft")
    assert question_in(asked) == "This leaves Ada and Humming idol off the edge of the map."


def take(table, way):
    """Ada takes an idol from the spot where Steven stands."""
    if way == "hand-over":
        item = table.give("humming-idol-exhaustion", "Steven")
    else:
        table.post("plant", gear=idol(), at="100,100")
        item = {"zone": next(iter(table.world.zones))}
    return table.tap(way, target=table.ids["Ada"], **item)


@pytest.mark.parametrize(("way", "what"), [("hand-over", "Steven"), ("pick-up", "the artifact")])
class TestTakingAnArtifact:
    def test_from_another_map_asks_and_then_goes_on(self, table, way, what):
        move_to_another_map(table, "Ada")
        asked = take(table, way)
        assert question_in(asked) == f"Ada is on the map “Cellar”, but {what} is on “Field”."
        assert table["Ada"].gear == []
        table.go_on(asked)
        assert [item.gear.name for item in table["Ada"].gear] == ["Humming idol"]

    def test_from_far_off_asks(self, table, way, what):
        table.place((700, 100), "Ada")
        assert question_in(take(table, way)) == f"Ada is 600 ft from {what}."

    def test_through_a_locked_door_asks(self, table, way, what):
        wall_off(table, "105,98 105,102", "locked")
        assert question_in(take(table, way)) == (
            f"Ada is 13 ft from {what}, and the line between them crosses Door 1, locked."
        )


@pytest.mark.parametrize("way", ["hand-over", "pick-up"])
def test_taking_an_artifact_from_the_next_square_asks_nothing(table, way):
    table.place((150, 150), "Ada")
    assert (question_in(take(table, way)), len(table["Ada"].gear)) == ("", 1)


@pytest.mark.parametrize("way", ["hand-over", "pick-up"])
def test_taking_an_artifact_with_no_token_asks(table, way):
    table.do(Put(table.who("Ada"), None))
    asked = question_in(take(table, way))
    assert asked == "Ada has no token, so this takes the artifact off the map."


def test_a_dose_or_an_attack_across_maps_asks(table):
    move_to_another_map(table, "Ada")
    dose = table.give("purgative-exhaustion", "Steven")
    assert "but Steven is on" in question_in(table.tap("use", patient=table.ids["Ada"], **dose))
    table.post("monster", name="Ghoul", at="40,100", damage="2d6")
    ghoul = table.world.everyone[-1].id
    asked = table.tap("attack", character=ghoul, target=table.ids["Ada"])
    assert "but Ghoul is on" in question_in(asked)


@pytest.mark.parametrize(("state", "is_used"), [("closed", True), ("locked", False)])
def test_a_players_medicine_does_not_go_through_a_locked_door_by_itself(table, state, is_used):
    wall_off(table, "105,98 105,102", state)
    table.configure(accept_gear=True)
    item = table.give("purgative-exhaustion", "Steven")["item"]
    cursor = table.campaign.cursor
    Phone(table, "Steven").post("do/use/", item=item, patient=table.ids["Ada"])
    assert table.campaign.cursor == cursor + is_used
