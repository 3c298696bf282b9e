"""A wasteland is kept by a party that has a past, and is then played."""

import pytest

from rules.actions.offstage import BringOn, SendOffstage
from rules.space.maps import Spot
from tests.table import HTMX, Table, soup_of, text_of, values_of
from tests.wasteland.previews import Shown, disagreements, words

pytestmark = pytest.mark.slow


@pytest.fixture
def table(gm, middling_dice):
    table = Table(gm, "wasteland-rads")
    table.add("Ada", con=12, save=2)
    table.add("Bo", con=13, save=3)
    return table


def test_a_route_can_be_walked_again_after_undo_and_a_reload(table):
    address, _ = Shown(table).keep().redirect_chain[-1]
    for _ in range(2):
        page = soup_of(table.client.get(address))
        form = page.select_one("#panel form")
        route = {"route": page.select_one("button[name=route]")["value"], "who": table.who()}
        sent = values_of(form) | route
        del sent["heard"]
        answer = table.client.post(form["hx-post"], sent, headers=HTMX)
        assert "Already done" not in text_of(answer)
        assert table.world.campaign.clock
        table.undo()


def test_it_warns_that_starting_here_ends_a_journey(table):
    before = Shown(table)
    assert not before.warnings
    table.add_map()
    table.place((100, 100))
    table.add_place("Hut", (400, 100))
    table.walk([(900, 100)])
    assert "If you start here: This ends the journey of Ada and Bo" in Shown(table).warnings[0]
    assert "This ends the journey" in text_of(before.keep())
    assert len(table.world.maps) == 1


def test_it_says_that_its_counts_include_an_earlier_dose(table):
    table.expose("Ada", table.scene.rules.area_level(1).key, 600)
    assert "includes what they have already" in words(Shown(table).page.select_one("#dilemma"))


def test_the_loot_is_offered_when_the_party_arrives(table):
    Shown(table).keep()
    world = table.world
    (loot,) = (zone for zone in world.zones.values() if zone.artifact)
    (place,) = (one for one in world.places.values() if one.holds(Spot(loot.map, loot.centre)))
    table.map = place.map
    table.place(place.at)
    assert table.shown("#arrivals .provision") == [
        f"Hot loot {loot.name} · players don’t know Pick up"
    ]
    link = soup_of(table.client.get(table.url("dashboard"))).select_one("#arrivals a.button")
    form = soup_of(table.client.get(link["hx-get"], headers=HTMX)).form
    table.client.post(form["hx-post"], values_of(form) | {"target": table.ids["Bo"]}, headers=HTMX)
    assert table.world.zones[loot.id].carrier == table.ids["Bo"]
    assert table.shown("#arrivals h2") == [place.name]
    assert not table.shown("#arrivals .provision")


def test_an_npc_who_never_joined_is_left_where_they_are(table):
    table.add_map()
    table.add("Hermit", con=8, save=0, gms_own=True)
    table.place((100, 100))
    table.do(SendOffstage(table.who("Hermit"), table.add_place("Hut", (400, 100))))
    table.do(BringOn(table.who("Hermit")))
    shown = Shown(table)
    assert "For Ada and Bo as they are now" in words(shown.page)
    shown.keep()
    assert table["Hermit"].map == table.map != table["Ada"].map


def test_routes_agrees_for_a_party_that_carries_hot_loot(table):
    level = table.scene.rules.source_level(1).key
    table.post("one-off", name="Locket", level=level, holder=table.ids["Ada"], reach="10")
    shown = Shown(table, size="valley")
    assert "the party takes radiation along" in shown.warnings[-1]
    assert not disagreements(shown, shown.keep())
