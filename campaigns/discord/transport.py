"""One HTTPS request to Discord, which ends on time and tells whether it could have arrived.

It uses a bare connection and not a pool. A connection neither retries nor follows a redirect, and
since it is opened in a step of its own, a failure in that step has certainly sent nothing.
"""

import logging
import socket
import ssl
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from enum import Enum, auto
from functools import cache
from http.client import HTTPException
from threading import Thread, Timer
from time import monotonic
from typing import NamedTuple

import certifi
from django.views.decorators.debug import sensitive_variables
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from campaigns.discord.address import HOST

CONNECT_SECONDS = 5.0
ANSWER_SECONDS = 10.0
MOST_ANSWER_BYTES = 64 * 1024

# urllib3 names the address when it warns of a malformed header.
logging.getLogger("urllib3.connection").addFilter(
    lambda record: "/webhooks/" not in record.getMessage()
)


class Request(NamedTuple):
    target: str
    headers: Mapping[str, str]
    body: bytes

    def __repr__(self) -> str:
        """Without the target, which holds the token."""
        return f"<Request of {len(self.body)} bytes>"


class Answer(NamedTuple):
    """The names of the headers are in lower case."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Failure(Enum):
    """Returned and not raised, since the library's errors can quote the address."""

    UNREACHABLE = auto()
    UNTRUSTED = auto()
    ANSWER_LOST = auto()


@sensitive_variables()
def post(request: Request, seconds: float) -> Answer | Failure:
    deadline = monotonic() + seconds
    try:
        connection = _connect(min(CONNECT_SECONDS, seconds / 2))
    except ssl.SSLCertVerificationError:
        return Failure.UNTRUSTED
    except (OSError, HTTPError):
        return Failure.UNREACHABLE
    with closing(connection):
        return _exchange(connection, request, min(ANSWER_SECONDS, deadline - monotonic()))


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    # Some installations of Python, such as python.org's for macOS, know no authorities.
    context.load_verify_locations(certifi.where())
    return context


def _new_connection(seconds: float) -> HTTPConnection:
    return HTTPSConnection(HOST, timeout=seconds, ssl_context=_tls())


def _connect(seconds: float) -> HTTPConnection:
    """In a thread, as a socket's timeout leaves out DNS and starts again for each IP address."""
    connection = _new_connection(seconds)
    opened: Future[None] = Future()

    def open_connection() -> None:
        try:
            connection.connect()
        except Exception as error:
            connection.close()
            opened.set_exception(error)
        else:
            opened.set_result(None)

    Thread(target=open_connection, daemon=True).start()
    try:
        opened.result(seconds)
    except TimeoutError:
        opened.add_done_callback(lambda _: connection.close())
        raise
    return connection


def _exchange(connection: HTTPConnection, request: Request, seconds: float) -> Answer | Failure:
    # A socket's timeout starts again with each byte, so it would never end a trickle.
    watchdog = Timer(seconds, _cut_off, [connection.sock])
    watchdog.daemon = True
    watchdog.start()
    answer: Answer | Failure = Failure.ANSWER_LOST
    with suppress(OSError, ValueError, HTTPError, HTTPException):
        connection.timeout = seconds
        connection.request(
            "POST",
            request.target,
            request.body,
            request.headers,
            preload_content=False,
            decode_content=False,
        )
        with connection.getresponse() as response:
            headers = {name.lower(): value for name, value in response.headers.items()}
            # The status tells what became of the message, even if the body is then lost.
            answer = Answer(response.status, headers, b"")
            answer = Answer(response.status, headers, response.read(MOST_ANSWER_BYTES))
    watchdog.cancel()
    return answer


def _cut_off(sock: socket.socket) -> None:
    # The plain socket's method: a TLS socket's own would turn encryption off first.
    with suppress(OSError):
        socket.socket.shutdown(sock, socket.SHUT_RDWR)
