"""Gear that is replaced while dice are owed, or while an action can be redone."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import save_ruleset
from rules.actions.gear import PlantArtifact
from rules.actions.maps import DeleteZone
from rules.actions.time import Group, Spend, Wait
from rules.dice.cup import Roll
from rules.homebrew.library import built_in
from rules.space.maps import Spot
from tests.archives import exported, imported
from tests.table import Phone, Table

LEVEL = "heavily-irradiated"


def held_by(table, name, **columns):
    row = models.Gear(name="Apron", mechanic=table.scene.rules.mechanic, **columns)
    services.save_gear(row, table.gm)
    table.post("gear", gear=row.pk, who=table.who(name))
    return row


@pytest.fixture
def apron(fifth):
    return held_by(fifth, "Steven", save_bonus=2)


def edit(table, row, **columns):
    for name, value in columns.items():
        setattr(row, name, value)
    return [delay.cause for delay in services.save_gear(row, table.gm)]


def bonus(table):
    return table["Steven"].gear[0].gear.save_bonus


def redo(table):
    play.redo(table.submission(), table.scene.undone_entry.pk)


def pause(table, *names):
    table.configure(dice="gm")
    return table.do(Spend((Group(table.who(*names), 10, level=LEVEL),)))


def test_it_arrives_with_the_last_die_and_the_action_stays_the_last(fifth, apron):
    entry = pause(fifth)
    assert edit(fifth, apron, save_bonus=9) == ["dice owed"]
    fifth.answer("Ada", 20)
    assert bonus(fifth) == 2
    fifth.answer("Steven", 2)
    assert (bonus(fifth), fifth["Steven"].exhaustion) == (9, 1)
    assert fifth.scene.last_entry == entry
    assert fifth.dashboard().count("Apron is updated from the catalogue") == 1


def test_the_action_can_still_be_retyped_amended_and_undone(fifth, apron):
    before = fifth.world
    entry = pause(fifth, "Steven")
    (ask,) = fifth.scene.owed
    edit(fifth, apron, save_bonus=9)
    fifth.answer("Steven", 2)
    was, better = play.fingerprint(Roll(faces=[2])), play.Answer(Roll([20], [20]))
    play.retype(fifth.submission(), entry.pk, ask.id, was, better)
    assert (bonus(fifth), fifth["Steven"].exhaustion) == (9, 0)
    play.amend(fifth.submission(), entry.pk, Spend((Group(fifth.who(), 10, level=LEVEL),)))
    fifth.answer("Ada", 20)
    after = fifth.world
    fifth.undo()
    assert fifth.world == before
    redo(fifth)
    assert (fifth.world, bonus(fifth)) == (after, 9)
    assert fifth.dashboard().count("is updated from the catalogue") == 1


def test_it_waits_for_the_last_redo(fifth, apron):
    entries = [fifth.do(Wait(rounds)) for rounds in (1, 2)]
    for _ in entries:
        fifth.undo()
    edit(fifth, apron, save_bonus=9)
    redo(fifth)
    assert (bonus(fifth), fifth.scene.undone_entry) == (2, entries[1])
    redo(fifth)
    assert (bonus(fifth), fifth.scene.last_entry) == (9, entries[1])


def test_an_action_in_the_place_of_the_redo_is_previewed_and_played_with_it(fifth, apron):
    fifth.expose("Steven", LEVEL, 10, save=[2])
    fifth.undo()
    stay = {"who": fifth.who("Steven"), "level": LEVEL, "time": "1 min"}
    stale = fifth.odds("expose", **stay)
    edit(fifth, apron, save_bonus=9)
    promised = fifth.odds("expose", **stay)
    fifth.expose("Steven", LEVEL, 10, save=[2])
    assert fifth["Steven"].exhaustion == 0
    fifth.undo()
    assert bonus(fifth) == 9
    assert stale != promised == fifth.odds("expose", **stay)
    assert imported(exported(fifth.campaign), fifth.gm).cursor == fifth.campaign.cursor


def test_undo_goes_back_through_an_edit_which_returns_with_the_next_action(fifth, apron):
    fifth.do(Wait(1))
    assert edit(fifth, apron, save_bonus=9) == []
    for clock in (1, 0):
        fifth.undo()
        assert (bonus(fifth), fifth.scene.clock) == (2, clock)
    fifth.do(Wait(2))
    assert bonus(fifth) == 9


def test_it_reaches_gear_that_nobody_held_when_it_was_edited(fifth, apron):
    fifth.undo()
    assert edit(fifth, apron, save_bonus=9) == []
    redo(fifth)
    assert bonus(fifth) == 9


def test_it_reaches_an_artifact_that_lies_on_a_map(fifth):
    idol = models.Gear(name="Idol", mechanic="exhaustion", strength=1, radius=5)
    services.save_gear(idol, fifth.gm)
    fifth.add_map()
    fifth.do(PlantArtifact(models.random_id(), idol.pk, carried(idol), Spot(fifth.map, (9, 9))))
    pause(fifth, "Ada")
    assert edit(fifth, idol, radius=20) == ["dice owed"]
    fifth.answer("Ada", 20)
    assert [zone.radius for zone in fifth.world.zones.values()] == [20]


@pytest.mark.slow
def test_a_level_newer_than_the_last_entry_does_not_spoil_the_archive(gm):
    rules = built_in("wasteland-rads")
    table = Table(gm, rules)
    table.add("Steven")
    row = held_by(table, "Steven")
    table.do(Wait(1))
    table.undo()
    trace = replace(rules.levels[0], key="trace", name="Trace")
    save_ruleset(table.campaign.ruleset_id, replace(rules, levels=(trace, *rules.levels)), gm)
    edit(table, row, strength=1)
    table.do(Wait(1))
    assert table["Steven"].gear[0].gear.strength == 1
    assert imported(exported(table.campaign), gm).zone_set.count() == 1


def test_it_arrives_when_a_change_of_ruleset_ends_the_redo(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Steven")
    row = held_by(table, "Steven", strength=1)
    table.do(Wait(1))
    table.undo()
    assert edit(table, row, strength=2) == ["an action to redo"]
    target = models.Ruleset.objects.get(built_in="cepheus")
    move = {"ruleset": target.pk, "levels:faint": "low-source"}
    table.client.post(table.url("ruleset-change"), move)
    assert [zone.level for zone in table.world.zones.values()] == ["medium-source"]


def test_a_campaign_with_no_room_for_the_source_plays_on(fifth, apron, monkeypatch):
    monkeypatch.setattr("rules.actions.maps.MOST_ZONES", 0)
    pause(fifth, "Ada")
    edit(fifth, apron, strength=1)
    fifth.answer("Ada", 20)
    assert (fifth.scene.owed, fifth.world.zones) == ([], {})


def test_it_arrives_once_there_is_room_for_its_source(fifth, apron, monkeypatch):
    monkeypatch.setattr("rules.actions.maps.MOST_ZONES", 1)
    pit = fifth.add_zone("Pit", LEVEL)
    assert edit(fifth, apron, strength=1) == ["too many zones to add the item’s sources"]
    fifth.do(DeleteZone(pit, "Pit"))
    assert [zone.name for zone in fifth.world.zones.values()] == ["Apron"]
    fifth.undo()
    assert list(fifth.world.zones) == [pit]


def test_the_wait_does_not_give_away_the_gms_dice(fifth, apron):
    fifth.configure(hidden=True)
    phone = Phone(fifth, "Steven")
    pause(fifth, "Steven")
    edit(fifth, apron, name="Smock", strength=1)
    assert "Smock" in phone.text()
    fifth.answer("Steven", 20)
    told = phone.text() + phone.text("history/") + fifth.recap()
    assert "Smock" in told
    assert "catalogue" not in told
    assert "Radioactive" not in told


def test_an_ordinary_action_does_not_read_the_catalogue(fifth, apron):
    with CaptureQueriesContext(connection) as queries:
        fifth.expose("Steven", LEVEL, 10)
    assert not [query for query in queries if "campaigns_gear" in query["sql"]]
