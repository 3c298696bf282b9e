"""The cast: a GM, a player and an outsider, with a campaign on each built-in ruleset."""

import re
from types import SimpleNamespace

import pytest
from django.test import Client

from campaigns.models import User
from tests.online.cloudflare import Cloudflare
from tests.polling import serving_test_database
from tests.table import PASSWORD, Table
from tests.twins import Twin


@pytest.fixture
def gm(db):
    return User.objects.create_user("gm", password=PASSWORD)


@pytest.fixture
def player(db):
    return User.objects.create_user("player", password=PASSWORD)


@pytest.fixture
def outsider(db):
    return User.objects.create_user("outsider", password=PASSWORD)


@pytest.fixture
def admin(db):
    return User.objects.create_superuser("admin", password=PASSWORD)


@pytest.fixture
def sign_in():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def ground_zero(gm, player):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=14, save=2, player=player)
    table.add("Mira", con=13, save=4)
    return table


@pytest.fixture
def fifth(gm, player):
    table = Table(gm, "d20-modern-5e")
    table.add("Steven", con=12, save=1, player=player)
    table.add("Ada", con=14, save=4)
    return table


@pytest.fixture
def middling_dice(monkeypatch):
    """The app's d20 shows 11, its d6 shows 4, and so on."""
    monkeypatch.setattr("secrets.randbelow", lambda sides: sides // 2)


@pytest.fixture
def link_for():
    """Makes a link as a GM would, and reads it off the page. No name gives a co-GM's."""

    def make(table, name=None):
        data = {"character": table.ids[name]} if name else {}
        page = table.client.post(table.url("issue-link"), data, follow=True).content.decode()
        return re.search(rf'id="link-{table.ids.get(name, "co-gm")}"[^>]*value="(.+?)"', page)[1]

    return make


@pytest.fixture
def twins(gm, sign_in):
    def make(ruleset, dice="app", hidden=True):
        pair = [Twin(gm, ruleset, sign_in, dice, hidden) for _ in range(2)]
        plain, secret = pair

        def alike():
            seen = plain.seen()
            assert secret.seen() == seen
            return seen

        alike()
        return SimpleNamespace(plain=plain.table, secret=secret.table, alike=alike, twins=pair)

    return make


@pytest.fixture
def cloudflare(tmp_path):
    return Cloudflare(tmp_path / "cloudflare")


@pytest.fixture(scope="module")
def module_server(django_db_setup, tmp_path_factory):
    with serving_test_database(tmp_path_factory.mktemp("served"), "--workers", 2) as server:
        yield server


@pytest.fixture
def real_server(module_server, transactional_db):
    """Unlike `live_server`, it holds polls."""
    return module_server
