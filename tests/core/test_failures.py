"""A fault in drawing a page takes no game down, and tells no lie about it."""

import logging

import pytest
from django.db import OperationalError

from campaigns.core.commit import play
from campaigns.core.presenters import odds
from campaigns.dashboard import views
from campaigns.sheet import views as sheet
from rules.actions.time import Wait
from rules.mechanics.disease.odds import Patient
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import HTMX, Table, text_of
from tests.threads import elsewhere

pytestmark = pytest.mark.database


def test_a_pause_for_the_last_passs_damage_is_drawn_and_imported(gm):
    table = Table(gm, "ground-zero")
    table.add("Ada", con=16, save=5)
    table.expose("Ada", "lethal", 1, creep=[1], save=[2], incubation=[1])
    table.do(Wait(600), damage=[1])
    table.configure(dice="gm", type_all=True)
    table.post("pass", who=table.who(), time="7 days", rest="night")
    for face in (20, 1, 20):
        response = table.answer("Ada", face)
    assert "over once its last damage is rolled" in text_of(response)
    assert scene_of(imported(exported(table.campaign), gm)).owed
    assert "Dice are still owed" in table.preview("expose", who=table.who(), level="low", span=1)
    assert "recovers" in text_of(table.answer("Ada", 1))


def test_a_failed_forecast_is_logged_and_shown_as_no_odds(ground_zero, monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("campaigns"), "propagate", True)
    monkeypatch.setattr(Patient, "odds", lambda *_: 1 / 0)
    ground_zero.expose("Mira", "moderate", 12, save=[2], incubation=[1, 2, 3])
    stay = {"who": ground_zero.who(), "level": "high", "span": 10}
    assert "no odds" in ground_zero.dashboard()
    assert "no odds" in ground_zero.odds("expose", **stay)
    assert "no odds" in text_of(ground_zero.client.get(ground_zero.url("rules")))
    assert {record.exc_info[0] for record in caplog.records} == {ZeroDivisionError}
    assert odds.NO_ODDS in ground_zero.odds("limit", of="death", risk=5, **stay)


def test_a_failure_after_the_commit_does_not_say_that_nothing_changed(ground_zero, monkeypatch):
    def fail(*_, **__):
        raise OperationalError

    monkeypatch.setattr(views, "render_dashboard", fail)
    response = ground_zero.post("wait", rounds=10)
    assert (response.status_code, ground_zero.campaign.clock) == (503, 10)
    assert "nothing was changed" not in response["Radsite-Failure"] + text_of(response)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rounds", [1, "refused"])
def test_a_posts_answer_shows_one_instant_though_another_gm_acts(ground_zero, monkeypatch, rounds):
    def interrupted(request, scene, *more, **options):
        assert scene.world.party
        elsewhere(undo_two)
        return draw(request, scene, *more, **options)

    def undo_two():
        for _ in range(2):
            play.undo(ground_zero.submission(), ground_zero.scene.last_entry.pk)

    draw = views.render_dashboard
    monkeypatch.setattr(views, "render_dashboard", interrupted)
    assert "Mira" in text_of(ground_zero.post("wait", rounds=rounds))


@pytest.mark.django_db(transaction=True)
def test_a_players_answer_shows_one_instant_though_the_gm_acts(ground_zero, monkeypatch):
    def interrupted(request, row, **extras):
        elsewhere(lambda: ground_zero.add("Late"))
        return draw(request, row, **extras)

    draw = sheet._render
    monkeypatch.setattr(sheet, "_render", interrupted)
    url = ground_zero.sheet_url("Behzed") + "do/withdraw/"
    assert "Late" not in text_of(ground_zero.client.post(url, {"key": "k"}, headers=HTMX))
