"""Puts the stand-in on PATH in place of cloudflared, and visits Radsite through it."""

import json
import os
import shlex
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

from tests.server import free_port, read_until

STAND_IN = Path(__file__).with_name("stand_in.py")
MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in"
    " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


class Cloudflare:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.port = free_port()
        subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        self.program = folder / "cloudflared"
        command = shlex.join([sys.executable, str(STAND_IN)])
        self.program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.program.chmod(0o755)

    def environment(self, name="quiet-green-fox"):
        """Nothing else is on PATH, so that a real cloudflared is never started."""
        self.host = f"{name}.trycloudflare.com"
        self.address = f"https://{self.host}"
        own = {"FOLDER": str(self.folder), "PORT": str(self.port), "NAME": name}
        return {"PATH": str(self.folder)} | {f"STAND_IN_{key}": text for key, text in own.items()}

    def wait_until_online(self, server):
        return read_until(server, "Players page")

    @property
    def started(self):
        record = self.folder / "started.json"
        return json.loads(record.read_text()) if record.exists() else None

    def signal(self, number):
        os.kill(self.started["pid"], number)

    def closes(self):
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)):
                    return True
            time.sleep(0.05)
        return False

    def visitor(self, address="203.0.113.1", **headers):
        tls = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        headers |= {"Host": self.host, "Origin": self.address, "Stand-In-Visitor": address}
        return Caller(lambda: HTTPSConnection("127.0.0.1", self.port, context=tls), headers)


def local_caller(server, **headers):
    return Caller(lambda: HTTPConnection("127.0.0.1", server.port), headers)


class Caller:
    """A client with cookies, which follows no redirect."""

    def __init__(self, connect, headers):
        self.connect = connect
        self.headers = headers
        self.cookies = SimpleCookie()

    def send(self, method, path, body=None, **headers):
        headers["Cookie"] = "; ".join(f"{name}={one.value}" for name, one in self.cookies.items())
        with closing(self.connect()) as connection:
            connection.request(method, path, body, self.headers | headers)
            response = connection.getresponse()
            response.content = response.read()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, **fields):
        self.get("/login/")
        fields["csrfmiddlewaretoken"] = self.cookies["radsite_csrf"].value
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", path, urlencode(fields), **kind)
