"""Carrying a game over to other levels and severities."""

from msgspec import structs

from rules.actions.base import Action
from rules.engine.game import Game


class Replace(Action, tag="replace", frozen=True, omit_defaults=True):
    """Carries a game over to other levels and severities. A key that is not named stays."""

    levels: dict[str, str]
    severities: dict[str, str]
    moves: bool = False
    """It is true for a move to another ruleset, and false for an edit of this one."""
    ticked: tuple[str, ...] | None = None
    """These are the keys of the built-in gear that was ticked before a move, for Undo."""

    def run(self, game: Game) -> None:
        for zone in list(game.world.zones.values()):
            if zone.level in self.levels:
                game.world.zones[zone.id] = structs.replace(zone, level=self.levels[zone.level])
        for key, survey in game.world.surveys.items():
            game.world.surveys[key] = tuple(
                structs.replace(s, level=self.levels[s.level]) if s.level in self.levels else s
                for s in survey
            )
        for character in game.world.everyone:
            character.replace_keys(self.levels, self.severities)
