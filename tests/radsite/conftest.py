import shutil
from types import SimpleNamespace

import pytest

from tests.radsite.main_job import Browser, play
from tests.server import finished, serving


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """An evening's play, backed up while its server ran."""
    data, shelf = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("shelf")
    with serving(data) as server:
        gm = Browser(server.url)
        made = play(gm, server.said)
        assert finished(data, "backup", shelf).code == 0
    (archive,) = shelf.iterdir()
    return SimpleNamespace(data=data, archive=archive, gm=gm, made=made)


@pytest.fixture
def data(played, tmp_path):
    return shutil.copytree(played.data, tmp_path / "data")
