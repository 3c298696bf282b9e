"""No page asks the database more as the party, the map or the journal grows."""

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import random_id
from rules.actions.maps import SaveZones
from rules.space.maps import Zone
from tests.table import HTMX, Table


def grown(gm, player, size):
    table = Table(gm, "d20-modern-5e")
    for number in range(size):
        table.add(f"Scout {number}", player=player, save=50)
    table.add_map()
    table.share_map()
    zones = (
        Zone(random_id(), "Pit", "area", "lightly-irradiated", table.map, centre=(n, 0), radius=9)
        for n in range(size * 5)
    )
    table.do(SaveZones(tuple(zones)))
    for _ in range(size * 6):
        table.expose("Scout 0", "lightly-irradiated", 1, save=[20])
    return table


def count(work, *, cold=True):
    if cold:
        for cache in caches.all():
            cache.clear()
    with CaptureQueriesContext(connection) as captured:
        assert work().status_code in (200, 204)
    return len(captured)


WORK = {
    "dashboard": lambda table: table.client.get(table.url("dashboard")),
    "map": lambda table: table.client.get(table.url("map", table.map)),
    "sheet": lambda table: table.client.get(table.sheet_url("Scout 0")),
    "player's map": lambda table: table.client.get(f"{table.sheet_url('Scout 0')}map/"),
    "log": lambda table: table.post("expose", who=table.who(), level="lightly-irradiated", span=1),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WORK)
def test_queries_do_not_grow(gm, player, name):
    small, large = (grown(gm, player, size) for size in (2, 12))
    assert count(lambda: WORK[name](large)) == count(lambda: WORK[name](small))


def test_an_idle_poll_adds_one_query_to_signing_in(fifth):
    page = fifth.client.get(fifth.sheet_url("Steven"))
    polls = (
        f"{fifth.url('poll')}?seen={fifth.campaign.revision}",
        f"{fifth.sheet_url('Steven')}poll/?seen={page.context['mark']}",
    )
    for url in polls:
        assert fifth.client.get(url, headers=HTMX).status_code == 204
        assert count(lambda url=url: fifth.client.get(url, headers=HTMX), cold=False) == 3


def test_cached_parts_follow_a_rename_and_a_retyped_roll(ground_zero):
    ground_zero.expose("Mira", "moderate", 12, save=[19])
    assert "Mira Passed: 23" in ground_zero.dashboard()
    roll = f"{ground_zero.ids['Mira']}.save.1"
    ground_zero.retype(roll, **{f"die-{roll}": 18})
    assert "rolled 18" in ground_zero.dashboard()
    ground_zero.post("edit", character=ground_zero.ids["Mira"], name="Myra", con=13, save=4)
    assert "Mira" not in ground_zero.dashboard().replace("Add Mira", "").replace("Mira to Myra", "")
