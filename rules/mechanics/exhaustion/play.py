"""Radiation as exhaustion, with 5e's advantage, critical failures and poison damage."""

from collections.abc import Collection
from typing import Literal

from msgspec import structs

from rules.dice.cup import Test
from rules.dice.expressions import parse_dice
from rules.engine.game import Game
from rules.engine.state import (
    DEFAULT_SPEED,
    FATAL_EXHAUSTION,
    Character,
    ExposureDay,
    Options,
    RestKind,
)
from rules.gear import with_gear
from rules.ruleset import Severity

Result = Literal["success", "failure", "critical"]
INJURY_LEVELS = 3
_CRITICAL_MARGINS = {"miss-by-5": 5, "miss-by-10": 10}


def d20_test(options: Options, character: Character, dc: int, bonus: int) -> Test:
    """Any save or attack, as exhaustion leaves it."""
    if options.exhaustion == "2024" and character.exhaustion:
        return Test(dc, (("", bonus), ("exhaustion", -2 * character.exhaustion)))
    return Test(dc, (("", bonus),), disadvantages=("exhaustion",) * (character.exhaustion >= 3))


def save_test(options: Options, character: Character, severity: Severity) -> Test:
    test = d20_test(options, character, severity.dc, character.stats.save)
    advantages = ("against poison",) * character.stats.advantage
    return structs.replace(test, advantages=advantages, severity=severity.key)


def judge(options: Options, face: int, total: int, dc: int) -> Result:
    margin = _CRITICAL_MARGINS.get(options.critical)
    if (total <= dc - margin) if margin else (face == 1):
        return "critical"
    return "success" if total >= dc else "failure"


def levels_for(severity: Severity, result: Result) -> int:
    if result == "critical":
        return severity.critical_levels
    return severity.pass_levels if result == "success" else severity.fail_levels


def full_speed(character: Character) -> int:
    return DEFAULT_SPEED if character.stats.speed is None else character.stats.speed


def speed(options: Options, character: Character) -> int:
    full = full_speed(character)
    if options.exhaustion == "2024":
        return max(0, full - 5 * character.exhaustion)
    if character.exhaustion >= 5:
        return 0
    return full // 2 if character.exhaustion >= 2 else full


def after_resistance(character: Character, damage: int) -> int:
    halves = {"normal": 2, "resistant": 1, "immune": 0, "vulnerable": 4}[character.stats.poison]
    return damage * halves // 2


def remove_levels(character: Character, levels: int, *, radiation_only: bool) -> int:
    """Take away up to `levels`, those from other causes first. Returns how many went."""
    other = 0 if radiation_only else min(levels, character.other_exhaustion)
    radiation = min(levels - other, character.from_radiation)
    character.other_exhaustion -= other
    character.from_radiation -= radiation
    if not character.from_radiation:
        character.symptoms = None
    return other + radiation


def save_against(game: Game, character: Character, severity: Severity, given: int = 0) -> int:
    """Make a radiation save and take what it gives beyond `given`. Returns the levels gained."""
    test = with_gear(save_test(game.options, character, severity), game.gear_of(character))
    check = game.cup.check(character.id, "save", test)
    result = judge(game.options, check.kept, check.total, severity.dc)
    game.record("save", character, check=check, result=result, daily=False)
    due = levels_for(severity, result)
    gained = min(max(0, due - given), FATAL_EXHAUSTION - character.exhaustion)
    if gained:
        _exhaust(game, character, severity, gained, earlier=given)
    elif due:
        game.record("already-given", character, levels=given)
    worst = max(severity.fail_levels, severity.critical_levels)
    if character.exhaustion + worst >= FATAL_EXHAUSTION:
        game.alarms.append((character, "danger"))
    return gained


def _exhaust(
    game: Game, character: Character, severity: Severity, levels: int, earlier: int
) -> None:
    if not character.from_radiation:
        game.alarms.append((character, "sick"))
    character.from_radiation += levels
    character.symptoms = max(character.symptoms, severity.key, key=game.rules.rank)
    game.record(
        "exhausted",
        character,
        felt=True,
        levels=levels,
        earlier=earlier,
        severity=character.symptoms,
    )
    game.check_death(character)
    if (
        levels >= INJURY_LEVELS
        and game.options.lingering
        and game.rules.injuries
        and not character.dead
    ):
        rolled = game.cup.roll(character.id, "injury", parse_dice("1d20"))
        injury = game.rules.injury(rolled.total)
        character.injuries.append(injury.name)
        game.record("injury", character, felt=True, rolled=rolled, name=injury.name)


class Exhaustion:
    def expose(
        self, game: Game, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        """Exposure does nothing until it is settled."""

    def contaminate(self, game: Game, character: Character, day: ExposureDay) -> None:
        """This mechanic has no Creep."""

    def afflict(
        self, game: Game, character: Character, severity: Severity, day: ExposureDay
    ) -> None:
        day.given += save_against(game, character, severity, day.given)

    def run_timers(self, game: Game, character: Character) -> None:
        """Exhaustion comes at once, so nothing is ever due."""

    def can_heal(self, character: Character) -> bool:
        return character.exhaustion > 0

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        levels = remove_levels(character, 1, radiation_only=False)
        game.record("relieved", character, felt=True, rest=rest, levels=levels)
