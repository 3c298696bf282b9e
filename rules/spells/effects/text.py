from rules.actions.casting import Cast
from rules.engine.game import Game
from rules.engine.state import Character
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell


class Text(Effect):
    key, label = "text", "Text only"

    def summary(self, spell: Spell) -> str:
        return "Records the casting; the rest is up to the table"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


EFFECT = Text()
