"""What can end a running spell before its time."""

from rules.actions.base import Action
from rules.engine.damage import keep_concentration
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError


class EndSpell(Action, tag="end-spell", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        spell = next((s for s in game.world.campaign.spells if s.id == self.id), None)
        if not spell:
            raise RuleError(f"{self.name} has already ended.")
        game.end_spell(spell, "dismissed")
        settle_the_clear(game)


class TakeDamage(Action, tag="take-damage", frozen=True):
    """Damage from outside the app, which matters only to concentration."""

    id: str
    amount: int

    def run(self, game: Game) -> None:
        (character,) = game.able([self.id])
        if not game.world.concentration(self.id):
            raise RuleError(f"{character.name} is not concentrating on a spell.")
        keep_concentration(game, character, self.amount)
        settle_the_clear(game)
