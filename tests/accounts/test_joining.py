from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from campaigns.models import Character, Link, User
from tests.table import text_of

pytestmark = pytest.mark.database


def holder(table, name):
    return Character.objects.get(pk=table.ids[name]).player


def test_a_preview_changes_nothing(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    before = (User.objects.count(), ground_zero.campaign.revision)
    assert client.head(link).status_code == 200
    assert "Play Mira in Ashfall" in text_of(client.get(link))
    assert (User.objects.count(), ground_zero.campaign.revision) == before
    assert client.get(ground_zero.sheet_url("Mira")).status_code == 302


def test_joining_lands_on_the_sheet_with_no_password(ground_zero, link_for, client):
    link, revision = link_for(ground_zero, "Mira"), ground_zero.campaign.revision
    assert client.post(link, {"name": "<b>Sam"}).url == ground_zero.sheet_url("Mira")
    assert client.get(ground_zero.sheet_url("Mira")).status_code == 200
    assert client.get(ground_zero.sheet_url("Behzed")).status_code == 404
    assert not holder(ground_zero, "Mira").has_usable_password()
    assert ground_zero.campaign.revision > revision
    assert "Played by <b>Sam" in text_of(ground_zero.client.get(ground_zero.url("people")))


def test_too_long_a_name_is_kept_and_spends_nothing(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    assert b"x" * 41 in client.post(link, {"name": "x" * 41}).content
    assert client.post(link).status_code == 302


def test_one_account_holds_characters_in_several_campaigns(ground_zero, fifth, link_for, client):
    client.post(link_for(ground_zero, "Mira"))
    client.post(link_for(fifth, "Ada"))
    assert holder(ground_zero, "Mira") == holder(fifth, "Ada") is not None


def test_a_used_link_leads_only_its_user_to_the_sheet(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    client.post(link)
    assert client.get(link).url == ground_zero.sheet_url("Mira")
    assert Client().post(link).status_code == ground_zero.client.post(link).status_code == 404


def test_a_double_tap_joins_once_even_if_the_first_answer_is_lost(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    second, late, stranger = Client(), Client(), Client()
    client.get(link)
    stranger.get(link)
    second.cookies, late.cookies = deepcopy(client.cookies), deepcopy(client.cookies)
    client.post(link)
    assert second.get(link).status_code == stranger.post(link).status_code == 404
    assert second.post(link, follow=True).context["user"] == holder(ground_zero, "Mira")
    Link.objects.update(used=timezone.now() - timedelta(minutes=2))
    assert late.post(link).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_of_people_racing_for_a_link_one_wins(ground_zero, link_for):
    link, accounts = link_for(ground_zero, "Mira"), User.objects.count()

    def tap(_):
        try:
            return Client().post(link).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(tap, range(4))) == [302, 404, 404, 404]
    assert User.objects.count() == accounts + 1


@pytest.mark.parametrize("name", ["Mira", None])
def test_a_gm_who_tries_a_link_does_not_use_it_up(ground_zero, link_for, client, name):
    link = link_for(ground_zero, name)
    assert "still unused" in text_of(ground_zero.client.post(link))
    assert client.post(link).status_code == 302


def test_a_reissue_moves_the_sheet_and_not_the_account(
    ground_zero, fifth, link_for, client, player, sign_in
):
    client.post(link_for(ground_zero, "Behzed"))
    assert client.get(ground_zero.sheet_url("Behzed")).status_code == 200
    assert client.get(fifth.sheet_url("Steven")).status_code == 404
    old_phone = sign_in(player)
    assert old_phone.get(ground_zero.sheet_url("Behzed")).status_code == 404
    assert old_phone.get(ground_zero.url("rules")).status_code == 404
    assert old_phone.get(fifth.sheet_url("Steven")).status_code == 200


def test_an_expired_link_is_dead(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    Link.objects.update(expires=timezone.now())
    assert "no longer works" in text_of(client.post(link))
    assert holder(ground_zero, "Mira") is None


def test_a_link_to_an_undone_character_is_dead(ground_zero, link_for, client):
    link = link_for(ground_zero, "Mira")
    Character.objects.filter(pk=ground_zero.ids["Mira"]).update(in_play=False)
    assert client.post(link).status_code == 404


@pytest.mark.parametrize("route", ["invite", "reset"])
def test_a_player_link_is_no_other_kind_of_link(ground_zero, link_for, client, route):
    assert client.get(link_for(ground_zero, "Mira").replace("join", route)).status_code == 404


def test_a_joined_account_cannot_start_campaigns(ground_zero, link_for, client):
    client.post(link_for(ground_zero, "Mira"))
    assert "New campaign" not in text_of(client.get("/"))
    campaign = {"name": "Mine", "ruleset": ground_zero.campaign.ruleset_id, "dice": "app"}
    assert client.post("/", campaign).status_code == 403
    assert client.post("/example/ground-zero/").status_code == 403
    assert holder(ground_zero, "Mira").memberships.count() == 1
