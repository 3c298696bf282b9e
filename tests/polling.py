"""A real server on the tests' own database, and polls that wait at it.

Whatever a test does through `Table` reaches that server as another server's change would."""

import os
import re
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from select import select
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from campaigns.core.polling import ACCOUNTS
from radsite.data_folder import DATABASE
from tests.server import serving
from tests.table import HTMX

# Well under the time after which a poll ends by itself.
PATIENCE = 25


@contextmanager
def serving_test_database(data, *arguments, env=None, port=None):
    name = connection.settings_dict["NAME"]
    shared = {"RADSITE_SECRET_KEY": settings.SECRET_KEY}
    if connection.vendor == "sqlite":
        (Path(data) / DATABASE).symlink_to(name)
    else:
        url = urlsplit(os.environ["DATABASE_URL"])
        shared["DATABASE_URL"] = url._replace(path=f"/{name}").geturl()
    with serving(data, *arguments, env=shared | (env or {}), port=port) as server:
        yield server


def poll_address(server, client, page):
    """Where the page, as it now is, asks for news."""
    if page == "/owing/":
        return f"{page}?seen={client.get(page)['Radsite-Mark']}"
    html = client.get(page, headers={"Host": urlsplit(server.url).netloc}).text
    poll, seen = (re.search(rf'data-{name}="([^"]*)"', html)[1] for name in ("poll", "seen"))
    return f"{poll}?seen={seen}"


class Poll:
    """A page's request for news, sent with the cookies of a test client."""

    def __init__(self, server, client, page, **headers):
        cookies = "; ".join(f"{name}={one.value}" for name, one in client.cookies.items())
        self.connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
        self.headers = headers | HTMX | {"Cookie": cookies}
        self.address = poll_address(server, client, page)
        self.send()

    def send(self):
        self.connection.request("GET", self.address, headers=self.headers)

    def answer(self):
        with self.connection.getresponse() as response:
            response.text = response.read().decode()
        self.connection.close()
        return response

    def __del__(self):
        self.connection.close()


def answered(*polls):
    """Those that have an answer, once the server has had time to read all that they watch."""
    ready, _, _ = select([poll.connection.sock for poll in polls], [], [], 2 * ACCOUNTS.interval)
    return [poll for poll in polls if poll.connection.sock in ready]
