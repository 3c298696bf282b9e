import pytest

from rules.answers import read_answer
from rules.cup import Ask, Test
from rules.dice import parse_dice
from rules.errors import RuleError

SAVE = Ask("a.save.1", "a", "save", "1d20", Test(15))
DAMAGE = Ask("a.damage.1", "a", "damage", "3d6+1")


@pytest.mark.parametrize(
    ("text", "tidy", "low", "high"),
    [("1D6", "1d6", 1, 6), ("d6", "1d6", 1, 6), (" 2 d 6 + 1", "2d6+1", 3, 13),
     ("1d4−2", "1d4−2", -1, 2), ("7", "7", 7, 7), ("1d8–1d4", "1d8−1d4", -3, 7)],
)  # fmt: skip
def test_dice_are_read_as_people_type_them(text, tidy, low, high):
    dice = parse_dice(text)
    assert (str(dice), dice.low, dice.high) == (tidy, low, high)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1d0", "sides"), ("9999d9999", "sides"), ("101d6", "1 to 100 dice"), ("0d6", "1 to 100 dice"),
     ("", "not a number"), ("2d", "not a number"), ("1 2", "not a number"), ("99999", "at most")],
)  # fmt: skip
def test_bad_dice_are_refused_with_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_dice(text)


@pytest.mark.parametrize("typed", ["2 5 6", "2, 5, 6", "13"])
def test_several_dice_can_be_typed_one_by_one_or_as_their_sum(typed):
    assert parse_dice(DAMAGE.dice).total(read_answer(DAMAGE, typed).faces) == 14


@pytest.mark.parametrize(
    ("ask", "typed", "edge", "cause"),
    [(SAVE, "21", "", "1 to 20"), (SAVE, "4 5", "", "one die"),
     (SAVE, "4", "advantage", "two dice"),
     (SAVE, "x", "", "whole numbers"), (DAMAGE, "19", "", "between 3 and 18")],
)  # fmt: skip
def test_an_impossible_roll_is_refused(ask, typed, edge, cause):
    with pytest.raises(RuleError, match=cause):
        read_answer(ask, typed, edge)
