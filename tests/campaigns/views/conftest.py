import re
from types import SimpleNamespace

import pytest

from tests.twins import Twin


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
        plain, secret = (Twin(gm, ruleset, sign_in, dice, hidden) for _ in range(2))

        def alike():
            seen = plain.seen()
            assert secret.seen() == seen
            return seen

        alike()
        return SimpleNamespace(plain=plain.table, secret=secret.table, alike=alike)

    return make
