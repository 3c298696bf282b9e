import pytest
from django.contrib.admin import site
from django.urls import reverse

from campaigns.models import Campaign, Character, Gear, Map, Ruleset, Spell, User, Zone
from tests.table import PASSWORD, text_of


@pytest.fixture
def client(sign_in, admin):
    return sign_in(admin)


def user_url(page, *users):
    return reverse(f"admin:campaigns_user_{page}", args=[user.pk for user in users])


def test_the_admin_holds_only_rules_users_and_games(client):
    apps = client.get(reverse("admin:index")).context["app_list"]
    assert [model["model"] for app in apps for model in app["models"]] == [
        Campaign,
        Character,
        Gear,
        Map,
        Ruleset,
        Spell,
        User,
        Zone,
    ]
    assert site.site_header == "Radsite"


def test_a_new_account_can_sign_in_but_is_no_admin(client):
    client.post(user_url("add"), {"username": "mira", "password1": PASSWORD, "password2": PASSWORD})
    mira = User.objects.get(username="mira")
    assert mira.check_password(PASSWORD)
    assert (mira.is_active, mira.is_staff, mira.is_superuser) == (True, False, False)


def test_one_tick_gives_and_takes_the_admin(client, sign_in, gm):
    account = {"username": "gm", "is_active": "on"}
    client.post(user_url("change", gm), account | {"is_superuser": "on"})
    assert sign_in(gm).get(user_url("changelist")).status_code == 200
    client.post(user_url("change", gm), account)
    assert sign_in(gm).get(user_url("changelist")).status_code == 302


def test_admins_cannot_lock_themselves_out(client, admin):
    client.post(user_url("change", admin), {"username": "boss"})
    assert client.post(user_url("delete", admin), {"post": "yes"}).status_code == 403
    admin.refresh_from_db()
    assert (admin.username, admin.is_active, admin.is_superuser) == ("boss", True, True)


def test_a_campaigns_only_gm_is_not_deleted(client, gm, ground_zero):
    response = client.post(user_url("delete", gm), {"post": "yes"})
    assert "gm is the only GM of Ashfall." in text_of(response)
    assert User.objects.filter(pk=gm.pk).exists()


def test_deleting_a_player_leaves_their_character(client, player, ground_zero):
    client.post(user_url("delete", player), {"post": "yes"})
    assert not User.objects.filter(pk=player.pk).exists()
    assert ground_zero["Behzed"].con == 14
