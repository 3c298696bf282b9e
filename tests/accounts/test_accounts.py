import pytest
from django.contrib.auth import get_user
from django.test import Client

from campaigns.accounts.credentials import after_new_password, first_run_path
from campaigns.models import User
from tests.table import PASSWORD, text_of

ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_run_link_makes_the_admin_and_works_once(db, client):
    link = first_run_path()
    assert client.post(link, ACCOUNT).url == "/"
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert first_run_path() is None


def test_a_guessed_first_run_link_makes_nothing(db, client):
    assert client.post("/welcome/guess/", ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_a_player_is_warned_before_signing_out_until_they_choose_a_password(
    ground_zero, link_for, client
):
    client.post(link_for(ground_zero, "Mira"))
    assert b'action="/logout/"' not in client.get("/").content
    assert "cannot sign back in" in text_of(client.get("/account/sign-out/"))
    client.post("/account/", ACCOUNT)
    assert b'action="/logout/"' in client.get("/").content
    laptop = Client()
    laptop.post("/login/", {"username": "first", "password": PASSWORD})
    assert laptop.get(ground_zero.sheet_url("Mira")).status_code == 200


def test_a_taken_username_is_refused_whatever_its_case(ground_zero, link_for, client):
    client.post(link_for(ground_zero, "Mira"))
    assert "is taken" in text_of(client.post("/account/", ACCOUNT | {"username": "GM"}))


def test_changing_a_password_needs_the_current_one_and_ends_other_sessions(gm, sign_in):
    here, elsewhere = sign_in(gm), sign_in(gm)
    change = {"username": "gm", "password1": "new-geiger-7", "password2": "new-geiger-7"}
    assert "not your current" in text_of(here.post("/account/", change | {"current": "guess"}))
    assert elsewhere.get("/").status_code == 200
    here.post("/account/", change | {"current": PASSWORD})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert User.objects.get(username="gm").check_password("new-geiger-7")


def test_sign_up_is_closed_until_it_is_switched_on(gm, client, settings):
    assert client.post("/sign-up/", ACCOUNT).status_code == 404
    assert "Create an account" not in text_of(client.get("/login/"))
    settings.OPEN_SIGNUP = True
    assert "Create an account" in text_of(client.get("/login/"))
    assert "New campaign" in text_of(client.post("/sign-up/", ACCOUNT, follow=True))
    assert not User.objects.get(username="first").is_staff


def test_sign_up_waits_for_the_admins_account(db, client, settings):
    settings.OPEN_SIGNUP = True
    assert client.post("/sign-up/", ACCOUNT).status_code == 404


def signs_in_as(typed, password=PASSWORD, url="/login/"):
    client = Client()
    client.post(url, {"username": typed, "password": password})
    user = get_user(client)
    return user.username if user.is_authenticated else None


@pytest.mark.database
@pytest.mark.parametrize(
    ("name", "typed"), [("Gwen", "gwen"), ("gwen", "GWEN"), ("Éowyn", "éowyn")]
)
def test_a_username_signs_in_whatever_its_case(db, name, typed):
    User.objects.create_superuser(name, password=PASSWORD)
    assert signs_in_as(typed) == signs_in_as(typed, url="/admin/login/") == name
    assert signs_in_as(typed, "guess") is None


@pytest.mark.database
def test_every_spelling_shares_one_lock_which_a_new_password_lifts(db):
    gwen = User.objects.create_user("Gwen", password=PASSWORD)
    for typed in ("gwen", "GWEN", "gWen", "gwEn", "gweN"):
        signs_in_as(typed, "guess")
    assert [signs_in_as(typed) for typed in ("Gwen", "GWen")] == [None, None]
    after_new_password(gwen)
    assert signs_in_as("gwen") == "Gwen"


@pytest.mark.database
def test_names_that_differ_only_in_case_keep_their_own_accounts_and_locks(db):
    for name in ("Gwen", "gwen"):
        User.objects.create_user(name, password=PASSWORD)
    assert [signs_in_as(typed) for typed in ("Gwen", "gwen", "GWEN")] == ["Gwen", "gwen", None]
    for _ in range(5):
        signs_in_as("Gwen", "guess")
        assert signs_in_as("gwen") == "gwen"
    assert signs_in_as("Gwen") is None
