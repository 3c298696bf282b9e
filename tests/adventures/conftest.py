import pytest

from tests.adventures.prepared import prepared


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "pictures"
    return settings.MEDIA_ROOT


@pytest.fixture
def home(gm):
    return prepared(gm)
