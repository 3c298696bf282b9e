"""What can change a running spell, or end it before its time."""

from rules.actions.base import Action
from rules.engine.damage import keep_concentration
from rules.engine.game import Game
from rules.engine.state import Running
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError


class EndSpell(Action, tag="end-spell", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        game.end_spell(_running(game, self.id, self.name), "dismissed")
        settle_the_clear(game)


class SayWhatIsNear(Action, tag="say-what-is-near", frozen=True):
    """Takes the GM's word for what a detecting spell reaches, where no map can tell."""

    id: str
    name: str
    covered: tuple[str, ...]
    """These are ids of zones, and of people for what they carry. The caster's is among them."""

    def run(self, game: Game) -> None:
        _running(game, self.id, self.name).covered = self.covered


class TakeDamage(Action, tag="take-damage", frozen=True):
    """Takes damage from outside the app, which matters only to concentration."""

    id: str
    amount: int

    def run(self, game: Game) -> None:
        (character,) = game.able([self.id])
        if not game.world.concentration(self.id):
            raise RuleError(f"{character.name} is not concentrating on a spell.")
        keep_concentration(game, character, self.amount)
        settle_the_clear(game)


def _running(game: Game, key: str, name: str) -> Running:
    spell = next((spell for spell in game.world.campaign.spells if spell.id == key), None)
    if not spell:
        raise RuleError(f"{name} has already ended.")
    return spell
