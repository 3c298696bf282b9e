"""Posts the parts of a text in order, and says what became of each.

Only numbers are taken from Discord's answers, so none of their text is shown.
"""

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

from campaigns.story.discord.address import parse_address
from campaigns.story.discord.transport import Answer, Failure, post
from rules.errors import RuleError

BUDGET_SECONDS = 20.0
# A request that is begun with less time than this would too often end in doubt.
LEAST_REQUEST_SECONDS = 4.0
MOST_TRIES = 4
WAIT_WHEN_UNTOLD = 2.0
LONGEST_WAIT = 24 * 60 * 60.0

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
_DELETED = "Discord knows no such webhook, so it may have been deleted. Paste a new one's address."
_WRONG_TOKEN = "Discord did not accept the webhook's token. Copy its address again, and paste that."
_REFUSALS_BY_CODE = {
    10003: "Discord cannot find the webhook's channel, or the thread that its address names.",
    10015: _DELETED,
    50027: _WRONG_TOKEN,
    160005: "The thread is locked. Unlock it in Discord, or post to another.",
    200000: "The Discord server's automatic moderation blocked this text.",
    220001: (
        "The webhook is in a forum channel, so it needs a thread. "
        "Add ?thread_id= and the id of one of the forum's posts to the end of its address."
    ),
    240000: "Discord blocked a link in this text as harmful.",
}
_REFUSALS_BY_STATUS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: _WRONG_TOKEN,
    HTTPStatus.FORBIDDEN: "Discord does not allow this webhook, or this computer, to post there.",
    HTTPStatus.NOT_FOUND: _DELETED,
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
            headers = answer.headers
            reset = headers.get("x-ratelimit-reset-after")
            if answer.status != HTTPStatus.TOO_MANY_REQUESTS:
                self.wait = _first_wait(reset) if headers.get("x-ratelimit-remaining") == "0" else 0
                return _delivery_of(answer)
            # The body comes first, as the header is rounded.
            self.wait = _first_wait(
                _field(answer, "retry_after"), headers.get("retry-after"), reset
            )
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
        return Delivery("unsent", _why_refused(answer))
    return Delivery("unsure", f"Discord had a fault (HTTP {answer.status}). {_LOOK_FIRST}")


def _why_refused(answer: Answer) -> str:
    if answer.status < HTTPStatus.BAD_REQUEST:
        return "Discord answered with a redirect, which Radsite does not follow."
    code = _field(answer, "code")
    if isinstance(code, int) and code in _REFUSALS_BY_CODE:
        return _REFUSALS_BY_CODE[code]
    return _REFUSALS_BY_STATUS.get(answer.status, f"Discord refused it (HTTP {answer.status}).")


def _first_wait(*values: object) -> float:
    for value in values:
        try:
            seconds = float(str(value))
        except ValueError:
            continue
        if math.isfinite(seconds) and seconds >= 0:
            return min(seconds, LONGEST_WAIT)
    return WAIT_WHEN_UNTOLD


def _field(answer: Answer, name: str) -> object:
    try:
        body = json.loads(answer.body)
    except (ValueError, RecursionError):
        return None
    return body.get(name) if isinstance(body, dict) else None


def _limited(seconds: float) -> Delivery:
    if seconds <= 1:
        wait = "a second"
    elif seconds <= 120:
        wait = f"{math.ceil(seconds)} seconds"
    elif seconds <= 2 * 3600:
        wait = f"{math.ceil(seconds / 60)} minutes"
    else:
        wait = f"{math.ceil(seconds / 3600)} hours"
    return Delivery("unsent", f"Discord is limiting posts. Wait {wait}, then send it again.")
