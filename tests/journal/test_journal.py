"""The journal, and the messages round it, tell the truth in a GM's own words."""

import pytest
from msgspec import structs

from campaigns import models
from campaigns.homebrew.rulesets import services
from rules.actions.correction import Correct, Replace
from rules.actions.health import Hit
from rules.actions.roster import SetOptions
from rules.engine.state import Options
from rules.units.clock import DAY
from tests.table import Table, filled_in, soup_of, text_of

pytestmark = pytest.mark.database


def change(table, tool, name, **changes):
    form = filled_in(table.open(tool, character=table.ids[name]))
    return text_of(table.post(tool, **form | changes))


def test_a_correction_gives_old_and_new_values_for_every_field(ground_zero):
    ground_zero.expose("Mira", "moderate", 12, save=[2], incubation=[1, 2, 3])
    typed = {"severity": "high", "due_in": "2", "incubating": "", "passes": 1, "today-moderate": 5}
    assert (
        "corrected by hand: Con damage 0 to 2, sickness Low to High, incubating yes to no, "
        "time to onset or next save 6 hours to 2 hours, passes in a row 0 to 1, "
        "rounds today at Moderate 12 to 5"
    ) in change(ground_zero, "correct", "Mira", damage=2, **typed)


def test_injuries_and_edits_give_old_and_new_values(fifth):
    assert "injuries none to Burn and Limp" in change(
        fifth, "correct", "Ada", injuries="Burn\nLimp"
    )
    told = change(fifth, "edit", "Ada", save=-1, spell_dc=15)
    assert "save bonus +4 to −1, spell DC none to 15" in told


def test_a_long_action_shows_its_newest_dice_and_any_can_be_retyped(fifth):
    entry = fifth.expose("Ada", "lightly-irradiated", 30 * DAY, save=[19] * 29 + [17])
    newest = soup_of(fifth.client.get(fifth.url("dashboard"))).select("a.die")[-1]
    first = soup_of(fifth.client.get(fifth.url("entry", entry.pk))).select("a.die")[0]
    assert (newest.text, first["href"].endswith("save.1#panel")) == ("rolled 17", True)
    assert "Change a roll" in text_of(fifth.client.get(newest["href"]))


def test_no_refusal_shows_an_id(fifth):
    gone = models.random_id()
    for tool, field in (("cast", "spell"), ("zones", "zone"), ("expose", "level")):
        told = text_of(fifth.post(tool, who=fifth.who(), **{field: gone}))
        assert ("no longer on offer" in told, gone in told) == (True, False)


def test_an_undo_brings_back_a_lost_level_under_its_name(fifth):
    row = services.copy_ruleset(fifth.campaign.ruleset, fifth.gm)
    table = Table(fifth.gm, row)
    table.add_zone("Pit", "lightly-irradiated")
    fewer = structs.replace(table.scene.rules, levels=table.scene.rules.levels[1:])
    replace = Replace({"lightly-irradiated": "moderately-irradiated"}, {})
    services.save_ruleset(row.pk, fewer, fifth.gm, replace=replace)
    table.undo()
    assert "Lightly irradiated" in text_of(table.open("zones"))


def test_undo_names_what_it_will_undo_and_takes_back_a_reveal(ground_zero):
    pit = ground_zero.add_zone("Pit", "high")
    ground_zero.post("wait", rounds=10)
    form = filled_in(ground_zero.open("zone", zone=pit)) | {"revealed": "level"}
    assert soup_of(ground_zero.post("zone", **form)).select_one("#undo small").text == "Reveal Pit"
    ground_zero.undo()
    assert (ground_zero.world.zones[pit].revealed, ground_zero.campaign.clock) == ("", 10)


def test_a_player_in_the_dark_is_told_of_an_injury(fifth):
    fifth.configure(hidden=True)
    fifth.do(SetOptions(Options(lingering=True)))
    fifth.do(Hit(fifth.who("Steven"), "60"), save=[1], injury=[7])
    told = text_of(fifth.client.get(fifth.sheet_url("Steven")))
    assert f"lingering injury: {fifth.scene.rules.injury(7).name}" in told


def test_a_player_in_the_dark_is_told_of_restored_con(ground_zero):
    salve = models.Gear.objects.create(name="Salve", mechanic="disease", heals_damage="3")
    ground_zero.campaign.gear.add(salve)
    ground_zero.configure(hidden=True)
    behzed = ground_zero.ids["Behzed"]
    ground_zero.do(Correct(behzed, numbers={"damage": 5}))
    assert soup_of(ground_zero.post("gear", who=behzed, gear=salve.pk)).select("[href*='/use/']")
    ground_zero.post("use", character=behzed, item=salve.pk, patient=behzed)
    assert "regains 3 Con" in text_of(ground_zero.client.get(ground_zero.sheet_url("Behzed")))


@pytest.mark.slow
def test_a_line_for_several_names_takes_the_whole_width(ground_zero):
    ground_zero.add_map()
    ground_zero.place((100, 300))
    goal = ground_zero.add_place("Well", (400, 300))
    ground_zero.post("walk", who=ground_zero.who(), goal=goal)
    page = soup_of(ground_zero.client.get(ground_zero.url("dashboard")))
    assert {name.text for name in page.select("#journal [data-shared] > b")} == {"Behzed and Mira"}
