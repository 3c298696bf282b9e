"""A real server with one worker: many browsers, its memory, and the size of a first load."""

import re
import statistics
import threading
import time
from collections import Counter, defaultdict
from urllib.parse import urlencode, urljoin

from django.conf import settings

from campaigns.models import random_id
from rules.actions.places import SaveZones
from tests.benchmarks.bench_maps import field_of_zones
from tests.benchmarks.measure import party_of_six, verdict
from tests.benchmarks.remote import Remote, megabytes
from tests.server import serving

TABLES = 25
BROWSERS_A_TABLE = 8
SECONDS = 30
SECONDS_AN_ACTION = 5


def poller(remote, url):
    seen = ""

    def poll():
        nonlocal seen
        found = re.search(r'data-seen="(\w+)"', remote.fetch("poll", f"{url}poll/?seen={seen}")[0])
        seen = found[1] if found else seen

    return poll


def jobs(port, log):
    """Each with the seconds between its runs."""
    for _ in range(TABLES):
        table = party_of_six(con=60)
        pages = [table.url("dashboard")] * 2 + [table.sheet_url(name) for name in table.ids]
        for index, url in enumerate(pages[:BROWSERS_A_TABLE]):
            yield poller(Remote(port, table.gm if index < 2 else table.player, log), url), 1
        form = {"who": table.who(), "level": "moderate", "time": "1 day"}
        gm, url = Remote(port, table.gm, log), table.tool_url("expose")
        yield (
            (lambda g=gm, u=url, f=form: g.fetch("action", u, f | {"key": random_id()})),
            SECONDS_AN_ACTION,
        )
    planner = party_of_six()
    planner.add_map()
    planner.do(SaveZones(tuple(field_of_zones(planner.map))))
    trip = {"key": "k", "part": "odds", "who": planner.who(), "path": "20,150 9980,9700"}
    remote, url = (
        Remote(port, planner.gm, log),
        f"{planner.tool_url('routes')}?{urlencode(trip, doseq=True)}",
    )

    def plan():
        if "Walk route A" not in remote.fetch("route", url)[0]:
            log["error"].append("route: none was offered")

    yield plan, 2


def repeat(job, every, delay, until):
    time.sleep(delay)
    while time.monotonic() < until:
        job()
        time.sleep(every)


def first_load(port, log):
    table = party_of_six()
    for _ in range(10):
        table.post("expose", who=table.who(), level="mild", time="1 day")
    remote = Remote(port, table.gm, log)
    page, size = remote.fetch("", table.url("dashboard"))
    # The page preloads its fonts, so they are named in it.
    for url in set(re.findall(r'"(/static/[^"]+\.(?:js|css|woff2|svg))"', page)):
        text, sent = remote.fetch("", url)
        pictures = re.findall(r'url\("([^"]+\.svg)"\)', text)
        size += sent + sum(remote.fetch("", urljoin(url, picture))[1] for picture in pictures)
    return size


def run():
    log = defaultdict(list)
    with serving(settings.DATA_DIR) as server:
        size = first_load(server.port, log) / 1000
        yield f"First load, compressed: {size:.0f} kB (at most 100: {verdict(size <= 100)})"
        planned = list(jobs(server.port, log))
        until = time.monotonic() + SECONDS
        threads = [
            threading.Thread(target=repeat, args=(job, every, index / len(planned) * 5, until))
            for index, (job, every) in enumerate(planned)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        peak = megabytes(server, "VmHWM")
    browsers, errors = TABLES * BROWSERS_A_TABLE, len(log["error"])
    yield f"{browsers} browsers at {TABLES} tables: {errors} errors (none: {verdict(not errors)})"
    yield from (f"  {count:5} x {what}" for what, count in Counter(log["error"]).items())
    for kind in ("poll", "action", "route"):
        cuts = statistics.quantiles(log[kind], n=100, method="inclusive")
        p50, p99 = cuts[49] * 1000, cuts[98] * 1000
        yield f"  {len(log[kind]):5} x {kind}: p50 {p50:.0f} ms, p99 {p99:.0f} ms"
    if peak:
        yield f"The worker's peak memory: {peak:.0f} MB (at most 130: {verdict(peak <= 130)})"
