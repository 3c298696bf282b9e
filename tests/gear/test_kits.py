"""Wherever built-in gear is offered or ticked, it is what fits the ruleset."""

import json

import pytest
from django.urls import reverse
from msgspec.structs import replace

from campaigns import models
from campaigns.homebrew.built_ins import load_built_ins
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import copy_ruleset
from rules.actions.gear import GiveGear
from rules.homebrew.library import built_in, read_export
from tests.archives import exported, imported, packed, unpacked
from tests.table import Table, soup_of, text_of

ANY_SCALE = {"Geiger counter", "Dosimeter", "Chelation drip", "Purgative"}
STARFINDER = ANY_SCALE | {"Armour (level 1 to 6)", "Armour (level 7 or more)"}
NEW = ("ordinary-armour", "advanced-armour", "vacc-suit", "hostile-environment-suit")
IN_ONES = replace(
    built_in("starfinder-1e"), name="Ours", levels=built_in("starfinder-1e").levels[1:]
)


def row(key):
    return models.Gear.objects.get(built_in=key)


def ticked(campaign):
    return set(campaign.gear.values_list("name", flat=True))


def tick_as_before_kits(table):
    old = models.Gear.objects.filter(mechanic="dose").exclude(built_in__in=NEW)
    table.campaign.gear.set(old)


@pytest.mark.slow
def test_a_built_in_ruleset_offers_and_exports_only_its_kit(gm, admin, sign_in):
    table = Table(gm, "starfinder-1e")
    table.add("Ada")
    table.add_map()
    tool = soup_of(table.open("gear"))
    assert {option.text for option in tool.select("[name=gear] option")} == STARFINDER
    assert "Leave an artifact" not in tool.text
    boxes = soup_of(table.client.get(table.url("catalogue") + "choose/")).select("[name=gear]")
    assert {models.Gear.objects.get(pk=box["value"]).name for box in boxes} == STARFINDER
    url = reverse("admin:campaigns_ruleset_export", args=[table.campaign.ruleset_id, "json"])
    export = read_export(b"".join(sign_in(admin).get(url).streaming_content))
    assert {gear.name for gear in export.gear} == STARFINDER


def test_a_copy_starts_with_its_originals_kit(gm):
    copy = copy_ruleset(models.Ruleset.objects.get(built_in="starfinder-1e"), gm)
    assert ticked(Table(gm, copy).campaign) == STARFINDER


def test_other_homebrew_starts_with_what_suits_any_scale_and_may_borrow(gm):
    table = Table(gm, IN_ONES)
    assert ticked(table.campaign) == ANY_SCALE
    page = text_of(table.client.get(table.url("catalogue") + "choose/"))
    assert "3 off each dose of radiation · built-in, made for Wasteland rads" in page
    services.set_ticks(table.id, [], [row("hazard-suit").pk])
    load_built_ins()
    assert ticked(table.campaign) == {"Hazard suit"}
    assert ticked(imported(exported(table.campaign), gm)) == {"Hazard suit"}


def test_changing_the_ruleset_swaps_the_kit_and_leaves_the_rest(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.give("lead-lined-suit", "Ada")
    services.save_gear(models.Gear(name="Charm", mechanic="dose"), gm)
    table.campaign.gear.remove(row("dosimeter"))
    target = models.Ruleset.objects.get(built_in="starfinder-1e")
    table.client.post(table.url("ruleset-change"), {"ruleset": target.pk})
    assert ticked(table.campaign) == STARFINDER - {"Dosimeter"} | {"Charm"}
    assert table["Ada"].gear[0].gear.reduction == 3
    table.undo()
    assert ticked(table.campaign) & {"Lead-lined suit", "Armour (level 1 to 6)"} == {
        "Lead-lined suit"
    }


@pytest.mark.database
def test_an_upgrade_sorts_the_ticks_and_leaves_what_is_held(gm):
    table, homebrew = Table(gm, "starfinder-1e"), Table(gm, IN_ONES)
    table.add("Ada")
    for each in (table, homebrew):
        tick_as_before_kits(each)
    suit = table.give("hazard-suit", "Ada")
    models.Gear.objects.filter(built_in__in=NEW).delete()
    models.Gear.objects.update(made_for=None)
    journal = list(table.campaign.entries.order_by("number").values())
    load_built_ins()
    assert (ticked(table.campaign), ticked(homebrew.campaign)) == (STARFINDER, ANY_SCALE)
    assert list(table.campaign.entries.order_by("number").values()) == journal
    table.expose("Ada", "low", 10)
    assert table["Ada"].dose == 0
    table.post("wear", **suit)
    assert not table["Ada"].gear[0].worn


@pytest.mark.parametrize(("ruleset", "kit"), [("starfinder-1e", STARFINDER), (IN_ONES, ANY_SCALE)])
def test_an_older_archive_gets_its_kit_and_keeps_what_is_held(gm, ruleset, kit):
    table, suit = Table(gm, ruleset), row("lead-lined-suit")
    table.add("Ada")
    table.do(GiveGear(table.who(), suit.pk, suit.rules))
    tick_as_before_kits(table)
    members = unpacked(exported(table.campaign))
    record = json.loads(members["campaign.json"])
    del record["borrowed_gear"]
    copy = imported(packed(members | {"campaign.json": json.dumps(record)}), gm)
    assert ticked(copy) == kit
    assert [item["key"] for item in copy.character_set.get().state["gear"]] == [suit.pk]
    assert not models.Gear.objects.filter(built_in=None).exists()
