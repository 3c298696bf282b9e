"""On SQLite, or on PostgreSQL when DATABASE_URL is set."""

import itertools
import os
import queue
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Barrier

import pytest

from tests.radsite.live_site import DONE, live_site

CLIENTS = 8
ACTIONS = 1000
KILLS = 20
BUSY = 503
pytestmark = [
    pytest.mark.slow,
    pytest.mark.database,
    pytest.mark.skipif(
        not hasattr(os, "killpg"), reason="Stops and kills a process group, which Windows lacks."
    ),
]


@pytest.fixture
def site(tmp_path):
    with live_site(tmp_path) as site:
        yield site


def send_until_done(site, number):
    """A busy database asks for another try, and a person would give it one."""
    status = next((s for _ in range(5) if (s := site.send(number)) != BUSY), BUSY)
    assert status in DONE, site.form(number)


def test_each_action_of_many_clients_counts_once_however_often_it_is_sent(site):
    together, numbers = Barrier(CLIENTS, timeout=120), range(1, ACTIONS + 1)
    shared, own = numbers[:24], numbers[24:]

    def client(index):
        dice, mine = random.Random(index), own[index::CLIENTS]
        for turn, number in enumerate(mine):
            if turn % 5 == 0 and turn // 5 < len(shared):
                together.wait()
                send_until_done(site, shared[turn // 5])
            send_until_done(site, number)
            if dice.random() < 0.1:
                send_until_done(site, dice.choice(mine[: turn + 1]))

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))
    assert sorted(site.audit()) == list(numbers)


def play_until_cut_off(site, numbers, answers):
    """Returns the number of the form that got no answer."""
    while True:
        number = next(numbers)
        try:
            answers.put((number, site.send(number)))
        except (OSError, HTTPException):
            return number


def freeze_in_a_transaction(site):
    """A stopped server cannot commit, so what is open now is still open when it is killed."""
    for _ in range(10_000):
        if site.db.is_writing():
            site.signal(signal.SIGSTOP)
            time.sleep(0.05)
            if site.db.is_writing():
                return
            site.signal(signal.SIGCONT)
        time.sleep(0.002)
    pytest.fail("The server was never seen inside a transaction.")


def kill_during_play(site, numbers, moment):
    """Returns the numbers that were acknowledged, and those left in doubt."""
    answers = queue.Queue()
    with ThreadPoolExecutor(2) as pool:
        clients = [pool.submit(play_until_cut_off, site, numbers, answers) for _ in range(2)]
        try:
            first = answers.get(timeout=60)
            moment()
        finally:
            site.kill()
    statuses = dict([first, *answers.queue])
    assert set(statuses.values()) <= set(DONE)
    return set(statuses), {client.result() for client in clients}


def test_a_killed_server_loses_nothing_that_it_acknowledged(site):
    dice, numbers, acknowledged = random.Random(1), itertools.count(1), set()
    moments = (lambda: freeze_in_a_transaction(site), lambda: time.sleep(dice.random() / 20))
    for kill in range(KILLS):
        answered, in_doubt = kill_during_play(site, numbers, moments[kill % 2])
        acknowledged |= answered
        site.start()
        journal = site.audit()
        assert len(journal) == len(set(journal))
        assert acknowledged <= set(journal) <= acknowledged | in_doubt
        site.wait()
        for number in in_doubt:
            send_until_done(site, number)
        acknowledged |= in_doubt
    assert sorted(site.audit()) == sorted(acknowledged)
