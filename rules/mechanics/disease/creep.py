"""This finds where a character's Creep stands: its stage, and the mutations that are due.

What is due follows from the numbers, so it is right after any change of Creep, Con, threshold,
pace or tables. Only what the numbers forget is stored: see `DiseaseCharacter`.
"""

import math
from typing import NamedTuple

from rules.engine.state import CreepPace, Options
from rules.mechanics.disease.character import DiseaseCharacter
from rules.ruleset import CreepStage, Grade, Ruleset

CON_DIVISORS: dict[CreepPace, int] = {"long": 1, "short": 2, "one-shot": 4}


class DueMutation(NamedTuple):
    stage: CreepStage
    grade: Grade


def creep_threshold(options: Options, character: DiseaseCharacter) -> int:
    """Returns the threshold that the GM set, or else the pace's share of their full Con."""
    stats = character.stats
    return stats.creep_threshold or math.ceil(stats.con / CON_DIVISORS[options.creep_pace])


def creep_stage(rules: Ruleset, options: Options, character: DiseaseCharacter) -> CreepStage | None:
    return rules.stage(character.creep, creep_threshold(options, character))


def next_stage(
    rules: Ruleset, options: Options, character: DiseaseCharacter
) -> tuple[CreepStage, int] | None:
    """Returns the next stage from 1× on, with the Creep at which it begins."""
    threshold = creep_threshold(options, character)
    starts = ((stage, stage.multiple * threshold) for stage in rules.stages)
    return next(((stage, start) for stage, start in starts if start > character.creep), None)


def highest_multiple(rules: Ruleset, options: Options, character: DiseaseCharacter) -> int:
    """Returns the multiple of the highest stage that they are at, or were treated at."""
    stage = creep_stage(rules, options, character)
    return max(stage.multiple if stage else 0, character.treated_stage)


def mutations_due(
    rules: Ruleset, options: Options, character: DiseaseCharacter
) -> list[DueMutation]:
    """Returns those that wait for the GM, the mildest first."""
    if character.dead or character.foe:
        return []
    highest = highest_multiple(rules, options, character)
    return [
        DueMutation(stage, stage.grade)
        for stage in rules.stages
        if stage.grade and stage.multiple <= highest and stage.multiple not in character.decided
    ]
