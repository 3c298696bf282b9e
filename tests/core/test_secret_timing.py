"""In twin campaigns, a player's waiting requests return for the same reasons, and for no secret."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from campaigns.core.polling import NothingNew, campaign_watch
from radsite.holding import HeldPolls
from rules.actions.correction import Correct
from rules.actions.time import Group, Spend, Wait
from rules.units.clock import HOUR
from tests.polling import Poll, answered, serving_test_database

pytestmark = [pytest.mark.slow, pytest.mark.database]


def waiting(server, twin):
    pages = twin.live_pages() | {"owing": "/owing/"}
    return {name: Poll(server, twin.client, page) for name, page in pages.items()}


def test_no_secret_ends_a_waiting_request(real_server, twins):
    both = twins("ground-zero", dice="gm")
    plain, secret = both.plain, both.secret
    for table in (plain, secret):
        table.add_map()
        table.share_map()
        table.place((100, 100))
    polls = [waiting(real_server, twin) for twin in both.twins]
    every_poll = [poll for pages in polls for poll in pages.values()]
    behzed = secret.ids["Behzed"]
    stay = Spend((Group(secret.who("Behzed"), 12, "moderate"), Group(secret.who("Mira"), HOUR)))
    for do_in_secret in (
        lambda: secret.do(Correct(behzed, "It is in the water", numbers={"creep": 9})),
        lambda: secret.post("notes", character=behzed, notes="Doomed"),
        lambda: secret.add_zone("Pit", "severe", centre=(800, 300), radius=50),
        secret.undo,
        lambda: secret.do(stay),
    ):
        revision = secret.campaign.revision
        do_in_secret()
        assert secret.campaign.revision > revision
        assert not answered(*every_poll)
    secret.answer("Behzed", 20)
    plain.do(Wait(HOUR))
    for pages in polls:
        assert [pages[name].answer().status for name in ("sheet", "map", "screen")] == [200] * 3
        assert not answered(pages["owing"])


def test_secrets_do_not_put_off_the_end_of_the_wait(transactional_db, twins, tmp_path):
    both = twins("ground-zero")
    secret = both.secret
    env = {"DJANGO_SETTINGS_MODULE": "tests.radsite.impatient_settings"}
    with serving_test_database(tmp_path, env=env) as server:
        poll = Poll(server, both.twins[1].client, secret.sheet_url("Behzed"))
        for number in count():
            secret.post("notes", character=secret.ids["Behzed"], notes=f"Doomed {number}")
            if answered(poll) or number == 30:
                break
        assert (poll.answer().status, number < 30) == (204, True)


def test_a_page_that_is_being_drawn_again_does_not_put_it_off(transactional_db):
    async def ask_again():
        asked.append(True)
        polls.close()
        await asyncio.Future()

    asked = []
    polls = HeldPolls()
    nothing = NothingNew(campaign_watch("gone", 1))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(asyncio.run, polls.hold(nothing, ask_again)).result()
    assert (answer, asked) == (nothing, [True])
