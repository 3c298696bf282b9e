"""A real server with one worker: 200 browsers at busy tables, while one more GM plans routes."""

import asyncio
import statistics
import time
from urllib.parse import urlencode

from django.conf import settings

from rules.actions.maps import SaveZones
from tests.benchmarks.bench_maps import field_of_zones
from tests.benchmarks.measure import errors_line, party_of_six, ratio
from tests.benchmarks.open_pages import OpenPage, OpenTable
from tests.server import serving

TABLES = 25
SECONDS = 30
SECONDS_A_LOG = 5
SECONDS_A_ROUTE = 2


def busy_table(port, errors):
    table = party_of_six(con=60)
    sheets = [(table.player, table.sheet_url(name)) for name in table.ids]
    viewers = [(table.gm, table.url("dashboard")), *sheets]
    return OpenTable(port, table, viewers, {"level": "moderate", "time": "1 day"}, errors)


def route_planner(port, errors):
    table = party_of_six()
    table.add_map()
    table.do(SaveZones(tuple(field_of_zones(table.map))))
    trip = {"key": "k", "part": "odds", "who": table.who(), "path": "20,150 9980,9700"}
    page = OpenPage(port, table.gm, f"{table.tool_url('routes')}?{urlencode(trip, True)}", errors)

    async def plan():
        start = time.perf_counter()
        if "Walk route A" not in await page.fetch(page.url):
            errors.append("No route was offered.")
        return time.perf_counter() - start

    return plan


async def repeated(job, pause, delay):
    until = time.monotonic() + SECONDS
    await asyncio.sleep(delay)
    results = []
    while time.monotonic() < until:
        results.append(await job())
        await asyncio.sleep(pause)
    return results


async def measure(tables, plan):
    idle = [await table.post_log() for table in tables]
    for table in tables:
        await table.open()
    logging = [
        repeated(table.log, SECONDS_A_LOG, number / TABLES * SECONDS_A_LOG)
        for number, table in enumerate(tables)
    ]
    routes, *logs = await asyncio.gather(repeated(plan, SECONDS_A_ROUTE, 0), *logging)
    for table in tables:
        await table.close()
    return idle, [answered for one in logs for answered, _ in one], routes


def run():
    errors = []
    with serving(settings.DATA_DIR) as server:
        tables = [busy_table(server.port, errors) for _ in range(TABLES)]
        times = asyncio.run(measure(tables, route_planner(server.port, errors)))
    idle, logs, routes = map(statistics.median, times)
    yield ratio("200 browsers at 25 tables: the median Log / idle", logs, idle, at_most=8)
    yield f"  {len(times[1])} logs, and {len(times[2])} routes in a median {routes * 1000:.0f} ms"
    yield errors_line(errors)
