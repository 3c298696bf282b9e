"""Bringing several characters in at once."""

from rules.actions.base import Action
from rules.actions.crowds import AddCrowd
from rules.actions.roster import AddCharacter, EditStats
from rules.engine.game import Game

ImportStep = AddCharacter | AddCrowd | EditStats


class ImportCharacters(Action, tag="import-characters", frozen=True):
    """Adds or edits several characters. It holds the accepted numbers, and nothing of a file."""

    names: tuple[str, ...]
    """The names are for its title. A crowd has one."""
    steps: tuple[ImportStep, ...]

    def run(self, game: Game) -> None:
        for step in self.steps:
            step.run(game)
