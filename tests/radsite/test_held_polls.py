"""When a waiting poll returns, on a real server of two workers."""

import os
import re
import signal
import sys
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from campaigns.accounts import seats
from campaigns.models import Campaign, Character, User
from rules.actions.time import Wait
from tests.polling import Poll, answered, poll_address, serving_test_database
from tests.server import workers_of
from tests.table import PASSWORD, Table

pytestmark = [pytest.mark.slow, pytest.mark.database]


@pytest.fixture
def table(real_server, gm, player):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=14, save=2, player=player)
    return table


@pytest.fixture
def phone(table, player, sign_in):
    return sign_in(player)


@pytest.fixture
def sheet(real_server, table, phone):
    poll = Poll(real_server, phone, table.sheet_url("Behzed"))
    assert not answered(poll)
    return poll


def test_every_page_waits_for_its_own_campaign(real_server, table, phone, gm):
    sheet = table.sheet_url("Behzed")
    screen = table.screen_url()
    polls = [
        Poll(real_server, table.client, table.url("dashboard")),
        Poll(real_server, phone, sheet),
        Poll(real_server, phone, f"{sheet}map/"),
        Poll(real_server, Client(), screen),
    ]
    unmoved = [
        Poll(real_server, phone, "/owing/"),
        Poll(real_server, table.client, table.url("people")),
    ]
    Table(gm, "ground-zero").do(Wait(10))
    assert not answered(*polls, *unmoved)
    table.do(Wait(70))
    for poll in polls:
        assert "00:07" in poll.answer().text
    assert not answered(*unmoved)


def test_a_poll_may_ask_not_to_wait(real_server, table, phone):
    poll = Poll(real_server, phone, table.sheet_url("Behzed"), Prefer="wait=0")
    assert poll.answer().status == 204


def test_another_page_learns_that_a_roll_is_owed(real_server, table, phone):
    table.configure(dice="players")
    poll = Poll(real_server, phone, "/owing/")
    assert not answered(poll)
    table.expose("Behzed", "moderate", 12)
    assert "has a roll to make" in poll.answer().text


def test_a_player_with_no_character_is_sent_to_their_new_one(real_server, table, phone, player):
    seats.assign_player(table.id, table.ids["Behzed"], None)
    poll = Poll(real_server, phone, table.url("waiting"))
    assert not answered(poll)
    seats.assign_player(table.id, table.ids["Behzed"], player)
    assert poll.answer().headers["HX-Redirect"] == table.sheet_url("Behzed")


def test_the_players_page_follows_links_and_names(real_server, table, phone):
    def news_of(client, url, **form):
        poll = Poll(real_server, table.client, table.url("people"))
        assert not answered(poll)
        client.post(url, form)
        return poll.answer().text

    assert "/join/" in news_of(table.client, table.url("issue-link"))
    assert "/join/" not in news_of(table.client, table.url("revoke-link"))
    assert "Noor" in news_of(phone, "/account/name/", name="Noor")


@pytest.mark.parametrize(
    "lose",
    [
        lambda table, player: seats.remove_member(player.memberships.get()),
        lambda table, player: seats.assign_player(table.id, table.ids["Behzed"], None),
        lambda table, player: Campaign.objects.filter(pk=table.id).delete(),
    ],
    ids=["removed", "unseated", "campaign deleted"],
)
def test_losing_the_seat_ends_it(table, sheet, player, lose):
    lose(table, player)
    assert not Character.objects.filter(player=player)
    assert sheet.answer().status == 404


def test_a_revoked_screen_ends_it(real_server, table):
    poll = Poll(real_server, Client(), table.screen_url())
    assert not answered(poll)
    seats.revoke_screen(table.campaign)
    assert poll.answer().status == 404


def test_a_closed_account_ends_it(sheet, player):
    User.objects.filter(pk=player.pk).update(is_active=False)
    assert sheet.answer().headers["HX-Redirect"].startswith("/login/")


def test_signing_out_ends_it(sheet, phone):
    phone.logout()
    assert sheet.answer().status == 204


def test_a_new_password_in_another_tab_ends_it_and_leaves_the_new_cookie_alone(sheet, phone):
    new = "a-thicker-lead-apron"
    form = {"username": "noor", "current": PASSWORD, "password1": new, "password2": new}
    assert phone.post("/account/", form).status_code == 302
    answer = sheet.answer()
    assert (answer.status, answer.headers["Set-Cookie"]) == (204, None)


@pytest.mark.skipif(sys.platform != "linux", reason="Counts threads in /proc.")
def test_waiting_takes_no_thread_and_holds_nobody_up(real_server, table, phone):
    page = table.sheet_url("Behzed")
    polls = [Poll(real_server, phone, page) for _ in range(150)]
    assert Poll(real_server, phone, page, Prefer="wait=0").answer().status == 204
    assert not answered(*polls)
    for worker in workers_of(real_server):
        status = Path(f"/proc/{worker}/status").read_text()
        assert int(re.search(r"Threads:\s*(\d+)", status)[1]) < 40
    table.do(Wait(70))
    assert {poll.answer().status for poll in polls} == {200}


@pytest.mark.skipif(sys.platform == "win32", reason="Sends a signal.")
def test_stopping_the_server_lets_them_go(table, phone, tmp_path):
    with serving_test_database(tmp_path) as server:
        poll = Poll(server, phone, table.sheet_url("Behzed"))
        assert Poll(server, phone, "/owing/", Prefer="wait=0").answer().status == 204
        assert not answered(poll)
        os.kill(server.pid, signal.SIGTERM)
        assert poll.answer().status == 204


def test_only_the_dashboard_says_that_it_may_be_slow(real_server, table, phone):
    def may_be_slow(client, page):
        return client.get(poll_address(real_server, client, page)).may_be_slow

    assert may_be_slow(table.client, table.url("dashboard"))
    assert not may_be_slow(phone, table.sheet_url("Behzed"))


def test_a_poll_that_follows_news_ends_when_its_sign_in_does(table, phone, tmp_path):
    with serving_test_database(tmp_path) as server:
        page = table.sheet_url("Behzed")
        poll = Poll(server, phone, page)
        table.do(Wait(70))
        assert poll.answer().status == 200
        poll = Poll(server, phone, page)
        Session.objects.all().delete()
        assert poll.answer().status in (200, 204)
        poll.send()
        assert poll.answer().headers["HX-Redirect"].startswith("/login/")
