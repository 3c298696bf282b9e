from collections import Counter
from itertools import product

import pytest

from rules.dice.answers import read_answer
from rules.dice.cup import Ask, Test
from rules.dice.expressions import parse_dice
from rules.errors import RuleError
from rules.importing.files.cells import dice_in
from rules.odds.base import distribution

SAVE = Ask("a.save.1", "a", "save", "1d20", Test(15))
DAMAGE = Ask("a.damage.1", "a", "damage", "3d6+1")


@pytest.mark.parametrize(
    ("text", "tidy", "low", "high"),
    [("1D6", "1d6", 1, 6), ("d6", "1d6", 1, 6), (" 2 d 6 + 1", "2d6+1", 3, 13),
     ("1d4−2", "1d4−2", -1, 2), ("7", "7", 7, 7), ("1d8–1d4", "1d8−1d4", -3, 7),
     ("1d10x10", "1d10×10", 10, 100), ("1d6 × 10", "1d6×10", 10, 60), ("d%", "1d100", 1, 100),
     ("2D6*10", "2d6×10", 20, 120), ("1d4/2", "1d4/2", 0, 2), ("10 (3d6)", "3d6", 3, 18),
     ("12 (3d6 + 2)", "3d6+2", 5, 20), ("1d6x10+1d4/2−1", "1d6×10+1d4/2−1", 9, 61)],
)  # fmt: skip
def test_dice_are_read_as_people_type_them(text, tidy, low, high):
    dice = parse_dice(text)
    assert (str(dice), dice.low, dice.high) == (tidy, low, high)
    assert parse_dice(tidy) == dice


@pytest.mark.parametrize("text", ["1d10x10", "2d6*10+3", "1d4/2", "3d4x3/2-1d6x2", "d%"])
def test_the_odds_of_dice_are_those_of_every_way_they_can_fall(text):
    dice = parse_dice(text)
    falls = list(product(*(range(1, sides + 1) for sides in dice.sides)))
    totals = Counter(max(0, dice.total(faces)) for faces in falls)
    expected = {total: count / len(falls) for total, count in totals.items()}
    assert dict(distribution(dice)) == pytest.approx(expected)


def test_a_typed_sum_is_scaled_like_its_dice_or_refused_if_that_is_unclear():
    tens, mixed = (Ask("a.hit.1", "a", "hit", text) for text in ("2d6×10", "1d6×10+1d4"))
    assert parse_dice(tens.dice).total(read_answer(tens, "7").faces) == 70
    with pytest.raises(RuleError, match="takes 2 dice"):
        read_answer(mixed, "7")


def test_a_star_in_an_imported_cell_multiplies():
    assert (parse_dice(dice_in("1d4*2")).high, parse_dice(dice_in("1d4*")).high) == (8, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1d0", "sides"), ("9999d9999", "sides"), ("101d6", "1 to 100 dice"), ("0d6", "1 to 100 dice"),
     ("", "not a number"), ("2dd", "not a number"), ("1 2", "not a number"), ("99999", "at most"),
     ("1d4/0", "by 0"), ("2d6x1000", "at most 10,000")],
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
