"""A form that was left open changes only what was changed in it."""

from campaigns.models import random_id
from rules.actions.correction import Correct, Course
from rules.actions.places import SaveZones
from rules.actions.time import Wait
from rules.clock import DAY, HOUR
from rules.places import Zone
from tests.table import filled_in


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
