"""A form that was left open changes only what was changed in it."""

import pytest

from campaigns.models import Spell, random_id
from rules.actions.correction import Correct, Course
from rules.actions.maps import SaveZones
from rules.actions.time import Wait
from rules.space.maps import Zone
from rules.units.clock import DAY, HOUR
from tests.table import filled_in, soup_of, text_of, values_of


def reactor(table, **timing):
    key = random_id()
    table.do(SaveZones((Zone(key, "Reactor", "area", "high", **timing),)))
    return key


def test_renaming_a_campaign_does_not_unhide_it(ground_zero):
    url = ground_zero.url("settings")
    form = filled_in(ground_zero.client.get(url))
    ground_zero.configure(hidden=True)
    ground_zero.client.post(url, form | {"name": "New"})
    assert (ground_zero.campaign.name, ground_zero.campaign.hidden) == ("New", True)
    form = filled_in(ground_zero.client.get(url))
    del form["hidden"]
    ground_zero.client.post(url, form)
    assert not ground_zero.campaign.hidden


def test_changing_a_severity_does_not_rewind_its_onset(ground_zero):
    behzed = ground_zero.ids["Behzed"]
    ground_zero.do(Correct(behzed, course=Course("low", HOUR, incubating=True)))
    form = filled_in(ground_zero.open("correct", character=behzed))
    ground_zero.do(Wait(HOUR), damage=[3])
    ground_zero.post("correct", **form | {"severity": "mild"})
    sickness = ground_zero["Behzed"].sickness
    assert (sickness.severity, sickness.incubating, sickness.due) == ("mild", False, HOUR + DAY)


def test_renaming_a_zone_keeps_its_timer_and_its_switch(ground_zero):
    key = reactor(ground_zero, starts=DAY)
    form = filled_in(ground_zero.open("zone", zone=key))
    ground_zero.post("clock", clock="Day 10")
    ground_zero.post("switch", zone=key)
    ground_zero.post("zone", **form | {"name": "Core"})
    zone = ground_zero.world.zones[key]
    assert (zone.name, zone.starts, zone.on) == ("Core", 10 * DAY, False)


def test_a_spent_zone_can_be_edited_after_the_clock_is_set_back(ground_zero):
    key = reactor(ground_zero, starts=HOUR, ends=DAY)
    ground_zero.do(Wait(5 * DAY))
    ground_zero.post("clock", clock="Day 2")
    ground_zero.post("zone", **filled_in(ground_zero.open("zone", zone=key)) | {"name": "Core"})
    zone = ground_zero.world.zones[key]
    assert (zone.name, zone.live(DAY)) == ("Core", False)


def test_a_map_form_left_open_neither_shares_nor_scales_again(ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.post("scale", ends="0,0 100,0", length="300 ft")
    form = filled_in(ground_zero.open("map"))
    ground_zero.undo()
    ground_zero.post("map", **filled_in(ground_zero.open("map")) | {"shared": ""})
    ground_zero.post("map", **form | {"name": "Moor"})
    game_map = ground_zero.world.maps[ground_zero.map]
    assert (game_map.name, game_map.shared, game_map.width) == ("Moor", False, 1000)


@pytest.mark.parametrize(
    ("tool", "theirs", "ours"),
    [
        ("zone", {"name": "Core", "level": "low", "notes": "Hot"}, {"barrier": "on"}),
        ("zone", {"shape": "9,9"}, {"radius": "12 ft"}),
        ("edit", {"con": "9", "immune": "on"}, {"name": "Myra"}),
        ("notes", {"notes": "Glows"}, {}),
        ("clock", {"clock": "Day 3, 14:00"}, {}),
    ],
)
def test_two_tabs_each_save_only_their_own_change(ground_zero, tool, theirs, ours):
    ground_zero.add_map()
    about = {"character": ground_zero.ids["Mira"]}
    about["zone"] = ground_zero.add_zone("Pit", "high", centre=(5, 5), radius=3)
    first, second = (filled_in(ground_zero.open(tool, **about)) for _ in range(2))
    for form, changes in ((first, theirs), (second, ours)):
        assert ground_zero.post(tool, **form | changes).status_code == 200
    assert (theirs | ours).items() <= filled_in(ground_zero.open(tool, **about)).items()


def test_lists_of_ticks_keep_what_another_tab_ticked(fifth):
    spells = list(fifth.campaign.spells.values_list("pk", flat=True))
    ada, choose = fifth.ids["Ada"], fifth.url("catalogue-choose")
    tabs = [filled_in(fifth.open("known", character=ada)) for _ in range(2)]
    for form, spell in zip(tabs, spells, strict=False):
        fifth.post("known", **form | {"known": spell})
    assert fifth.scene.row(ada).spells.count() == 2
    form = filled_in(fifth.client.get(choose))
    for dropped in spells[:2]:
        fifth.client.post(choose, form | {"spells": [key for key in spells if key != dropped]})
    assert fifth.campaign.spells.count() == len(spells) - 2


def test_the_admins_forms_save_only_what_was_changed(admin, player, sign_in):
    client, row = sign_in(admin), Spell.objects.create(name="Ward", owner=admin)
    for thing, field, theirs in (
        (row, "name", {"level": 4}),
        (player, "first_name", {"is_active": False}),
    ):
        url = f"/admin/campaigns/{thing._meta.model_name}/{thing.pk}/change/"
        form = values_of(soup_of(client.get(url)).select_one("#content form"))
        stored = type(thing).objects.filter(pk=thing.pk)
        stored.update(**theirs)
        client.post(url, form | {field: "New"})
        assert stored.filter(**theirs, **{field: "New"}).exists()


def chosen_in(response, name):
    return soup_of(response).select_one(f"[name={name}] [selected]").text


def test_cast_never_swaps_a_caster_who_is_away(fifth):
    spell, ada = Spell.objects.get(built_in="detect-radiation").pk, fifth.ids["Ada"]
    fifth.post("presence", character=ada, presence="absent")
    page = fifth.open("cast", caster=ada, spell=spell)
    for _ in range(2):
        assert chosen_in(page, "caster") == "Ada (away)"
        page = fifth.post("cast", **filled_in(page))
        assert "That caster is dead or away." in text_of(page)
    assert not fifth.world.campaign.spells


def test_a_dead_holders_medicine_is_not_turned_on_somebody_else(ground_zero):
    medicine = ground_zero.campaign.gear.filter(cures=True).first()
    item = ground_zero.give(medicine.built_in, "Mira")
    ground_zero.do(Correct(ground_zero.ids["Mira"], dead=True))
    assert chosen_in(ground_zero.open("use", **item), "patient") == "Mira (dead)"


def test_a_zone_that_has_gone_is_not_swapped_for_another(ground_zero):
    reactor(ground_zero)
    gone = reactor(ground_zero)
    ground_zero.undo()
    page = ground_zero.open("zones", key="k", zone=gone, who=ground_zero.who())
    assert chosen_in(page, "zone") == "No longer on offer"
    assert ground_zero.post("zones", **filled_in(page), who=ground_zero.who()).status_code == 422
