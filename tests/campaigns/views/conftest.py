import re

import pytest


@pytest.fixture
def link_for():
    """Makes a link as a GM would, and reads it off the page. No name gives a co-GM's."""

    def make(table, name=None):
        data = {"character": table.ids[name]} if name else {}
        page = table.client.post(table.url("issue-link"), data, follow=True).content.decode()
        return re.search(rf'id="link-{table.ids.get(name, "co-gm")}"[^>]*value="(.+?)"', page)[1]

    return make
