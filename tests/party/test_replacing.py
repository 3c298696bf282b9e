import io

import pytest
from django.test import Client

from campaigns import models
from campaigns.archive.importing import import_campaign
from rules.actions.correction import Correct
from rules.actions.gear import BoxArtifact, GiveGear, UseGear, WearGear
from rules.actions.time import Group, Spend
from rules.gear import Gear
from rules.space.maps import March
from tests.table import HTMX, Phone, Table, filled_in, soup_of, text_of

pytestmark = pytest.mark.slow

SHARD = Gear("Shard", strength=1, radius=30)


def kill(table, name):
    table.do(Correct(table.ids[name], dead=True))


def form_for(table, dead, name="Wren"):
    shown = filled_in(table.open("replace", character=table.ids[dead]))
    return shown | {"name": name, "con": "12", "save": "1"}


def replace(table, dead, name="Wren", **changes):
    response = table.post("replace", **form_for(table, dead, name) | changes)
    table.ids |= {one.name: one.id for one in table.world.party}
    return response


def redo(table):
    table.post("redo", entry=table.scene.undone_entry.pk)


def lands_on(client, url):
    return client.get(url, follow=True).request["PATH_INFO"]


def give(table, name, gear):
    key = models.random_id()
    table.do(GiveGear(table.who(name), key, gear))
    return table.ids[name], key, gear.name


@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "wasteland-rads"])
def test_one_entry_replaces_the_dead_and_one_undo_takes_it_back(gm, player, ruleset):
    table = Table(gm, ruleset)
    table.add("Behzed", player=player)
    table.add("Mira")
    table.give_counter("Behzed")
    kill(table, "Behzed")
    phone = Phone(table, "Behzed")
    before = table.world
    cursor = table.campaign.cursor

    assert "Replace Behzed with Wren, who takes their gear" in text_of(replace(table, "Behzed"))
    new_sheet = table.sheet_url("Wren")
    assert table.campaign.cursor == cursor + 1
    assert [one.name for one in table.world.party] == ["Wren", "Mira", "Behzed"]
    assert table["Behzed"].presence == "archived"
    assert table["Wren"].carries_counter
    assert phone.client.get(phone.url + "poll/", headers=HTMX).status_code == 404
    assert lands_on(phone.client, phone.url) == new_sheet
    assert "joins the party in Behzed’s place, with their gear" in text_of(
        phone.client.get(new_sheet)
    )
    assert [tile["href"] for tile in soup_of(phone.client.get("/")).select("a.tile")] == [new_sheet]
    assert "joined the party in Behzed’s place" in table.recap()
    assert table.badge("Behzed")["record"].certificate
    assert "Behzed" not in text_of(table.client.get(table.url("people")))

    table.undo()
    assert table.world == before
    assert lands_on(phone.client, new_sheet) == phone.url
    redo(table)
    assert lands_on(phone.client, phone.url) == new_sheet


def test_a_phone_that_slept_through_several_changes_finds_its_sheet(ground_zero, player):
    table = ground_zero
    phone = Phone(table, "Behzed")
    for dead, name in (("Behzed", "Wren"), ("Wren", "Tam")):
        kill(table, dead)
        replace(table, dead, name)
    assert lands_on(phone.client, phone.url) == table.sheet_url("Tam")
    table.undo()
    table.add("Ada")
    assert lands_on(phone.client, table.sheet_url("Tam")) == table.sheet_url("Wren")


def test_nobody_else_is_sent_to_the_new_sheet(ground_zero, outsider, sign_in):
    kill(ground_zero, "Behzed")
    replace(ground_zero, "Behzed")
    assert sign_in(outsider).get(ground_zero.sheet_url("Behzed")).status_code == 404
    ground_zero.add("Ada", player=outsider)
    assert sign_in(outsider).get(ground_zero.sheet_url("Behzed")).status_code == 404


def test_a_link_follows_the_place_whether_or_not_it_has_been_used(ground_zero, link_for):
    table = ground_zero
    link = link_for(table, "Mira")
    kill(table, "Mira")
    replace(table, "Mira")
    phone = Client()
    assert phone.post(link, {"name": "Sam"}).url == table.sheet_url("Wren")
    table.undo()
    assert lands_on(phone, link) == table.sheet_url("Mira")
    redo(table)
    assert lands_on(phone, link) == table.sheet_url("Wren")


def test_a_reissued_link_shuts_the_lost_phone_out_even_after_undo(ground_zero, link_for):
    table = ground_zero
    lost = Phone(table, "Behzed")
    kill(table, "Behzed")
    replace(table, "Behzed")
    found = Client()
    found.post(link_for(table, "Wren"), {"name": "Sam"})
    table.undo()
    assert lost.get().status_code == 404
    assert found.get(lost.url).status_code == 200


def test_gear_passes_as_it_is_but_for_a_dose_that_was_working(ground_zero):
    table = ground_zero
    table.do(WearGear(*give(table, "Behzed", Gear("Suit", suit=True, save_bonus=2)), worn=False))
    pills = give(table, "Behzed", Gear("Pills", doses=3, save_bonus=1, lasts="4 hours"))
    table.do(UseGear(*pills, table.ids["Behzed"]))
    table.do(BoxArtifact(*give(table, "Behzed", SHARD), boxed=True))
    give(table, "Behzed", Gear("Idol", strength=1))
    kill(table, "Behzed")
    form = text_of(table.open("replace", character=table.ids["Behzed"]))
    assert "Radioactive, and not in a lead box: Idol." in form
    replace(table, "Behzed")
    suit, pills, *_ = table["Wren"].gear
    assert (suit.worn, pills.doses, pills.until) == (False, 2, None)
    sources = table.world.carried_by(table.ids["Wren"])
    assert [(zone.name, zone.on) for zone in sources] == [("Idol", True), ("Shard", False)]
    assert table["Behzed"].gear == []


def test_gear_that_is_not_wanted_stays_with_the_dead(ground_zero):
    give(ground_zero, "Behzed", SHARD)
    kill(ground_zero, "Behzed")
    replace(ground_zero, "Behzed", with_gear="")
    assert ground_zero["Wren"].gear == []
    assert len(ground_zero.world.carried_by(ground_zero.ids["Behzed"])) == 1


def test_the_token_starts_with_the_party_and_joins_their_walk_unless_told(ground_zero):
    table = ground_zero
    table.add_map()
    table.place((100, 100))
    kill(table, "Behzed")
    table.place((500, 100), "Mira")
    march = March(table.map, ((500, 100), (900, 100)), 30)
    table.do(Spend((Group(table.who("Mira"), march=march),), hold=True))
    replace(table, "Behzed")
    assert table["Wren"].walk == table["Mira"].walk is not None
    table.undo()
    replace(table, "Behzed", beside=table.ids["Behzed"])
    assert (table["Wren"].spot.at, table["Wren"].walk) == ((100, 100), None)
    table.undo()
    replace(table, "Behzed", beside="")
    assert table["Wren"].spot is None


def test_a_stale_form_says_what_has_changed_and_keeps_what_was_typed(ground_zero):
    table = ground_zero
    kill(table, "Behzed")
    stale = form_for(table, "Behzed", "Tam")
    replace(table, "Behzed")
    refused = table.post("replace", **stale)
    assert "Behzed has already been replaced by Wren." in text_of(refused)
    assert soup_of(refused).select_one("#panel [name=name]")["value"] == "Tam"
    table.undo()
    table.do(Correct(table.ids["Behzed"], dead=False))
    assert "Behzed is alive" in text_of(table.post("replace", **stale))
    assert "Behzed is alive" in text_of(table.open("replace", character=table.ids["Behzed"]))
    assert len(table.world.party) == 2


def test_it_waits_for_no_dice_and_loses_no_save(ground_zero):
    table = ground_zero
    table.add_map()
    table.place((100, 100))
    give(table, "Behzed", Gear("Core", strength=5, radius=30))
    kill(table, "Behzed")
    table.do(Spend((Group(table.who("Mira"), 100),)))
    table.configure(hidden=True, dice="gm")
    replace(table, "Behzed", with_gear="")
    assert not table.scene.owed
    assert "Wren" in Phone(table, "Wren").text()
    clock = table.scene.clock
    table.do(Spend((Group(table.who("Mira"), 1),)))
    assert ([ask.who for ask in table.scene.owed], table.scene.clock) == (
        [table.ids["Mira"]],
        clock,
    )


def test_an_archive_can_undo_and_redo_it(ground_zero, gm, player):
    table = ground_zero
    table.add_map()
    table.place((100, 100))
    kill(table, "Behzed")
    replace(table, "Behzed")
    archive = io.BytesIO(b"".join(table.client.get(table.url("export-campaign")).streaming_content))
    table.id = import_campaign(archive, gm).pk
    table.map = None
    ids = {one.name: one.id for one in table.world.party}
    action = table.scene.last_entry.action
    assert [action[name] for name in ("id", "replaced", "beside")] == [
        ids[name] for name in ("Wren", "Behzed", "Mira")
    ]
    models.Character.objects.filter(pk=ids["Wren"]).update(player=player)
    table.undo()
    assert table.scene.row(ids["Behzed"]).player == player
    redo(table)
    assert table.scene.row(ids["Wren"]).player == player


def test_the_new_sheet_tells_no_secret_of_the_dead(twins):
    pair = twins("ground-zero")
    pair.secret.do(Correct(pair.secret.ids["Behzed"], numbers={"creep": 9}))
    pair.secret.sicken("Mira", "severe", after=9000)
    for table in (pair.plain, pair.secret):
        kill(table, "Behzed")
        replace(table, "Behzed")
        # The twins read the pages of whoever has this name.
        table.ids["Behzed"] = table.ids["Wren"]
    assert "in Behzed’s place" in pair.alike()["sheet"][2]
