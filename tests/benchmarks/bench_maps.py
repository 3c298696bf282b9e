import math
import random

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.models import random_id
from rules.actions.maps import SaveMap, SaveZones
from rules.actions.time import Group, Spend, Wait
from rules.space.hazards import MILE
from rules.space.maps import Map, March, Zone
from rules.space.survey import MOST_STROKES
from rules.units.clock import HOUR
from tests.benchmarks.measure import medians, party_of_six, ratio
from tests.benchmarks.wsgi_client import Browser


def field_of_zones(map_id, spacing=1000):
    """Ten rows of ten, circles and hexagons by turns."""
    for number in range(100):
        x, y = (number % 10 + 0.5) * spacing, (number // 10 + 0.5) * spacing
        radius, level = spacing * 0.3, ("low", "moderate", "high")[number % 3]
        turns = [side * math.pi / 3 for side in range(6)]
        corners = tuple((x + radius * math.cos(t), y + radius * math.sin(t)) for t in turns)
        shape = {"corners": corners} if number % 2 else {"centre": (x, y), "radius": radius}
        yield Zone(random_id(), f"Zone {number}", "area", level, map_id, **shape)


def highest(_who, _purpose, sides):
    return sides


def compare(table, *actions):
    """Each action's time through the service, with passing dice. They must save equally often."""
    saves = set()

    def work(action):
        return lambda: play.perform(Submission(table.id, roller=highest), action)

    def undo():
        entry = table.scene.last_entry
        saves.add(entry.events.filter(kind="save").count())
        play.undo(table.submission(), entry.pk)

    times = medians(*map(work, actions), after=[undo] * len(actions))
    assert len(saves) == 1, saves
    return times


class Wandering:
    """A party that carries a counter from one random spot to the next, among hidden zones."""

    def __init__(self, walks):
        self.table = table = party_of_six(immune=True)
        table.add_map()
        table.share_map()
        zones = field_of_zones(table.map, spacing=100)
        table.do(SaveZones(tuple(zone for number, zone in enumerate(zones) if number % 7 == 0)))
        table.give_counter("Scout 0")
        self._at, self._dice = (0, 0), random.Random(1)
        self._player, self._url = Browser(table.player), f"{table.sheet_url('Scout 0')}map/"
        for _ in range(walks):
            self.walk()

    def walk(self):
        goal = self._dice.uniform(0, 1000), self._dice.uniform(0, 600)
        path, self._at = (self._at, goal), goal
        self.table.do(Spend((Group(self.table.who(), march=March(self.table.map, path, 30)),)))

    def walk_afresh(self):
        """The last walk is undone and another made, so that no page is timed twice in one state."""
        play.undo(self.table.submission(), self.table.scene.last_entry.pk)
        self.walk()

    def players_map(self):
        self._player.fetch(self._url)

    @property
    def strokes(self):
        return len(self.table.world.surveys[self.table.map])


def survey_costs():
    long, short = Wandering(1000), Wandering(10)
    afresh = long.walk_afresh, short.walk_afresh
    times = medians(long.players_map, short.players_map, after=afresh)
    yield ratio("A player's map after 1,000 walks / after 10", *times, at_most=2)
    yield f"  Their surveys hold {long.strokes} and {short.strokes} strokes"
    while long.strokes < MOST_STROKES - 20:
        long.walk()
    times = medians(long.players_map, short.players_map, after=afresh)
    yield ratio("A player's map with a full survey / after 10 walks", *times, at_most=2)


def route_costs():
    def planning(hours):
        table = party_of_six()
        table.map = random_id()
        table.do(SaveMap(Map(table.map, "Valley", 30 * MILE, 20 * MILE, MILE, "mi")))
        table.post("detonate", at="8,15", size="warhead", wind=90)
        table.do(Wait(hours * HOUR))
        table.place((16 * MILE, 15 * MILE))
        return lambda: table.odds("routes", who=table.who(), path="16,2")

    times = medians(planning(1), planning(4), repeats=10)
    yield ratio("Routes ahead of a drifting plume / once it has come to rest", *times)


def storm_costs():
    def valley(tool, **hazard):
        table = party_of_six()
        table.map = random_id()
        table.do(SaveMap(Map(table.map, "Valley", 30 * MILE, 20 * MILE, MILE, "mi")))
        table.post(tool, at="8,15", wind=90, **hazard)
        table.do(Wait(HOUR))
        table.place((16 * MILE, 15 * MILE))
        return table

    def walking(table):
        return lambda: table.open("walk", key="k", who=table.who(), path=zigzag)

    def planning(table):
        return lambda: table.odds("routes", who=table.who(), path="6,12")

    zigzag = " ".join(f"{16 - n / 4},{15 + n % 2}" for n in range(1, 41))
    plume = valley("detonate", size="warhead")
    for width in ("6 mi", "0.1 mi"):
        storm = valley("storm", level="moderate", width=width, speed="8 mph", when="now")
        for name, asking in (("A walk of 40 legs", walking), ("Routes", planning)):
            times = medians(asking(storm), asking(plume), repeats=10)
            yield ratio(f"{name} under a storm {width} wide / under a plume", *times, at_most=2)


def run():
    table = party_of_six()
    table.add_map()
    table.do(SaveZones(tuple(field_of_zones(table.map))))
    who = table.who()

    def walk(path):
        return Spend((Group(who, march=March(table.map, tuple(path), 60)),))

    out = [(n * 400 - 1, 450 + n % 2 * 100) for n in range(26)]
    back = [(10_000 - n * 400, 1450 + n % 2 * 100) for n in range(1, 26)]
    back[0] = (10_000, 1500)
    journey = walk(out + back)
    entry = play.perform(Submission(table.id, roller=highest), journey)
    per_character = entry.events.filter(kind="save").count() // len(who)
    play.undo(table.submission(), entry.pk)
    stay = Spend((Group(who, per_character * 14_400, "moderate"),))
    yield ratio(
        "50 legs across 20 of 100 zones / a stay with as many saves",
        *compare(table, journey, stay),
        at_most=3,
    )
    far, near = (walk([(500, 600), (500, 600 - feet)]) for feet in (500 * 5280, 500))
    yield ratio("A 500-mile leg / a 500-foot one", *compare(table, far, near), at_most=2)
    yield from survey_costs()
    yield from route_costs()
    yield from storm_costs()
