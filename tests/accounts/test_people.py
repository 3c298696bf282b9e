from django.test import Client

from campaigns.models import Link
from tests.table import text_of


def removal(table, user):
    return table.url("remove-member", table.campaign.memberships.get(user=user).pk)


def test_links_use_the_public_address(ground_zero, link_for, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    assert link_for(ground_zero, "Mira").startswith("http://192.168.1.20:8000/join/")
    page = ground_zero.client.get(ground_zero.url("people"), headers={"Host": "127.0.0.1"})
    assert "--lan" not in text_of(page)


def test_the_page_says_when_links_reach_only_this_computer(ground_zero):
    page = ground_zero.client.get(ground_zero.url("people"), headers={"Host": "127.0.0.1:8000"})
    assert "--lan" in text_of(page)


def test_reissuing_or_revoking_kills_only_that_link(ground_zero, link_for, client):
    first, second = link_for(ground_zero, "Mira"), link_for(ground_zero, "Mira")
    others = [link_for(ground_zero, "Behzed"), link_for(ground_zero)]
    assert [client.get(link).status_code for link in (first, second)] == [404, 200]
    ground_zero.client.post(ground_zero.url("revoke-link"), {"character": ground_zero.ids["Mira"]})
    assert [client.get(link).status_code for link in (second, *others)] == [404, 200, 200]


def test_only_its_gm_makes_a_characters_link(ground_zero, fifth, player, sign_in):
    mira = {"character": ground_zero.ids["Mira"]}
    assert sign_in(player).post(ground_zero.url("issue-link"), mira).status_code == 404
    assert fifth.client.post(fifth.url("issue-link"), mira).status_code == 404
    assert not Link.objects.exists()


def test_a_removed_player_loses_that_campaign_alone(ground_zero, fifth, link_for, player, sign_in):
    phone, link = sign_in(player), link_for(ground_zero, "Mira")
    phone.post(link)
    revision = ground_zero.campaign.revision
    assert "stay in the campaign" in text_of(ground_zero.client.get(removal(ground_zero, player)))
    ground_zero.client.post(removal(ground_zero, player))
    lost = [link, ground_zero.url("rules"), *map(ground_zero.sheet_url, ground_zero.ids)]
    assert {phone.get(url).status_code for url in lost} == {404}
    assert phone.get(fifth.sheet_url("Steven")).status_code == 200
    assert ground_zero.campaign.revision > revision


def test_a_co_gm_joins_and_once_removed_has_no_way_back(ground_zero, link_for, player, sign_in):
    co_gm = sign_in(player)
    assert co_gm.post(link_for(ground_zero)).url == ground_zero.url("dashboard")
    assert co_gm.get(ground_zero.url("people")).status_code == 200
    seen = [link_for(ground_zero), link_for(ground_zero, "Mira")]
    ground_zero.client.post(removal(ground_zero, player))
    assert co_gm.get(ground_zero.url("dashboard")).status_code == 404
    assert {co_gm.post(link).status_code for link in seen} == {404}


def test_a_gm_may_leave_unless_they_are_the_last(ground_zero, link_for, gm):
    assert "gm is the only GM" in text_of(ground_zero.client.post(removal(ground_zero, gm)))
    Client().post(link_for(ground_zero))
    assert ground_zero.client.post(removal(ground_zero, gm)).url == "/"
    assert not gm.memberships.exists()
