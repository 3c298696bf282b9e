"""This plays ticks and clear time as the clock runs."""

from collections.abc import Collection, Iterator, Sequence

from rules.engine.character import RestKind
from rules.engine.events import Save
from rules.engine.game import Game
from rules.engine.timers import Timer
from rules.mechanics.dose import count, ticks
from rules.mechanics.dose.character import DoseCharacter, DueTicks, Protection, protection_at
from rules.mechanics.dose.events import Gained, Hurt
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, InstantDose, dose_rules
from rules.mechanics.protocol import Harm, Step
from rules.ruleset import Ruleset
from rules.units.clock import DAY

AFRESH = DAY
"""The counts start afresh after this much clear time."""


class DoseHarm(Harm[DoseCharacter]):
    looks_ahead = True

    def expected(
        self, rules: Ruleset, character: DoseCharacter, levels: Collection[str], clock: int
    ) -> Iterator[Timer]:
        rules = dose_rules(rules)
        if levels:
            return _tick_timers(rules, character, rules.worst(levels), clock)
        return _clear_timers(rules, character, clock)

    def expose(
        self, game: Game, character: DoseCharacter, levels: Collection[str], rounds: int
    ) -> None:
        level = dose_rules(game.rules).worst(levels)
        so_far = character.counts.get(level.key, 0)
        due = level.ticks_in(so_far, rounds)
        is_first = bool(level.instant_dose(so_far))
        if due or is_first:
            protection = protection_at(character, game.clock, level)
            character.due = DueTicks(level.key, due, protection, is_first)
        character.counts[level.key] = so_far + rounds
        character.clear_since = game.clock + rounds

    @property
    def steps(self) -> Sequence[Step[DoseCharacter]]:
        # Edited tables can leave someone alive at a fatal stage, until time next passes.
        return Game.check_death, _take_ticks, _keep_clear_time

    def look_ahead(self, game: Game, character: DoseCharacter, levels: Collection[str]) -> None:
        """Raises an alarm if the next tick could kill. It is news again after a safe time."""
        rules = dose_rules(game.rules)
        level = rules.worst(levels) if levels else None
        if level and ticks.could_kill(
            rules, level, character, protection_at(character, game.clock, level)
        ):
            game.alarms.append((character, "danger"))
        else:
            character.warned = False

    def can_heal(self, character: DoseCharacter) -> bool:
        """Returns True even with no dose, since ticks may give one before the rest's end."""
        return True

    def heal(self, game: Game, character: DoseCharacter, rest: RestKind) -> None:
        count.shed(game, character, dose_rules(game.rules).rest_recovers, "rest")


def _tick_timers(
    rules: DoseRuleset, character: DoseCharacter, level: DoseLevel, clock: int
) -> Iterator[Timer]:
    """Yields the next tick. Those that take no dice go together, up to the first that is news."""
    if character.instant_dose(level):
        yield Timer("instant", clock + 1, level.key)
    first = clock + character.rounds_to_tick(level)
    amount = ticks.fixed_amount(rules, level, protection_at(character, clock, level))
    if amount is None:
        yield Timer("tick", first, level.key)
    elif number := _first_news(rules, character, level, amount):
        yield Timer("news", first + (number - 1) * level.every)


def _first_news(
    rules: DoseRuleset, character: DoseCharacter, level: DoseLevel, amount: int
) -> int | None:
    """Returns the number of the first tick that brings a new stage, or precedes a fatal one."""
    dose = character.dose
    if rules.kills(character.stats, dose):
        return 1
    if ticks.dose_after(level, dose, amount) == dose:
        return None
    if level.at_least or (rules.drains_con and dose < character.stats.con):
        return 1
    numbers = []
    for threshold, stage in zip(rules.thresholds(character.stats), rules.stages, strict=True):
        if threshold > dose:
            reaching = -((dose - threshold) // amount)
            numbers.append(max(1, reaching - 1) if stage.dead else reaching)
    return min(numbers, default=None)


def _clear_timers(rules: DoseRuleset, character: DoseCharacter, clock: int) -> Iterator[Timer]:
    since = character.clear_since
    if since is None:
        return
    if clock < since + AFRESH:
        yield Timer("afresh", since + AFRESH)
    if rounds := character.rounds_to_recovery(rules, clock):
        yield Timer("recovery", clock + rounds)


def _take_ticks(game: Game, character: DoseCharacter) -> None:
    due = character.due
    if not due:
        return
    level = dose_rules(game.rules).level(due.level)
    if due.first and (instant := level.instant_dose(0)):
        _tick(game, character, instant, 1, due.protection)
    if due.ticks and not character.dead:
        _tick(game, character, level, due.ticks, due.protection)
    count.remind(game, character)
    character.due = None


def _tick(
    game: Game, character: DoseCharacter, level: DoseLevel, number: int, protection: Protection
) -> None:
    result = "failure" if level.dc is None else _save(game, character, level, protection)
    gain = ticks.gain_on(dose_rules(game.rules), level, result)
    if level.dc is not None and not (gain and gain.dice.terms):
        # So that a save that is changed later leaves the other ticks their dice.
        game.cup.skip(character.id, "dose")
    if gain:
        rolled = game.cup.roll(character.id, "dose", gain.dice)
        amount = gain.worth(rolled.total, protection)
        stopped = gain.worth(rolled.total, Protection()) - amount
        dose = ticks.dose_after(level, character.dose, amount, number)
        gained = Gained(dose - character.dose, level.key, rolled, number, gain.halved, stopped)
        gained.first = isinstance(level, InstantDose)
        count.move(game, character, dose, gained)


def _save(
    game: Game, character: DoseCharacter, level: DoseLevel, protection: Protection
) -> ticks.Result:
    rules = dose_rules(game.rules)
    test = ticks.next_save(rules, level, character, protection)
    check = game.cup.check(character.id, "save", test)
    result = ticks.judge(rules, level, test.dc, check.kept, check.total)
    game.record(Save(check, result, daily=False), character)
    character.rises += ticks.adds_a_rise(rules, result)
    if level.hit_points and _hurts(rules, level, character):
        game.record(Hurt(level.hit_points), character)
    return result


def _hurts(rules: DoseRuleset, level: DoseLevel, character: DoseCharacter) -> bool:
    """Returns whether the save just made costs hit points. Its gain has not been added yet."""
    is_the_first = level.ticks_in(0, character.counts[level.key]) == 1
    stage = rules.stage_of(character.stats, character.dose)
    return is_the_first or bool(stage and stage.hurts)


def _keep_clear_time(game: Game, character: DoseCharacter) -> None:
    rules = dose_rules(game.rules)
    since = character.clear_since
    if since is None or since == game.clock:
        return
    if game.clock - since == AFRESH:
        character.counts = {}
        if rules.rise_on == "save":
            character.rises = 0
    interval = rules.recovery_interval
    if rules.recovery and interval and (game.clock - since) % interval == 0:
        count.shed(game, character, rules.recovery.amount, "time")
