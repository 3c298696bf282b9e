"""Posts the parts of a text in order, and says what became of each."""

import json
import math
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from time import monotonic, sleep
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from django.db import connection
from django.views.decorators.debug import sensitive_variables

from campaigns.discord import answers
from campaigns.discord.address import parse_address
from campaigns.discord.text import MOST_PARTS, MOST_UNITS, units
from campaigns.discord.transport import Answer, Failure, Request, post
from rules.errors import RuleError

BUDGET_SECONDS = 20.0
# A request that is begun with less time than this would too often end in doubt.
LEAST_REQUEST_SECONDS = 4.0
MOST_TRIES = 4

_SUPPRESS_EMBEDS = 1 << 2
_HEADERS = {
    "Content-Type": "application/json",
    # Discord asks for this form, with the library's address and version.
    "User-Agent": f"DiscordBot (https://urllib3.readthedocs.io, {version('urllib3')}) Radsite",
}

Status = Literal["sent", "unsent", "unsure"]


class Delivery(NamedTuple):
    status: Status
    reason: str = ""


_LOOK_FIRST = "Look in the channel before you send it again."
_NOT_TRIED = Delivery("unsent", "It was not tried, so that the parts stay in order.")
_OUT_OF_TIME = Delivery("unsent", "Discord was slow, and time ran out before this part's turn.")
_FAILURES = {
    Failure.UNREACHABLE: Delivery(
        "unsent", "Discord could not be reached. Check the connection of Radsite's computer."
    ),
    Failure.UNTRUSTED: Delivery(
        "unsent",
        "Discord's certificate could not be verified. "
        "Check the date and the network of Radsite's computer.",
    ),
    Failure.ANSWER_LOST: Delivery("unsure", f"No answer came from Discord. {_LOOK_FIRST}"),
}


@sensitive_variables()
def send(address: str, parts: Sequence[str]) -> list[Delivery]:
    """One delivery for each part. With a bad address or too many parts, all are unsent."""
    if connection.in_atomic_block:
        raise RuntimeError("Nothing may be sent to Discord from inside a transaction.")
    try:
        target = _target(parse_address(address))
    except RuleError as error:
        return [Delivery("unsent", str(error))] * len(parts)
    if len(parts) > MOST_PARTS:
        return [Delivery("unsent", f"A post may have at most {MOST_PARTS} parts.")] * len(parts)

    posting = _Posting(target)
    deliveries = []
    for part in parts:
        delivery = posting.deliver(part)
        deliveries.append(delivery)
        if delivery.status != "sent":
            break
    return deliveries + [_NOT_TRIED] * (len(parts) - len(deliveries))


class _Posting:
    """One post's time, and the wait that Discord last asked for."""

    def __init__(self, target: str) -> None:
        self._target = target
        self._deadline = monotonic() + BUDGET_SECONDS
        self._wait = 0.0

    def deliver(self, part: str) -> Delivery:
        if not part.strip():
            return Delivery("unsent", "It is empty, and Discord takes no empty message.")
        if units(part) > MOST_UNITS:
            return Delivery("unsent", f"It is longer than Discord's {MOST_UNITS:,} characters.")
        request = Request(self._target, _HEADERS, _body(part))
        for _ in range(MOST_TRIES):
            if self._wait + LEAST_REQUEST_SECONDS > self._seconds_left():
                return _limited(self._wait) if self._wait else _OUT_OF_TIME
            if self._wait:
                sleep(self._wait)
            answer = post(request, max(self._seconds_left(), LEAST_REQUEST_SECONDS))
            if isinstance(answer, Failure):
                return _FAILURES[answer]
            if answer.status != HTTPStatus.TOO_MANY_REQUESTS:
                self._wait = answers.wait_before_next(answer)
                return _delivery_of(answer)
            self._wait = answers.wait_before_retry(answer)
        return _limited(self._wait)

    def _seconds_left(self) -> float:
        return self._deadline - monotonic()


def _target(address: str) -> str:
    url = urlsplit(address)
    # With no version, Discord falls back on a deprecated one.
    path = url.path.replace("/api/", "/api/v10/", 1)
    # Without `wait`, Discord reports no error for a message that it fails to save.
    return f"{path}?wait=true" + (f"&{url.query}" if url.query else "")


def _body(part: str) -> bytes:
    message = {"content": part, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    return json.dumps(message).encode()


def _delivery_of(answer: Answer) -> Delivery:
    if 200 <= answer.status < 300:
        return Delivery("sent")
    if 300 <= answer.status < 500:
        return Delivery("unsent", answers.why_refused(answer))
    return Delivery("unsure", f"Discord had a fault (HTTP {answer.status}). {_LOOK_FIRST}")


def _limited(seconds: float) -> Delivery:
    wait = _in_words(seconds)
    return Delivery("unsent", f"Discord is limiting posts. Wait {wait}, then send it again.")


def _in_words(seconds: float) -> str:
    if seconds <= 1:
        return "a second"
    if seconds <= 120:
        return f"{math.ceil(seconds)} seconds"
    if seconds <= 2 * 3600:
        return f"{math.ceil(seconds / 60)} minutes"
    return f"{math.ceil(seconds / 3600)} hours"
