"""What pages say is to come does come, if nobody acts."""

import pytest

from rules.actions.maps import EnterZone
from rules.actions.time import Enter, Group, Spend, Wait
from rules.actions.walls import EditWalls
from rules.units.clock import HOUR, MINUTE
from tests.table import Phone, Table

pytestmark = pytest.mark.usefixtures("middling_dice")
SPOT = (700, 300)
BLAST = {"at": "0,300", "wind": 90, "size": "reactor"}
FIELD = "curies-counterrad-field"


def severity_line(table):
    return next(line for line in table.shown(".row .lines li") if line.startswith("Today’s"))


def on_a_map(table):
    table.add_map()
    table.place(SPOT, *table.ids)
    return table


def test_more_time_is_said_to_worsen_a_day_only_at_a_level_that_would(ground_zero):
    table = ground_zero
    stay = {"who": table.who("Behzed"), "time": "10 min"}
    assert "Another 51 min would make it High sickness." in table.preview(
        "expose", level="high", **stay
    )
    table.post("expose", level="high", **stay)
    assert "Another" not in table.preview("expose", level="mild", **stay)
    assert severity_line(table) == "Today’s exposure: Moderate"
    assert "worse in" not in Phone(table, "Behzed").text()
    table.expose("Behzed", "high", 51 * MINUTE)
    assert severity_line(table) == "Today’s exposure: High"


def test_a_walk_that_ends_in_the_clear_promises_nothing_of_more_time(ground_zero):
    table = on_a_map(ground_zero)
    table.add_zone("Ditch", "high", centre=(400, 300), radius=50)
    assert "Another" not in table.preview("walk", who=table.who(), path="100,300")
    assert "would make it Moderate" in table.preview("walk", who=table.who(), path="400,300")


@pytest.mark.parametrize(("ends", "is_said"), [(None, True), (HOUR + 1, True), (HOUR, False)])
def test_a_row_says_worse_only_if_the_zone_lasts_that_long(ground_zero, ends, is_said):
    table = on_a_map(ground_zero)
    table.add_zone("Cloud", "high", centre=SPOT, radius=50, ends=ends)
    table.do(Wait(10 * MINUTE))
    assert ("worse in 51 min" in table.dashboard()) == is_said
    assert ("worse in" in Phone(table, "Behzed").text()) == is_said
    table.do(Wait(51 * MINUTE))
    assert severity_line(table).startswith("Today’s exposure: High") == is_said


def test_a_stay_that_ends_first_does_not_get_worse(ground_zero):
    ground_zero.expose("Behzed", "high", 10 * MINUTE)
    ground_zero.do(Spend((Group(ground_zero.who("Behzed"), 20 * MINUTE, "high"),), hold=True))
    assert "worse in" not in ground_zero.dashboard()


def test_a_tick_is_not_promised_after_the_stay_has_ended(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.expose("Ada", "faint", MINUTE)
    table.do(Spend((Group(table.who(), 2 * MINUTE, "faint"),), hold=True))
    told = table.dashboard()
    assert "Next dose at Faint after another 9 min at that level" in told
    assert "dose in" not in told
    assert "next dose at Faint" not in told


def test_a_plume_does_not_reach_the_sheltered(ground_zero):
    table = on_a_map(ground_zero)
    table.add_zone("Cellar", None, "shelter", centre=SPOT, radius=20)
    table.place((700, 330), "Mira")
    told = table.preview("detonate", **BLAST)
    assert "It reaches Mira in 10 min." in told
    assert "Sheltered: Behzed." in told
    table.post("detonate", **BLAST)
    (due,) = (line for line in table.shown("#coming-up li") if "reached by" in line)
    assert "Mira" in due
    assert "Behzed" not in due


def test_a_plume_does_not_reach_the_immune_or_the_suited(fifth):
    fifth.add("Robot", immune=True)
    table = on_a_map(fifth)
    table.give("hazmat-suit", "Ada")
    told = table.preview("detonate", level="lightly-irradiated", **BLAST)
    assert "It reaches Steven in 10 min." in told
    assert "Protected by gear: Ada. Immune: Robot." in told
    assert "It reaches Steven and Ada in 10 min." in table.preview("detonate", **BLAST)


def test_a_plume_reaches_the_shielded_when_the_spell_ends(fifth):
    table = on_a_map(fifth)
    table.cast(FIELD, "Ada")
    assert "It reaches Steven and Ada in 1 h." in table.preview("detonate", **BLAST)
    table.post("detonate", **BLAST)
    assert "reached by" not in table.dashboard()


def test_a_source_that_starts_behind_a_wall_reaches_nobody(ground_zero):
    table = on_a_map(ground_zero)
    table.add_zone("Valve", "high", "source", centre=(650, 300), radius=100, starts=HOUR)
    assert "reached by Valve" in table.dashboard()
    table.do(EditWalls(table.map, walls=(((675, 0), (675, 600)),)))
    assert "reached by Valve" not in table.dashboard()


def test_the_clock_adds_nothing_beside_a_suppressed_source(fifth):
    idol = fifth.add_zone("Idol", "heavily-radioactive", "source")
    fifth.do(EnterZone(fifth.who("Ada"), idol, "Idol"))
    assert fifth.shown("#staying p") == ["In radiation: Ada. The clock adds to their stay."]
    fifth.cast("suppress-source", "Ada", source=idol)
    assert fifth.shown("#staying p") == ["Nothing is added for Ada (the source is suppressed)."]


def test_the_clock_adds_nothing_for_the_protected(fifth):
    fifth.add("Robot", immune=True)
    fifth.add("Cy")
    fifth.give("hazmat-suit", "Steven")
    fifth.cast(FIELD, "Ada")
    stay = {"level": "lightly-irradiated", "span": "open"}
    assert "add to the stay" not in fifth.preview("expose", who=fifth.who("Robot"), **stay)
    fifth.do(Enter(fifth.who(), "lightly-irradiated"))
    assert fifth.shown("#staying p") == [
        "In radiation: Cy. The clock adds to their stay. Nothing is added for "
        "Steven (protected by gear), Ada (shielded) and Robot (immune)."
    ]
    assert "until they leave, but protected by gear" in Phone(fifth, "Steven").text()
