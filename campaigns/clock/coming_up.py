"""Lists the next few timers to fall due."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from campaigns.clock.days import saving_at_days_end
from campaigns.core.presenters.phrases import counted, grouped_by_crowd, named
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.engine.timeline import timers_of
from rules.mechanics.registry import mechanic_of
from rules.space.hazards import coming_arrivals, level_at, spreads_over, weakening_times
from rules.space.maps import Zone
from rules.space.storms import times_under
from rules.space.surroundings import Surroundings, exposed_until, world_with_only
from rules.spells.running import spell_timers
from rules.units.clock import format_clock, format_rough
from rules.units.words import listed

MOST_LINES = 8
_TIMER_TEXTS = {
    "dose": "{} wears off",
    "intake": "{} is spent",
    "stay": "stay ends",
    "walk": "walk ends",
    "rest": "rest ends",
    "crossing": "journey ends",
}


class Upcoming(NamedTuple):
    due: int
    what: str
    is_rough: bool = False


def coming_up(scene: Scene) -> list[dict[str, str]]:
    due_for = defaultdict(list)
    saving = saving_at_days_end(scene)
    for group in grouped_by_crowd(character for character in scene.world.party if character.active):
        timers = [(timer, member) for member in group for timer in _timers(scene, member, saving)]
        soonest = min((timer for timer, _ in timers), default=None)
        for timer, member in timers:
            # All of a crowd's timers would push the party's off the list.
            if len(group) == 1 or timer == soonest:
                due_for[timer].append(member)
    lines = [(upcoming, named(who)) for upcoming, who in (due_for | _fallout(scene)).items()]
    lines += [(upcoming, named(who)) for upcoming, who in _storms_passing(scene).items()]
    lines += _spells_and_zones(scene)
    return [_line(scene.clock, upcoming, who) for upcoming, who in sorted(lines)[:MOST_LINES]]


def _spells_and_zones(scene: Scene) -> Iterator[tuple[Upcoming, str]]:
    """Yields one line for all that do the same at one time, with a verb that agrees."""
    tallies: dict[Upcoming, Counter[str]] = defaultdict(Counter)
    for ending in spell_timers(scene.world):
        if ending.kind == "spell" and ending.due is not None:
            tallies[Upcoming(ending.due, "ends")][ending.about] += 1
    for zone in scene.world.zones.values():
        for upcoming in _zone_times(scene, zone) if zone.on else ():
            tallies[upcoming][zone.name] += 1
    for upcoming, counts in tallies.items():
        names = [counted(name, n) for name, n in sorted(counts.items())]
        plural = upcoming._replace(what=re.sub(r"s\b", "", upcoming.what, count=1))
        yield plural if counts.total() > 1 else upcoming, listed(names)


def _fallout(scene: Scene) -> dict[Upcoming, list[Character]]:
    reached: dict[Upcoming, list[Character]] = defaultdict(list)
    party = [character for character in scene.world.party if character.active]
    for zone, time in coming_arrivals(scene.world, scene.clock):
        covered = [one for one in party if spreads_over(zone, scene.rules, one, time)]
        if not covered:
            continue
        then = Surroundings(world_with_only(scene.world, [zone], time), scene.rules)
        for character in covered:
            if then.levels(then.world.characters[character.id]):
                reached[Upcoming(time, f"reached by {zone.name}")].append(character)
    return reached


def _storms_passing(scene: Scene) -> dict[Upcoming, list[Character]]:
    """Returns when each storm has gone by, for those in shelter too, who wait to come out."""
    passed: dict[Upcoming, list[Character]] = defaultdict(list)
    storms = [zone for zone in scene.world.zones.values() if zone.is_storm and zone.on]
    for storm in (storm for storm in storms if scene.clock < (storm.ends or 0)):
        for character in (one for one in scene.world.party if one.active):
            for due in (after for _, after in times_under(storm, character) if after > scene.clock):
                passed[Upcoming(due, f"clear of {storm.name}")].append(character)
    return passed


def _zone_times(scene: Scene, zone: Zone) -> Iterator[Upcoming]:
    verbs = "starts", "ends"
    if zone.is_storm:
        game_map = scene.world.maps[zone.map or ""]
        verbs = f"enters {game_map.name}", f"leaves {game_map.name}"
    for due, what in zip((zone.starts, zone.ends), verbs, strict=True):
        if due is not None and due > scene.clock:
            yield Upcoming(due, what)
    if zone.fades:
        times = weakening_times(zone, scene.rules)
        if due := next((t for t in times if t > scene.clock and t != zone.ends), None):
            level = level_at(zone, scene.rules, due)
            what = f"fades to {scene.rules.level(level).name}" if level else "fades away"
            yield Upcoming(due, what)


def _line(clock: int, upcoming: Upcoming, who: str) -> dict[str, str]:
    left = format_rough(upcoming.due - clock) if upcoming.due > clock else "now"
    line = {"left": left, "when": format_clock(upcoming.due), "who": who, "what": upcoming.what}
    if upcoming.is_rough:
        line |= {"left": "≈", "what": f"{upcoming.what} in about {left}"}
    return line


def _timers(scene: Scene, character: Character, saving: set[str]) -> Iterator[Upcoming]:
    rules = scene.rules
    ends = exposed_until(scene.around, character)
    for timer in timers_of(mechanic_of(rules).harm, rules, character, ends, scene.clock):
        # A level's tick comes only if the level is still there.
        if timer.kind == "tick" and (timer.due or 0) > ends.get(timer.about, math.inf):
            continue
        if timer.kind == "day" and character.id not in saving:
            continue
        if timer.kind in _TIMER_TEXTS:
            text = _TIMER_TEXTS[timer.kind].format(timer.about)
        else:
            text = display_of(rules).status.timer_text(rules, timer)
        if text and timer.due is not None:
            yield Upcoming(timer.due, text)
    if estimate := display_of(rules).status.estimate(scene, character):
        yield Upcoming(*estimate, is_rough=True)
