import pytest

from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Ruleset
from tests.homebrew.admin.editor_page import EditorPage


@pytest.fixture
def client(sign_in, admin):
    return sign_in(admin)


@pytest.fixture
def original(db):
    return Ruleset.objects.get(built_in="ground-zero")


@pytest.fixture
def homebrew(original, admin):
    return copy_ruleset(original, admin)


@pytest.fixture
def disease(client, homebrew):
    return EditorPage(client, homebrew)


@pytest.fixture
def exhaustion(client, admin):
    return EditorPage(client, copy_ruleset(Ruleset.objects.get(built_in="d20-modern-5e"), admin))
