"""Slow and stalled clients, on a real server."""

import io
import random
import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from select import select
from types import SimpleNamespace
from urllib.request import Request

import pytest
from filelock import FileLock
from PIL import Image

from tests.pictures import png
from tests.radsite.main_job import Browser, play
from tests.server import serving

CLIENTS = 12
PATIENCE = 20
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with serving(data) as server:
        gm = Browser(server.url)
        campaign, _ = play(gm, server.said)
        map_url = gm.post(f"{campaign}maps/", name="Static", square="5 ft", picture=noise())
        picture = re.search(r"/picture/\w+/\w+/", gm.get(map_url).decode())[0]
        yield SimpleNamespace(server=server, gm=gm, campaign=campaign, picture=picture, data=data)


def noise():
    """It does not pack, so its WebP is more than the system's buffers hold."""
    file, side = io.BytesIO(), 3600
    Image.frombytes("L", (side, side), random.Random(1).randbytes(side**2)).save(file, "PNG")
    return file.getvalue()


def opened(site, line, *headers, signed_in=True):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(PATIENCE)
    client.connect(("127.0.0.1", site.server.port))
    cookies = "; ".join(f"{one.name}={one.value}" for one in site.gm.cookies if signed_in)
    head = [f"{line} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {cookies}", *headers]
    client.sendall("\r\n".join([*head, "", ""]).encode())
    return client


def upload(site, path, length, **who):
    kind = "Content-Type: multipart/form-data; boundary=edge"
    client = opened(site, f"POST {path}", kind, f"Content-Length: {length}", **who)
    client.sendall(b"--edge\r\n")
    return client


def until_closed(client):
    received = b""
    with suppress(ConnectionResetError):
        while chunk := client.recv(2**20):
            received += chunk
    return received


def dashboard(site):
    with site.gm.opener.open(site.server.url + site.campaign, timeout=PATIENCE) as response:
        return response.read()


@contextmanager
def stalled_clients(site):
    """Gives downloads that take nothing more, and uploads that send nothing more."""
    with ExitStack() as stack:
        downloads, uploads = [], []
        for number in range(CLIENTS):
            downloads.append(stack.enter_context(opened(site, f"GET {site.picture}")))
            assert b" 200 " in downloads[-1].recv(100)
            length = 4 * 2**20 if number % 2 else 500
            uploads.append(stack.enter_context(upload(site, f"{site.campaign}maps/", length)))
        yield downloads, uploads


def test_stalled_clients_hold_nobody_up(site):
    with stalled_clients(site) as (_, uploads):
        assert b"Ashfall Valley" in dashboard(site)
        site.gm.post(f"{site.campaign}maps/", name="Meanwhile", square="5 ft", picture=png())
        answered, _, _ = select(uploads, [], [], 0)
        assert answered == []


def test_stalled_clients_are_dropped_in_the_end(site, settings):
    assert settings.STALL_SECONDS == 60
    whole = len(site.gm.get(site.picture))
    assert whole > 4 * 2**20
    env = {"DJANGO_SETTINGS_MODULE": "tests.radsite.impatient_settings"}
    with serving(site.data, env=env) as server:
        impatient = SimpleNamespace(**vars(site) | {"server": server})
        with stalled_clients(impatient) as (downloads, uploads):
            for client in uploads:
                assert until_closed(client).startswith(b"HTTP/1.1 408 ")
            if sys.platform == "linux":
                time.sleep(5)
                assert all(len(until_closed(client)) < whole for client in downloads)


def test_pictures_that_wait_their_turn_hold_no_play_up(site):
    def send(number):
        return site.gm.post(f"{site.campaign}maps/", name=f"{number}", square="5 ft", picture=png())

    with ThreadPoolExecutor(CLIENTS) as pool:
        with FileLock(site.data / "uploads.lock"):
            sheets = pool.map(send, range(CLIENTS))
            time.sleep(1)
            assert b"Ashfall Valley" in dashboard(site)
        assert len(set(sheets)) == CLIENTS


@pytest.mark.parametrize(
    ("path", "megabytes", "signed_in", "status"),
    [("/login/", 2, False, 403), ("/import/", 400, False, 413), ("/import/", 600, True, 413)],
)
def test_an_unwelcome_body_is_refused_before_it_is_sent(site, path, megabytes, signed_in, status):
    with upload(site, path, megabytes * 2**20, signed_in=signed_in) as client:
        assert client.recv(100).startswith(b"HTTP/1.1 %d " % status)


def test_only_text_is_gzipped(site):
    def headers(path):
        asking = Request(site.server.url + path, headers={"Accept-Encoding": "gzip"})
        with site.gm.opener.open(asking) as response:
            return response.headers

    for path in (site.picture, f"{site.campaign}export/"):
        assert "Content-Encoding" not in headers(path)
        assert int(headers(path)["Content-Length"]) > 2**20
    for path in (site.campaign, "/static/js/live.js", f"{site.campaign}journal.csv"):
        assert headers(path)["Content-Encoding"] == "gzip"
