"""What can be done where a Geiger counter has stopped a walk, besides simply continuing."""

from rules.actions.base import Action
from rules.actions.time import Continue, follow
from rules.engine.game import Game
from rules.engine.state import Character
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.places import Walk
from rules.space.walking import walk_back


class PressOn(Action, tag="press-on", frozen=True):
    """Continues, and heeds the counter no more on this walk."""

    def run(self, game: Game) -> None:
        for _, walk in _warned(game):
            walk.heeds = False
        Continue().run(game)


class TurnBack(Action, tag="turn-back", frozen=True):
    """Sends those who were warned back the way that they came. Any others go on."""

    def run(self, game: Game) -> None:
        last: Walk | None = None
        back: Walk | None = None
        for character, walk in _warned(game):
            if not walk.is_shared_with(last):
                last = walk
                back = walk_back(walk, game.world.zones.values(), game.clock)
            character.stop_walking(game.clock)
            if back:
                follow(game, character, back)
        game.keep_time_for_plans()
        if game.world.campaign.until:
            Continue().run(game)
        else:
            settle_the_clear(game)


def _warned(game: Game) -> list[tuple[Character, Walk]]:
    found = [(c, c.walk) for c in game.active if c.walk and c.is_warned(game.clock)]
    if not found:
        raise RuleError("No walk is waiting at a counter’s warning.")
    return found
