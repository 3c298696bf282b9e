import math

from campaigns.models import random_id
from campaigns.services import play
from campaigns.services.store import Submission
from rules.actions.places import SaveZones
from rules.actions.time import Group, Spend
from rules.space.places import March, Zone
from tests.benchmarks.measure import medians, party_of_six, ratio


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
