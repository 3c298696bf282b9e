import pytest

from rules.actions.correction import Correct, Course
from rules.actions.time import Enter, Settle, Wait
from rules.units.clock import DAY, HOUR

pytestmark = pytest.mark.slow


def is_listed(table):
    return any("exposure day ends" in line for line in table.shown("#coming-up li"))


def linger(table, name, level, rounds):
    table.do(Enter(table.who(name), level))
    table.do(Wait(rounds))


def test_a_day_whose_save_has_been_made_is_left_out(ground_zero):
    ground_zero.expose("Mira", "moderate", 100)
    assert ground_zero["Mira"].day
    assert not is_listed(ground_zero)


def test_a_day_that_ends_in_radiation_is_listed_and_does_call_for_the_save(ground_zero):
    linger(ground_zero, "Mira", "low", 1)
    assert is_listed(ground_zero)
    ground_zero.configure(dice="gm")
    ground_zero.do(Wait(2 * DAY))
    assert ground_zero.scene.clock == DAY
    assert [ask.purpose for ask in ground_zero.scene.owed] == ["save"]


def test_it_is_left_out_if_the_zone_ends_first(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Cloud", "low", centre=(100, 100), radius=50, ends=5 * HOUR)
    ground_zero.place((100, 100))
    ground_zero.do(Wait(HOUR))
    assert not is_listed(ground_zero)


def test_it_is_left_out_for_someone_who_is_as_sick_already(ground_zero):
    ground_zero.do(Correct(ground_zero.ids["Mira"], course=Course("severe")))
    linger(ground_zero, "Mira", "low", 1)
    assert not is_listed(ground_zero)


def test_it_is_left_out_once_the_day_can_get_no_worse(fifth):
    linger(fifth, "Ada", fifth.scene.rules.levels[0].key, DAY - 1)
    assert is_listed(fifth)
    fifth.do(Settle(fifth.who("Ada")), save=[20])
    assert not is_listed(fifth)
