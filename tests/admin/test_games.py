"""Campaigns, characters, maps and zones in the admin."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.accounts.seats import assign_player
from campaigns.home.starting import load_example
from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Campaign, Character, Gear, Map, Ruleset, User, Zone
from tests.table import Table, soup_of, text_of

MODELS = (Campaign, Character, Map, Zone)


@pytest.fixture
def client(sign_in, admin):
    return sign_in(admin)


def url_of(model, page, *args):
    return reverse(f"admin:campaigns_{model._meta.model_name}_{page}", args=args)


def listed(client, model, **query):
    page = client.get(url_of(model, "changelist"), query)
    return [row.name for row in page.context["cl"].result_list]


def close(user):
    User.objects.filter(pk=user.pk).update(is_active=False)


@pytest.fixture
def table(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Pit", "high", centre=(5, 5), radius=9, ends=600)
    ground_zero.add_zone("Shard", "low", "source", carrier=ground_zero.ids["Mira"], radius=5)
    ground_zero.add_zone("Hut", None, "shelter", corners=((0, 0), (9, 0), (0, 9)))
    ground_zero.add_zone("Cellar", "low")
    return ground_zero


@pytest.mark.parametrize("model", MODELS)
def test_an_admin_can_look_but_not_touch(client, table, model):
    for row in model.objects.all():
        assert row.name in text_of(client.get(url_of(model, "changelist")))
        page = client.get(url_of(model, "change", row.pk))
        assert row.name in text_of(page)
        assert not soup_of(page).select("#content input:not([type=hidden]), #content select")
    for url in (url_of(model, page, row.pk) for page in ("change", "delete")):
        assert client.post(url, {"name": "Other", "post": "yes"}).status_code == 403
    assert client.get(url_of(model, "add")).status_code == 403


@pytest.mark.parametrize("model", MODELS)
def test_a_gm_who_writes_homebrew_sees_none_of_it(sign_in, gm, table, model):
    User.objects.filter(pk=gm.pk).update(is_staff=True)
    client, key = sign_in(gm), model.objects.first().pk
    urls = (
        url_of(model, "changelist"),
        url_of(model, "change", key),
        url_of(model, "history", key),
    )
    assert [client.get(url).status_code for url in urls] == [403] * 3
    assert urls[0] not in client.get(reverse("admin:index")).content.decode()


def test_an_admin_who_plays_in_a_campaign_is_shown_none_of_its_secrets(client, admin, table, fifth):
    assign_player(table.id, table.ids["Mira"], admin)
    for model in (Character, Map, Zone):
        shown = client.get(url_of(model, "changelist")).context["cl"].result_list
        assert list(shown.filter(campaign=table.id)) == []
        secret = model.objects.filter(campaign=table.id).first()
        assert client.get(url_of(model, "change", secret.pk)).status_code == 302
    assert len(listed(client, Character)) == len(fifth.ids)
    assert "4 zones" not in text_of(client.get(url_of(Campaign, "changelist")))
    page = text_of(client.get(url_of(Campaign, "change", table.id)))
    assert "Ground Zero" in page
    assert "Secret rolls" not in page


@pytest.mark.database
def test_an_admin_who_plays_in_a_hidden_campaign_is_not_shown_its_homebrew(client, admin, gm):
    ruleset = copy_ruleset(Ruleset.objects.get(built_in="ground-zero"), gm)
    locket = Gear.objects.create(name="Locket", mechanic="disease", strength=2, owner=gm)
    table = Table(gm, ruleset)
    table.add("Mira", admin)
    for is_hidden in (False, True):
        table.configure(hidden=is_hidden)
        for row in (ruleset, locket):
            assert (row.name not in listed(client, type(row))) == is_hidden
            page = client.get(url_of(type(row), "change", row.pk))
            assert (page.status_code != 200) == is_hidden
    assert "Sealed suit" in listed(client, Gear)


def test_searches_and_filters_leave_out_what_was_undone(client, table, fifth):
    table.add("Mirage")
    table.undo()
    assert listed(client, Character, q="mira") == ["Mira"]
    assert listed(client, Zone, q="mira") == ["Shard"]
    assert listed(client, Zone, kind__exact="shelter") == ["Hut"]
    assert listed(client, Campaign, q="player") == ["Ashfall", "Ashfall"]
    assert listed(client, Map, q="field " * 40) == []


def test_each_count_leads_to_its_rows(client, table, fifth):
    table.undo()
    found = {}
    for model, key in ((Campaign, table.id), (Map, table.map)):
        page = soup_of(client.get(url_of(model, "change", key)))
        for link in page.select(".readonly a[href*='?']"):
            found[link.text] = client.get(link["href"]).context["cl"].result_count
    assert found == {"2 characters": 2, "1 map": 1, "3 zones": 3, "2 zones": 2}


@pytest.mark.parametrize("model", MODELS)
def test_a_longer_list_takes_no_more_queries(client, gm, outsider, table, model):
    def count():
        client.get(url_of(model, "changelist"))
        with CaptureQueriesContext(connection) as captured:
            client.get(url_of(model, "changelist"))
        return len(captured)

    short = count()
    load_example(gm, "ground-zero")
    load_example(outsider, "d20-modern-5e")
    assert count() == short


def test_a_campaign_that_has_lost_its_gm_is_given_another(client, sign_in, table, gm, player):
    assert listed(client, Campaign, gm="lost") == []
    close(gm)
    assert (listed(client, Campaign, gm="lost"), listed(client, Campaign, gm="active")) == (
        ["Ashfall"],
        [],
    )
    form = soup_of(client.get(url_of(Campaign, "change", table.id))).select_one(".new-gm")
    assert [option.text for option in form.select("option")][1:] == ["admin", "player"]
    page = client.post(form["action"], {"gm": player.pk}, follow=True)
    assert "The GM of Ashfall is now player." in text_of(page)
    assert not soup_of(page).select(".new-gm")
    assert sign_in(player).get(table.url("dashboard")).status_code == 200


def test_a_new_gm_is_refused_by_name(client, sign_in, table, gm, admin, outsider):
    url = url_of(Campaign, "gm", table.id)
    assert "already has a GM" in text_of(client.post(url, {"gm": admin.pk}, follow=True))
    close(gm)
    for choice in (gm.pk, "", "nobody"):
        assert "an account that can sign in" in text_of(
            client.post(url, {"gm": choice}, follow=True)
        )
    User.objects.filter(pk=outsider.pk).update(is_staff=True)
    assert sign_in(outsider).post(url, {"gm": outsider.pk}).status_code == 403
    assert table.campaign.memberships.filter(role="gm").get().user == gm


def test_a_player_of_an_undone_character_can_be_deleted(client, ground_zero, outsider):
    ground_zero.add("Tam", player=outsider)
    ground_zero.undo()
    client.post(url_of(User, "delete", outsider.pk), {"post": "yes"})
    assert Character.with_undone.get(name="Tam").player is None


def test_a_ruleset_that_a_campaign_plays_is_still_kept(client, gm):
    ruleset = copy_ruleset(Ruleset.objects.get(built_in="ground-zero"), gm)
    Table(gm, ruleset)
    page = client.post(url_of(type(ruleset), "delete", ruleset.pk), {"post": "yes"})
    assert "The campaign Ashfall is using it." in text_of(page)
