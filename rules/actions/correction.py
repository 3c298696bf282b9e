"""These actions correct a game: one character by hand, or everything to fit other tables."""

from msgspec import Struct, structs

from rules.actions import Action
from rules.actions.roster import rejoin
from rules.engine.character import Character
from rules.engine.events import Corrected, changes_between
from rules.engine.game import Game
from rules.errors import RuleError
from rules.units.clock import DAY


class Course(Struct, frozen=True, forbid_unknown_fields=True):
    """This says where a sickness stands. No severity means no sickness."""

    severity: str | None
    due_in: int = DAY
    incubating: bool = False
    passes: int = 0


class Correct(Action, tag="correct", frozen=True, omit_defaults=True):
    id: str
    note: str = ""
    numbers: dict[str, int] = {}
    totals: dict[str, int] = {}
    """These are today's rounds, by level."""
    course: Course | None = None
    drop_pending: bool = False
    injuries: list[str] | None = None
    dead: bool | None = None
    drop_mutations: tuple[str, ...] = ()
    """These are the names of the mutations to take off."""

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        if unknown := self.numbers.keys() - game.mechanic.correctable_numbers.keys():
            raise RuleError(f"{game.rules.name} has no “{min(unknown):.40}” to correct.")
        noticeable = character.noticeable()
        was_spent = game.mechanic.is_spent(game.rules, character)
        before = _correctable(game, character)
        totals = _totals(game, character)
        unedited = structs.replace(character)
        for name, value in self.numbers.items():
            setattr(character, name, value)
        character.correct(self, character.now(game.clock))
        is_spent = game.mechanic.is_spent(game.rules, character)
        if self.dead is False and is_spent:
            raise RuleError("These numbers mean death. Lower them to bring someone back.", "dead")
        revived = character.dead and not is_spent and (was_spent or self.dead is False)
        if revived:
            character.dead = False
        corrected = Corrected(
            changes_between(before, _correctable(game, character)),
            revived,
            changes_between(totals, _totals(game, character)),
        )
        game.record(corrected, character, felt=revived or noticeable != character.noticeable())
        game.mechanic.after_edit(game, unedited, character)
        if (self.dead or is_spent) and not character.dead:
            game.kill(character)
        if revived:
            rejoin(game, character)


def _correctable(game: Game, character: Character) -> dict[str, object]:
    numbers = {name: getattr(character, name) for name in game.mechanic.correctable_numbers}
    return numbers | character.correctable(character.now(game.clock))


def _totals(game: Game, character: Character) -> dict[str, int]:
    return {level.key: character.totals.get(level.key, 0) for level in game.rules.levels}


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
        for place in list(game.world.places.values()):
            game.world.put_place(place.with_levels(self.levels))
        for key, survey in game.world.surveys.items():
            game.world.surveys[key] = tuple(
                structs.replace(s, level=self.levels[s.level]) if s.level in self.levels else s
                for s in survey
            )
        for character in game.world.with_offstage:
            character.replace_keys(self.levels, self.severities)
