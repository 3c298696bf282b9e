import random

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.models import random_id
from rules.actions.maps import SaveMap, SaveZones
from rules.actions.time import Group, Spend
from rules.actions.walls import EditWalls, SetDoor
from rules.space.maps import Map, March, Zone
from rules.space.walls import Door
from tests.benchmarks.bench_maps import highest
from tests.benchmarks.measure import medians, party_of_six, ratio
from tests.benchmarks.wsgi_client import Browser

SOURCES = [(50 + 100 * (n % 10), 150 + 300 * (n // 10)) for n in range(20)]
PATH = (
    *((n * 40, 170 + n % 2 * 10) for n in range(26)),
    *((1000 - n * 40, 470 + n % 2 * 10) for n in range(25)),
)


def rubble():
    """2,000 short walls, a hundred within reach of each source."""
    dice = random.Random(1)
    for x, y in SOURCES:
        for _ in range(100):
            start = x + dice.uniform(-40, 40), y + dice.uniform(-40, 40)
            yield start, (start[0] + dice.uniform(-3, 3), start[1] + dice.uniform(-3, 3))


def site(*, has_walls):
    table = party_of_six(save=30)
    table.map = random_id()
    table.do(SaveMap(Map(table.map, "Works", 1000, 600, 5)))
    sources = (
        Zone(random_id(), "Drum", "source", "moderate", table.map, centre=centre, radius=40)
        for centre in SOURCES
    )
    table.do(SaveZones(tuple(sources)))
    if has_walls:
        door = Door("Hatch", ((45, 155), (55, 155)))
        table.do(EditWalls(table.map, tuple(rubble()), (door,)))
    table.place((0, 170))
    return table


def timed(*pairs):
    """Each table's work, which is undone after each run."""
    undos = [lambda t=table: play.undo(t.submission(), t.scene.last_entry.pk) for table, _ in pairs]
    return medians(*(work for _, work in pairs), after=undos)


def performing(table, action):
    return table, lambda: play.perform(Submission(table.id, roller=highest), action)


def posting(table, tool, **form):
    browser = Browser(table.gm)
    return table, lambda: browser.fetch(
        table.tool_url(tool), form | {"key": random_id()}, htmx=True
    )


def run():
    walled, bare = site(has_walls=True), site(has_walls=False)
    walks = (
        performing(table, Spend((Group(table.who(), march=March(table.map, PATH, 30)),)))
        for table in (walled, bare)
    )
    yield ratio("50 legs past 20 sources among 2,000 walls / with none", *timed(*walks), at_most=3)
    door = performing(walled, SetDoor(walled.map, "Hatch", "open"))
    stay = performing(walled, Spend((Group(walled.who(), 10, "moderate"),)))
    yield ratio("Opening a door there / logging an exposure", *timed(door, stay), at_most=2)
    door = posting(walled, "door", door="Hatch", state="open")
    stay = posting(walled, "expose", who=walled.who(), level="moderate", span=10)
    yield ratio("The same, each with its page", *timed(door, stay), at_most=2)
    plain = posting(bare, "expose", who=bare.who(), level="moderate", span=10)
    yield ratio("Logging, with its page, among those walls / with none", *timed(stay, plain))
