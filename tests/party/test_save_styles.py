"""A sheet asks only for what its ruleset reads, and writes the save as its game does."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from msgspec.structs import replace

from campaigns.homebrew.rulesets.services import create_ruleset
from campaigns.wasteland.dilemma import Wish, generate
from campaigns.wasteland.land import SIZES
from rules.engine.character import StatBlock
from rules.engine.state import CampaignState, World
from rules.homebrew.exporting import to_json
from tests.adventures import prepared
from tests.character_files import beyond
from tests.dose_rules import dose_ruleset
from tests.homebrew.admin.editor_page import EditorPage
from tests.party.test_party_import import accept, party, preview
from tests.table import Phone, Table, filled_in, soup_of, text_of, values_of

pytestmark = pytest.mark.slow


def game(style, name, dc, stage=None, **more):
    levels = {"Hot": {"every": 600, "dc": dc, "gain": "1"}}
    stages = {"Dead": {"dead": True, **(stage or {"at": 4})}}
    return dose_ruleset(levels, stages, name=style, save_style=style, save_name=name, **more)


WILD = game("wild", "Vigor", 4)
UNDER = game("under", "Stamina", 0, save_dice="1d100")
POOL = game("pool", "Endure", 1)
OVER = game("over", "Body", 8, save_dice="2d6")


def up_front(page):
    labels = soup_of(page).select("form .field label[for]")
    return [label.text for label in labels if not label.find_parent("details")][1:-1]


@pytest.mark.parametrize(
    ("rules", "labels", "has_limit"),
    [
        (WILD, ["Vigor"], False),
        (game("pool", "Endure", 1, {"share": 1}), ["Con", "Endure"], True),
        ("wasteland-rads", [], False),
        ("starfinder-1e", ["Fortitude save"], False),
        ("pathfinder-1e", ["Con", "Fortitude save", "Level"], True),
    ],
)
def test_the_form_asks_only_for_what_is_read(gm, rules, labels, has_limit):
    page = Table(gm, rules).open("add")
    assert up_front(page) == labels
    assert ("limit" in filled_in(page)) == has_limit
    assert ("con" in filled_in(page)) == ("Con" in labels)


@pytest.mark.parametrize(
    ("rules", "typed", "shown", "later", "told"),
    [
        (WILD, "1D8", "d8", "10", "Vigor d8 to d10"),
        (UNDER, "45", "45%", "120%", "Stamina 45% to 120%"),
        (POOL, "3d6", "3 dice", "1", "Endure 3 dice to 1 die"),
        (OVER, "2", "+2", "-1", "save bonus +2 to −1"),
    ],
)
def test_a_save_is_typed_and_shown_as_its_game_writes_it(gm, rules, typed, shown, later, told):
    table = Table(gm, rules)
    table.post("add", name="Red", save=typed)
    form = filled_in(table.open("edit", character=party(table)["Red"].id))
    assert form["save"] == shown
    table.post("edit", **form | {"save": later})
    assert f"sheet changed: {told}" in table.dashboard()


def test_a_die_that_is_none_is_refused_and_kept(gm):
    page = Table(gm, WILD).post("add", name="Red", save="d12+1")
    assert "Type d4, d6, d8, d10 or d12, with nothing added." in text_of(page)
    assert filled_in(page)["save"] == "d12+1"


def test_an_edit_keeps_what_is_not_asked_and_what_was_typed_under_other_rules(gm):
    table = Table(gm, WILD)
    table.add("Red", con=15, save=3, limit=40, speed=25)
    form = filled_in(table.open("edit", character=table.ids["Red"]))
    assert form["save"] == "d4"
    table.post("edit", **form | {"speed": ""})
    assert table["Red"].stats == StatBlock("Red", con=15, save=3, limit=40)


def test_no_page_shows_a_con_that_nothing_reads(gm, player):
    table = Table(gm, WILD)
    table.add("Red", player=player, save=8)
    pages = [table.open(tool) for tool in ("add", "monster")]
    pages += [table.client.get(table.url(n)) for n in ("dashboard", "import-characters")]
    pages += [preview(table, pasted="Name,Con,Vigor\nRed,14,d6")]
    pages += [Phone(table, "Red").get(page) for page in ("", "numbers/")]
    for page in pages:
        assert page.status_code == 200
        assert "Con " not in text_of(page)
        assert "Con," not in page.text


def test_a_player_asks_for_a_new_die(gm, player):
    table = Table(gm, WILD)
    table.add("Red", player=player, save=8)
    phone = Phone(table, "Red")
    assert "Now d8." in phone.text("numbers/")
    phone.post("numbers/", **{"character": table.ids["Red"], "own-save": "10"})
    assert "update the sheet: Vigor d10." in phone.text()
    assert values_of(soup_of(phone.get("numbers/")).select_one("#numbers"))["own-save"] == "d10"
    assert "Vigor d8 to d10." in table.dashboard()


def test_an_import_reads_the_saves_column_and_asks_for_what_a_d20_file_lacks(gm):
    table = Table(gm, UNDER)
    table.add("Red", save=45)
    page = preview(table, beyond(), pasted="Name,Stamina\nRed,60%")
    assert "Was 45%." in text_of(page)
    assert "cannot give their Stamina. Its save of +7 is left out." in text_of(page)
    assert "A new character needs this." in text_of(accept(table, page))
    accept(table, page, c0_save="55")
    assert [one.stats.save for one in table.world.party] == [60, 55]


def test_the_command_reads_by_the_campaigns_rules(gm, tmp_path):
    table = Table(gm, WILD)
    file = tmp_path / "party"
    file.write_text("Name,Vigor\nRed,d8")
    out = StringIO()
    call_command("import_characters", file, campaign="Ashfall", stdout=out)
    assert out.getvalue().startswith("Red, from a table\n  Save: d8\n\n")
    assert party(table)["Red"].stats.save == 8
    file.write_bytes(beyond())
    with pytest.raises(CommandError, match="Vigor: A new character needs this"):
        call_command("import_characters", file, campaign="Ashfall")


def test_monsters_and_npcs_start_with_the_usual_number(gm):
    table = Table(gm, POOL)
    table.post("monster", name="Rat")
    (rat,) = table.world.everyone
    assert filled_in(table.open("edit-monster", character=rat.id))["save"] == "3 dice"
    table.add_map()
    place = table.add_place("Mill", (10, 10))
    assert filled_in(table.open("npc-at", place=place))["save"] == "3 dice"


@pytest.mark.parametrize(
    ("home", "typed", "away", "save", "note"),
    [
        (UNDER, "65%", UNDER, 65, ""),
        (UNDER, "65%", WILD, 6, "Gets the usual Vigor d6, in place of the file’s 65%."),
        (UNDER, "65%", "ground-zero", 0, "Gets the usual Fortitude save +0"),
        (WILD, "d8", "ground-zero", 0, "Fortitude save +0, in place of the file’s d8."),
        (WILD, "d12", replace(WILD, name="Another game"), 12, ""),
        ("ground-zero", "+3", UNDER, 50, "Gets the usual Stamina 50%"),
    ],
)
def test_an_adventures_saves_are_fitted_with_a_note(gm, home, typed, away, save, note):
    table = Table(gm, home)
    table.add_map()
    table.post("npc-at", place=table.add_place("Mill", (10, 10)), name="Gus", con="10", save=typed)
    other = Table(gm, table.campaign.ruleset if home == away else away)
    page = prepared.preview(other, prepared.download(table))
    assert note in text_of(page)
    prepared.confirm(other, page)
    assert [one.stats.save for one in other.world.with_offstage] == [save]


def test_a_wastelands_sample_party_and_monsters_fit_the_style():
    wasteland = generate(World(CampaignState()), WILD, Wish(next(iter(SIZES)), "harsh", "1"))
    assert [one.name for one in wasteland.party] == [f"Save d{n}" for n in (4, 6, 8, 10)]
    assert {one.stats.save for one in wasteland.adventure.creatures} == {6}


def test_the_charts_sample_follows_the_style_in_the_open_editor(admin, sign_in):
    page = EditorPage(sign_in(admin), create_ruleset(WILD, admin))
    assert "It is for someone with Vigor d6." in page.text
    assert not soup_of(page.response).select_one("#sample-con").text
    page.press("check", {"save_style": "pool"})
    assert "It is for someone with Vigor 3 dice." in page.text
    page.press("check", {"save": "d8"})
    assert "Vigor: Type how many d6 they roll" in page.text


@pytest.mark.parametrize(("rules", "boxes"), [(UNDER, {"save"}), ("cepheus", set())])
def test_the_rules_page_has_only_the_boxes_that_count(gm, rules, boxes):
    table = Table(gm, rules)
    chart = soup_of(table.client.get(table.url("rules"))).select_one("#deadliness")
    assert chart.select(".heat")
    assert set(values_of(chart)) == boxes


def test_moving_to_other_dice_says_to_check_the_saves(gm):
    table = Table(gm, OVER)
    table.add("Red", save=3)
    moved = {"ruleset": create_ruleset(WILD, gm).pk}
    page = table.client.post(table.url("ruleset-change"), moved, follow=True)
    assert "check each character’s Vigor under Edit" in text_of(page)


def test_editing_or_importing_another_style_says_to_check_the_saves(admin, sign_in, tmp_path):
    table = Table(admin, WILD)
    table.add("Red", save=8)
    page = EditorPage(sign_in(admin), table.campaign.ruleset)
    page.save({"save_style": "pool"})
    assert "check each character’s Vigor under Edit" in page.text
    listed = page.client.get(reverse("admin:campaigns_character_changelist"))
    assert "8 dice" in text_of(listed)
    file = tmp_path / "rules.json"
    file.write_bytes(to_json(replace(WILD, counter="steps"), [], []))
    out = StringIO()
    call_command("import_rules", file, "--replace", stdout=out, stderr=out)
    assert "check each character’s Vigor under Edit" in out.getvalue()
