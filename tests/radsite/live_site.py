"""One campaign on a real server of two workers, played over HTTP."""

import json
import os
import signal
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

from rules.units.clock import MINUTE, format_clock
from tests.radsite.outside import database
from tests.server import free_port, radsite, wait_for_port

CSRF = "s" * 32
DONE = (200, 302)
AUDITOR = ("manage", "shell", "-v0", "-c", "from tests.radsite.auditor import run; run()")
# Without it, a form that met a clock already at its time would count as unchanged.
_SHOWN_CLOCK = json.dumps({"clock": format_clock(0)})
_NUMBER_IN = {
    "wait": lambda action: action["rounds"],
    "spend": lambda action: action["groups"][0]["rounds"],
    "correct": lambda action: action["note"],
    "set-clock": lambda action: action["clock"] // MINUTE,
    "put": lambda action: action["place"]["at"][0],
    "save-zones": lambda action: action["zones"][0]["name"],
}


class Site:
    def __init__(self, data, db, auditor):
        self.data, self.db, self.auditor, self.server = data, db, auditor, None
        self.campaign = json.loads(auditor.stdout.readline())

    def start(self):
        self.port = free_port()
        self.server = radsite(
            *(self.data, "--port", self.port, "--workers", 2),
            env=self.db.env,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def wait(self):
        wait_for_port(self.port)

    def signal(self, number):
        os.killpg(self.server.pid, number)

    def kill(self):
        if self.server and self.server.returncode is None:
            self.signal(signal.SIGKILL)
            self.server.wait()

    def form(self, number):
        """A form whose action carries the number, so that the journal tells which it was."""
        who, level = self.campaign["who"], self.campaign["level"]
        one = who[number % len(who)]
        forms = (
            ("wait", {"rounds": number}),
            ("expose", {"who": one, "level": level, "time": f"{number} rounds"}),
            ("place", {"who": who, "at": f"{number},10"}),
            ("pass", {"who": who, "time": f"{number} rounds"}),
            ("clock", {"clock": format_clock(number * MINUTE), "shown": _SHOWN_CLOCK}),
            ("zone", {"name": number, "kind": "area", "level": level, "on": "on"}),
            ("correct", {"character": one, "note": number, "due_in": "1 day", **_CLEAN}),
        )
        return forms[number % len(forms)]

    def send(self, number):
        """Posts that form, every fifth one as htmx would, and returns the status."""
        tool, fields = self.form(number)
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"radsite_session={self.campaign['session']}; radsite_csrf={CSRF}",
            "X-CSRFToken": CSRF,
        } | ({} if number % 5 else {"HX-Request": "true"})
        body = urlencode(fields | {"key": f"form{number}"}, doseq=True)
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST", f"{self.campaign['tools']}{tool}/", body, headers)
            response = connection.getresponse()
            response.read()
            return response.status

    def audit(self):
        """Checks undo and redo of the whole journal, and returns the numbers of its actions."""
        print(file=self.auditor.stdin, flush=True)
        found = json.loads(self.auditor.stdout.readline())
        assert found["undone"] == found["start"]
        assert found["redone"] == found["stored"]
        assert found["events"] == found["event_counts"]
        return [int(_NUMBER_IN[action["do"]](action)) for action in found["actions"]]


_CLEAN = dict.fromkeys(("damage", "drain", "creep", "passes"), 0)


@contextmanager
def live_site(data):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with database(data) as db, radsite(data, *AUDITOR, env=db.env, **pipes) as auditor:
        site = Site(data, db, auditor)
        try:
            site.start()
            site.wait()
            yield site
        finally:
            site.kill()
