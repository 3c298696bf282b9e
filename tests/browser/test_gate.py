"""A request that outlives its browser ends before the database is emptied."""

import time
from threading import Event

import pytest
from django.core.signals import request_started


@pytest.fixture
def slow_request(transactional_db):
    """Holds up the server's requests, and checks that none is left when the browsers have gone."""
    began, ended = Event(), Event()

    def hold_up(**kwargs):
        began.set()
        time.sleep(1)
        ended.set()

    request_started.connect(hold_up)
    yield began
    request_started.disconnect(hold_up)
    assert ended.is_set()


def test_a_request_left_behind_by_a_browser_ends_with_its_test(slow_request, visit, live_server):
    visit().page.evaluate("address => { location.href = address }", live_server.url)
    assert slow_request.wait(10)
