"""With these actions the GM decides a mutation that is due. None of them takes any time."""

from rules.actions import Action
from rules.dice.cup import Rolled
from rules.dice.expressions import Dice, Term
from rules.engine.character import Character
from rules.engine.game import Game
from rules.engine.state import Options
from rules.errors import RuleError
from rules.mechanics.disease import events
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.creep import DueMutation, mutations_due
from rules.ruleset import Grade, Mutation, Ruleset


class RollMutation(Action, tag="roll-mutation", frozen=True):
    id: str
    multiple: int
    """This tells the stage whose mutation is meant, here and below."""

    def run(self, game: Game) -> None:
        character, due = _find(game, self.id, self.multiple)
        if not can_roll(game.rules, character, due.grade):
            raise RuleError(
                f"The table has no {due.grade} mutation left for {character.name}."
                " Pick another, or write your own."
            )
        rows = game.rules.mutations_of(due.grade)
        die = Dice((Term(1, len(rows)),)) if len(rows) > 1 else Dice(constant=1)
        rolled = game.cup.roll(character.id, "mutation", die)
        # The die always fits the printed table, so a duplicate gives way to the next row.
        from_there = rows[rolled.total - 1 :] + rows[: rolled.total - 1]
        mutation = next(row for row in from_there if not character.bears(row.name))
        _mutate(game, character, due, mutation, rolled, is_next_row=mutation != from_there[0])


class GiveMutation(Action, tag="give-mutation", frozen=True):
    """Gives one that the GM picked or wrote."""

    id: str
    multiple: int
    mutation: Mutation

    def run(self, game: Game) -> None:
        character, due = _find(game, self.id, self.multiple)
        if character.bears(self.mutation.name):
            raise RuleError(f"{character.name} already has “{self.mutation.name}”.", "name")
        _mutate(game, character, due, self.mutation)


class WaiveMutation(Action, tag="waive-mutation", frozen=True):
    id: str
    multiple: int

    def run(self, game: Game) -> None:
        character, due = _find(game, self.id, self.multiple)
        character.decided.append(due.stage.multiple)
        game.record(events.MutationWaived(due.grade), character)


class DecideCrowdMutations(Action, tag="decide-crowd-mutations", frozen=True):
    """Rolls or waves away all that are due in a crowd."""

    crowd: str
    waived: bool

    def run(self, game: Game) -> None:
        decide = WaiveMutation if self.waived else RollMutation
        decisions = [
            decide(member.id, due.stage.multiple)
            for member in game.world.members(self.crowd)
            if isinstance(member, DiseaseCharacter)
            for due in mutations_due(game.rules, game.options, member)
        ]
        if not decisions:
            raise RuleError(f"No mutation is due among {self.crowd}.")
        for decision in decisions:
            decision.run(game)


def can_roll(rules: Ruleset, character: DiseaseCharacter, grade: Grade) -> bool:
    return any(not character.bears(row.name) for row in rules.mutations_of(grade))


def find_due(
    rules: Ruleset, options: Options, character: Character, multiple: int | None
) -> DueMutation:
    """Returns that stage's mutation or, given no stage, the mildest. It must still be due."""
    assert isinstance(character, DiseaseCharacter)
    for due in mutations_due(rules, options, character):
        if multiple in (None, due.stage.multiple):
            return due
    if character.dead:
        raise RuleError(f"{character.name} is dead, so no mutation is due.")
    if multiple in character.decided:
        raise RuleError(f"That mutation of {character.name}’s has already been decided.")
    if multiple is None:
        raise RuleError(f"No mutation is due for {character.name}.")
    raise RuleError(f"That mutation is no longer due for {character.name}.")


def _find(game: Game, key: str, multiple: int) -> tuple[DiseaseCharacter, DueMutation]:
    character = game.character(key)
    if not isinstance(character, DiseaseCharacter):
        raise RuleError(f"{game.rules.name} has no mutations.")
    return character, find_due(game.rules, game.options, character, multiple)


def _mutate(
    game: Game,
    character: DiseaseCharacter,
    due: DueMutation,
    mutation: Mutation,
    rolled: Rolled | None = None,
    *,
    is_next_row: bool = False,
) -> None:
    character.decided.append(due.stage.multiple)
    character.mutations.append(mutation)
    game.record(events.Mutated(mutation, rolled, is_next_row), character)
