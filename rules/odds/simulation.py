"""Estimates odds by playing a plan many times through the real engine."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from rules.actions import Action
from rules.dice.cup import Cup, Roller
from rules.engine.events import Save
from rules.engine.game import Game, TooLongError
from rules.engine.play import run
from rules.engine.state import Character, World
from rules.engine.timeline import advance
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.odds.model import Fate
from rules.ruleset import Ruleset
from rules.space.hazards import change_times
from rules.units.clock import YEAR

FEWEST_PLAYS = 20
STEPS_AN_EVENT = 5
STEPS_A_CHANGE = 120
"""A zone's change, such as a step of a plume, makes no event, but the map is cut afresh."""


class _Result(NamedTuple):
    failed: bool
    died: bool
    fate: Fate


def simulate(
    world: World,
    rules: Ruleset,
    action: Action,
    who: Collection[str],
    roller: Roller,
    budget: Budget,
    most: int,
) -> dict[str, Odds]:
    """Returns the odds from as many plays as the budget allows, up to `most`."""
    tallies: dict[str, list[_Result]] = defaultdict(list)
    # A single play can be far longer than the whole budget.
    most_events = 2 * budget.left // (STEPS_AN_EVENT * FEWEST_PLAYS)
    changes = {t for z in world.zones.values() for t in change_times(z) if t > world.campaign.clock}
    for played in range(most):
        try:
            game, ended = _play_once(world, rules, action, roller, most_events)
        except TooLongError:
            raise OverBudgetError from None
        for key in who:
            tallies[key].append(_result(game, world.characters[key]))
        for_changes = STEPS_A_CHANGE * sum(time <= ended for time in changes)
        # Every play meets the same changes, so the first tells whether enough can be afforded.
        if not played and for_changes * (FEWEST_PLAYS - 1) > budget.left:
            budget.spend(for_changes)
            raise OverBudgetError
        try:
            budget.spend(STEPS_AN_EVENT * (len(game.events) + len(world.characters)) + for_changes)
        except OverBudgetError:
            if played + 1 < FEWEST_PLAYS:
                raise
            break
    return {key: _odds(rules, world.characters[key], tallies[key]) for key in who}


def _play_once(
    world: World, rules: Ruleset, action: Action, roller: Roller, most_events: int
) -> tuple[Game, int]:
    """Returns the game once every sickness is over, with the time at which the action ended."""
    model = mechanic_of(rules).odds
    game = Game(world.copy(), rules, Cup({}, roller), model.simulated_harm)
    game.unattended = True
    game.most_events = most_events
    run(game, action)
    ended = game.clock
    for character in game.active:
        game.harm.settle(game, character)
    game.world.zones.clear()
    for character in game.world.everyone:
        character.stay = None
        character.inside = []
        character.intakes = []
    while any(map(model.is_ailing, game.active)):
        advance(game, game.clock + YEAR)
    return game, ended


def _result(game: Game, start: Character) -> _Result:
    end = game.character(start.id)
    events = [e for e in game.events if e.who == start.id]
    saves = (event for event in events if isinstance(event, Save))
    failed = any(save.result != "success" and not save.daily for save in saves)
    return _Result(failed, end.dead, game.mechanic.odds.fate(game.rules, start, end, events))


def _odds(rules: Ruleset, start: Character, results: list[_Result]) -> Odds:
    plays = len(results)
    highest = mechanic_of(rules).odds.highest_value(rules, start)
    counts = Counter(result.fate.value for result in results)
    gains: dict[str, float] = defaultdict(float)
    for result in results:
        for name, amount in result.fate.gains:
            gains[name] += amount
    return Odds(
        fail=sum(result.failed for result in results) / plays,
        spread=tuple(counts[value] / plays for value in range(highest + 1)),
        death=sum(result.died for result in results) / plays,
        gains=tuple((name, total / plays) for name, total in gains.items()),
        plays=plays,
    )
