from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from tests.table import PASSWORD, text_of

pytestmark = pytest.mark.database


def attempt(page, password, username="admin", address="127.0.0.1"):
    return Client(REMOTE_ADDR=address).post(page, {"username": username, "password": password})


@pytest.mark.parametrize("page", ["/login/", "/admin/login/"])
def test_five_wrong_passwords_lock_one_name_at_one_address_for_a_while(admin, gm, page):
    assert [attempt(page, "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "for 15 minutes" in text_of(attempt(page, PASSWORD))
    assert attempt("/login/", PASSWORD, username="gm").status_code == 302
    assert attempt(page, PASSWORD, address="127.0.0.2").status_code == 302
    assert attempt(page, PASSWORD).status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=15))
    assert attempt(page, PASSWORD).status_code == 302


def test_guesses_on_the_account_page_are_throttled_and_not_stored(gm, sign_in):
    client = sign_in(gm)
    form = {"username": "gm"} | dict.fromkeys(("current", "password1", "password2"), "hush-hush-1")
    assert [client.post("/account/", form).status_code for _ in range(5)][-1] == 429
    assert "hush" not in AccessAttempt.objects.get().post_data


@pytest.mark.parametrize("page", ["/login/", "/admin/login/", "/nowhere/"])
def test_pages_carry_a_strict_content_security_policy(db, client, page):
    assert set(client.get(page)["Content-Security-Policy"].split("; ")) == {
        "default-src 'self'",
        "img-src 'self' data:",
        "frame-ancestors 'none'",
        "base-uri 'none'",
        "form-action 'self'",
    }
