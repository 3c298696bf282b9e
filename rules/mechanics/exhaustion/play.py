"""This plays hits, the radiation save, and levels of exhaustion as they come and go."""

from typing import Literal

from msgspec import structs

from rules.actions.spells import Cast
from rules.dice.cup import Test
from rules.dice.expressions import parse_dice
from rules.engine.character import Character, RestKind
from rules.engine.damage import Blow, keep_concentration, no_damage_table
from rules.engine.events import Save
from rules.engine.game import Game
from rules.engine.state import Options
from rules.gear import with_gear
from rules.mechanics.exhaustion import events
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.grid.character import ExposureDay
from rules.mechanics.grid.harm import GridHarm
from rules.mechanics.protocol import Hits
from rules.ruleset import Ruleset, Severity
from rules.spells.effect import Effect
from rules.spells.spell import Spell
from rules.units.clock import plural

Result = Literal["success", "failure", "critical"]
INJURY_LEVELS = 3
_CRITICAL_MARGINS = {"miss-by-5": 5, "miss-by-10": 10}
_HALVES_TAKEN = {"normal": 2, "resistant": 1, "immune": 0, "vulnerable": 4}


def d20_test(options: Options, character: ExhaustionCharacter, dc: int, bonus: int) -> Test:
    """Returns any save or attack, as exhaustion leaves it."""
    if options.exhaustion == "2024" and character.exhaustion:
        return Test(dc, (("", bonus), ("exhaustion", -2 * character.exhaustion)))
    if character.exhaustion >= 3:
        return Test(dc, (("", bonus),), disadvantages=("exhaustion",))
    return Test(dc, (("", bonus),))


def save_test(options: Options, character: ExhaustionCharacter, severity: Severity) -> Test:
    test = d20_test(options, character, severity.dc, character.stats.save)
    advantages = ("against poison",) if character.stats.advantage else ()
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


def relieve(
    game: Game,
    character: ExhaustionCharacter,
    levels: int,
    *,
    any_cause: bool,
    rest: RestKind | None = None,
) -> None:
    """Takes away up to `levels`, those from other causes first."""
    other = min(levels, character.other_exhaustion) if any_cause else 0
    radiation = min(levels - other, character.from_radiation)
    character.other_exhaustion -= other
    character.from_radiation -= radiation
    if not character.from_radiation:
        character.symptoms = None
    gone = other + radiation
    ends_sickness = radiation > 0 and not character.from_radiation
    game.record(events.Relieved(rest, gone, ends_sickness), character, felt=gone > 0)


def save_against(
    game: Game, character: ExhaustionCharacter, severity: Severity, given: int = 0
) -> int:
    """Makes a radiation save, takes what it gives beyond `given`, and returns the levels gained."""
    test = with_gear(save_test(game.options, character, severity), game.gear_of(character))
    check = game.cup.check(character.id, "save", test)
    result = judge(game.options, check.kept, check.total, severity.dc)
    game.record(Save(check, result, daily=False), character)
    due = levels_for(severity, result)
    gained = min(max(0, due - given), FATAL_EXHAUSTION - character.exhaustion)
    if gained:
        _exhaust(game, character, severity, gained, earlier=given)
    elif due:
        game.record(events.AlreadyGiven(given), character)
    worst = max(severity.fail_levels, severity.critical_levels)
    if character.exhaustion + worst >= FATAL_EXHAUSTION:
        game.alarms.append((character, "danger"))
    return gained


def _exhaust(
    game: Game, character: ExhaustionCharacter, severity: Severity, levels: int, earlier: int
) -> None:
    if not character.from_radiation:
        character.warned = False
        game.alarms.append((character, "sick"))
    character.from_radiation += levels
    character.symptoms = max(character.symptoms or severity.key, severity.key, key=game.rules.rank)
    game.record(events.Exhausted(levels, earlier, character.symptoms), character)
    game.check_death(character)
    has_injuries = game.options.lingering and game.rules.injuries
    if has_injuries and levels >= INJURY_LEVELS and not character.dead:
        rolled = game.cup.roll(character.id, "injury", parse_dice("1d20"))
        injury = game.rules.injury(rolled.total)
        character.injuries.append(injury.name)
        game.record(events.Injured(rolled, injury.name), character)


class ExhaustionHarm(GridHarm[ExhaustionCharacter]):
    def afflict(
        self, game: Game, character: ExhaustionCharacter, severity: Severity, day: ExposureDay
    ) -> None:
        day.given += save_against(game, character, severity, day.given)

    def can_heal(self, character: ExhaustionCharacter) -> bool:
        return character.exhaustion > 0

    def heal(self, game: Game, character: ExhaustionCharacter, rest: RestKind) -> None:
        relieve(game, character, 1, any_cause=True, rest=rest)


def levels_text(levels: int, *, any_cause: bool) -> str:
    kind = "exhaustion of any cause" if any_cause else "radiation exhaustion"
    return f"{plural(levels, 'level')} of {kind}"


class RemoveExhaustion(Effect):
    key = "remove-exhaustion"
    label = "Remove exhaustion"
    parameters = ("levels", "any_cause")
    inputs = ("who",)
    is_instant = True

    def summary(self, spell: Spell) -> str:
        return f"Removes {levels_text(spell.levels, any_cause=spell.any_cause)}"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        for creature in game.able(creature.id for creature in creatures):
            assert isinstance(creature, ExhaustionCharacter)
            relieve(game, creature, cast.spell.levels, any_cause=cast.spell.any_cause)


def _after_resistance(character: Character, damage: int) -> int:
    return damage * _HALVES_TAKEN[character.stats.poison] // 2


def taken(character: Character, blow: Blow, *, shielded: bool) -> Blow:
    stopped = shielded or character.stats.immune
    poisonous = blow.other_type.casefold() == "poison"
    return Blow(
        0 if stopped else _after_resistance(character, blow.radiation),
        _after_resistance(character, blow.other) if poisonous else blow.other,
        blow.other_type,
    )


class PoisonDamage(Hits[ExhaustionCharacter]):
    def check(self, rules: Ruleset) -> None:
        if not rules.bands:
            raise no_damage_table(rules)

    def take(
        self, game: Game, character: ExhaustionCharacter, blow: Blow, *, shielded: bool
    ) -> None:
        left = taken(character, blow, shielded=shielded)
        severity = game.rules.band(left.radiation) if left.radiation else None
        total = left.radiation + left.other
        character.hp_lost += total
        own: events.Defence = (
            "radiation-immune" if character.stats.immune else character.stats.poison
        )
        is_spared = bool(severity) and character.is_tireless
        hit = events.HitTaken(
            blow.radiation,
            left.radiation,
            left.other,
            left.other_type,
            "shielded" if shielded else own,
            severity,
            is_spared,
        )
        game.record(hit, character, felt=total > 0)
        keep_concentration(game, character, total)
        if severity and not is_spared:
            save_against(game, character, game.rules.severity(severity))
