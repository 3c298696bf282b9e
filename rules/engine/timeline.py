"""The passing of time: a jump from each instant at which something is due to the next."""

from collections.abc import Iterator
from functools import partial

from rules.engine.expiry import run_medicine, run_spells, spell_timers
from rules.engine.game import Game
from rules.engine.state import Character, ExposureDay
from rules.mechanics.grid import exposure
from rules.space.surroundings import Surroundings
from rules.units.clock import DAY, HOUR

MOST_EVENTS = 5000
_MOST_EVENTS_EACH_INSTANT = 16
LONG_WAIT = HOUR


def advance(game: Game, until: int, *, alarms: bool = True) -> None:
    """Run the clock to `until`, or to the first instant at which the table should be asked."""
    campaign = game.world.campaign
    campaign.until = max(until, campaign.until or 0)
    is_planned = any(c.plan and c.plan.ends == until for c in game.active)
    watchful = alarms and until - game.clock > LONG_WAIT
    stop = until if game.stop_at is None else min(until, game.stop_at)
    around = game.around()
    settle_the_clear(game, around)
    while game.clock < stop:
        first_event = len(game.events)
        game.alarms.clear()
        _pass_quiet_time(game, around, stop)
        _run_instant(game, around)
        if game.clock == until or game.unattended:
            continue
        if _is_full(game) or (watchful and _is_alarmed(game, first_event)):
            break
    # A death on the way may have taken the time left with its plan. A plain wait keeps its own.
    end = max(0 if is_planned else until, campaign.until or 0)
    campaign.until = end if end > game.clock else None


def settle(game: Game, character: Character) -> None:
    """Turn a character's new exposure into consequences."""
    day = character.day
    if not day or not day.unsettled:
        return
    reading = exposure.read(game.rules, game.options.mixed_levels, day)
    worse = game.rules.rank(reading.severity) > game.rules.rank(day.severity)
    game.record("exposure", character, reading=reading, worse=worse, totals=dict(day.totals))
    game.mechanic.contaminate(game, character, day)
    if reading.severity and worse:
        game.mechanic.afflict(game, character, game.rules.severity(reading.severity), day)
        day.severity = reading.severity
    day.unsettled = False


def settle_the_clear(game: Game, around: Surroundings | None = None) -> None:
    game.each(game.active, partial(_settle_if_clear, game, around or game.around()))
    game.wait_for_dice()


def _settle_if_clear(game: Game, around: Surroundings, character: Character) -> None:
    if character.day and character.day.unsettled and not around.levels(character):
        settle(game, character)


def _pass_quiet_time(game: Game, around: Surroundings, until: int) -> None:
    party = game.active
    exposed = [(c, levels) for c in party if (levels := around.levels(c))]
    for character, _ in exposed:
        character.day = character.day or ExposureDay(ends=game.clock + DAY)
    timers = [*spell_timers(game), *(time for c in party for time in _timers(game, c))]
    due = int(min(until, around.next_change(party), *timers))
    for character, levels in exposed:
        assert character.day
        game.mechanic.expose(game, character, levels, due - game.clock)
        exposure.accrue(character.day, levels, due - game.clock)
    game.world.campaign.clock = due


def _timers(game: Game, character: Character) -> Iterator[int]:
    yield from (timer.due for timer in (character.sickness, *character.pending) if timer)
    for span in (character.day, character.stay, character.rest, character.walk):
        if span and span.ends is not None:
            yield span.ends
    if character.gear or character.cure_at:
        doses = (item.until for item in character.gear)
        yield from (time for time in (character.cure_at, *doses) if time is not None)
    if character.rest and game.mechanic.can_heal(character):
        yield character.rest.next_benefit(game.clock)


def _run_instant(game: Game, around: Surroundings) -> None:
    party = game.active
    for character in party:
        if character.stay and character.stay.ends == game.clock:
            character.stay = None
        if character.walk and character.walk.ends == game.clock:
            character.stop_walking(game.clock)
    run_spells(game)
    game.each(party, partial(run_medicine, game))
    game.each(party, partial(game.mechanic.run_timers, game))
    game.each(party, partial(_close_day, game))
    game.each(party, partial(_settle_if_clear, game, around))
    game.each(party, partial(_give_rest, game))
    game.wait_for_dice()


def _close_day(game: Game, character: Character) -> None:
    if character.day and character.day.ends <= game.clock:
        settle(game, character)
        character.day = None


def _give_rest(game: Game, character: Character) -> None:
    rest = character.rest
    if not rest:
        return
    if rest.next_benefit(game.clock - 1) == game.clock:
        character.last_rest = game.clock
        if game.mechanic.can_heal(character):
            game.mechanic.heal(game, character, rest.kind)
    if rest.ends <= game.clock:
        character.rest = None


def _is_full(game: Game) -> bool:
    room = _MOST_EVENTS_EACH_INSTANT * len(game.world.characters)
    if len(game.events) + room < MOST_EVENTS:
        return False
    game.record("halted", None, reason="full")
    return True


def _is_alarmed(game: Game, first_event: int) -> bool:
    noticed = {event.who for event in game.events[first_event:] if event.felt}
    # A later alarm about the same character is the graver one.
    reasons = {
        character.id: reason
        for character, reason in game.alarms
        if not character.dead and (character.id in noticed or not game.discreet)
    }
    for who, reason in reasons.items():
        game.record("halted", game.character(who), reason=reason)
    return bool(reasons)
