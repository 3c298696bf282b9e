"""Makes a wasteland whose fast way is as risky as was asked, by trying its fallout on the party."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import shapely
from django.utils.text import capfirst
from msgspec import structs

from campaigns.core.presenters.odds import forecaster
from campaigns.party.sheets import sheet_of
from campaigns.wasteland.blueprint import MAP_ID, Blueprint, Fallout
from campaigns.wasteland.land import SIZES, lands
from campaigns.wasteland.shapes import oval
from rules.actions.adventures import AddAdventure, Adventure
from rules.dice.cup import Cup
from rules.dice.save_numbers import usual_save
from rules.dice.styles import D20
from rules.engine.arrivals import ending_on_arrival
from rules.engine.character import Character, StatBlock
from rules.engine.play import play
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Band, Budget
from rules.odds.forecast import Forecaster
from rules.routes import planner
from rules.routes.detours import shortest
from rules.routes.planner import Route
from rules.ruleset import Ruleset
from rules.space.maps import March, Point
from rules.space.walking import TRAVEL_HOURS, paced

HARSHNESSES = ("rough", "harsh", "brutal")
LEAST_DETOUR = 1.5
SAMPLE_PARTY = ((12, 2, -1), (13, 3, 0), (14, 4, 1), (16, 6, 2))
"""Each has a Con, a save on a d20, and the steps from the usual save on any other dice."""
_DEPTHS = (0.1, 0.14, 0.19, 0.25, 0.32, 0.4, 0.5, 0.6, 0.72, 0.85, 1)
_MOST_LANDS = 20
_MOST_TUNED = 3
_NO_REAL_RISK = -1
"""This danger is below every band."""


class Wish(NamedTuple):
    """A wish is what the GM asks for."""

    size: str
    harshness: str
    seed: str


@dataclass(frozen=True)
class Wasteland:
    blueprint: Blueprint
    adventure: Adventure
    world: World
    """This is the campaign with the adventure added, and with any sample party."""
    party: list[Character]
    band: Band | None
    """It is None if the ruleset has no measure of harm."""
    danger: float | None
    """This is what the fallout adds to the fast way. It is None if that way has no odds."""
    through: Route
    around: Route


def generate(world: World, rules: Ruleset, wish: Wish) -> Wasteland:
    """Returns the first of the seed's lands that meets the band, or else the nearest."""
    bands = mechanic_of(rules).odds.bands(rules)
    rank = HARSHNESSES.index(wish.harshness)
    band = bands[rank] if bands else None
    trials = _trials(_with_a_party(world, rules), rules, wish, band)
    if not band:
        return next(trials).finished(Fallout(rank + 1, 1))
    tuned = []
    for trial in islice(trials, _MOST_TUNED):
        fallout = trial.tuned(band)
        miss = band.miss(trial.gravity(fallout))
        tuned.append((miss, trial, fallout))
        if not miss:
            break
    _, trial, fallout = min(tuned, key=lambda one: one[0])
    return trial.finished(fallout)


def party_of(world: World) -> list[Character]:
    """Returns those whom Routes takes along unless the GM says otherwise."""
    return [one for one in world.party if one.active and not one.is_local]


def _with_a_party(world: World, rules: Ruleset) -> World:
    if party_of(world):
        return world
    world = world.copy()
    sheet = sheet_of(rules)
    for number, (con, bonus, steps) in enumerate(SAMPLE_PARTY):
        key = f"sample-{number}"
        save = bonus if sheet.style == D20 else usual_save(sheet.style, steps)
        told = {"con": f"Con {con}", "save": f"save {sheet.written('save', save)}"}
        name = capfirst(", ".join(told[one] for one in sheet.needed)) or f"Walker {number + 1}"
        stats = StatBlock(name, con, save)
        world.characters[key] = mechanic_of(rules).new_character(key, number, stats)
    return world


def _trials(world: World, rules: Ruleset, wish: Wish, band: Band | None) -> Iterator["_Trial"]:
    """Yields the lands whose way round is long enough, once this party's nights are counted."""
    trials = []
    for land in islice(lands(wish.seed, SIZES[wish.size]), _MOST_LANDS):
        trials.append(_Trial(world, Blueprint(land, rules), band))
        if trials[-1].is_detour_long_enough():
            yield trials[-1]
    yield trials[0]


class _Trial:
    """Walks one party across one land, under one fallout after another."""

    def __init__(self, world: World, blueprint: Blueprint, band: Band | None) -> None:
        self._band = band
        self._world = world
        self._blueprint = blueprint
        self._rules = blueprint.rules
        self._party = party_of(world)
        self._who = tuple(character.id for character in self._party)
        self._straight = self._march()
        self._through = cache(self._walked_through)

    def is_detour_long_enough(self) -> bool:
        land = self._blueprint.land
        asker = self._asker(self._blueprint.without_fallout)
        terrain = planner.terrain_of(asker, self._who, self._straight)
        gate = oval(land.pass_centre, land.heading, 0.01, 1.4 * land.size.half_pass)
        closed = shapely.transform(gate, lambda points: points * self._blueprint.map.height)
        path = shortest(terrain, [*terrain.solids, closed], Budget(planner.SEARCH_STEPS))
        marches = self._straight, self._along(path or self._straight.path)
        walked = (ending_on_arrival(asker.world, self._party, march) for march in marches)
        # Without slow ground, this is the least time that any way round can take.
        bare = World(self._world.campaign)
        through, around = (planner.rounds_of(march, bare) for march in walked)
        return around >= LEAST_DETOUR * through

    def tuned(self, band: Band) -> Fallout:
        """Finds the mildest level that can reach the band, and then the best depth for it."""
        if self.gravity(least := Fallout(1, _DEPTHS[0])) > band.high:
            return least
        levels = self._rules.levels_of_kind(source=False)
        deepest = [Fallout(strength, _DEPTHS[-1]) for strength in range(1, len(levels) + 1)]
        # From the mildest up, since the odds of a heavy dose are the slowest to work out.
        enough = (n for n, fallout in enumerate(deepest) if self.gravity(fallout) >= band.low)
        place = next(enough, len(deepest) - 1)
        ladder = [Fallout(deepest[place].strength, depth) for depth in _DEPTHS]
        rung = bisect_left(ladder, band.aim, hi=len(ladder) - 1, key=self.gravity)
        # Where depth makes no difference, the deepest looks best, so that comes first.
        near = [ladder[-1], ladder[rung], ladder[max(0, rung - 1)], deepest[max(0, place - 1)]]
        dangers = {fallout: round(self.gravity(fallout), 3) for fallout in near}
        return min(near, key=lambda f: (band.miss(self.gravity(f)), abs(dangers[f] - band.aim)))

    def gravity(self, fallout: Fallout) -> float:
        """Returns the danger. Exposure that is too much to have odds counts as the gravest."""
        danger = self._danger(self._through(fallout))
        return 1e6 * fallout.strength * fallout.depth if danger is None else danger

    def finished(self, fallout: Fallout) -> Wasteland:
        """Adds any storm, and takes the figures from the route planner, as Routes will."""
        trail = [self._blueprint.in_feet((x, y)) for x, y in self._blueprint.land.trail.line.coords]
        by_trail = self._along(tuple(trail[::4] + trail[-1:]))
        adventure = self._blueprint.adventure(fallout, planner.rounds_of(by_trail, self._world))
        asker = self._asker(adventure)
        through, *others = planner.plan(asker, self._who, self._straight)
        around = others[-1] if others else through
        # Routes may leave the long way out for a party that brings radiation along.
        if around.exposed and around.rounds < LEAST_DETOUR * through.rounds:
            around = planner.judge(asker, self._who, by_trail)
        danger = self._danger(through)
        return Wasteland(
            self._blueprint,
            adventure,
            asker.world,
            self._party,
            self._band,
            danger,
            through,
            around,
        )

    def _walked_through(self, fallout: Fallout | None) -> Route:
        blueprint = self._blueprint
        adventure = blueprint.adventure(fallout) if fallout else blueprint.without_fallout
        return planner.judge(self._asker(adventure), self._who, self._straight)

    def _danger(self, route: Route) -> float | None:
        unharmed = self._through(None).odds
        if not (route.odds and unharmed):
            return None
        if self._band and all(route.odds[key].fail < self._band.fail for key in self._who):
            return _NO_REAL_RISK
        pairs = [(unharmed[key], route.odds[key]) for key in self._who]
        return mechanic_of(self._rules).odds.danger(pairs)

    def _asker(self, adventure: Adventure) -> Forecaster:
        action = AddAdventure(adventure, self._world.campaign.clock)
        asker = forecaster(self._world, self._rules)
        asker.world = play(self._world, self._rules, action, Cup({}, asker.roller)).world
        asker.budget = Budget(planner.STEPS_FOR_ALL_ROUTES)
        return asker

    def _along(self, path: tuple[Point, ...]) -> March:
        return structs.replace(self._straight, path=path)

    def _march(self) -> March:
        """Returns the straight way, as Routes has it when the GM changes nothing."""
        start, goal, *_ = self._blueprint.places
        options = self._world.campaign.options
        speed = mechanic_of(self._rules).speed
        halted = tuple(one.id for one in self._party if not speed(self._rules, options, one))
        if halted == self._who:
            raise RuleError("Nobody in the party can walk, so no way can be checked for them.")
        march = March(MAP_ID, (start.at, goal.at), 0, TRAVEL_HOURS, "mi", "own", halted)
        march = paced(march, self._rules, options, self._party)
        return structs.replace(march, pace=None, heeds=True, on_foot=True)
