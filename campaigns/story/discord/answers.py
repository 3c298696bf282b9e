"""Reads Discord's answers. Only numbers are taken from one, so none of its text is shown."""

import json
import math
from http import HTTPStatus

from campaigns.story.discord.transport import Answer

WAIT_WHEN_UNTOLD = 2.0
LONGEST_WAIT = 24 * 60 * 60.0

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


def why_refused(answer: Answer) -> str:
    if answer.status < HTTPStatus.BAD_REQUEST:
        return "Discord answered with a redirect, which Radsite does not follow."
    code = _field(answer, "code")
    if isinstance(code, int) and code in _REFUSALS_BY_CODE:
        return _REFUSALS_BY_CODE[code]
    return _REFUSALS_BY_STATUS.get(answer.status, f"Discord refused it (HTTP {answer.status}).")


def wait_before_retry(answer: Answer) -> float:
    """Returns the seconds to wait after a 429. The body comes first, as the header is rounded."""
    return _first_wait(
        _field(answer, "retry_after"),
        answer.headers.get("retry-after"),
        answer.headers.get("x-ratelimit-reset-after"),
    )


def wait_before_next(answer: Answer) -> float:
    """Returns the seconds to wait after a message that was taken."""
    if answer.headers.get("x-ratelimit-remaining") != "0":
        return 0.0
    return _first_wait(answer.headers.get("x-ratelimit-reset-after"))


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
