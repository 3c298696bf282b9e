"""The table's screen and its link."""

import json

import pytest
from django.test import Client

from campaigns.accounts import seats
from campaigns.maps.pictures import path_of
from campaigns.models import Map, Membership
from tests.archives import exported, imported
from tests.table import HTMX, soup_of, text_of


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((0, 300))
    Map.objects.update(picture="drawn.webp")
    path_of("drawn.webp").parent.mkdir(exist_ok=True)
    path_of("drawn.webp").touch()
    return ground_zero


def picture_on(page):
    return json.loads(soup_of(page).select_one("#drawing")["data-drawing"])["frame"]["picture"]


def test_anyone_with_the_link_sees_what_the_whole_table_knows(table):
    table.configure(dice="players")
    table.give_counter("Mira")
    table.expose("Behzed", "high", 12)
    shown = text_of(Client().get(table.screen_url()))
    assert "Day 1, 00:01 Waiting for Behzed to roll." in shown
    assert "Quiet Mira’s Geiger counter" in shown
    assert "Behzed looks wellMira looks well" in shown
    assert "DC" not in shown


def test_it_names_nobody_whose_dice_the_gm_rolls(table):
    table.configure(dice="gm")
    table.expose("Behzed", "high", 12)
    assert "Waiting" not in text_of(Client().get(table.screen_url()))


def test_its_poll_is_empty_until_what_it_shows_changes(table):
    url, tv = table.screen_url(), Client()
    seen = {"seen": soup_of(tv.get(url)).select_one("#board")["data-seen"]}
    table.post("notes", character=table.ids["Mira"], notes="A traitor")
    assert tv.get(f"{url}poll/", seen, headers=HTMX).status_code == 204
    table.post("wait", rounds=600)
    assert "Day 1, 01:00" in text_of(tv.get(f"{url}poll/", seen, headers=HTMX))


def test_a_second_tap_keeps_the_link_and_revoking_ends_it(table):
    url, tv = table.screen_url(), Client()
    assert table.screen_url() == url
    assert url in table.client.get(table.url("people")).text
    addresses = url, f"{url}poll/", picture_on(tv.get(url))
    assert [tv.get(address).status_code for address in addresses] == [200] * 3
    table.client.post(table.url("screen-link"), {"revoke": ""})
    assert table.screen_url() != url
    assert [tv.get(address).status_code for address in addresses] == [404] * 3


def test_it_gives_no_picture_of_a_map_that_is_not_shared_or_not_its_own(table, fifth):
    url, tv = table.screen_url(), Client()
    picture = picture_on(tv.get(url))
    assert tv.get(picture.replace(url, fifth.screen_url())).status_code == 404
    table.post("map", name="Field", across=20, square="50 ft")
    assert tv.get(picture).status_code == 404
    assert "Field" not in tv.get(url).text


def test_the_link_is_in_no_archive_and_leaves_with_a_co_gm(table, outsider):
    table.screen_url()
    assert imported(exported(table.campaign), table.gm).screen_token is None
    seats.remove_member(table.campaign.memberships.create(user=outsider, role=Membership.Role.GM))
    assert table.campaign.screen_token is None
