"""A search and the recaps of a long campaign, against its dashboard."""

import statistics
import time

from django.core.cache import caches

from campaigns.models import Event, SearchText, ToldChapter
from campaigns.story.edition import edition
from tests.benchmarks.measure import medians, ratio
from tests.benchmarks.saga import Saga
from tests.benchmarks.wsgi_client import Browser

REPEATS = 9


def reading(saga, route, query=""):
    browser = Browser(saga.table.gm)
    url = f"{saga.table.url(route)}?{query}"
    return lambda: browser.fetch(url)


def first_after(prepare, work, repeats=REPEATS):
    """Seconds for the work, as the first request since `prepare`, which is not timed."""
    times = []
    for _ in range(repeats):
        prepare()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def forget_stored():
    SearchText.objects.all().delete()
    ToldChapter.objects.all().delete()


def run():
    short = Saga().play(chapters=2)
    long = Saga().play(chapters=40)
    events = Event.objects.filter(entry__campaign=long.table.id).count()
    yield f"  40 chapters, {long.table.campaign.cursor:,} entries, {events:,} events, a crowd of 30"

    def act_and_empty_caches():
        long.act()
        edition.cache_clear()
        for cache in caches.all():
            cache.clear()

    dashboard = reading(long, "dashboard")
    for label, work, target in (
        ("A search that finds nothing", reading(long, "journal", "q=xyzzy"), 10),
        ("The whole recap", reading(long, "recap", "chapter=all"), 20),
    ):
        repeated, baseline = medians(work, dashboard, repeats=REPEATS)
        for case, seconds in (
            ("repeated", repeated),
            ("first after an action", first_after(long.act, work)),
            ("and with empty caches", first_after(act_and_empty_caches, work)),
        ):
            yield ratio(f"{label}, {case} / dashboard", seconds, baseline, at_most=target)
        afresh = first_after(forget_stored, work, repeats=1)
        yield ratio("  The first ever, as after an upgrade / dashboard", afresh, baseline)

    firsts = [(saga, saga.table.campaign.passages.first().pk) for saga in (long, short)]
    works = [reading(saga, "recap", f"chapter={key}") for saga, key in firsts]
    times = medians(*works, repeats=20, after=[ToldChapter.objects.all().delete] * 2)
    yield ratio("One chapter's recap, told afresh, 5,000 entries / 250", *times, at_most=1.5)
