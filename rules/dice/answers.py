"""This reads what a person typed for a roll that they were asked for."""

import re

from rules.dice.cup import Ask, Edge, Roll, Roller, Test
from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError

LARGEST_BONUS = 100
_NO_NATURAL = 10


def read_answer(
    ask: Ask, typed: str, edge: Edge = "", *, bonus: int = 0, in_part: bool = False
) -> Roll:
    """Reads the typed faces. The app rolls if there are none, or a second throw if `in_part`.
    `bonus` is the most that is added to the test's own."""
    words = re.findall(r"[^\s,;+]+", typed)
    if not words:
        return Roll(by_app=True, edge=edge)
    if not all(re.fullmatch(r"[0-9]{1,5}", word) for word in words):
        raise RuleError(f"“{typed.strip()[:30]}” is not what a die shows. Type whole numbers.")
    if ask.test and ask.test.style:
        # Percentile dice show 100 as two noughts.
        values = [100 if word == "00" and ask.dice == "d100" else int(word) for word in words]
        return _read_throws(ask.test, values, edge, bonus, in_part=in_part)
    faces = [int(word) for word in words]
    dice = parse_dice(f"{ask.test.throws(edge)}d20" if ask.test else ask.dice)
    is_half = in_part and ask.test is not None and len(faces) < len(dice.sides)
    if is_half:
        dice = parse_dice("1d20")
    if not ask.test and len(faces) == 1 < len(dice.sides) and dice.follows_from_sum:
        return Roll(dice.sides, _spread(faces[0], dice), summed=True)
    _check_faces(ask, faces, dice)
    return Roll(dice.sides, faces, by_app=is_half, edge=edge)


def _read_throws(test: Test, values: list[int], edge: Edge, bonus: int, *, in_part: bool) -> Roll:
    wanted = test.throws(edge)
    if len(values) > wanted:
        raise RuleError(f"Type one number for each throw: {test.thrown.reading}.")
    if len(values) < wanted and not in_part:
        raise RuleError("Advantage or disadvantage takes two throws.")
    for value in values:
        test.thrown.check_value(value, test.bonus + bonus)
    return Roll(values=values, by_app=len(values) < wanted, edge=edge, test=test)


def from_total(test: Test, total: int, natural: int | None, edge: Edge = "") -> Roll:
    """Records a total. A d20 gets both faces, so that it stands under any advantage."""
    if test.style:
        return Roll(edge=edge, total=total, test=test)
    return Roll([20, 20], [natural or _NO_NATURAL] * 2, edge=edge, total=total)


def read_bonus(text: str) -> Dice:
    dice = parse_dice(text.strip() or "0")
    if max(dice.high, -dice.low) > LARGEST_BONUS:
        raise RuleError(f"A bonus can be at most {LARGEST_BONUS} either way.")
    return dice


def add_bonus(roll: Roll, who: str, bonus: Dice, roller: Roller) -> None:
    roll.bonus = bonus.total([roller(who, "bonus", sides) for sides in bonus.sides])
    roll.bonus_dice = str(bonus) if bonus.terms else ""


def _check_faces(ask: Ask, faces: list[int], dice: Dice) -> None:
    if len(faces) != len(dice.sides):
        if ask.test and len(dice.sides) == 2:
            raise RuleError("Advantage or disadvantage takes two dice.")
        wanted = "one die" if len(dice.sides) == 1 else f"{len(dice.sides)} dice"
        raise RuleError(f"This roll takes {wanted}.")
    for face, sides in zip(faces, dice.sides, strict=True):
        if not 1 <= face <= sides:
            hint = " If that is the whole roll, type it as the total." if ask.test else ""
            raise RuleError(f"A d{sides} shows 1 to {sides}, not {face}.{hint}")


def _spread(total: int, dice: Dice) -> list[int]:
    low = len(dice.sides)
    high = sum(dice.sides)
    if not low <= total <= high:
        raise RuleError(f"These dice add up to between {low} and {high}, not {total}.")
    faces = []
    spare = total - low
    for sides in dice.sides:
        faces.append(1 + min(spare, sides - 1))
        spare -= faces[-1] - 1
    return faces
