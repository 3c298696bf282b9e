"""A one-off item is made on the dashboard, and has no row in the catalogue."""

import pytest

from campaigns import models
from rules.actions.time import Wait
from tests.archives import exported, imported
from tests.core.test_undoing_tables import move
from tests.played import scene_of, undo_and_redo_all
from tests.table import Phone, Table, question_in, soup_of, text_of

pytestmark = [pytest.mark.usefixtures("middling_dice"), pytest.mark.slow]
LOCKET = {"name": "Locket", "level": "moderately-radioactive"}


@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "pathfinder-1e", "cepheus"])
def test_it_is_given_in_secret_and_comes_through_an_archive(gm, player, outsider, ruleset):
    table = Table(gm, ruleset)
    table.add("Ada", player=player)
    rows = models.Gear.objects.count()
    chips = soup_of(table.open("one-off")).select("[name=level]")
    level = chips[1]["value"]
    table.post("one-off", name="<Locket>", level=level, reach="3 m", holder=table.ids["Ada"])
    (source,) = table.world.zones.values()
    assert (source.level, source.radius, source.carrier) == (level, 10, table.ids["Ada"])
    assert soup_of(Phone(table, "Ada").get()).select_one("#kit li p").text == "<Locket>"
    copy = imported(exported(table.campaign), outsider)
    undo_and_redo_all(copy)
    world = scene_of(copy).world
    (holder,) = world.party
    (copied,) = world.sources_of(holder.id, holder.gear[0])
    assert (copied.level, copied.artifact.known) == (level, False)
    assert models.Gear.objects.count() == rows


def test_it_is_left_on_the_map_and_picked_up(fifth):
    fifth.add_map()
    fifth.place((100, 100))
    assert "off the edge" in question_in(fifth.tap("one-off", at="5000,100", **LOCKET))
    fifth.post("one-off", at="105,100", **LOCKET)
    (source,) = fifth.world.zones.values()
    assert (source.centre, source.is_by_contact) == ((105, 100), True)
    fifth.post("pick-up", zone=source.id, target=fifth.ids["Steven"])
    fifth.do(Wait(1))
    assert fifth["Steven"].totals == {"moderately-radioactive": 1}
    fifth.post("reveal-loot", item=source.id, on=1)
    assert "Locket Moderately radioactive" in Phone(fifth, "Steven").text()


def test_it_outlasts_a_change_of_ruleset(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.post("one-off", name="Locket", level="hot", holder=table.ids["Ada"])
    move(table, models.Ruleset.objects.get(built_in="starfinder-1e"), **{"levels:hot": "high"})
    (source,) = table.world.zones.values()
    assert (source.level, source.artifact.known) == ("high", False)
    assert "Locket (radioactive, players don’t know)" in table.dashboard()


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"name": " "}, "Give it a name."),
        ({"level": ""}, "Choose a level."),
        ({"reach": "50 miles"}, "It can reach at most 100,000 feet."),
        ({"at": ""}, "Tap the spot on the map, or choose who gets it."),
        ({"holder": "nobody"}, "not in this campaign"),
    ],
)
def test_what_is_wrong_is_named_and_nothing_is_made(fifth, wrong, error):
    fifth.add_map()
    assert error in text_of(fifth.post("one-off", **LOCKET | {"at": "5,5"} | wrong))
    assert not fifth.world.zones
