"""What a counter read under a storm says nothing of the ground, if the players know that."""

import pytest

from rules.actions.maps import RevealZone
from rules.actions.time import Wait
from tests.table import soup_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


@pytest.mark.parametrize(
    ("revealed", "is_clean"), [("", False), ("outline", False), ("level", True)]
)
def test_routes_forget_the_readings_of_a_storm_that_players_saw(ground_zero, revealed, is_clean):
    def fastest():
        trip = {"who": table.who(), "path": "460,300", "revealed_only": 1}
        return (
            soup_of(table.open("routes", key="k", part="odds", **trip)).select("thead th")[0].text
        )

    table = ground_zero
    table.add_map()
    table.share_map()
    table.give_counter("Behzed")
    table.place((100, 300))
    table.post("storm", level="mild", width="300 ft", speed="60 ft a round", wind=270, when="now")
    (storm,) = table.world.zones
    table.walk([(900, 300)])
    table.do(Wait(100))
    table.do(RevealZone(storm, "Storm", revealed))
    assert "mild" in {stroke.level for stroke in table.world.surveys[table.map]}
    assert ("clean" in fastest()) == is_clean
