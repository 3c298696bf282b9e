import statistics
import time
from collections import Counter

from campaigns.models import User, random_id
from tests.table import Table

MISSED = "MISSED"


def medians(*works, repeats=40, after=None):
    """Seconds for each work. They take turns, so that a busy moment slows them all alike.

    `after` has an untimed step, or None, for each. A work that has none is run once more
    beforehand, so that it is not timed on the cold caches that its neighbour left."""
    times, after = [[] for _ in works], after or [None] * len(works)
    for _ in range(repeats + 2):
        for work, tidy, taken in zip(works, after, times, strict=True):
            if not tidy and any(after):
                work()
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
            if tidy:
                tidy()
    return [statistics.median(taken[2:]) for taken in times]


def verdict(met):
    return "met" if met else MISSED


def errors_line(errors):
    kinds = "".join(f"\n  {count:5} x {what}" for what, count in Counter(errors).items())
    return f"  {len(errors)} errors (none: {verdict(not errors)}){kinds}"


def ratio(label, seconds, baseline, *, at_most=None, at_least=None):
    found, target = seconds / baseline, ""
    if at_most:
        target = f"  (at most {at_most}: {verdict(found <= at_most)})"
    elif at_least:
        target = f"  (at least {at_least}: {verdict(found >= at_least)})"
    return f"{label:<62}{found:7.2f} x{target}  {seconds * 1000:.2f} ms / {baseline * 1000:.2f} ms"


def party_of_six(ruleset="ground-zero", **stats):
    table = Table(User.objects.create_user(random_id()), ruleset)
    table.player = User.objects.create_user(random_id())
    for number in range(6):
        fields = {"con": 12 + number, "save": 2 + number} | stats
        table.add(f"Scout {number}", player=table.player, **fields)
    return table
