"""Play takes a world, an action and dice, and gives the new world and what happened."""

from dataclasses import dataclass, field, replace

from rules.actions import Action
from rules.dice.cup import Ask, Cup, OwedError
from rules.engine.counters import update_surveys
from rules.engine.events import Event
from rules.engine.game import Game, PausedError
from rules.engine.ledger import Bookkeeper, Ledger
from rules.engine.state import World
from rules.engine.stops import Stops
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
    game.mechanic.sum_up(game)
    update_surveys(game)
    return replace(outcome, ledger=game.bookkeeper.ledger())


def run(game: Game, action: Action) -> Outcome:
    try:
        action.run(game)
    except PausedError:
        pass
    except OwedError as owed:
        game.owed[owed.ask.who] = owed.ask
    return Outcome(game.world, game.events, list(game.owed.values()))
