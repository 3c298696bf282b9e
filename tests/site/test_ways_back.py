"""A page's header and breadcrumbs lead back to where its reader came from."""

import pytest

from campaigns.models import Spell
from tests.table import soup_of

pytestmark = pytest.mark.slow


def test_only_the_gm_is_led_from_a_players_numbers_to_the_dashboard(fifth, player, sign_in):
    def links(client):
        page = soup_of(client.get(fifth.sheet_url("Steven") + "numbers/"))
        return {link.text: link["href"] for link in page.select("header.site nav a")}

    assert links(fifth.client)["Dashboard"] == fifth.url("dashboard")
    assert links(fifth.client)["Sheet"] == fifth.sheet_url("Steven")
    assert "Dashboard" not in links(sign_in(player))


def test_the_admins_breadcrumbs_go_from_home_straight_to_the_list(admin, sign_in):
    spell = Spell.objects.create(name="Glow", owner=admin)
    trails = {
        "": "Home › Spells",
        "add/": "Home › Spells › Add spell",
        f"{spell.pk}/change/": "Home › Spells › Glow",
        f"{spell.pk}/delete/": "Home › Spells › Glow › Delete",
    }
    for path, trail in trails.items():
        page = soup_of(sign_in(admin).get(f"/admin/campaigns/spell/{path}"))
        assert page.select_one(".breadcrumbs").text.split() == trail.split()
