"""These actions edit characters, crowds and options. Each of a crowd still has their own dice."""

from collections.abc import Iterable, Iterator
from itertools import count

from msgspec import field, structs

from rules.actions import Action
from rules.actions.correction import changes_between
from rules.actions.joining import rejoin
from rules.engine.events import Edited, Joined, Presence, PresenceSet
from rules.engine.game import Game
from rules.engine.state import Character, Options, StatBlock
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError

MOST_CHARACTERS = 100


class AddCharacter(Action, tag="add-character", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")
    prior_harm: int = field(default=0, name="exhaustion")
    """They arrive with this much, in the mechanic's own measure."""

    def run(self, game: Game) -> None:
        if len(game.world.party) >= MOST_CHARACTERS:
            raise RuleError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
        _check_name(game, self.id, self.stats.name)
        order = max((other.order + 1 for other in game.world.everyone), default=0)
        character = game.mechanic.new_character(self.id, order, self.stats, self.prior_harm)
        game.world.characters[self.id] = character
        game.record(Joined(), character)
        game.check_death(character)
        rejoin(game, character)


class EditStats(Action, tag="edit-stats", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        _check_name(game, self.id, self.stats.name)
        changes = changes_between(structs.asdict(character.stats), structs.asdict(self.stats))
        unedited = structs.replace(character)
        character.stats = self.stats
        game.record(Edited(changes), character, felt="con" in changes)
        game.mechanic.after_edit(game, unedited, character)
        game.check_death(character)
        settle_the_clear(game)


class SetPresence(Action, tag="set-presence", frozen=True):
    id: str
    presence: Presence

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        if self.presence == "present":
            away = game.clock - character.now(game.clock)
            character.shift_timers(away)
            if spell := game.world.concentration(character.id):
                spell.timer.shift(away)
            character.frozen_at = None
        else:
            character.frozen_at = character.now(game.clock)
            game.cut_short(character)
        was_away = character.presence != "present"
        character.presence = self.presence
        if was_away:
            rejoin(game, character)
        game.record(PresenceSet(self.presence), character)
        settle_the_clear(game)


class SetOptions(Action, tag="set-options", frozen=True):
    options: Options

    def run(self, game: Game) -> None:
        game.world.campaign.options = self.options


def unused_names(game: Game, names: Iterable[str]) -> Iterator[str]:
    taken = {character.name.casefold() for character in game.world.everyone}
    return (name for name in names if name.casefold() not in taken)


def _check_name(game: Game, key: str, name: str) -> None:
    for other in game.world.everyone:
        if other.id != key and other.name.casefold() == name.casefold():
            raise RuleError(f"There is already a character called {other.name}.", "name")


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


ImportStep = AddCharacter | AddCrowd | EditStats


class ImportCharacters(Action, tag="import-characters", frozen=True):
    """Adds or edits several characters. It holds the accepted numbers, and nothing of a file."""

    names: tuple[str, ...]
    """The names are for its title. A crowd has one."""
    steps: tuple[ImportStep, ...]

    def run(self, game: Game) -> None:
        for step in self.steps:
            step.run(game)
