"""Plays an action: for real, or as a rehearsal that does no harm and learns the exposure."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from rules.actions import Action
from rules.dice.cup import Ask, Cup, OwedError
from rules.engine.counters import update_surveys
from rules.engine.crossings import share_maps_reached
from rules.engine.events import Event
from rules.engine.game import Game, PausedError, Stops, Stretch
from rules.engine.ledger import Bookkeeper, Ledger
from rules.engine.loot import show_detected
from rules.engine.state import World
from rules.mechanics.protocol import Harm
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


@dataclass(frozen=True)
class Outcome:
    world: World
    events: list[Event]
    owed: list[Ask]
    """If any are owed, `world` stands at the pause, and the action must be played again."""
    ledger: Ledger = field(default_factory=Ledger)


def play(
    world: World, rules: Ruleset, action: Action, cup: Cup, stops: Stops | None = None
) -> Outcome:
    game = Game(world.copy(), rules, cup)
    game.stops = stops or Stops()
    game.bookkeeper = Bookkeeper(game.world, rules)
    cup.never_asked = [c.id for c in world.characters.values() if c.stats.gms_own]
    outcome = run(game, action)
    share_maps_reached(game.world)
    game.mechanic.sum_up(game)
    update_surveys(game)
    show_detected(game)
    return replace(outcome, ledger=game.bookkeeper.ledger())


def run(game: Game, action: Action) -> Outcome:
    try:
        action.run(game)
    except PausedError:
        pass
    except OwedError as owed:
        game.owed[owed.ask.who] = owed.ask
    return Outcome(game.world, game.events, list(game.owed.values()))


@dataclass(frozen=True)
class Rehearsal:
    world: World
    rules: Ruleset
    events: list[Event]
    stretches: dict[str, list[Stretch]]

    def exposure(self, who: str) -> dict[str, int]:
        """Returns their time in radiation by level. Each round counts once, at its worst level."""
        times: Counter[str] = Counter()
        for stretch in self.stretches.get(who, ()):
            times[self.rules.worst_level(stretch.levels)] += stretch.rounds
        return dict(times)

    def rounds_exposed(self, who: str) -> int:
        return sum(stretch.rounds for stretch in self.stretches.get(who, ()))


def rehearse(
    world: World, rules: Ruleset, action: Action, recorder: Harm[Any] | None = None
) -> Rehearsal:
    """Plays an action, past any place or counter's warning, then settles everyone.
    Under a `recorder`, time never stops short."""
    cup = Cup({}, lambda _who, _purpose, _sides: 1)
    game = Game(world.copy(), rules, cup, recorder or mechanic_of(rules).harmless)
    game.stops = Stops(alarms=(), warnings=False, places=False)
    game.unattended = recorder is not None
    run(game, action)
    for character in game.active:
        game.harm.settle(game, character)
    return Rehearsal(game.world, rules, game.events, dict(game.stretches))
