"""WebKit, the engine of every iPhone's browser, driven over WebDriver on a virtual screen."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

PROGRAMS = ("WebKitWebDriver", "xvfb-run")
PATIENCE = 20
"""Seconds."""


class WebKit:
    def __init__(self, port):
        self._url, self._opener = f"http://127.0.0.1:{port}", build_opener(ProxyHandler({}))
        until(self._is_listening)
        self._url += f"/session/{self.send('/session', capabilities={})['sessionId']}"

    def _is_listening(self):
        try:
            return self.send("/status", method="GET")["ready"]
        except (URLError, ConnectionError):
            return False

    def send(self, path, method="POST", **body):
        data = json.dumps(body).encode() if method == "POST" else None
        request = Request(self._url + path, data, method=method)
        with self._opener.open(request, timeout=60) as response:
            return json.load(response)["value"]

    def open(self, url):
        self.send("/url", url=url)

    def value(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r})?.textContent ?? ''")

    def count(self, selector):
        return self.value(f"document.querySelectorAll({selector!r}).length")

    def tap(self, selector):
        """In its middle, as a user's own tap, which is what a browser wants before any sound."""
        (key,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{key}/click")

    def tap_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("/actions", actions=[{"type": "pointer", "id": "finger", "actions": steps}])


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "It did not come about in time."
        time.sleep(0.1)


@contextmanager
def running_webkit():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet) as driver:
        try:
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
