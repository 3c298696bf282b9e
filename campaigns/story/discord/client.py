"""Posts the parts of a text in order, and says what became of each."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from time import monotonic, sleep
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from django.db import connection
from django.views.decorators.debug import sensitive_variables

from campaigns.story.discord import answers
from campaigns.story.discord.address import parse_address
from campaigns.story.discord.transport import Answer, Failure, post
from rules.errors import RuleError

BUDGET_SECONDS = 20.0
# A request that is begun with less time than this would too often end in doubt.
LEAST_REQUEST_SECONDS = 4.0
MOST_TRIES = 4

_SUPPRESS_EMBEDS = 1 << 2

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
    """Sends the parts that `split` made until one fails, and returns a delivery for each."""
    if connection.in_atomic_block:
        raise RuntimeError("Nothing may be sent to Discord from inside a transaction.")
    try:
        target = _target(parse_address(address))
    except RuleError as error:
        return [Delivery("unsent", str(error))] * len(parts)

    sender = _Sender(target, monotonic() + BUDGET_SECONDS)
    deliveries = []
    for part in parts:
        delivery = sender.deliver(part)
        deliveries.append(delivery)
        if delivery.status != "sent":
            break
    return deliveries + [_NOT_TRIED] * (len(parts) - len(deliveries))


@dataclass
class _Sender:
    """Keeps a post within its time, and to the wait that Discord last asked for."""

    target: str
    deadline: float
    wait: float = 0.0

    def deliver(self, part: str) -> Delivery:
        message = {"content": part, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
        body = json.dumps(message).encode()
        for _ in range(MOST_TRIES):
            if self.wait + LEAST_REQUEST_SECONDS > self._seconds_left():
                return _limited(self.wait) if self.wait else _OUT_OF_TIME
            if self.wait:
                sleep(self.wait)
            answer = post(self.target, body, max(self._seconds_left(), LEAST_REQUEST_SECONDS))
            if isinstance(answer, Failure):
                return _FAILURES[answer]
            if answer.status != HTTPStatus.TOO_MANY_REQUESTS:
                self.wait = answers.wait_before_next(answer)
                return _delivery_of(answer)
            self.wait = answers.wait_before_retry(answer)
        return _limited(self.wait)

    def _seconds_left(self) -> float:
        return self.deadline - monotonic()


def _target(address: str) -> str:
    url = urlsplit(address)
    # With no version, Discord falls back on a deprecated one.
    path = url.path.replace("/api/", "/api/v10/", 1)
    # Without `wait`, Discord reports no error for a message that it fails to save.
    return f"{path}?wait=true" + (f"&{url.query}" if url.query else "")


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
