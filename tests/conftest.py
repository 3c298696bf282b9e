"""The cast: a GM, a player and an outsider, with a campaign on each built-in ruleset."""

import pytest
from django.test import Client

from campaigns.models import User
from tests.table import PASSWORD, Table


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
