"""These effects only start a spell running. The engine does the rest."""

from collections.abc import Iterator

from rules.actions.spells import Cast
from rules.engine.game import Game
from rules.engine.state import Character, World
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell
from rules.units.words import listed


class Text(Effect):
    key = "text"
    label = "Text only"

    def summary(self, spell: Spell) -> str:
        return "Records the casting; the rest is up to the table"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


class Shield(Effect):
    key = "shield"
    label = "Shield from radiation"
    parameters = ("radius",)
    inputs = ("at", "who")
    needs_duration = centres_on_caster = shields = True

    def summary(self, spell: Spell) -> str:
        return f"Shields the caster and everyone within {spell.radius:,} feet from radiation"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        covered = tuple(creature.id for creature in creatures)
        start(game, cast, covered=covered, place=None if cast.caster else cast.at)

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        caster = world.characters.get(cast.caster or "")
        centre = caster.place if caster else cast.at
        ticked = (c for c in world.everyone if c.id in cast.targets and c is not caster)
        placed = [character.name for character in ticked if character.place]
        if centre and placed:
            yield (
                f"The tick does not count for {listed(placed)}. "
                f"A token is shielded only while it is within {cast.spell.radius} feet."
            )


class Detect(Effect):
    key = "detect"
    label = "Detect radiation"
    parameters = ("radius",)
    needs_duration = centres_on_caster = senses = True

    def summary(self, spell: Spell) -> str:
        return f"Shows the caster what radiation is within {spell.radius:,} feet"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        start(game, cast)


EFFECTS = (Text(), Shield(), Detect())
