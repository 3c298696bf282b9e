import pytest
from django.test import Client
from django.urls import reverse

from campaigns.models import Link, User
from tests.table import text_of

INVITE = "/admin/campaigns/user/invite/"
NEW = {"password1": "new-geiger-7", "password2": "new-geiger-7"}


@pytest.fixture
def client(sign_in, admin):
    return sign_in(admin)


def make_link(client, page):
    return client.post(page, follow=True).context["links"][0]


def reset_page(user):
    return reverse("admin:campaigns_user_reset", args=[user.pk])


def sign_in_with(password):
    return Client().post("/login/", {"username": "gm", "password": password}).status_code


def test_the_user_pages_lead_to_invites_and_resets(client, gm):
    assert INVITE in client.get(reverse("admin:campaigns_user_changelist")).text
    assert reset_page(gm) in client.get(reverse("admin:campaigns_user_change", args=[gm.pk])).text


def test_an_invite_makes_one_gm(client):
    link = make_link(client, INVITE).url
    assert "still unused" in text_of(client.post(link))
    assert Client().get(link).status_code == 200
    assert "New campaign" in text_of(Client().post(link, NEW | {"username": "ada"}, follow=True))
    assert Client().post(link, NEW | {"username": "bo"}).status_code == 404
    assert not User.objects.get(username="ada").is_staff


def test_an_invite_lets_a_player_run_games(client, sign_in):
    phone = sign_in(User.objects.create_user("guest", runs_games=False))
    assert phone.post(make_link(client, INVITE).url).url == "/account/"
    assert "New campaign" in text_of(phone.get("/"))


def test_a_revoked_invite_is_dead(client):
    link = make_link(client, INVITE)
    client.post(INVITE, {"revoke": link.id})
    assert Client().get(link.url).status_code == 404


def test_a_reset_works_once_lifts_the_lock_and_ends_old_sessions(client, gm, sign_in):
    old_session = sign_in(gm)
    assert [sign_in_with("guess") for _ in range(5)][-1] == 429
    replaced, link = make_link(client, reset_page(gm)).url, make_link(client, reset_page(gm)).url
    assert Client().get(replaced).status_code == 404
    assert Client().post(link, NEW | {"username": "gm", "password2": "typo"}).status_code == 200
    assert Client().post(link, NEW | {"username": "gm"}).url == "/"
    assert Client().get(link).status_code == 404
    assert sign_in_with("new-geiger-7") == old_session.get("/").status_code == 302


def test_a_password_set_by_the_admin_lifts_the_lock(client, gm):
    assert [sign_in_with("guess") for _ in range(5)][-1] == 429
    client.post(reverse("admin:auth_user_password_change", args=[gm.pk]), NEW)
    assert sign_in_with("new-geiger-7") == 302


@pytest.mark.parametrize(("who", "loses"), [("gm", "is_active"), ("admin", "is_superuser")])
def test_a_reset_dies_with_its_account_or_its_admin(client, gm, who, loses):
    link = make_link(client, reset_page(gm)).url
    User.objects.filter(username=who).update(**{loses: False})
    assert Client().get(link).status_code == 404


def test_a_gm_makes_neither_link(gm, admin, sign_in):
    for page in (INVITE, reset_page(admin)):
        assert sign_in(gm).post(page).url.startswith("/admin/login/")
    assert not Link.objects.exists()
