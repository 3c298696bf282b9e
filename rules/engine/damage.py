"""Attacks, blows and the saves that damage calls for are the same under any mechanic."""

from typing import TYPE_CHECKING, Any, Final

from msgspec import Struct

from rules.dice.cup import Test
from rules.engine.character import Character
from rules.engine.events import AttackRolled, Concentration, SpellSave
from rules.engine.game import Game
from rules.errors import RuleError
from rules.ruleset import Ruleset

if TYPE_CHECKING:
    from rules.mechanics.protocol import Hits


EASIEST_CONCENTRATION = 10
HARDEST_CONCENTRATION_2024 = 30

_RESULTS: Final = ("miss", "hit", "critical hit")


class Blow(Struct, frozen=True):
    radiation: int
    other: int = 0
    other_type: str = ""

    def halved(self) -> "Blow":
        return Blow(self.radiation // 2, self.other // 2, self.other_type)


def no_damage_table(rules: Ruleset) -> RuleError:
    return RuleError(f"{rules.name} has no table for radiation damage.")


def checked_hits(game: Game) -> "Hits[Any]":
    """Raises RuleError if the GM cannot deal a hit under this ruleset."""
    hits = game.mechanic.hits
    if not hits:
        raise no_damage_table(game.rules)
    hits.check(game.rules)
    return hits


def keep_concentration(game: Game, character: Character, damage: int) -> None:
    spell = game.world.concentration(character.id)
    if not spell or damage < 1:
        return
    dc = max(EASIEST_CONCENTRATION, damage // 2)
    if game.options.exhaustion == "2024":
        dc = min(dc, HARDEST_CONCENTRATION_2024)
    if not plain_save(game, character, Concentration, dc):
        game.end_spell(spell, "concentration-lost")


def plain_save(
    game: Game, character: Character, event: type[Concentration | SpellSave], dc: int
) -> bool:
    """Makes a Constitution save that is not against radiation, so with no advantage or critical."""
    bonus = game.mechanic.save_bonus(game.rules, character)
    test = game.mechanic.d20_test(game.options, character, dc, bonus)
    check = game.cup.check(character.id, event.kind, test)
    passed = check.total >= dc
    game.record(event(check, "success" if passed else "failure"), character)
    return passed


def take_hit(game: Game, target: Character, blow: Blow, *, shielded: bool) -> None:
    if not game.mechanic.hits:
        raise no_damage_table(game.rules)
    game.mechanic.hits.take(game, target, blow, shielded=shielded)


def roll_attack(game: Game, attacker: Character | None, target: Character, test: Test) -> int:
    """Rolls an attack, and returns what `times_rolled` makes of it."""
    check = game.cup.check(attacker.id if attacker else "", AttackRolled.kind, test)
    times = times_rolled(check.kept, check.total, test.dc)
    game.record(AttackRolled(check, _RESULTS[times], target.name), attacker)
    return times


def times_rolled(face: int, total: int, ac: int) -> int:
    """Returns how many times over an attack rolls its damage dice."""
    if face == 20:
        return 2
    return 1 if face != 1 and total >= ac else 0


def refuse_if_suppressed(game: Game, creature: Character) -> None:
    for spell in game.world.spells_in_force():
        if spell.target == creature.id:
            raise RuleError(
                f"{creature.name} is under {spell.name}, and cannot deal radiation damage."
            )
