import statistics
import time
from collections import defaultdict
from functools import partial
from itertools import product
from unittest import mock

from campaigns.models import random_id
from campaigns.wasteland.dilemma import HARSHNESSES
from campaigns.wasteland.land import SIZES
from tests.benchmarks.measure import errors_line, party_of_six, ratio, verdict
from tests.benchmarks.wsgi_client import Browser
from tests.wasteland.previews import Shown, disagreements, stranded

SEEDS = 100
RULESETS = ("ground-zero", "d20-modern-5e", "wasteland-rads")
LEVELS = {"ground-zero": "high", "d20-modern-5e": "heavily-irradiated", "wasteland-rads": "hot"}


def seconds_to_log(table, gm, ruleset):
    form = {"key": random_id(), "who": table.who(), "level": LEVELS[ruleset], "span": 100}
    start = time.perf_counter()
    gm.fetch(table.tool_url("expose"), form, htmx=True)
    taken = time.perf_counter() - start
    table.undo()
    return taken


def without_drawing():
    return mock.patch("campaigns.wasteland.views.draw", return_value=b"")


def survey(ruleset, size):
    """Previews, keeps and undoes a map for each seed. Drawing is slow and the same under any
    ruleset, so each seed is drawn and timed under only one. The harshnesses take turns."""
    table = party_of_six(ruleset)
    gm = Browser(table.gm)
    found = defaultdict(list)
    for seed in range(SEEDS):
        preview = partial(Shown, table, str(seed), size, HARSHNESSES[seed // 3 % 3])
        if RULESETS[seed % 3] == ruleset:
            found["log"].append(min(seconds_to_log(table, gm, ruleset) for _ in range(2)))
            start = time.perf_counter()
            shown = preview()
            found["map"].append(time.perf_counter() - start)
        else:
            with without_drawing():
                shown = preview()
        if shown.response.status_code != 200:
            found["errors"].append(f"seed {seed} fails")
            continue
        found["missed"] += [seed] if shown.warnings else []
        with without_drawing():
            routes = shown.keep()
        found["errors"] += [f"{name} cannot be reached" for name in stranded(table.world)]
        found["errors"] += [f"Routes lacks “{one}”" for one in disagreements(shown, routes)]
        table.undo()
    return found


def run():
    for ruleset, size in product(RULESETS, SIZES):
        found = survey(ruleset, size)
        met = SEEDS - len(found["missed"])
        log = statistics.median(found["log"])
        yield f"Wastelands under {ruleset}, {SEEDS} seeds of a {size}"
        yield f"  {met} meet the band (at least 95%: {verdict(met >= 0.95 * SEEDS)})"
        yield errors_line(found["errors"])
        median = statistics.median(found["map"])
        yield ratio("  The median preview / logging an exposure", median, log, at_most=100)
        yield ratio(
            "  The slowest preview / logging an exposure", max(found["map"]), log, at_most=100
        )
