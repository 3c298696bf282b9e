"""The dose rises and falls, by ticks, hits, rest and medicine, and the stages follow from it."""

from typing import Literal

from rules.dice.cup import Rolled
from rules.dice.expressions import parse_dice
from rules.engine.damage import Blow, keep_concentration
from rules.engine.game import Game
from rules.errors import RuleError
from rules.mechanics.dose.character import DoseCharacter, protection_of
from rules.mechanics.dose.events import CountMoved, Dosed, Eased, Reminded, Shed, Worsened
from rules.mechanics.dose.ruleset import DoseRuleset, dose_rules
from rules.mechanics.dose.ticks import modifier_lost
from rules.mechanics.protocol import Hits

Standing = tuple[int, int]
"""All that can be felt of a dose is the stage's number and the Con modifier lost."""

HALF = "half"
ALL = "all"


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


def read_removal(text: str) -> str:
    """Returns what medicine removes (a number, dice, half or all) in the form that is stored."""
    word = text.strip().lower()
    if word in (HALF, ALL):
        return word
    try:
        dice = parse_dice(text)
    except RuleError:
        raise RuleError(f"“{text[:60]}” is not a number, dice, “half” or “all”.") from None
    if dice.high < 1:
        raise RuleError("It must be able to remove at least 1.")
    return str(dice)


def remove(game: Game, character: DoseCharacter, text: str) -> None:
    removal = read_removal(text)
    if removal in (HALF, ALL):
        # As with resistance, what is left is rounded down.
        left = 0 if removal == ALL else character.dose // 2
        shed(game, character, character.dose - left, "medicine")
    else:
        rolled = game.cup.roll(character.id, "medicine", parse_dice(removal))
        shed(game, character, rolled.total, "medicine", rolled)


class OneOffDose(Hits[DoseCharacter]):
    def take(self, game: Game, character: DoseCharacter, blow: Blow, *, shielded: bool) -> None:
        defence: Literal["", "shielded", "immune"] = ""
        if shielded or game.rules.is_immune(character.stats):
            defence = "shielded" if shielded else "immune"
        protection = protection_of(character.stats, game.gear_of(character))
        amount = 0 if defence else protection.lets_through(blow.radiation)
        if amount:
            character.clear_since = game.clock
        dosed = Dosed(amount, blow.radiation, defence, blow.other, blow.other_type)
        move(game, character, character.dose + amount, dosed)
        if amount:
            remind(game, character)
        keep_concentration(game, character, blow.other)
