"""A GM who enters another game's rules starts from one of these small rulesets."""

from typing import Any

from campaigns.core.displays import Blank
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, Stage
from rules.units.clock import HOUR, MINUTE

_SICK_THEN_DEAD = (Stage("Sick", at=1), Stage("Dead", at=6, dead=True))


def _with_save(
    title: str, about: str, dc: int, stages: tuple[Stage, ...] = _SICK_THEN_DEAD, **settings: Any
) -> Blank:
    levels = (DoseLevel("low", "Low", every=HOUR, dc=dc, gain="1"),)
    settings = {"counter": "levels"} | settings
    return Blank(title, about, DoseRuleset(title, "dose", levels=levels, stages=stages, **settings))


BLANKS = {
    "saves": _with_save(
        "A save every so often",
        "Roll a d20, 2d6 or other dice, and add a bonus. Each failure adds to a small count.",
        dc=10,
    ),
    "under": _with_save(
        "A roll under a number",
        "Roll a d100, 3d6 or other dice, and pass at or under a number such as 45%.",
        dc=0,
        save_style="under",
        save_dice="1d100",
        save_name="Endurance",
    ),
    "wild": _with_save(
        "A trait die and a wild die",
        "Roll a die such as a d8 with a wild d6, and keep the higher, as in Savage Worlds.",
        dc=4,
        stages=(
            Stage("Fatigued", at=1, save=-1),
            Stage("Exhausted", at=2, save=-2),
            Stage("Incapacitated", at=3, save=-2, speed=0),
        ),
        save_style="wild",
        save_name="Vigor",
        counter="Fatigue",
    ),
    "pool": _with_save(
        "A pool of dice",
        "Roll a handful of d6s and count the sixes, as in the Year Zero games.",
        dc=1,
        save_style="pool",
        save_name="Strength",
    ),
    "rates": Blank(
        "Rads that add up",
        "There is no save. Time in radiation adds to a count, and thresholds give its effects.",
        DoseRuleset(
            "Rads that add up",
            "dose",
            levels=(DoseLevel("low", "Low", every=MINUTE, tick="end", gain="1d6"),),
            stages=(Stage("Sick", at=200), Stage("Dead", at=1000, dead=True)),
        ),
    ),
}
