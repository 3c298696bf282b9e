"""The real HTTP library, over a pair of sockets whose other end is the test."""

import logging
import socket
import ssl
import time
from contextlib import suppress
from threading import Event, Thread

import pytest
from urllib3.connection import HTTPConnection, HTTPSConnection

from campaigns.story.discord import transport
from campaigns.story.discord.client import send
from campaigns.story.discord.transport import MOST_ANSWER_BYTES, Failure
from tests.discord import ADDRESS, TOKEN

REQUEST = ("/", b"{}")


@pytest.fixture
def connect_by(monkeypatch):
    def install(connect):
        class Connection(HTTPConnection):
            def connect(self):
                self.sock = connect()

        def new_connection(host, timeout, ssl_context):
            return Connection("stand-in.invalid", timeout=timeout)

        monkeypatch.setattr(transport, "HTTPSConnection", new_connection)

    return install


@pytest.fixture
def answer_with(connect_by):
    """Each connection is sent these chunks and closed. Gives the list of requests."""
    requests = []

    def serve(far, chunks):
        with far, suppress(OSError):
            received = b""
            while not received.endswith(b"}") and (more := far.recv(4096)):
                received += more
            requests.append(received)
            for chunk in chunks:
                far.sendall(chunk)

    def install(chunks):
        def connect():
            near, far = socket.socketpair()
            Thread(target=serve, args=(far, chunks), daemon=True).start()
            return near

        connect_by(connect)
        return requests

    return install


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}", "sent"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{", "sent"),
        (b"HTTP/1.1 200 OK\r\nA: b\r\nnot a header\r\n\r\n", "sent"),
        (b"HTTP/1.1 307 Moved\r\nLocation: /elsewhere\r\n\r\n", "unsent"),
        (b"HTTP/1.1 429 Wait\r\nRetry-After: 99\r\n\r\n", "unsent"),
        (b"HTTP/1.1 503 Down\r\nRetry-After: 0\r\n\r\n", "unsure"),
        (b"nonsense\r\n", "unsure"),
        (b"", "unsure"),
    ],
)
def test_one_request_is_made_and_the_token_is_not_logged(answer_with, caplog, reply, status):
    caplog.set_level(logging.DEBUG)
    requests = answer_with([reply])
    (delivery,) = send(ADDRESS, ["one"])
    assert delivery.status == status
    (request,) = requests
    assert f"/{TOKEN}?wait=true HTTP/1.1\r\n".encode() in request
    assert b"User-Agent: DiscordBot (" in request
    assert TOKEN not in caplog.text + delivery.reason


def test_a_huge_answer_is_cut_short(answer_with):
    answer_with([b"HTTP/1.1 200 OK\r\n\r\n", bytes(20 * MOST_ANSWER_BYTES)])
    assert len(transport.post(*REQUEST, 20).body) == MOST_ANSWER_BYTES


def test_an_answer_that_never_comes_is_given_up(answer_with, monkeypatch):
    over = Event()

    def chunks():
        over.wait(60)
        yield b"H"

    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.1)
    answer_with(chunks())
    assert transport.post(*REQUEST, 20) is Failure.ANSWER_LOST
    over.set()


@pytest.mark.slow
def test_a_body_that_never_ends_is_given_up(answer_with):
    over = Event()

    def chunks():
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        while not over.wait(0.02):
            yield b"H"

    answer_with(chunks())
    answer = transport.post(*REQUEST, 1)
    over.set()
    assert answer.status == 200
    assert len(answer.body) < 100


@pytest.mark.parametrize(
    ("error", "failure"),
    [
        (socket.gaierror, Failure.UNREACHABLE),
        (ConnectionRefusedError, Failure.UNREACHABLE),
        (TimeoutError, Failure.UNREACHABLE),
        (ssl.SSLEOFError, Failure.UNREACHABLE),
        (ssl.SSLCertVerificationError, Failure.UNTRUSTED),
    ],
)
def test_a_failure_to_connect_has_sent_nothing(connect_by, error, failure):
    def connect():
        raise error

    connect_by(connect)
    assert transport.post(*REQUEST, 20) is failure


def test_a_connection_that_opens_too_late_is_closed_unused(connect_by):
    near, far = socket.socketpair()

    def connect():
        time.sleep(0.06)
        return near

    connect_by(connect)
    assert transport.post(*REQUEST, 0.1) is Failure.UNREACHABLE
    with far:
        far.settimeout(30)
        assert far.recv(1) == b""


def test_the_connection_is_to_discord_over_verified_tls(monkeypatch):
    made = []

    def connect(connection):
        made.append(connection)
        raise ConnectionRefusedError

    monkeypatch.setattr(HTTPSConnection, "connect", connect)
    transport.post(*REQUEST, 1)
    (unopened,) = made
    assert isinstance(unopened, HTTPSConnection)
    assert (unopened.host, unopened.port, unopened.proxy) == ("discord.com", 443, None)
    assert unopened.cert_reqs == ssl.CERT_REQUIRED
    assert unopened.ssl_context.check_hostname
