"""Makes one HTTPS request to Discord, and tells whether it could have arrived.

It uses a bare connection and not a pool. A connection neither retries nor follows a redirect, and
since it is opened in a step of its own, a failure in that step has certainly sent nothing.
"""

import logging
import ssl
from collections.abc import Mapping
from contextlib import closing, suppress
from enum import Enum, auto
from functools import cache
from http.client import HTTPException
from importlib.metadata import version
from time import monotonic
from typing import NamedTuple

import certifi
from urllib3.connection import HTTPSConnection
from urllib3.exceptions import HTTPError

from campaigns.story.discord.address import HOST

# For each of the host's IP addresses in turn.
CONNECT_SECONDS = 4.0
ANSWER_SECONDS = 10.0
MOST_ANSWER_BYTES = 64 * 1024
HEADERS = {
    "Content-Type": "application/json",
    # Discord asks for this form, with the library's address and version.
    "User-Agent": f"DiscordBot (https://urllib3.readthedocs.io, {version('urllib3')}) Radsite",
}

# urllib3 names the address when it warns of a malformed header.
logging.getLogger("urllib3.connection").addFilter(
    lambda record: "/webhooks/" not in record.getMessage()
)


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Failure(Enum):
    """A failure is returned and not raised, since the library's errors can quote the address."""

    UNREACHABLE = auto()
    UNTRUSTED = auto()
    ANSWER_LOST = auto()


def post(target: str, body: bytes, seconds: float) -> Answer | Failure:
    deadline = monotonic() + seconds
    connection = HTTPSConnection(
        HOST, timeout=min(CONNECT_SECONDS, seconds / 2), ssl_context=_tls()
    )
    with closing(connection):
        try:
            connection.connect()
        except ssl.SSLCertVerificationError:
            return Failure.UNTRUSTED
        except (OSError, HTTPError):
            return Failure.UNREACHABLE
        seconds_left = deadline - monotonic()
        # With too little time for an answer, it is better to have certainly sent nothing.
        if seconds_left < seconds / 2:
            return Failure.UNREACHABLE
        connection.timeout = min(ANSWER_SECONDS, seconds_left)
        return _exchange(connection, target, body, deadline)


def _exchange(
    connection: HTTPSConnection, target: str, body: bytes, deadline: float
) -> Answer | Failure:
    response = None
    content = b""
    with suppress(OSError, ValueError, HTTPError, HTTPException):
        connection.request(
            "POST", target, body, HEADERS, preload_content=False, decode_content=False
        )
        with connection.getresponse() as response:
            while more := response.read1(MOST_ANSWER_BYTES - len(content)):
                content += more
                # The timeout starts again with each read, so it would never end a trickle.
                if monotonic() > deadline:
                    break
    if response is None:
        return Failure.ANSWER_LOST
    # The status tells what became of the message, even if the body was then lost.
    return Answer(response.status, response.headers, content)


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    # Some installations of Python, such as python.org's for macOS, know no authorities.
    context.load_verify_locations(certifi.where())
    return context
