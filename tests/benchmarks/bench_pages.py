"""The pages against the floor, and a long journal against a short one."""

from itertools import count, cycle

from django.db.models import F

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.storage.history import EVENTS_AN_ENTRY
from campaigns.dashboard.journal import ENTRIES_A_PAGE
from campaigns.models import Campaign, Entry, Event, random_id
from rules.actions.health import Treat
from rules.actions.time import Group, Spend, Wait
from rules.units.clock import DAY
from tests.benchmarks.measure import medians, party_of_six, ratio
from tests.benchmarks.wsgi_client import Browser

# A label, the work, what follows it untimed, and the most floors that it may take.
PAGES = (
    ("Log an exposure", "log", "undo", 24),
    ("Dashboard", "dashboard", "tap", 10),
    ("Sheet", "sheet", "tap", 9),
)


class Evening:
    """Six characters, some of them sick, with a journal of real play behind them."""

    def __init__(self, entries):
        self.table = table = party_of_six(con=40)
        self.gm, self.player = Browser(table.gm), Browser(table.player)
        self._faces = count()
        stay = Spend((Group(table.who(), 12, "moderate"),))
        self._actions = cycle(
            (Treat(table.who(), cure=True, points=40), stay, Wait(DAY), Wait(DAY))
        )
        while table.campaign.cursor < 100:
            self.tick()
        self._pad(entries - table.campaign.cursor)
        self.sheet_url, self.url = table.sheet_url("Scout 0"), table.url("dashboard")

    def _pad(self, missing):
        """Copies of the last four entries, written straight to the tables."""
        campaign = self.table.campaign
        models = list(campaign.entries.order_by("number")[campaign.cursor - 4 :])
        events = [list(entry.events.values()) for entry in models]
        rows = list(campaign.entries.order_by("number").values()[campaign.cursor - 4 :])
        for start in range(0, missing, 2000):
            batch = range(start, min(missing, start + 2000))
            made = Entry.objects.bulk_create(
                Entry(**rows[n % 4] | {"id": random_id(), "number": campaign.cursor + n + 1})
                for n in batch
            )
            Event.objects.bulk_create(
                Event(**event | {"id": None, "entry_id": entry.pk})
                for n, entry in zip(batch, made, strict=True)
                for event in events[n % 4]
            )
        Campaign.objects.filter(pk=campaign.pk).update(cursor=F("cursor") + max(0, missing))

    def floor(self):
        self.gm.fetch("/floor/")

    def dashboard(self):
        return self.gm.fetch(self.url)

    def sheet(self):
        return self.player.fetch(self.sheet_url)

    def log(self):
        form = {"key": random_id(), "who": self.table.who(), "level": "high", "span": 100}
        self.gm.fetch(f"{self.url}do/expose/", form, htmx=True)

    def undo(self):
        play.undo(self.table.submission(), self.table.scene.last_entry.pk)
        # Or the next exposure would be timed clearing this one away.
        self.table.campaign.entries.filter(number__gt=self.table.campaign.cursor).delete()

    def tick(self):
        """The next action, so that no page is timed twice in one state."""
        play.perform(Submission(self.table.id, roller=self._roll), next(self._actions))

    def tap(self):
        """As `tick`, and drawn for the GM who asked for it, as every action from a page is."""
        self.tick()
        self.gm.fetch(self.url, htmx=True)

    def _roll(self, _who, _purpose, sides):
        return next(self._faces) * 7 % sides + 1

    def events_shown(self):
        """How many events the first page of the journal holds."""
        newest = self.table.campaign.entries.order_by("-number")[:ENTRIES_A_PAGE]
        return sum(min(entry.event_count, EVENTS_AN_ENTRY) for entry in newest)


def run():
    short = Evening(100)

    def timed(name, after, *evenings):
        works = [getattr(evening, name) for evening in evenings]
        afters = [getattr(evening, after) for evening in evenings]
        return medians(*works, short.floor, repeats=80, after=(*afters, None))

    for label, name, after, target in PAGES:
        yield ratio(f"{label} / floor", *timed(name, after, short), at_most=target)
    yield ratio("Dashboard, first to draw an action / floor", *timed("dashboard", "tick", short))
    yield f"  The journal's first page holds {short.events_shown()} events"
    evenings = Evening(100_000), Evening(100)
    for label, name, after, _ in PAGES:
        long, seconds, _ = timed(name, after, *evenings)
        yield ratio(f"{label}, 100,000 entries / 100", long, seconds, at_most=1.2)
