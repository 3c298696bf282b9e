"""What irradiates whom, round by round."""

from rules.state import Character, World


class Surroundings:
    def __init__(self, world: World) -> None:
        self.world = world

    def levels(self, character: Character) -> set[str]:
        """The levels that reach a character in the round that starts now."""
        if character.sheet.immune or not character.stay:
            return set()
        return {character.stay.level}
