"""In a hidden campaign, a pause for dice tells a player nothing that they are not asked."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from campaigns.core.secrets import PlayersScene
from campaigns.models import random_id
from campaigns.sheet import views
from rules.actions.correction import Correct, Course
from rules.actions.maps import Put, SaveZones
from rules.actions.time import Group, Spend
from rules.dice.expressions import parse_dice
from rules.space.maps import Spot, Zone
from rules.units.clock import DAY, HOUR
from tests.site.screen import Screen
from tests.table import HTMX, text_of

pytestmark = pytest.mark.database


def answer(table, face):
    (ask,) = table.scene.owed
    table.post("answer", entry=table.scene.last_entry.pk, **{f"die-{ask.id}": face})


def test_a_token_stays_put_until_its_player_is_asked_to_roll(ground_zero):
    def seen():
        scene = PlayersScene(table.campaign)
        (ask,) = scene.owed
        return ask.purpose, scene.world.characters[ask.who].position(scene.clock).at[0] > 0

    table, behzed = ground_zero, ground_zero.who("Behzed")
    table.configure(hidden=True, dice="players", type_all=True)
    table.add_map()
    table.do(
        SaveZones(
            (Zone(random_id(), "Pit", "area", "high", table.map, centre=(400, 9), radius=50),)
        )
    )
    table.do(Put(behzed, Spot(table.map, (0, 9))))
    table.post("walk", who=behzed, path="900,9")
    assert seen() == ("creep", False)
    answer(table, 1)
    assert seen() == ("save", True)
    answer(table, 1)
    assert seen() == ("incubation", True)


def test_secret_rolls_cannot_be_promised_while_a_player_is_being_asked(ground_zero):
    ground_zero.configure(hidden=True, dice="players")
    ground_zero.expose("Behzed", "moderate", 12)
    assert not Screen(ground_zero.client, ground_zero.url("dashboard")).offers("secret")
    assert "asked on their sheet" in ground_zero.dashboard()
    assert "Dice are still owed" in text_of(ground_zero.post("secret", on=1))
    assert not ground_zero.campaign.secret_rolls


@pytest.mark.django_db(transaction=True)
def test_a_sheet_shows_one_instant_though_the_gm_acts_meanwhile(ground_zero, monkeypatch):
    def act():
        ground_zero.do(Correct(ground_zero.ids["Behzed"], numbers={"damage": 5}))
        connection.close()

    def interrupted(*arguments):
        row = fetch(*arguments)
        with ThreadPoolExecutor() as pool:
            pool.submit(act).result()
        return row

    fetch = views.character_as_player
    monkeypatch.setattr(views, "character_as_player", interrupted)
    page = ground_zero.client.get(ground_zero.sheet_url("Behzed"))
    assert (page.context["sheet"]["gauge"].value, ground_zero["Behzed"].con) == (14, 9)


def test_a_player_keeps_their_roll_while_later_damage_is_owed(ground_zero, sign_in, player):
    table, behzed = ground_zero, ground_zero.ids["Behzed"]
    table.expose("Behzed", "moderate", 12, save=[15])
    table.do(Correct(behzed, course=Course("mild", HOUR)))
    table.do(Correct(table.ids["Mira"], course=Course("high", 2 * HOUR, incubating=True)))
    table.configure(hidden=True, dice="players", type_all=True)
    table.post("wait", rounds=DAY)
    roll = {"key": "k", "entry": table.scene.last_entry.pk, f"die-{behzed}.save.1": 20}
    page = sign_in(player).post(table.sheet_url("Behzed") + "do/answer/", roll, headers=HTMX)
    assert [(ask.who, ask.purpose) for ask in table.scene.owed] == [(table.ids["Mira"], "damage")]
    assert page.context["landing"].natural == 20
    shown = page.context["sheet"]
    assert (shown["clock"], shown["companions"]) == ("Day 1, 01:01", [("Mira", "looks well")])


def test_a_players_clock_does_not_go_back_to_a_danger_that_nobody_felt(ground_zero):
    table, (behzed, mira) = ground_zero, ground_zero.who()
    table.do(Correct(behzed, numbers={"damage": 9}))
    table.do(Correct(mira, course=Course("mild", HOUR // 2)))
    table.configure(hidden=True, dice="players", type_all=True)
    table.do(Spend((Group((behzed,), 100, "severe"), Group((mira,), 3 * DAY, rest="bed"))))
    while table.campaign.clock <= HOUR // 2:
        ask = table.scene.owed[0]
        face = 19 if ask.who == mira else len(parse_dice(ask.dice).sides)
        table.answer(table.scene.name(ask.who), face)
    assert PlayersScene(table.campaign).clock == HOUR // 2
