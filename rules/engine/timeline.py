"""Time passes by jumping from each instant at which something is due to the next."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Any

from rules.engine.arrivals import Arrivals
from rules.engine.character import Character
from rules.engine.checkpoints import checkpoint
from rules.engine.counters import Counters
from rules.engine.crossings import end_crossings
from rules.engine.events import Alarm, Event, Halted, Marched, WornOff
from rules.engine.game import EVERY_ALARM, LONG_WAIT, Game, PausedError, Stretch, TooLongError
from rules.engine.timers import Timer
from rules.mechanics.protocol import Harm
from rules.ruleset import Ruleset
from rules.space.hazards import coming_arrivals, spreads_over
from rules.space.maps import Zone
from rules.space.surroundings import Surroundings
from rules.space.walking import count_travel
from rules.spells.running import run_spells, spell_timers

MOST_EVENTS = 5000
_MOST_EVENTS_EACH_INSTANT = 16


def advance(game: Game, until: int, *, alarms: bool = True) -> None:
    """Runs the clock to `until`, or to the first instant at which the table should be asked."""
    campaign = game.world.campaign
    campaign.until = max(until, campaign.until or 0)
    is_planned = any(c.plan and c.plan.ends == until for c in game.active)
    heeded = _heeded(game, until) if alarms else []
    stop = until if game.stops.at is None else min(until, game.stops.at)
    around = game.around()
    settle_the_clear(game, around)
    counters = Counters(game, around)
    arrivals = Arrivals(game)
    stops_at_edges = alarms and game.stops.warnings
    is_at_an_edge = counters.warn() and stops_at_edges
    is_in_danger = _is_halted(game, _opening_news(game, around), heeded)
    coming = list(coming_arrivals(game.world, game.clock)) if "fallout" in heeded else []
    while game.clock < stop and not is_at_an_edge and not is_in_danger:
        checkpoint()
        if game.stops.held_at is not None and game.clock >= game.stops.held_at:
            raise PausedError
        # First, since a reading is felt, and must not make a hidden alarm pass for a felt one.
        counters.read()
        first_event = len(game.events)
        game.alarms.clear()
        _pass_quiet_time(game, around, arrivals.next_before(stop))
        counters.trace()
        has_crossed = end_crossings(game)
        _run_instant(game, around)
        if len(game.events) > game.most_events:
            raise TooLongError
        if game.unattended:
            continue
        has_arrived = (arrivals.make() or has_crossed) and alarms and game.stops.places
        news = _gravest_news(game, game.events[first_event:])
        if arriving := [zone for zone, time in coming if time == game.clock]:
            news = _fallout_news(game, around, counters, arriving) | news
        is_at_an_edge = counters.warn() and stops_at_edges
        if game.clock < until and (_is_halted(game, news, heeded) or _is_full(game) or has_arrived):
            break
    for character in game.active:
        if owed := game.marches.pop(character.id, None):
            game.record(Marched(owed), character)
    # A death on the way may have taken the time left with its plan. A plain wait keeps its own.
    end = max(0 if is_planned else until, campaign.until or 0)
    campaign.until = end if end > game.clock else None


def settle_the_clear(game: Game, around: Surroundings | None = None) -> None:
    game.each(game.active, partial(_settle_if_clear, game, around or game.around()))
    game.wait_for_dice()


def timers_of(
    harm: Harm[Any], rules: Ruleset, character: Character, levels: Collection[str], clock: int
) -> Iterator[Timer]:
    """Yields the character's stored timers, and those that follow from what they are doing."""
    yield from character.timers()
    yield from harm.expected(rules, character, levels, clock)
    if character.rest and harm.can_heal(character):
        yield Timer("rest-benefit", character.rest.next_benefit(clock))


def _settle_if_clear(game: Game, around: Surroundings, character: Character) -> None:
    if character.unsettled and not around.levels(character):
        game.harm.settle(game, character)


def _pass_quiet_time(game: Game, around: Surroundings, until: int) -> None:
    party = game.active
    now = game.clock
    reached = [(character, around.levels(character)) for character in party]
    timers = list(spell_timers(game.world))
    for character, levels in reached:
        timers += timers_of(game.harm, game.rules, character, levels, now)
    times = (timer.due for timer in timers if timer.due is not None)
    due = int(min(until, around.next_change(party), *times))
    for character, levels in reached:
        if game.bookkeeper:
            game.bookkeeper.note(around, character, levels, due - now)
        if character.walk:
            count_travel(game.rules, game.options, character, now, due, game.marches[character.id])
        if levels:
            game.stretches[character.id].append(Stretch(now, due - now, levels))
            game.harm.expose(game, character, levels, due - now)
    game.world.campaign.clock = due


def _run_instant(game: Game, around: Surroundings) -> None:
    party = game.active
    for character in party:
        if character.stay and character.stay.ends == game.clock:
            character.stay = None
        if character.intakes:
            character.intakes = [one for one in character.intakes if one.ends > game.clock]
        if character.walk and character.walk.ends == game.clock:
            character.stop_walking(game.clock)
    run_spells(game)
    game.each(party, partial(_wear_off, game))
    for step in game.harm.steps:
        game.each(party, partial(step, game))
    game.each(party, partial(_settle_if_clear, game, around))
    game.each(party, partial(_give_rest, game))
    game.wait_for_dice()
    _look_ahead(game, around)


def _look_ahead(game: Game, around: Surroundings) -> None:
    if game.harm.looks_ahead and not game.unattended:
        game.each(game.active, lambda one: game.harm.look_ahead(game, one, around.levels(one)))


def _wear_off(game: Game, character: Character) -> None:
    for item in character.gear:
        if item.until is not None and item.until <= game.clock:
            item.until = None
            game.record(WornOff(item.gear.name), character)
            character.drop_empties()


def _give_rest(game: Game, character: Character) -> None:
    rest = character.rest
    if not rest:
        return
    if rest.next_benefit(game.clock - 1) == game.clock:
        character.last_rest = game.clock
        if game.harm.can_heal(character):
            game.harm.heal(game, character, rest.kind)
    if rest.ends <= game.clock:
        character.rest = None


def _fallout_news(
    game: Game, around: Surroundings, counters: Counters, arriving: list[Zone]
) -> dict[str, Alarm]:
    """Returns whom fallout or a storm has reached. In a hidden campaign, a map or a counter must
    show it."""
    news: dict[str, Alarm] = {}
    for zone in arriving:
        caught = [
            character
            for character in game.active
            if spreads_over(zone, game.rules, character, game.clock)
            and any(part.whole == zone.id for part in around.zones(character))
            and around.ambient(character)
        ]
        is_on_their_map = zone.revealed and game.map(zone.map or "").shared
        if not game.stops.discreet or is_on_their_map or any(map(counters.has_risen, caught)):
            alarm: Alarm = "storm" if zone.is_storm else "fallout"
            news |= {one.id: alarm for one in caught if one.is_player_character}
    return news


def _is_full(game: Game) -> bool:
    room = _MOST_EVENTS_EACH_INSTANT * len(game.world.characters)
    if len(game.events) + room < MOST_EVENTS:
        return False
    game.record(Halted("full"))
    return True


def _heeded(game: Game, until: int) -> list[Alarm]:
    """Returns the alarms that stop an action. A short one stops only for a death, unless it is
    hurried, when a danger that comes up stops it too."""
    is_short = until - game.clock <= LONG_WAIT
    if is_short and game.stops.hurried_at is None:
        return [alarm for alarm in game.stops.alarms if alarm == "death"]
    return list(game.stops.alarms)


def _is_halted(game: Game, news: dict[str, Alarm], heeded: Collection[Alarm]) -> bool:
    reasons = {who: alarm for who, alarm in news.items() if alarm in heeded}
    for who, reason in reasons.items():
        character = game.character(who)
        game.record(Halted(reason), character)
        if reason == "danger":
            character.warned = True
    return bool(reasons)


def _opening_news(game: Game, around: Surroundings) -> dict[str, Alarm]:
    """Returns the news as time starts to pass. Under Roll the rest, that includes what has just
    come of the saves of those who got clear."""
    is_hurried_now = game.stops.hurried_at == game.clock
    settled = _gravest_news(game, game.events) if is_hurried_now else {}
    game.alarms.clear()
    _look_ahead(game, around)
    return _gravest_news(game, (), is_shown=is_hurried_now) | settled


def _gravest_news(
    game: Game, events: Iterable[Event], *, is_shown: bool = False
) -> dict[str, Alarm]:
    """Returns each player character's gravest news in one instant. A danger is news until the GM
    has been shown it, by a stop or beside Roll the rest. That tap may itself roll the dice of its
    instant, so only what came before that instant was shown."""
    discreet = game.stops.discreet
    is_shown |= game.stops.hurried_at is not None and game.clock < game.stops.hurried_at
    noticed = {event.who for event in events if event.felt}
    news: dict[str, Alarm] = {}
    for character, alarm in game.alarms:
        if not character.is_player_character or (discreet and character.id not in noticed):
            continue
        if alarm == "danger" and is_shown:
            character.warned = True
        if alarm == "danger" and character.warned:
            continue
        news[character.id] = max(alarm, news.get(character.id, alarm), key=EVERY_ALARM.index)
    return news
