"""An attack roll, for a spell or a monster."""

from typing import Final

from rules.dice.cup import Test
from rules.engine.events import AttackRolled
from rules.engine.game import Game
from rules.engine.state import Character
from rules.errors import RuleError

_RESULTS: Final = ("miss", "hit", "critical hit")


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
