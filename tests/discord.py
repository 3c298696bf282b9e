"""A stand-in for Discord's Execute Webhook. It opens no socket, and keeps a clock of its own."""

import json
import math
import re
from collections import deque
from threading import Lock
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.db import connection

from campaigns.story.discord import client
from campaigns.story.discord.transport import HEADERS, Answer, Failure

WEBHOOK = "1234567890" + "12345678"
TOKEN = "made-up_" * 8 + "test"
ADDRESS = "/".join(["https://discord.com", "api", "webhooks", WEBHOOK, TOKEN])

BUCKET_SIZE = 5
BUCKET_SECONDS = 2.0
MENTIONS = {"everyone": r"@everyone|@here", "users": r"<@!?\d+>", "roles": r"<@&\d+>"}


def answer(status, body, headers=None):
    """Bytes are sent as they are, and anything else as JSON."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    return Answer(status, headers or {}, content)


def error(status, code):
    return answer(status, {"message": "Refused by the stand-in.", "code": code})


def limited(seconds):
    body = {"message": "Too many requests.", "retry_after": seconds, "global": False}
    return answer(429, body, {"retry-after": str(math.ceil(seconds))})


class Mishap(NamedTuple):
    outcome: Answer | Failure
    arrives: bool = False


MISHAPS = {
    "timeout": Mishap(Failure.ANSWER_LOST, arrives=True),
    "dropped": Mishap(Failure.ANSWER_LOST),
    "unreachable": Mishap(Failure.UNREACHABLE),
    "untrusted": Mishap(Failure.UNTRUSTED),
    "server-error": Mishap(answer(502, b"<html>Bad gateway</html>")),
    "redirect": Mishap(answer(307, b"", {"location": "https://elsewhere.invalid/"})),
    "deleted": Mishap(error(404, 10015)),
    "short-limit": Mishap(limited(1.5)),
    "long-limit": Mishap(limited(300)),
}


class Received(NamedTuple):
    path: str
    query: dict
    headers: dict
    json: dict


class StandIn:
    ADDRESS = ADDRESS
    TOKEN = TOKEN

    def __init__(self):
        self.webhooks = {WEBHOOK: TOKEN}
        self.forum = False
        self.latency = 0.05
        self.now = 0.0
        self.messages = []
        self.requests = []
        self.pings = []
        self.in_transaction = []
        self.over_limit = []
        self.sleeps = []
        self._mishaps = deque()
        self._bucket_used = 0
        self._bucket_resets = 0.0
        self._lock = Lock()

    @classmethod
    def install(cls, monkeypatch):
        stand_in = cls()
        monkeypatch.setattr(client, "post", stand_in.post)
        monkeypatch.setattr(client, "sleep", stand_in.sleep)
        monkeypatch.setattr(client, "monotonic", lambda: stand_in.now)
        return stand_in

    def fail_next(self, kind, after=0):
        """One request fails, once `after` more messages have arrived. Several calls queue."""
        self._mishaps.append((len(self.messages) + after, MISHAPS[kind]))

    def answer_next(self, status, body, headers=None):
        self._mishaps.append((len(self.messages), Mishap(answer(status, body, headers))))

    def sleep(self, seconds):
        with self._lock:
            self.sleeps.append(seconds)
            self.now += seconds

    def post(self, target, body, seconds):
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        received = Received(url.path, query, HEADERS, json.loads(body))
        with self._lock:
            self.requests.append(received)
            if connection.in_atomic_block:
                self.in_transaction.append(received)
            self.now += min(self.latency, seconds)
            outcome = self._outcome(received)
            return Failure.ANSWER_LOST if self.latency > seconds else outcome

    def _outcome(self, received):
        if refusal := self._refusal_of_sender(received):
            return refusal
        if self.now >= self._bucket_resets:
            self._bucket_used, self._bucket_resets = 0, self.now + BUCKET_SECONDS
        if self._bucket_used == BUCKET_SIZE:
            self.over_limit.append(received)
            return self._with_bucket(limited(self._reset_after()))
        self._bucket_used += 1
        if refusal := self._refusal_of_message(received):
            return self._with_bucket(refusal)
        if self._mishaps and self._mishaps[0][0] <= len(self.messages):
            _, mishap = self._mishaps.popleft()
            if mishap.arrives:
                self._accept(received)
            return mishap.outcome
        return self._with_bucket(self._accept(received))

    def _refusal_of_sender(self, received):
        if not re.match(r"DiscordBot \(\S+, \S+\)", received.headers.get("User-Agent", "")):
            return answer(403, b"<html>Blocked</html>")
        route = re.fullmatch(r"/api(?:/v\d+)?/webhooks/(\d+)/([^/]+)", received.path)
        if not route:
            return error(404, 0)
        if route[1] not in self.webhooks:
            return error(404, 10015)
        if route[2] != self.webhooks[route[1]]:
            return error(401, 50027)
        return None

    def _refusal_of_message(self, received):
        content = received.json.get("content", "")
        too_long = len(content.encode("utf-16-le", "surrogatepass")) > 2 * 2000
        if too_long or received.headers.get("Content-Type") != "application/json":
            return error(400, 50035)
        if not content.strip():
            return error(400, 50006)
        if self.forum and "thread_id" not in received.query:
            return error(400, 220001)
        return None

    def _accept(self, received):
        content = received.json["content"]
        self.messages.append(content)
        # With no word on mentions, the stand-in assumes the worst.
        for kind in received.json.get("allowed_mentions", {"parse": MENTIONS}).get("parse", []):
            self.pings += re.findall(MENTIONS[kind], content)
        if received.query.get("wait") != "true":
            return answer(204, b"")
        return answer(200, {"id": str(len(self.messages)), "content": content})

    def _reset_after(self):
        return math.ceil((self._bucket_resets - self.now) * 1000) / 1000

    def _with_bucket(self, reply):
        bucket = {
            "x-ratelimit-limit": str(BUCKET_SIZE),
            "x-ratelimit-remaining": str(BUCKET_SIZE - self._bucket_used),
            "x-ratelimit-reset-after": str(self._reset_after()),
        }
        return reply._replace(headers=reply.headers | bucket)
