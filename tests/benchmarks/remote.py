"""A browser for a real server, and what that server uses."""

import gzip
import http.client
import os
import re
import time
from pathlib import Path
from urllib.parse import urlencode

from tests.benchmarks.wsgi_client import CSRF, Browser
from tests.server import workers_of


class Remote:
    def __init__(self, port, user, log):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        self.headers = {"Cookie": Browser(user).cookie, "Accept-Encoding": "gzip"}
        self.log = log

    def fetch(self, kind, url, form=None):
        """Returns the text, and the bytes that it took."""
        body = form and urlencode(form | {"csrfmiddlewaretoken": CSRF}, doseq=True)
        headers = self.headers | ({"HX-Request": "true"} if kind else {})
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        start = time.perf_counter()
        try:
            self.connection.request("POST" if form else "GET", url, body, headers)
            response = self.connection.getresponse()
            sent = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            self.log["error"].append(f"{kind}: {error!r}")
            return "", 0
        if response.status in (200, 204):
            self.log[kind].append(time.perf_counter() - start)
        else:
            self.log["error"].append(f"{kind}: {response.status}")
        zipped = response.headers["Content-Encoding"] == "gzip"
        return (gzip.decompress(sent) if zipped else sent).decode(errors="replace"), len(sent)


def megabytes(server, measure):
    """Of the server's largest process, where /proc tells. VmRSS is now, and VmHWM the peak."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in workers_of(server))
    sizes = [int(re.search(rf"{measure}:\s*(\d+)", status)[1]) for status in statuses]
    return max(sizes) * 1024 / 1e6 if sizes else None


def processor_seconds(server):
    """That its workers have used, where /proc tells."""
    lines = (Path(f"/proc/{pid}/stat").read_text() for pid in workers_of(server))
    fields = (line.rpartition(")")[2].split() for line in lines)
    return sum((int(one[11]) + int(one[12])) / os.sysconf("SC_CLK_TCK") for one in fields)
