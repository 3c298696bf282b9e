"""Twin campaigns that differ only in who waits offstage."""

import pytest
from django.urls import reverse

from rules.actions.maps import RevealZone
from rules.units.clock import HOUR
from tests.offstage.town import add_ghouls, add_npc, add_town, waiting

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


@pytest.mark.parametrize(
    ("ruleset", "hidden"),
    [
        ("ground-zero", True),
        ("ground-zero", False),
        ("d20-modern-5e", True),
        ("wasteland-rads", False),
    ],
)
def test_those_who_wait_leave_no_trace_until_they_come_on(twins, ruleset, hidden):
    both = twins(ruleset, hidden=hidden)
    secret = both.secret
    for table in (both.plain, secret):
        add_town(table)
    both.alike()
    add_npc(secret)
    add_npc(secret, "Settler", count=3)
    add_ghouls(secret, aura=secret.scene.rules.source_level(1).key)
    secret.post("copy-monster", character=secret.ids["Ghoul 1"])
    secret.post("edit", character=secret.ids["Dr. Vale"], con=3, shown='{"con": "10"}')
    secret.do(RevealZone(secret.world.aura(secret.ids["Ghoul 1"]).id, "Ghoul 1", "level"))
    assert len(waiting(secret)) == 8
    assert both.alike()["sheet poll"][0] == 204
    for table in (both.plain, secret):
        table.walk([(300, 100)], "Behzed", "Mira")
        table.post("wait", rounds=HOUR)
        table.add("Pell")
    both.alike()
    secret.post("bring-on", who=secret.who("Dr. Vale"))
    with pytest.raises(AssertionError):
        both.alike()


def test_an_aura_tells_a_player_no_more_than_any_unknown_source(twins):
    both = twins("d20-modern-5e")
    level = both.plain.scene.rules.source_level(2).key
    for table in (both.plain, both.secret):
        add_town(table)
        table.give_counter("Behzed")
    both.plain.add_zone("Drum", level, "source", centre=(560, 100), radius=100)
    add_ghouls(both.secret, 1, aura=level, radius="100 ft", at="560,100")
    for table in (both.plain, both.secret):
        table.walk([(540, 100)], "Behzed", "Mira")
        table.cast("detect-radiation", "Behzed")
    assert "A source" in both.alike()["sheet"][2]


def test_no_page_of_seats_or_sheets_has_them(town, sign_in, player):
    add_npc(town)
    assert "Vale" not in town.client.get(town.url("people")).text
    for route in ("sheet", "badge", "history"):
        address = reverse(route, args=town.who("Dr. Vale"))
        assert sign_in(player).get(address).status_code == 404
