from rules.actions.casting import Cast
from rules.engine.game import Game
from rules.engine.state import Character
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell


class Detect(Effect):
    key, label = "detect", "Detect radiation"
    parameters = ("radius",)
    needs_duration = centres_on_caster = senses = True

    def summary(self, spell: Spell) -> str:
        return f"Shows the caster what radiation is within {spell.radius:,} feet"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


EFFECT = Detect()
