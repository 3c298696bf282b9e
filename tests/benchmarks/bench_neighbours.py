"""A real server with one worker: how one table fares while another does something heavy."""

import http.client
import io
import json
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from urllib.parse import urlencode
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from campaigns.archive import format
from campaigns.archive.exporting import export_campaign
from campaigns.models import Campaign, Entry, User, random_id
from rules.actions.roster import MOST_CHARACTERS
from rules.actions.time import Enter, Leave
from tests.benchmarks.measure import party_of_six, ratio, verdict
from tests.benchmarks.remote import Remote
from tests.benchmarks.wsgi_client import CSRF, Browser
from tests.server import serving
from tests.table import Table

SLOWER_AT_MOST = 15
IDLE_TURNS = 40
SECONDS_BETWEEN_TAPS = 0.02
PREVIEWS = 15
SECONDS_A_PREVIEW = 0.13
"""A page asks for a preview no more often than this."""
SECONDS_TO_DRAIN = 2
ENTRIES = 50_000
PATIENCE = 300


class Neighbour:
    """A table of six that logs a minute and asks for odds, in turn."""

    def __init__(self, port):
        self.table = party_of_six()
        # Signing in writes to the database, so it must not wait until a job has begun.
        self.remote = Remote(port, self.table.gm, None)

    def play(self, goes_on):
        """Returns the seconds that each request took, by kind, with what was refused."""
        table = self.table
        log = defaultdict(list)
        remote = self.remote
        remote.log = log
        url = table.tool_url("expose")
        minute = {"who": table.who(), "level": "mild", "time": "1 minute"}
        question = {"key": "k", "part": "odds", "who": table.who(), "level": "high", "span": 100}
        entries = table.campaign.cursor
        while goes_on(log):
            remote.fetch("Log", url, minute | {"key": random_id()})
            time.sleep(SECONDS_BETWEEN_TAPS)
            answer, size = remote.fetch("odds", f"{url}?{urlencode(question, doseq=True)}")
            if "Working out" in answer or (size and not log["error"] and "% fail" not in answer):
                log["error"].append("odds: none were given")
            time.sleep(SECONDS_BETWEEN_TAPS)
        remote.connection.close()
        lost = len(log["Log"]) - (table.campaign.cursor - entries)
        log["error"] += ["Log: nothing was logged"] * lost
        return log

    def when_idle(self):
        log = self.play(lambda log: len(log["Log"]) + len(log["error"]) < IDLE_TURNS)
        assert not log["error"], log["error"]
        return {kind: statistics.median(log[kind]) for kind in ("Log", "odds")}

    def during(self, job):
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(job)
            log = self.play(lambda log: not log or not running.done())
            running.result()
        return log


class Gm:
    """Sends the heavy requests, each on a connection of its own."""

    def __init__(self, port, user):
        self.port = port
        self.headers = {"Cookie": Browser(user).cookie}

    def begin(self, url, form=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        if form is None:
            connection.request("GET", url, headers=self.headers | {"HX-Request": "true"})
        elif "archive" in form:
            body = encode_multipart(BOUNDARY, form | {"csrfmiddlewaretoken": CSRF})
            self._post(connection, url, body, MULTIPART_CONTENT)
        else:
            body = urlencode(form | {"csrfmiddlewaretoken": CSRF})
            self._post(connection, url, body, "application/x-www-form-urlencoded")
        return closing(connection)

    def _post(self, connection, url, body, kind):
        connection.request("POST", url, body, self.headers | {"Content-Type": kind})

    def send(self, url, form=None, status=200):
        with self.begin(url, form) as connection:
            response = connection.getresponse()
            text = response.read().decode()
        assert response.status == status, (url, response.status, text[-2000:])
        return text


def hundred_who_differ():
    table = Table(User.objects.create_user(random_id()), "ground-zero")
    for number in range(MOST_CHARACTERS):
        table.add(f"Settler {number}", con=8 + number % 10, save=number // 10)
    return table


def asking(table, tool, **fields):
    query = {"key": "k", "who": table.who()} | fields
    return f"{table.tool_url(tool)}?{urlencode(query, doseq=True)}"


def ask_how_long(gm, url):
    assert "Settler 99" in gm.send(url)


def abandon(gm, urls):
    for url in urls:
        # The page asks for the odds beside each preview.
        with gm.begin(url), gm.begin(f"{url}&part=odds"):
            time.sleep(SECONDS_A_PREVIEW)
    # A server that does not drop them is still at work.
    time.sleep(SECONDS_TO_DRAIN)


def long_archive():
    """A party enters a stay and leaves it at once, which can be repeated without end."""
    table = party_of_six()
    for _ in range(2):
        table.do(Enter(table.who(), "mild"))
        table.do(Leave(table.who()))
    short = io.BytesIO()
    export_campaign(table.id, short)
    long = io.BytesIO()
    with ZipFile(short) as source, ZipFile(long, "w", ZIP_DEFLATED) as target:
        members = {name: source.read(name) for name in source.namelist()}
        lines = members[format.JOURNAL].splitlines(keepends=True)
        lines += islice(cycle(lines[-2:]), ENTRIES - len(lines))
        campaign = json.loads(members[format.CAMPAIGN])
        campaign["entries"] = ENTRIES
        campaign["settings"] |= {"cursor": ENTRIES, "name": "Long"}
        members[format.JOURNAL] = b"".join(lines)
        members[format.CAMPAIGN] = json.dumps(campaign)
        for name, content in members.items():
            target.writestr(name, content)
    return SimpleUploadedFile("long.radsite.zip", long.getvalue())


def wait_until_deleted(campaign_id):
    for _ in range(PATIENCE * 4):
        if not Entry.objects.filter(campaign_id=campaign_id).exists():
            return
        time.sleep(0.25)
    raise TimeoutError("The deleted campaign's journal is still there.")


def jobs(port):
    """Yields each job with its name, having made ready for it and checked the one before."""
    crowded = hundred_who_differ()
    gm = Gm(port, crowded.gm)
    limit = asking(crowded, "limit", part="odds", level="mild", of="death", risk=5)
    yield "How long can we stay?", lambda: ask_how_long(gm, limit)

    days = range(365, 365 + PREVIEWS)
    previews = [asking(crowded, "expose", level="low", time=f"{number} days") for number in days]
    assert "Settler 99" in gm.send(previews[0])
    yield f"{PREVIEWS} abandoned previews", lambda: abandon(gm, previews)

    upload = {"key": random_id(), "archive": long_archive()}
    yield f"importing {ENTRIES:,} entries", lambda: gm.send(reverse("import-campaign"), upload, 302)
    imported = Campaign.objects.get(name="Long", memberships__user=crowded.gm)
    assert imported.entries.count() == ENTRIES

    def delete():
        gm.send(reverse("delete-campaign", args=[imported.pk]), {"name": "Long"}, 302)
        wait_until_deleted(imported.pk)

    yield "deleting them", delete
    assert not Campaign.objects.filter(pk=imported.pk).exists()


def run():
    with serving(settings.DATA_DIR) as server:
        neighbour = Neighbour(server.port)
        idle = neighbour.when_idle()
        for name, job in jobs(server.port):
            start = time.perf_counter()
            log = neighbour.during(job)
            seconds = time.perf_counter() - start
            for kind, usual in idle.items():
                label = f"Worst {kind} during {name} / idle"
                yield ratio(label, max(log[kind], default=PATIENCE), usual, at_most=SLOWER_AT_MOST)
            refused = log["error"]
            yield (
                f"  {len(log['Log'])} Logs and {len(log['odds'])} odds in {seconds:.1f} s:"
                f" {len(refused)} refused (none: {verdict(not refused)})"
            )
            yield from (f"    {what}" for what in sorted(set(refused)))
