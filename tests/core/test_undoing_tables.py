"""Undo and Redo through a change of ruleset, and through an edit of one."""

import msgspec
import pytest
from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit import kits, play
from campaigns.core.commit.transactions import Submission
from campaigns.core.scene import Scene, rules_at
from campaigns.homebrew.rulesets.services import (
    change_ruleset,
    create_ruleset,
    save_ruleset,
    users_of,
)
from rules.actions.correction import Correct, Replace
from rules.actions.health import Hit
from rules.actions.maps import DeleteZone
from rules.dice.cup import Roll
from rules.errors import RuleError
from rules.homebrew.library import built_in
from tests.archives import exported, imported, packed, unpacked
from tests.fixtures.upgrading import upgrade
from tests.table import Table, soup_of, text_of

RADS = replace(built_in("wasteland-rads"), name="Home rads")
COOLER = replace(RADS, levels=tuple(one for one in RADS.levels if one.key != "hot"))
TO_WARM = Replace({"hot": "warm"}, {})


@pytest.fixture
def table(gm):
    table = Table(gm, RADS)
    table.add("Ada")
    table.pit = table.add_zone("Pit", "hot")
    return table


def press(table, button):
    """Presses Undo or Redo as the page has it, and returns what the answer says."""
    page = soup_of(table.client.get(table.url("dashboard")))
    sent = {"key": models.random_id(), "heard": ""}
    answer = table.client.post(page.find(id=button)["formaction"], sent, HTTP_HX_REQUEST="true")
    assert answer.status_code == 200
    return text_of(answer)


def move(table, target, **chosen):
    answer = table.client.post(table.url("ruleset-change"), {"ruleset": target.pk, **chosen})
    assert answer.status_code == 302


def edit(table, rules, replacement=None):
    save_ruleset(table.campaign.ruleset_id, rules, table.gm, replace=replacement)


def there_and_back(campaign, gm):
    """Undoes everything and redoes it. Returns the tables' name and levels at each step back."""
    scene, seen = Scene(campaign), []
    end = scene.world, scene.rules
    for step, edge in ((play.undo, "last_entry"), (play.redo, "undone_entry")):
        while entry := getattr(scene, edge):
            step(Submission(campaign.pk, gm), entry.pk)
            scene = Scene(models.Campaign.objects.get(pk=campaign.pk))
            assert scene.world.levels_in_use() <= {level.key for level in scene.rules.levels}
            seen.append((scene.rules.name, len(scene.rules.levels)))
    assert (scene.world, scene.rules) == end
    return seen[: len(seen) // 2]


def as_the_last_release_stored(table):
    """It kept no other version, and wrote no entry for a move that replaced nothing."""
    for entry in table.campaign.entries.exclude(other_version=None):
        entry.action.pop("moves", None)
        entry.other_version = None
        entry.save()
    upgrade(table.campaign)


def test_a_change_of_ruleset_is_undone_and_redone(table):
    own, target = table.campaign.ruleset, models.Ruleset.objects.get(built_in="starfinder-1e")
    move(table, target, **{"levels:hot": "high"})
    assert f"Undone: Change the ruleset to {target.name}" in press(table, "undo")
    assert (table.campaign.ruleset, table.world.zones[table.pit].level) == (own, "hot")
    assert not table.shown("#held")
    press(table, "redo")
    assert (table.campaign.ruleset, table.world.zones[table.pit].level) == (target, "high")


@pytest.mark.parametrize("start", ["homebrew", "wasteland-rads"])
def test_undoing_a_change_puts_back_the_gear_that_was_ticked(gm, start):
    table = Table(gm, RADS if start == "homebrew" else start)
    kit = kits.kit_of(built_in("wasteland-rads")) - kits.kit_of(built_in("starfinder-1e"))
    chosen = set(sorted(kit)[1:])
    table.campaign.gear.set(chosen)
    move(table, models.Ruleset.objects.get(built_in="starfinder-1e"))
    for button in ("undo", "redo", "undo"):
        press(table, button)
        ticked = set(table.campaign.gear.values_list("pk", flat=True))
        assert ticked == chosen if button == "undo" else not ticked & chosen


def test_a_change_that_replaces_nothing_is_undone_even_as_the_first_entry(gm):
    table = Table(gm, RADS)
    move(table, models.Ruleset.objects.get(built_in="wasteland-rads"))
    press(table, "undo")
    assert table.scene.rules == RADS


def test_undo_returns_to_the_old_ruleset_as_it_has_since_been_edited(table):
    own = table.campaign.ruleset
    move(table, models.Ruleset.objects.get(built_in="wasteland-rads"))
    save_ruleset(own.pk, replace(RADS, name="Renamed"), table.gm)
    press(table, "undo")
    assert table.scene.rules.name == "Renamed"


def test_undo_goes_through_a_removal_and_leaves_the_ruleset_to_the_others(table):
    other = Table(table.gm, table.campaign.ruleset, name="Other")
    edit(table, COOLER, TO_WARM)
    assert "version 1 of Home rads, because the latest tables lack Hot." in press(table, "undo")
    assert (table.world.zones[table.pit].level, other.scene.rules) == ("hot", COOLER)
    assert "Hot" in text_of(table.client.get(table.url("rules")))
    assert "played under" not in press(table, "redo")
    assert (table.world.zones[table.pit].level, table.scene.rules) == ("warm", COOLER)


def test_earlier_tables_are_played_until_todays_fit(table):
    edit(table, COOLER, TO_WARM)
    table.undo()
    table.expose("Ada", "hot", 1)
    assert table["Ada"].dose
    assert table.shown("#held")
    table.undo()
    table.do(DeleteZone(table.pit, "Pit"))
    assert table.scene.rules == COOLER


def test_a_campaign_on_earlier_tables_can_move_to_todays(table):
    edit(table, COOLER, TO_WARM)
    table.undo()
    move(table, table.campaign.ruleset, **{"levels:hot": "core"})
    assert (table.world.zones[table.pit].level, table.scene.rules) == ("core", COOLER)
    table.undo()
    assert table.scene.rules == RADS


def test_earlier_tables_hinder_no_edit_and_end_with_one_that_fits(table):
    edit(table, COOLER, TO_WARM)
    table.undo()
    assert not users_of(table.campaign.ruleset, table.gm)
    edit(table, replace(COOLER, name="Cooler"))
    assert table.scene.rules == RADS
    edit(table, replace(RADS, name="Whole again"))
    assert table.scene.rules.name == "Whole again"
    assert table.scene.undone_entry


def test_a_level_that_only_earlier_entries_used_comes_back_with_the_newest_tables_to_have_it(table):
    table.do(DeleteZone(table.pit, "Pit"))
    edit(table, replace(RADS, name="Second"))
    edit(table, COOLER)
    assert "played under version 2 of Second" in press(table, "undo")
    press(table, "undo")
    assert table.scene.rules == COOLER


def test_numbers_that_an_edit_has_made_fatal_come_back_with_their_tables(table):
    table.do(Correct(table.ids["Ada"], numbers={"dose": 900}))
    table.do(Correct(table.ids["Ada"], numbers={"dose": 0}))
    *milder, _, death = RADS.stages
    edit(table, replace(RADS, stages=(*milder, replace(death, at=800))))
    assert "because the latest tables would kill Ada." in press(table, "undo")
    assert (table["Ada"].dose, table["Ada"].dead, table.scene.rules) == (900, False, RADS)
    with pytest.raises(RuleError, match="would be dead"):
        change_ruleset(table.submission(), table.campaign.ruleset, Replace({}, {}))
    assert table.scene.rules == RADS


def test_a_retyped_roll_that_todays_tables_make_fatal_keeps_its_own_tables(table):
    table.do(Correct(table.ids["Ada"], numbers={"dose": 700}))
    entry = table.do(Hit(table.who(), "1d4*50"), hit=[1])
    *milder, _, death = RADS.stages
    edit(table, replace(RADS, stages=(*milder, replace(death, at=800))))
    ((key, old),) = entry.rolls.items()
    was = msgspec.convert(old, Roll)
    new = play.Answer(replace(was, faces=[4]))
    play.retype(table.submission(), entry.pk, key, play.fingerprint(was), new)
    assert (table["Ada"].dose, table["Ada"].dead, table.scene.rules) == (900, False, RADS)


def test_undo_goes_through_the_removal_of_a_severity(gm):
    rules = replace(built_in("ground-zero"), name="Home")
    table = Table(gm, rules)
    table.add("Ada", con=14)
    old = rules.severities[0].key
    table.sicken("Ada", old, after=600)
    renamed = msgspec.json.encode(rules).replace(f'"{old}"'.encode(), b'"other"')
    edit(table, msgspec.json.decode(renamed, type=type(rules)), Replace({}, {old: "other"}))
    assert table["Ada"].sickness.severity == "other"
    press(table, "undo")
    assert (table["Ada"].sickness.severity, table.scene.rules) == (old, rules)


def test_undo_brings_back_a_deleted_ruleset_once(table):
    own = table.campaign.ruleset
    move(table, models.Ruleset.objects.get(built_in="wasteland-rads"))
    own.delete()
    for button in ("undo", "redo", "undo"):
        press(table, button)
    assert table.scene.rules == RADS
    assert list(models.Ruleset.objects.filter(owner=table.gm)) == [table.campaign.ruleset]


@pytest.mark.slow
@pytest.mark.database
@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("importer", [None, "gm", "outsider"])
def test_a_whole_journal_goes_back_through_both(table, request, importer, is_old):
    edit(table, COOLER, TO_WARM)
    table.add("Bo")
    far = replace(RADS, name="Far", levels=(replace(RADS.levels[0], key="far", name="Far"),))
    move(table, create_ruleset(far, table.gm), **{"levels:warm": "far"})
    if is_old:
        as_the_last_release_stored(table)
    campaign, gm = table.campaign, table.gm
    if importer:
        gm = request.getfixturevalue(importer)
        campaign = imported(exported(campaign), gm)
    cooler, whole = ("Home rads", 4), ("Home rads", 5)
    assert there_and_back(campaign, gm) == [cooler, cooler, whole, cooler, cooler]


@pytest.mark.slow
@pytest.mark.database
def test_a_campaign_on_earlier_tables_is_exported_as_it_stands(table, outsider):
    edit(table, COOLER, TO_WARM)
    table.undo()
    campaign = imported(exported(table.campaign), outsider)
    assert (Scene(campaign).rules, rules_at(campaign.ruleset.version_id)) == (RADS, COOLER)
    play.redo(Submission(campaign.pk, outsider), Scene(campaign).undone_entry.pk)
    assert Scene(models.Campaign.objects.get(pk=campaign.pk)).rules == COOLER


def test_an_archive_that_lacks_its_earlier_tables_is_refused(table):
    members = unpacked(exported(table.campaign))
    lacking = b'"held_version":"0123456789abcdef"'
    members["campaign.json"] = members["campaign.json"].replace(b'"held_version":null', lacking)
    with pytest.raises(RuleError, match="ruleset is missing"):
        imported(packed(members), table.gm)


def test_undo_goes_past_a_move_that_the_last_release_left_out_of_the_journal(table):
    table.do(DeleteZone(table.pit, "Pit"))
    table.configure(ruleset=models.Ruleset.objects.get(built_in="starfinder-1e"))
    assert "played under version 1 of Home rads" in press(table, "undo")
    press(table, "redo")
    assert table.scene.rules == built_in("starfinder-1e")
