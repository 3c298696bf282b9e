"""Twin campaigns with a Geiger counter, which tells only what it has sensed."""

import pytest

from rules.actions.time import Group, Spend
from rules.units.clock import DAY, HOUR
from tests.table import Phone
from tests.twins import RANDOM

pytestmark = pytest.mark.slow


@pytest.fixture
def surveying(twins):
    """Both parties stand on a shared map, and Behzed has a counter."""

    def make(dice="app"):
        both = twins("ground-zero", dice)
        both.tables = both.plain, both.secret
        for table in both.tables:
            table.add_map()
            table.share_map()
            table.give_counter("Behzed")
            table.place((0, 100))
        both.alike()
        return both

    return make


def test_a_zone_that_no_counter_has_sensed_leaves_no_trace(surveying):
    both = surveying()
    both.secret.add_zone("Beside the path", "lethal", centre=(300, 151), radius=50, starts=7)
    both.secret.add_zone("A step beyond it", "lethal", centre=(651, 100), radius=50)
    both.secret.sicken("Mira", "high", after=DAY)
    both.secret.sicken("Behzed", "mild", after=DAY)
    assert both.alike()["screen poll"][0] == 204
    for table in both.tables:
        table.post("walk", who=table.who(), path="600,100", speed="7 ft")
    seen = both.alike()
    assert Phone(both.secret, "Behzed").drawing()["survey"]["strokes"][1:] == [
        [[0, 100], [600, 100], None, 85, False]
    ]
    assert seen["screen changed"]


def test_a_counter_tells_a_level_and_nothing_else_of_a_zone(surveying):
    both = surveying()
    both.plain.add_zone("Puddle", "high", centre=(320, 100), radius=10)
    both.secret.add_zone("Reactor", "high", "source", centre=(715, 100), radius=400)
    both.secret.add_zone("Core", "lethal", centre=(715, 100), radius=50)
    for table in both.tables:
        table.post("walk", who=table.who(), path="900,100")
    seen = both.alike()
    assert all("Just ahead" in seen[page][2] for page in ("sheet", "map", "screen"))
    for table in both.tables:
        table.press("Turn back")
    assert "warns of" in both.alike()["history"][2]


def test_the_twins_do_differ_once_a_counter_has_sensed_a_zone(surveying):
    both = surveying()
    both.secret.add_zone("Puddle", "mild", centre=(0, 100), radius=10)
    with pytest.raises(AssertionError):
        both.alike()


def test_a_reading_does_not_make_the_clock_stop_for_a_hidden_danger(surveying):
    both = surveying()
    for table, face in ((both.plain, 20), (both.secret, 2)):
        table.post("edit", character=table.ids["Behzed"], name="Behzed", con=3, save=2)
        groups = Group(table.who("Behzed"), 1, "lethal"), Group(table.who("Mira"), HOUR + 1)
        table.do(Spend(groups), save=[face], creep=[1], incubation=[6] * 3)
    assert "could kill" in both.secret.dashboard()
    assert "peaks at" in both.alike()["sheet"][2]


def test_requests_and_their_answers_tell_nothing_of_what_lies_on_the_way(surveying):
    both = surveying()
    for number, (kind, level) in enumerate((("slow", None), ("wall", None), ("area", "lethal"))):
        both.secret.add_zone(kind, level, kind, centre=(200 + 200 * number, 100), radius=90)
    answers = []
    for table in both.tables:
        phone, suit = Phone(table, "Behzed"), table.give("sealed-suit", "Behzed")
        sent = phone.propose("900,100"), phone.post("do/wear/", item=suit["item"])
        answers.append([(one.status_code, RANDOM.sub("", one.text)) for one in sent])
    assert answers[0] == answers[1]
    assert both.secret.shown(".request p") != both.plain.shown(".request p")
    seen = both.alike()
    assert "900 ft, about 3 minutes" in seen["estimate"][2]
    assert "Behzed’s route" in seen["screen"][2]
    for table in both.tables:
        table.press("Decline")
        table.press("Accept")
    assert "declined" in both.alike()["map"][2]


def test_a_walk_paused_for_the_gms_dice_shows_no_readings_and_takes_requests(surveying):
    both = surveying(dice="gm")
    both.secret.add_zone("Pit", "high", centre=(300, 100), radius=90)
    both.secret.post("walk", who=both.secret.who(), path="900,100", heedless="on")
    assert both.secret.scene.owed
    both.alike()
    for table in both.tables:
        Phone(table, "Behzed").propose("0,500")
    assert "You have asked to" in both.alike()["map"][2]
