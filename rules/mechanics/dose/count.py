"""The dose as it rises and falls, and the stages that follow from it."""

from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.game import Game
from rules.mechanics.dose.character import DoseCharacter
from rules.mechanics.dose.events import CountMoved, Eased, Reminded, Shed, Worsened
from rules.mechanics.dose.ruleset import DoseRuleset, dose_rules
from rules.mechanics.dose.ticks import modifier_lost

Standing = tuple[int, int]
"""All that can be felt of a dose is the stage's number and the Con modifier lost."""


def standing_of(rules: DoseRuleset, character: DoseCharacter) -> Standing:
    stage = rules.stage_number(character.stats, character.dose)
    return stage, modifier_lost(rules, character.stats, character.dose)


def move(game: Game, character: DoseCharacter, dose: int, event: CountMoved) -> None:
    before = standing_of(dose_rules(game.rules), character)
    character.dose = dose
    game.record(event, character)
    notice(game, character, before)
    game.check_death(character)


def notice(game: Game, character: DoseCharacter, before: Standing) -> None:
    rules = dose_rules(game.rules)
    stage, lost = now = standing_of(rules, character)
    if now == before or character.dead or rules.kills(character.stats, character.dose):
        return
    if stage > before[0]:
        game.alarms.append((character, "sick"))
    game.record((Worsened if now > before else Eased)(stage, before[0], lost), character)


def remind(game: Game, character: DoseCharacter) -> None:
    """Records the reminder of the stage that radiation has just left them in."""
    rules = dose_rules(game.rules)
    number = rules.stage_number(character.stats, character.dose)
    if (stage := rules.stage_numbered(number)) and stage.reminder:
        game.record(Reminded(number), character)


def shed(
    game: Game,
    character: DoseCharacter,
    most: int,
    cause: Literal["rest", "time", "medicine"],
    rolled: Rolled | None = None,
) -> None:
    amount = max(0, min(most, character.dose))
    if not amount and cause != "medicine":
        return
    if amount and amount == character.dose and dose_rules(game.rules).rise_on == "pass":
        character.rises = 0
    move(game, character, character.dose - amount, Shed(amount, cause, rolled))
