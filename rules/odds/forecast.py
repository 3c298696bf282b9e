"""Gives the odds of an action: exact where the budget allows, and otherwise simulated."""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from msgspec import structs

from rules.actions import Action
from rules.actions.health import Hit
from rules.actions.spells import Cast
from rules.actions.time import Group, Spend
from rules.dice.cup import Cup, Roller
from rules.dice.expressions import Dice, parse_dice
from rules.engine.character import Character
from rules.engine.events import Save
from rules.engine.game import Game, TooLongError
from rules.engine.play import Rehearsal, rehearse, run
from rules.engine.state import World
from rules.engine.timeline import advance
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, Fate, Landing, Odds, OddsModel, OverBudgetError
from rules.odds.likeness import condition_of, heroes_first, lookalikes_among, stand_ins, thinned
from rules.ruleset import Ruleset
from rules.space.hazards import change_times
from rules.space.surroundings import Surroundings
from rules.units.clock import DAY, YEAR

EXACT_STEPS = 60_000
"""One character's exact odds may take this many steps, of about 3 microseconds each."""
STEPS = 500_000
MOST_PLAYS = 1000

FEWEST_PLAYS = 20
STEPS_AN_EVENT = 5
STEPS_A_CHANGE = 120
"""A zone's change, such as a step of a plume, makes no event, but the map is cut afresh."""

LONGEST = 30 * DAY


def focused_on(world: World, who: Collection[str]) -> World:
    """Returns a copy in which the others still walk, carry and shield, but cost no dice."""
    world = world.copy()
    for other in world.everyone:
        if other.id not in who:
            other.stats = structs.replace(other.stats, immune=True)
            for timer in list(other.harm_timers()):
                timer.cancel()
    return world


@dataclass
class Forecaster:
    """Answers questions about one world, all from one work budget."""

    world: World
    rules: Ruleset
    roller: Roller
    budget: Budget = field(default_factory=lambda: Budget(STEPS))
    exact_steps: int = EXACT_STEPS
    most_plays: int = MOST_PLAYS

    def odds(
        self, action: Action, who: Collection[str], *, bystanders: bool = False
    ) -> dict[str, Odds]:
        """Returns their odds and, with `bystanders`, those of everyone else whom it exposes. Raises
        OverBudgetError if even a rough answer is beyond the budget."""
        if isinstance(action, Hit) or (isinstance(action, Cast) and action.spell.strike):
            return self._of_strike(action, who)
        fewer = thinned(self.world, action, who)
        own = replace(self, world=fewer.world)
        plan = own.rehearse(fewer.action)
        found = own.of_plan(fewer.action, plan, fewer.standing_in_for(who), bystanders=bystanders)
        return fewer.for_everyone(found, who)

    def rehearse(self, action: Action) -> Rehearsal:
        return self.model.rehearse(self.world, self.rules, action, self.budget)

    def of_plan(
        self, action: Action, plan: Rehearsal, who: Collection[str], *, bystanders: bool = False
    ) -> dict[str, Odds]:
        """Returns the odds of an action that has been rehearsed already."""
        at_risk = list(who)
        if bystanders:
            others = (c.id for c in self.world.everyone if c.id not in who)
            at_risk += filter(plan.rounds_exposed, others)
        characters = self.world.characters
        alike = stand_ins(
            (key, (condition_of(characters[key]), self.model.exposure_of(plan, key)))
            for key in at_risk
        )
        in_turn = heroes_first(self.world, alike)
        found = self._completed(action, {key: self.exact(characters[key], plan) for key in in_turn})
        return {key: found[stand_in] for key, stand_in in alike.items()}

    def _of_strike(self, action: Cast | Hit, who: Collection[str]) -> dict[str, Odds]:
        alike = lookalikes_among(self.world, who)
        characters = self.world.characters
        struck = {
            key: self._struck(action, characters[key]) for key in heroes_first(self.world, alike)
        }
        found = self._completed(action, struck)
        return {key: found[stand_in] for key, stand_in in alike.items()}

    def _completed(self, action: Action, found: dict[str, Odds | None]) -> dict[str, Odds]:
        """Simulates the odds that could not be exact."""
        missing = [key for key, odds in found.items() if odds is None]
        guessed = {}
        if missing:
            world = focused_on(self.world, missing)
            guessed = simulate(
                world, self.rules, action, missing, self.roller, self.budget, self.most_plays
            )
        return {key: odds or guessed[key] for key, odds in found.items()}

    @property
    def model(self) -> OddsModel[Any]:
        return mechanic_of(self.rules).odds

    def exact(self, character: Character, plan: Rehearsal | None = None) -> Odds | None:
        """Returns their odds under the plan, or as they are with none. None means over budget."""
        try:
            # Most of the budget is kept back, for the others and for a simulation.
            with self.budget.share(min(self.exact_steps, self.budget.left // 3)) as share:
                return self.model.exact(self.world, self.rules, character, plan, share)
        except OverBudgetError:
            return None

    def as_they_are(self, who: Iterable[str]) -> list[Odds | None]:
        """Returns the exact odds of each of them, if nothing more befalls them."""
        listed = list(who)
        characters = self.world.characters
        alike = stand_ins((key, condition_of(characters[key])) for key in listed)
        found = {key: self.exact(characters[key]) for key in heroes_first(self.world, alike)}
        return [found[alike[key]] for key in listed]

    def _struck(self, action: Cast | Hit, target: Character) -> Odds | None:
        if isinstance(action, Hit):
            landings = [Landing(1, parse_dice(action.damage))]
        else:
            assert action.spell.strike
            landings = action.spell.strike.landings(self.world, self.rules, action, target)
        if Surroundings(self.world, self.rules).shields.cover(target):
            landings = [Landing(1, Dice())]
        return self.model.exact_after_hit(self.world, self.rules, target, landings)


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


@dataclass(frozen=True)
class Limit:
    rounds: int
    is_floor: bool = False
    """They could stay at least this long: the search went no further."""
    margin: float = 0
    exposure: dict[str, int] = field(default_factory=dict)
    """The stay brings this time in radiation, from all that reaches them."""
    odds: Odds | None = None
    """These are the odds of a stay of that length."""


def longest_stay(
    forecaster: Forecaster, character: Character, level: str, is_safe: Callable[[Odds], bool]
) -> Limit:
    """Returns the longest safe stay. A longer stay holds every settling of a shorter one, so the
    safe ones come first."""

    def stay(rounds: int) -> Spend:
        return Spend((Group((character.id,), rounds, level),))

    world = forecaster.world
    rules = forecaster.rules
    turning_points = forecaster.model.turning_points(world, rules, stay(LONGEST), character.id)
    # A tick each round makes 432,000 of them, in order already. A set of them would be slow.
    stays = sorted(turning_points)
    del stays[: bisect_right(stays, 0)]
    if LONGEST not in stays[-1:]:
        insort(stays, LONGEST)
    margin = 0.0
    safe = -1
    unsafe = len(stays)
    stride = 1
    tried: dict[int, Odds] = {}
    with suppress(OverBudgetError):
        while safe + 1 < unsafe:
            # Short stays are cheap and exact, so the search strides out from them.
            trial = min(safe + stride, (safe + unsafe) // 2)
            # A stay that was too tangled to be exact is part of every longer one.
            is_tangled = any(found.plays for index, found in tried.items() if index < trial)
            asker = replace(forecaster, exact_steps=0) if is_tangled else forecaster
            odds = asker.odds(stay(stays[trial]), [character.id])[character.id]
            tried[trial] = odds
            margin = max(margin, odds.margin)
            if is_safe(odds):
                safe = trial
            else:
                unsafe = trial
            if stays[trial] >= forecaster.model.short_stay:
                stride *= 2
    rounds = stays[safe] if safe >= 0 else 0
    exposure = rehearse(world, rules, stay(rounds)).exposure(character.id) if rounds else {}
    is_floor = safe + 1 < unsafe or unsafe == len(stays)
    return Limit(rounds, is_floor, margin, exposure, tried.get(safe))
