import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction
from django.views.debug import ExceptionReporter

from campaigns.story.discord import client
from campaigns.story.discord.client import BUDGET_SECONDS, MOST_TRIES, Delivery, send
from campaigns.story.discord.text import MOST_PARTS, split
from tests.discord import ADDRESS, TOKEN, WEBHOOK, StandIn

SENT = Delivery("sent")
PARTS = ["one", "two", "three"]


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    return StandIn.install(monkeypatch)


def statuses(deliveries):
    return [delivery.status for delivery in deliveries]


def test_a_post_waits_for_its_answer_and_pings_nobody(discord):
    text = "@everyone <@1> <@&2> 😀"
    assert send(ADDRESS, [text]) == [SENT]
    assert (discord.messages, discord.pings) == ([text], [])
    (request,) = discord.requests
    assert request.path == f"/api/v10/webhooks/{WEBHOOK}/{TOKEN}"
    assert request.query == {"wait": "true"}
    assert request.json == {"content": text, "allowed_mentions": {"parse": []}, "flags": 4}


def test_the_longest_post_keeps_to_the_rate_limit(discord):
    parts = split("😀" * 1000 * MOST_PARTS)
    assert send(ADDRESS, parts) == [SENT] * MOST_PARTS
    assert (discord.messages, discord.over_limit, len(discord.sleeps)) == (parts, [], 3)


def test_a_bucket_that_another_post_emptied_is_waited_for(discord):
    send(ADDRESS, ["earlier"] * 5)
    assert send(ADDRESS, PARTS) == [SENT] * 3
    assert (discord.messages[5:], len(discord.over_limit)) == (PARTS, 1)


@pytest.mark.parametrize(
    ("kind", "status", "reason"),
    [
        ("timeout", "unsure", "Look in the channel"),
        ("dropped", "unsure", "Look in the channel"),
        ("server-error", "unsure", "HTTP 502"),
        ("unreachable", "unsent", "could not be reached"),
        ("untrusted", "unsent", "certificate"),
        ("redirect", "unsent", "redirect"),
        ("deleted", "unsent", "deleted"),
        ("long-limit", "unsent", "Wait 5 minutes"),
    ],
)
def test_a_failure_is_not_retried_and_holds_back_the_rest(discord, kind, status, reason):
    discord.fail_next(kind, after=1)
    deliveries = send(ADDRESS, PARTS)
    assert statuses(deliveries) == ["sent", status, "unsent"]
    assert reason in deliveries[1].reason
    assert "in order" in deliveries[2].reason
    assert (len(discord.requests), discord.sleeps) == (2, [])
    assert discord.messages == PARTS[: 2 if kind == "timeout" else 1]


@pytest.mark.parametrize(
    ("body", "header", "wait"),
    [
        ({"retry_after": 1.25}, "2", 1.25),
        (b"<html>Slow down</html>", "3", 3),
        (b"\xff\xfe\xfd", "soon", 2),
        (b"[" * 5000, "nan", 2),
        ([], "-1", 2),
        ({"retry_after": True}, "inf", 2),
        ({"retry_after": {}}, "Tue, 29 Dec 2026 10:00:00 GMT", 2),
        ({"retry_after": 10**400}, "4", 4),
    ],
    ids=range(8),
)
def test_a_429_is_waited_out_whatever_it_says(discord, body, header, wait):
    discord.answer_next(429, body, {"retry-after": header})
    assert send(ADDRESS, ["one"]) == [SENT]
    assert (discord.messages, discord.sleeps) == (["one"], [wait])


@pytest.mark.parametrize(("wait", "words"), [(16.2, "17 seconds"), (1e300, "24 hours")])
def test_a_wait_that_does_not_fit_is_told(discord, wait, words):
    discord.answer_next(429, {"retry_after": wait})
    assert f"Wait {words}," in send(ADDRESS, ["one"])[0].reason


def test_endless_429s_are_given_up(discord):
    for _ in range(MOST_TRIES + 1):
        discord.answer_next(429, {"retry_after": 0})
    assert statuses(send(ADDRESS, ["one"])) == ["unsent"]
    assert len(discord.requests) == MOST_TRIES


def test_a_long_wait_for_the_bucket_spares_the_next_request(discord):
    discord.answer_next(200, {}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "60"})
    first, second = send(ADDRESS, ["one", "two"])
    assert (first, second.status, len(discord.requests)) == (SENT, "unsent", 1)
    assert "60 seconds" in second.reason


def test_a_slow_discord_gets_no_more_than_the_budget(discord):
    discord.latency = 3
    deliveries = send(ADDRESS, ["part"] * 8)
    assert statuses(deliveries) == ["sent"] * 6 + ["unsent"] * 2
    assert "time ran out" in deliveries[6].reason
    assert discord.now <= BUDGET_SECONDS


def test_a_wrong_token_is_told_from_an_unknown_webhook():
    assert "token" in send(ADDRESS + "x", ["one"])[0].reason
    assert "deleted" in send(ADDRESS.replace(WEBHOOK, "9" * 18), ["one"])[0].reason


def test_a_forum_needs_a_thread(discord):
    discord.forum = True
    assert "thread_id" in send(ADDRESS, ["one"])[0].reason
    assert send(f"{ADDRESS}?thread_id={'9' * 18}", ["one"]) == [SENT]


def test_discords_own_words_are_never_shown(discord):
    discord.answer_next(400, {"message": ADDRESS, "code": [ADDRESS]})
    assert send(ADDRESS, ["one"]) == [Delivery("unsent", "Discord refused it (HTTP 400).")]


@pytest.mark.parametrize(
    ("address", "parts"),
    [(ADDRESS.replace("discord.com", "example.invalid"), PARTS), (ADDRESS, [])],
)
def test_what_cannot_be_posted_makes_no_request(discord, address, parts):
    assert statuses(send(address, parts)) == ["unsent"] * len(parts)
    assert discord.requests == []


def test_nothing_is_sent_inside_a_transaction(discord, db):
    with transaction.atomic(), pytest.raises(RuntimeError, match="transaction"):
        send(ADDRESS, PARTS)
    assert discord.requests == []


def test_an_error_report_does_not_hold_the_token(monkeypatch):
    def broken(target, body, seconds):
        raise ZeroDivisionError

    monkeypatch.setattr(client, "post", broken)
    with pytest.raises(ZeroDivisionError) as caught:
        send(ADDRESS, PARTS)
    report = ExceptionReporter(None, caught.type, caught.value, caught.tb).get_traceback_html()
    assert "deliver" in report
    assert TOKEN not in report


def test_the_stand_in_serves_another_thread(discord):
    with ThreadPoolExecutor(1) as server:
        assert server.submit(send, ADDRESS, PARTS).result() == [SENT] * 3
    assert discord.messages == PARTS


def test_the_stand_in_catches_a_careless_client(discord, db):
    def post(content):
        body = json.dumps({"content": content}).encode()
        return discord.post(ADDRESS, body, 1).status

    contents = ["", "😀" * 1001, "@here", "four", "five", "six"]
    assert list(map(post, contents)) == [400, 400, 204, 204, 204, 429]
    assert (discord.pings, len(discord.in_transaction)) == (["@here"], 6)
