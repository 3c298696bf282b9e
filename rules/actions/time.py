"""These actions move the clock, or end or change what characters are doing."""

import math
from collections.abc import Container
from functools import partial

from msgspec import Struct, field, structs

from rules.actions import Action, PartyAction
from rules.engine.character import Character, Rest, RestKind, Stay
from rules.engine.crossings import give_up_crossing, share_maps_reached, turn_crossings_back
from rules.engine.events import Entered, Placed
from rules.engine.game import Game
from rules.engine.state import World
from rules.engine.timeline import advance, settle_the_clear
from rules.errors import RuleError
from rules.space.maps import March, Spot, Walk, Zone
from rules.space.obstacles import can_reach
from rules.space.walking import nights_of, paced, plan_walk, replan, walk_back
from rules.units.clock import DAY, LONGEST_ACTION, NIGHT


class Group(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A group is some characters and how they spend time: at a level, resting, walking or idle."""

    who: tuple[str, ...]
    """It is empty once they have all been taken out, so that they can be put back."""
    rounds: int = 0
    """A walk takes as long as it takes."""
    level: str | None = None
    rest: RestKind | None = None
    march: March | None = None


class Spend(Action, tag="spend", frozen=True, omit_defaults=True):
    """Starts every group now, and moves the clock by the longest."""

    groups: tuple[Group, ...]
    hold: bool = False
    """This leaves the clock where it is, so that other groups can be given something to do."""
    alongside: bool = False
    """Everyone else goes on with their plans, unless a counter has warned them."""

    def run(self, game: Game) -> None:
        named = [key for group in self.groups for key in set(group.who)]
        if len(named) != len(set(named)):
            raise RuleError("A character can be in only one group.", "who")
        _end_plans(game, named, alongside=self.alongside)
        ends = [_begin(game, group) for group in self.groups if group.who]
        if not ends:
            raise RuleError("Choose at least one character.", "who")
        # What is left of a crossing is not run with it, and stays to be continued.
        until = max(ends + [c.plan.ends or 0 for c in game.active if c.plan])
        if self.hold:
            game.world.campaign.until = max(until, game.world.campaign.until or 0)
        else:
            advance(game, until)


class Wait(Action, tag="wait", frozen=True, omit_defaults=True):
    """Runs the clock, while everyone goes on with what they are doing."""

    rounds: int
    sleepers: tuple[str, ...] = field(default=(), name="who")
    """They have a night's rest in it."""

    def run(self, game: Game) -> None:
        _check_span(self.rounds)
        for character in map(game.character, self.sleepers):
            character.rest = _next_night(character, game.clock)
        advance(game, game.clock + self.rounds)


class Continue(Action, tag="continue", frozen=True):
    def run(self, game: Game) -> None:
        if game.world.campaign.until is None:
            raise RuleError("There is no time left to continue.")
        advance(game, game.world.campaign.until)


class DropPlans(Action, tag="drop-plans", frozen=True):
    def run(self, game: Game) -> None:
        game.world.campaign.until = None
        turn_crossings_back(game)
        for character in game.world.everyone:
            game.cut_short(character)
        settle_the_clear(game)


class Enter(PartyAction, tag="enter", frozen=True):
    """Starts a stay that lasts until they leave."""

    level: str

    def run(self, game: Game) -> None:
        game.check_level(self.level)
        party = game.able(self.who)
        _end_plans(game, self.who)
        for character in party:
            character.stay = Stay(self.level, game.clock, None)
            game.record(Entered(self.level), character)
        settle_the_clear(game)


class Leave(PartyAction, tag="leave", frozen=True):
    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if not character.stay and not character.inside:
                raise RuleError(f"{character.name} has already left.", "who")
            if isinstance(character.plan, Stay):
                game.cut_short(character)
            character.stay = None
            character.inside = []
        settle_the_clear(game)


class Settle(PartyAction, tag="settle", frozen=True):
    def run(self, game: Game) -> None:
        game.each(game.able(self.who), partial(game.harm.settle, game))


class SetClock(Action, tag="set-clock", frozen=True):
    """Changes the time without any passing: every timer keeps what it had left."""

    clock: int

    def run(self, game: Game) -> None:
        campaign = game.world.campaign
        shift = self.clock - campaign.clock
        campaign.clock = self.clock
        if campaign.until is not None:
            campaign.until += shift
        for spell in campaign.spells:
            spell.timer.shift(shift)
        for character in game.world.with_offstage:
            character.shift_timers(shift)
            if character.frozen_at is not None:
                character.frozen_at += shift
        for zone in list(game.world.zones.values()):
            game.world.zones[zone.id] = _shifted(zone, shift)
        for key, survey in game.world.surveys.items():
            game.world.surveys[key] = tuple(structs.replace(s, at=s.at + shift) for s in survey)


def _shifted(zone: Zone, rounds: int) -> Zone:
    if zone.is_storm:
        # Its speed follows from its two times, so they move together.
        return zone.shifted(max(rounds, -(zone.ends or 0)))
    zone = zone.shifted(rounds)
    # A past time may now fall before the first day, which no form could show.
    if zone.starts is not None and zone.starts + zone.drift < 0:
        zone = structs.replace(zone, starts=None)
    if zone.ends is not None and zone.ends < 0:
        zone = structs.replace(zone, ends=0)
    return zone


def wait_a_day(world: World) -> Wait:
    """Returns a day's wait, with a night's rest for all of the party who have nothing to do."""
    idle = (one for one in world.party if one.active and not one.plan and not one.stay)
    return Wait(DAY, tuple(one.id for one in idle))


def _next_night(character: Character, clock: int) -> Rest:
    """Returns a rest that ends a day after their last did, if that is still to come. So however
    often time stops, one night falls between two daily saves, and never two in 24 hours."""
    ends = clock + NIGHT
    if character.last_rest is not None and character.last_rest + DAY > clock:
        ends = character.last_rest + DAY
    return Rest("night", ends - NIGHT, ends)


def walk_action(party: list[Character], march: March, clock: int, *, hold: bool = False) -> Spend:
    """Returns the action for a walk. A new way after a counter's warning upsets no other group."""
    group = Group(tuple(character.id for character in party), march=march)
    return Spend((group,), hold, alongside=any(one.is_warned(clock) for one in party))


def replan_walks(game: Game, map_id: str | None) -> None:
    """Works out the walks on a map again, after its slow ground has changed."""
    walkers = [(c, c.walk) for c in game.active if c.walk and c.walk.map == map_id]
    for character, walk in walkers:
        _start_walk(game, character, replan(walk, game.world.zones.values(), game.clock))
    if walkers:
        game.keep_time_for_plans()


def _end_plans(game: Game, named: Container[str], *, alongside: bool = False) -> None:
    """Ends every plan for a new activity, but for the walks of others who wait to set out."""
    for character in game.world.everyone:
        is_held = character.walk and character.walk.ordered == game.clock
        goes_on = (is_held or alongside) and not character.is_warned(game.clock)
        if character.id in named or not goes_on:
            game.cut_short(character)
    game.keep_time_for_plans()


def _begin(game: Game, group: Group) -> int:
    """Starts the group's activity, and returns when it will be done."""
    party = game.able(group.who)
    if group.march:
        return _set_out(game, party, group.march)
    _check_span(group.rounds)
    ends = game.clock + group.rounds
    for character in party:
        if group.level:
            game.check_level(group.level)
            if character.stay:
                raise RuleError(
                    f"{character.name} is in a stay until they leave. Tap Leave first.", "who"
                )
            character.stay = Stay(group.level, game.clock, ends)
        if group.rest:
            character.rest = Rest(group.rest, game.clock, ends)
    return ends


def _set_out(game: Game, party: list[Character], march: March) -> int:
    game.map(march.map)
    march = paced(march, game.rules, game.options, party)
    walk = plan_walk(march, game.world.zones.values(), game.clock)
    start = Spot(march.map, march.path[0])
    spots = {character.spot for character in party}
    near = {spot for spot in spots if can_reach(game.world, spot, start, march.speed)}
    for character in party:
        spot = character.spot
        if spot not in near:
            feet = math.dist(spot.at, start.at) if spot and spot.map == march.map else None
            game.record(Placed(feet, march.unit), character)
        give_up_crossing(game, character)
        character.spot = start
        character.inside = []
        _start_walk(game, character, walk)
    share_maps_reached(game.world)
    return walk.ends


def _start_walk(game: Game, character: Character, walk: Walk) -> None:
    last_dawn = walk.started + nights_of(walk) * DAY
    has_nights_left = last_dawn > max(game.clock, walk.started)
    character.walk = structs.replace(walk)
    character.rest = Rest("night", walk.started, last_dawn) if has_nights_left else None


def _check_span(rounds: int) -> None:
    if not 1 <= rounds <= LONGEST_ACTION:
        raise RuleError("One action covers 1 round to 10 years.", "time")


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
                _start_walk(game, character, back)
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


def groups_of(action: Action) -> list[tuple[str, ...]]:
    if isinstance(action, Spend):
        return [group.who for group in action.groups]
    return [action.who] if isinstance(action, PartyAction) else []


def with_groups(action: Action, groups: list[tuple[str, ...]]) -> Action:
    if not any(groups):
        raise RuleError("Choose at least one character, or undo the action.")
    if isinstance(action, Spend):
        pairs = zip(action.groups, groups, strict=True)
        return structs.replace(action, groups=tuple(structs.replace(g, who=w) for g, w in pairs))
    assert isinstance(action, PartyAction)
    return structs.replace(action, who=groups[0])
