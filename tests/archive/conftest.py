import pytest

from tests.played import played_example


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "pictures"
    return settings.MEDIA_ROOT


@pytest.fixture
def meridian(gm):
    return played_example(gm, "d20-modern-5e")
