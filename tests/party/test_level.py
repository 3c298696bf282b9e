import pytest

from tests.table import Table, soup_of, text_of

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("ruleset", "is_asked"),
    [
        ("ground-zero", True),
        ("pathfinder-1e", True),
        ("d20-modern-5e", False),
        ("wasteland-rads", False),
    ],
)
def test_level_is_asked_for_at_once_where_hit_points_need_it(gm, ruleset, is_asked):
    table = Table(gm, ruleset)
    (box,) = soup_of(table.open("add")).select("[name=level]")
    assert (box.find_parent("details") is None) == is_asked
    table.post("add", name="Wren", con=12, save=1, level=4)
    assert table.world.party[0].stats.level == 4


@pytest.mark.parametrize(
    ("pasted", "is_told"),
    [("Name,Con,Fort\nWren,12,1", True), ("Name,Con,Fort,Level\nWren,12,1,4", False)],
)
def test_an_import_says_what_comes_of_giving_no_level(gm, pasted, is_told):
    table = Table(gm, "pathfinder-1e")
    preview = text_of(table.client.post(table.url("import-characters"), {"pasted": pasted}))
    assert "Import as" in preview
    assert ("hit points lost per level" in preview) == is_told
