"""Actions that edit the party and the campaign's options."""

from typing import Literal

from msgspec import field, structs

from rules.actions.base import BaseAction
from rules.actions.correction import changes_between
from rules.engine.game import Game
from rules.engine.state import FATAL_EXHAUSTION, Character, Options, StatBlock
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError

MOST_CHARACTERS = 100


class AddCharacter(BaseAction, tag="add-character", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")
    exhaustion: int = 0

    def run(self, game: Game) -> None:
        party = game.world.party
        if len(party) >= MOST_CHARACTERS:
            raise RuleError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
        _check_name(game, self.id, self.stats.name)
        order = max((other.order + 1 for other in game.world.everyone), default=0)
        exhaustion = min(self.exhaustion, FATAL_EXHAUSTION)
        character = Character(self.id, order, self.stats, other_exhaustion=exhaustion)
        game.world.characters[self.id] = character
        game.record("joined", character, felt=True)
        game.check_death(character)


class EditStats(BaseAction, tag="edit-stats", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        _check_name(game, self.id, self.stats.name)
        changes = changes_between(structs.asdict(character.stats), structs.asdict(self.stats))
        character.stats = self.stats
        game.record("edited", character, felt="con" in changes, changes=changes)
        game.check_death(character)
        settle_the_clear(game)


class SetPresence(BaseAction, tag="set-presence", frozen=True):
    id: str
    presence: Literal["present", "absent", "archived"]

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        if self.presence == "present":
            away = game.clock - character.now(game.clock)
            character.shift_timers(away)
            if spell := game.world.concentration(character.id):
                spell.shift_timer(away)
            character.frozen_at = None
        else:
            character.frozen_at = character.now(game.clock)
            game.cut_short(character)
        character.presence = self.presence
        game.record("presence", character, felt=True, presence=self.presence)
        settle_the_clear(game)


class SetOptions(BaseAction, tag="set-options", frozen=True):
    options: Options

    def run(self, game: Game) -> None:
        game.world.campaign.options = self.options


def _check_name(game: Game, key: str, name: str) -> None:
    for other in game.world.everyone:
        if other.id != key and other.name.casefold() == name.casefold():
            raise RuleError(f"There is already a character called {other.name}.", "name")
