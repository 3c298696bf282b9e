"""Works out whether the end of an exposure day will call for a save, as things stand."""

from campaigns.core.presenters.odds import forecasting
from campaigns.core.scene import Scene
from rules.dice.cup import LuckyCup
from rules.engine.events import Event, Save
from rules.engine.game import Game, Stops
from rules.engine.timeline import advance


def saving_at_days_end(scene: Scene) -> set[str]:
    """Returns the ids of those who will save then, if nobody does anything new.

    The real engine decides, since a stay may end first, a zone may fade, a walk may lead out,
    and a save that has been made or a sickness that is as bad may leave nothing to save against.
    """
    ends = {
        character.id: timer.due
        for character in scene.world.party
        for timer in character.harm_timers()
        if timer.kind == "day" and timer.due is not None
        # Whoever stands clear has had their save, so most pages need not look ahead.
        if character.active and (character.walk or scene.around.levels(character))
    }
    events = _events_until(scene, max(ends.values())) if ends else []
    saves = {
        (event.who, event.at) for event in events if isinstance(event, Save) and not event.daily
    }
    return {who for who, end in ends.items() if (who, end) in saves}


def _events_until(scene: Scene, time: int) -> list[Event]:
    game = Game(scene.world.copy(), scene.rules, LuckyCup({}))
    game.stops = Stops(alarms=(), warnings=False)
    game.unattended = True
    with forecasting():
        advance(game, time)
    return game.events
