"""One of two campaigns that a test tells apart only by their secrets."""

import re

from django.urls import reverse

from campaigns.models import Knock, User
from tests.knocking import Scanner, knock
from tests.table import HTMX, Table

RANDOM = re.compile(r"\b[nrf]?[0-9a-f]{16}\b|\b[0-9a-f]{32}\b|\b[A-Za-z0-9]{64}\b")


class Twin:
    """A campaign, and all that its player can fetch or be sent."""

    def __init__(self, gm, ruleset, sign_in, dice, hidden):
        self.table = table = Table(gm, ruleset)
        user = User.objects.create_user(f"player-{table.id}")
        table.add("Behzed", con=14, save=2, player=user)
        table.add("Mira", con=13, save=4)
        table.configure(hidden=hidden, dice=dice)
        self.client, self.marks, self.screen = sign_in(user), {}, table.screen_url()
        self.scanner = Scanner(table)
        self.knocker = knock(table, "Behzed")
        Knock.objects.filter(campaign=table.id).update(word="otter")

    def live_pages(self):
        sheet = self.table.sheet_url("Behzed")
        return {"sheet": sheet, "map": f"{sheet}map/", "screen": self.screen}

    def other_pages(self):
        history = reverse("history", args=self.table.who("Behzed"))
        route = f"key=k&on={self.table['Behzed'].map}&path=900,100"
        return {
            "home": "/",
            "history": history,
            "badge": f"{self.table.sheet_url('Behzed')}badge/?undeveloped",
            "numbers": f"{self.table.sheet_url('Behzed')}numbers/",
            "owing": "/owing/",
            "estimate": f"{self.table.sheet_url('Behzed')}map/estimate/?{route}",
            **{name: self.table.url(name) for name in ("rules", "catalogue")},
        }

    def seen(self):
        found = {name: self._get(url) for name, url in self.other_pages().items()}
        found |= self.shared() | self.by_the_code()
        for name, url in self.live_pages().items():
            found[f"{name} poll"] = self._get(f"{url}poll/?seen={self.marks.get(name)}", HTMX)
            page = self.client.get(url)
            found[name], found[f"{name} fragment"] = comparable(page), self._get(url, HTMX)
            mark = re.search(r'data-seen="(\w+)"', page.text)[1]
            found[f"{name} changed"], self.marks[name] = mark != self.marks.get(name), mark
        return found

    def by_the_code(self):
        """What anyone who has the table's code is sent, before and after they knock."""
        return {
            "code": comparable(self.scanner.scan()),
            "knock": comparable(self.knocker.client.get(f"{self.knocker.url}wait/")),
            "knock poll": comparable(self.knocker.poll()),
        }

    def shared(self):
        """What the GM can post for the player to read."""
        table = self.table
        return {
            "recap": table.recap(chapter="all"),
            "latest recap": table.recap(),
            "own recap": table.recap(reader=table.ids["Behzed"]),
            "posted badge": table.badge("Behzed").get("text"),
        }

    def _get(self, url, headers=None):
        return comparable(self.client.get(url, headers=headers))


def comparable(response):
    assert response.status_code in (200, 204)
    text = RANDOM.sub("", response.content.decode())
    return response.status_code, sorted(response.headers), text
