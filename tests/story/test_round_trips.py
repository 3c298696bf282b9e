import pytest

from tests.table import Table


@pytest.mark.slow
def test_a_walk_out_of_a_shelter_and_back_is_not_told_as_within_it(gm, middling_dice):
    table = Table(gm, "ground-zero")
    table.add("Al", con=14, save=2)
    table.add_map()
    table.share_map()
    table.add_zone("Camp", None, "shelter", centre=(300, 300), radius=20, revealed="level")
    table.place((300, 300))
    table.post("walk", who=table.who(), path="900,300 300,300")
    assert "starting and ending at Camp" in table.recap()
