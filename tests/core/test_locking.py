"""An action is worked out before the lock is taken, and again if somebody else got in first."""

import random
from dataclasses import replace
from itertools import count

import pytest
from django.db import connection

from campaigns.core.commit import play, transactions
from campaigns.core.commit.transactions import Submission
from campaigns.core.registry import all_forms
from campaigns.models import Event, Receipt
from rules.actions.time import Group, Spend, Wait
from rules.engine import play as engine
from rules.engine import play as rehearsal
from tests.site.moves import Moves
from tests.table import HTMX, filled_in, soup_of, text_of, values_of
from tests.threads import elsewhere

pytestmark = [pytest.mark.database, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def meanwhile(monkeypatch):
    """Has somebody else act while each of the next runs of the engine is under way."""
    waiting, run, is_busy = [], engine.run, False

    def interrupted(game, action):
        nonlocal is_busy
        if waiting and not is_busy:
            is_busy = True
            elsewhere(waiting.pop(0))
            is_busy = False
        return run(game, action)

    monkeypatch.setattr(engine, "run", interrupted)
    return lambda *acts: waiting.extend(acts)


def test_the_engine_never_runs_under_the_lock(fifth, monkeypatch):
    under_lock, run = [], engine.run

    def watched(game, action):
        under_lock.append(connection.in_atomic_block)
        return run(game, action)

    fifth.add_map()
    fifth.configure(dice="gm")
    for module in (engine, rehearsal):
        monkeypatch.setattr(module, "run", watched)
    pit = {"name": "Pit", "kind": "area", "level": "lightly-irradiated", "on": 1, "notes": "Deep"}
    steps = (
        lambda: fifth.post("zone", shape="100,0", radius="40", **pit),
        lambda: fifth.post("place", who=fifth.who(), at="0,0"),
        lambda: fifth.tap("walk", who=fifth.who(), path="600,0"),
        lambda: fifth.answer("Ada", 20),
        fifth.share_map,
        lambda: fifth.answer("Steven", 20),
        lambda: fifth.cast("detect-radiation", "Ada"),
    )
    for step in steps:
        under_lock.clear()
        revision = fifth.campaign.revision
        step()
        assert (fifth.campaign.revision > revision, set(under_lock)) == (True, {False})
    assert fifth.campaign.zone_set.get().notes == "Deep"


def test_changes_outside_the_game_are_written(fifth):
    steven, spell = fifth.ids["Steven"], fifth.campaign.spells.first().pk
    fifth.configure(hidden=True)
    fifth.post("notes", character=steven, notes="Coughs")
    fifth.post("diagnose", character=steven, on=1)
    fifth.post("secret", on=1)
    fifth.post("known", character=steven, known=[spell])
    ask = {"key": "k", "spell": spell}
    fifth.client.post(f"{fifth.sheet_url('Steven')}do/ask/", ask, headers=HTMX)
    row = fifth.scene.row(steven)
    assert (row.notes, row.diagnosed, row.requests[0]["spell"]) == ("Coughs", True, spell)
    assert fifth.campaign.secret_rolls


def test_a_change_in_between_is_not_lost(ground_zero, meanwhile):
    meanwhile(lambda: ground_zero.add("Late"), lambda: ground_zero.do(Wait(7)))
    assert ground_zero.post("wait", rounds=10).status_code == 200
    assert (ground_zero.campaign.clock, ground_zero["Late"].name) == (17, "Late")
    assert ground_zero.scene.last_entry.started == 7


def test_a_form_is_checked_again_once_it_is_overtaken(ground_zero, meanwhile):
    ground_zero.configure(dice="gm")
    ground_zero.expose("Mira", "moderate", 12)
    meanwhile(lambda: ground_zero.answer("Mira", 19))
    assert play.TOO_LATE in text_of(ground_zero.answer("Mira", 2))
    assert ground_zero["Mira"].sickness is None


def test_a_tap_that_its_own_repeat_overtakes_counts_once(ground_zero, meanwhile):
    meanwhile(lambda: ground_zero.post("wait", rounds=10, key="same"))
    assert "Already done" in text_of(ground_zero.post("wait", rounds=10, key="same"))
    assert ground_zero.campaign.clock == 10


def test_an_overtaken_action_keeps_its_dice(ground_zero, meanwhile):
    faces = count(15)
    submission = replace(Submission(ground_zero.id), roller=lambda *_: next(faces))
    meanwhile(lambda: ground_zero.do(Wait(1)))
    entry = play.perform(submission, Spend((Group(ground_zero.who("Mira"), 12, "moderate"),)))
    assert (entry.started, Event.objects.get(kind="save").data["check"]["faces"]) == (1, [15])


@pytest.mark.parametrize(("quick", "own_rounds"), [(60, 10), (-1, 0)])
def test_only_quick_work_ends_under_the_lock(
    ground_zero, meanwhile, monkeypatch, quick, own_rounds
):
    monkeypatch.setattr(transactions, "QUICK", quick)
    receipts = Receipt.objects.count()
    meanwhile(*[lambda: ground_zero.do(Wait(1))] * transactions.TRIES)
    refused = transactions.KEPT_CHANGING in text_of(ground_zero.post("wait", rounds=10))
    assert (refused, ground_zero.campaign.clock) == (
        not own_rounds,
        transactions.TRIES + own_rounds,
    )
    assert Receipt.objects.count() - receipts == transactions.TRIES + (0 if refused else 1)


def test_a_zones_notes_are_saved_by_themselves(fifth):
    zone = fifth.add_zone("Pit", "lightly-irradiated")
    cursor, sent = fifth.campaign.cursor, filled_in(fifth.open("zone", zone=zone))
    assert fifth.post("zone", **sent | {"notes": "Deep"}).status_code == 200
    assert (fifth.campaign.zone_set.get().notes, fifth.campaign.cursor) == ("Deep", cursor)


@pytest.mark.slow
def test_no_form_writes_before_it_has_the_lock(fifth):
    """Other tests run inside a transaction, where there is no snapshot to write in by mistake."""
    fifth.add_map()
    fifth.place((0, 0))
    zone = fifth.add_zone("Pit", "lightly-irradiated", centre=(0, 0), radius=9)
    about, dice = {"character": fifth.ids["Ada"], "zone": zone}, random.Random(0)
    for slug in all_forms():
        # Sent back untouched, a form may have no action to play, and take another path.
        untouched = soup_of(fifth.open(slug, **about)).select_one("form.tool")
        if untouched:
            assert fifth.post(slug, **values_of(untouched)).status_code < 500, slug
        assert fifth.post(slug, **Moves(fifth, dice).fill(slug)).status_code < 500, slug
