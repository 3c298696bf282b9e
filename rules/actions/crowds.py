"""Crowds: characters who are added, edited and sent away as one. Each still has their own dice."""

from itertools import count

from msgspec import field, structs

from rules.actions.base import Action
from rules.actions.roster import AddCharacter, EditStats, SetPresence, unused_names
from rules.engine.events import Presence
from rules.engine.game import Game
from rules.engine.state import Character, StatBlock
from rules.errors import RuleError


class AddCrowd(Action, tag="add-crowd", frozen=True, omit_defaults=True):
    """Adds characters to the crowd that the stat block names, which may be a new one."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")
    prior_harm: int = 0

    def run(self, game: Game) -> None:
        typed = self.stats.name
        crowds = (character.crowd for character in game.world.everyone)
        crowd = next((crowd for crowd in crowds if crowd.casefold() == typed.casefold()), typed)
        names = unused_names(game, (f"{crowd} {number}" for number in count(1)))
        for key, name in zip(self.ids, names, strict=False):
            stats = structs.replace(self.stats, name=name, gms_own=True)
            AddCharacter(key, stats, self.prior_harm).run(game)
            game.character(key).crowd = crowd


class EditCrowd(Action, tag="edit-crowd", frozen=True):
    crowd: str
    renamed: str
    edits: tuple[EditStats, ...]

    def run(self, game: Game) -> None:
        others = {c.crowd.casefold() for c in game.world.everyone if c.crowd != self.crowd}
        if self.renamed.casefold() in others:
            raise RuleError(f"There is already a crowd called {self.renamed}.", "name")
        for member in _members(game, self.crowd):
            member.crowd = self.renamed
        for edit in self.edits:
            edit.run(game)


class SetCrowdPresence(Action, tag="set-crowd-presence", frozen=True):
    crowd: str
    presence: Presence

    def run(self, game: Game) -> None:
        for member in _members(game, self.crowd):
            if member.presence != self.presence:
                SetPresence(member.id, self.presence).run(game)


def _members(game: Game, crowd: str) -> list[Character]:
    members = game.world.members(crowd)
    if not members:
        raise RuleError(f"There is no crowd called {crowd}.")
    return members
