"""A rehearsal plays an action with no harm done, to learn the exposure that it would bring."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from rules.actions import Action
from rules.dice.cup import Cup
from rules.engine.events import Event
from rules.engine.game import Game, Stretch
from rules.engine.play import run
from rules.engine.state import World
from rules.engine.stops import Stops
from rules.mechanics.protocol import Harm
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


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
    """Plays an action, past any counter's warning, then settles everyone.
    Under a `recorder`, time never stops short."""
    cup = Cup({}, lambda _who, _purpose, _sides: 1)
    game = Game(world.copy(), rules, cup, recorder or mechanic_of(rules).harmless)
    game.stops = Stops(alarms=(), warnings=False)
    game.unattended = recorder is not None
    run(game, action)
    for character in game.active:
        game.harm.settle(game, character)
    return Rehearsal(game.world, rules, game.events, dict(game.stretches))
