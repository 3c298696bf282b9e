"""A real server with one worker: how soon phones follow the GM, at one table and at 125."""

import asyncio
import random
import statistics
import time

from django.conf import settings

from campaigns.models import User, random_id
from radsite.server import allow_open_files
from tests.benchmarks.measure import errors_line, ratio, verdict
from tests.benchmarks.open_pages import OpenTable
from tests.benchmarks.remote import megabytes, processor_seconds
from tests.server import serving
from tests.table import Table

TABLES = 125
PHONES = 7
TABLES_ALONE = 10
ROUNDS = 3
SECONDS_A_LOG = 30
# Every poll is renewed once in this time.
IDLE_SECONDS = 56


def table_of_seven(port, errors):
    table = Table(User.objects.create_user(random_id()), "ground-zero")
    phones = []
    for number in range(PHONES):
        player = User.objects.create_user(random_id())
        table.add(f"Scout {number}", player=player, con=12 + number, save=2 + number)
        phones.append((player, table.sheet_url(f"Scout {number}")))
    return OpenTable(port, table, phones, {"level": "moderate", "time": "10 minutes"}, errors)


async def one_at_a_time(tables):
    times = []
    for table in tables:
        await table.open()
        for _ in range(ROUNDS):
            await asyncio.sleep(0.4)
            times.append(await table.log())
        await table.close()
    return times


async def share_of_a_core(server):
    await asyncio.sleep(2)
    before = processor_seconds(server)
    await asyncio.sleep(IDLE_SECONDS)
    return (processor_seconds(server) - before) / IDLE_SECONDS


async def playing(table, first_log):
    delays = []
    for number in range(ROUNDS):
        await asyncio.sleep(first_log + number * SECONDS_A_LOG - time.monotonic())
        _, delay = await table.log()
        delays.append(delay)
    return delays


async def measure(server, tables):
    alone = await one_at_a_time(tables[TABLES:])
    for table in tables[:TABLES]:
        await table.open()
    share = await share_of_a_core(server)
    # Tables do not take turns, so some log at nearly the same moment.
    moments = random.Random(1)
    start = time.monotonic()
    games = [playing(table, start + moments.uniform(0, SECONDS_A_LOG)) for table in tables[:TABLES]]
    delays = [delay for game in await asyncio.gather(*games) for delay in game]
    for table in tables:
        await table.close()
    # A server that is busy with a thousand goodbyes can miss the signal to stop.
    await asyncio.sleep(2)
    return alone, share, delays


def run():
    allow_open_files()
    errors = []
    with serving(settings.DATA_DIR) as server:
        tables = [table_of_seven(server.port, errors) for _ in range(TABLES + TABLES_ALONE)]
        alone, share, delays = asyncio.run(measure(server, tables))
        peak = megabytes(server, "VmHWM")
    answer, delay = map(statistics.median, zip(*alone, strict=True))
    slowest = statistics.quantiles(delays, n=100, method="inclusive")[98]
    yield ratio("The last of seven phones / the GM's own answer", delay, answer, at_most=5)
    if peak:
        yield f"1,000 idle browsers: {share:.1%} of a core (at most 15%: {verdict(share <= 0.15)})"
        yield f"The worker's peak memory: {peak:.0f} MB (under 200: {verdict(peak < 200)})"
    yield ratio("125 tables: that delay's 99th percentile / alone", slowest, delay, at_most=10)
    yield f"  {len(delays)} logs, with a median delay of {statistics.median(delays) * 1000:.0f} ms"
    yield errors_line(errors)
