from rules.actions.casting import Cast
from rules.engine.game import Game
from rules.engine.state import Character
from rules.mechanics.exhaustion.character import ExhaustionCharacter
from rules.mechanics.exhaustion.play import relieve
from rules.spells.effect import Effect
from rules.spells.spell import Spell
from rules.units.clock import plural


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
