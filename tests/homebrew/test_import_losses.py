"""Left to its defaults an import destroys nothing, and whatever can be left out may be."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Campaign, Gear, Ruleset, Spell
from tests.archives import exported, preview_on_the_page
from tests.homebrew.test_arrivals import RULES, SPELLS, edit_everything, export, ranges, upload
from tests.page_forms import send_form, soup_of
from tests.table import Table, text_of

WAITING = "Some who hold “Apron” keep the old version"


@pytest.fixture
def client(admin, sign_in):
    return sign_in(admin)


@pytest.fixture
def table(admin):
    """The admin's campaign on homebrew, in which Ada knows Ember and holds an Apron."""
    services.save_spell(Spell(name="Ember", range="30 feet"), admin)
    services.save_gear(Gear(name="Apron", save_bonus=1), admin)
    table = Table(admin, copy_ruleset(Ruleset.objects.get(built_in="d20-modern-5e"), admin))
    table.add("Ada")
    table.post("gear", who=table.who(), gear=admin.gear_set.get().pk)
    table.campaign.character_set.get().spells.set(admin.spell_set.all())
    return table


@pytest.fixture
def older(client, table, tmp_path):
    """An export from before the ruleset, the spell and the gear were edited."""
    (path := tmp_path / "older.json").write_bytes(export(client, table, "json"))
    edit_everything(table)
    return path


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def homebrew(table):
    bonuses = sorted(table.gm.gear_set.values_list("save_bonus", flat=True))
    return table.scene.rules.source == "Edited", [reach for _, reach in ranges(table.gm)], bonuses


def choice_for(page, name):
    return soup_of(page).select_one(f'[aria-label="What to do with {name}"]')["name"]


@pytest.mark.parametrize(
    ("command", "lost"), [("import_rules", "“Ember” and “Apron”"), ("import_spells", "“Ember”")]
)
def test_with_no_flag_a_command_names_what_would_be_lost_and_saves_nothing(
    table, older, command, lost
):
    with pytest.raises(CommandError, match=f"your {lost} would be lost.*--replace.*--keep-both"):
        run(command, older)
    out, err = run(command, older, "--dry-run", "--json")
    assert json.loads(out)
    assert f"A real run would save nothing, because your {lost}" in err
    assert "Choice: Keep both" not in err
    assert homebrew(table) == (True, ["Edited"], [2])


def test_a_flag_decides(table, older):
    with pytest.raises(CommandError, match="not allowed with"):
        run("import_rules", older, "--replace", "--keep-both")
    assert "Choice: Replace yours" in run("import_rules", older, "--replace", "--dry-run")[1]
    assert homebrew(table) == (True, ["Edited"], [2])
    assert WAITING not in run("import_rules", older, "--replace")[1]
    assert homebrew(table) == (False, ["30 feet"], [1])


def test_once_both_are_kept_no_flag_replaces_only_the_ruleset(table, older):
    run("import_rules", older, "--keep-both")
    run("import_rules", older)
    assert homebrew(table) == (False, ["Edited", "30 feet"], [1, 2])


@pytest.mark.parametrize(
    ("url", "outcome"),
    [(RULES, (False, ["Edited", "30 feet"], [1, 2])), (SPELLS, (True, ["Edited", "30 feet"], [2]))],
)
def test_a_page_suggests_only_what_can_be_undone(client, table, older, url, outcome):
    send_form(client, upload(client, url, older.read_bytes()))
    assert homebrew(table) == outcome


def test_what_is_left_out_stays_out_through_a_draft_that_cannot_be_played(client, table, older):
    table.gm.gear_set.all().delete()
    page = upload(client, RULES, older.read_bytes())
    broken = {"severities-0-dc": "", "arrange": "check"}
    page = send_form(client, page, broken, choose="Leave it out")
    page = send_form(client, page, {"severities-0-dc": "11", "arrange": "check"})
    assert "0 new, 0 updated" in (said := text_of(send_form(client, page)))
    assert "2 left out" in said
    assert homebrew(table) == (True, ["Edited"], [])


def test_gear_can_be_taken_from_an_export_without_its_ruleset(client, table, older):
    page = upload(client, RULES, older.read_bytes())
    gear = {choice_for(page, "Apron"): table.gm.gear_set.get().pk}
    said = text_of(send_form(client, page, gear, choose="Leave it out"))
    assert f"Left out “{table.scene.rules.name}”" in said
    assert homebrew(table) == (True, ["Edited"], [1])


@pytest.mark.slow
@pytest.mark.database
def test_an_archive_plays_without_the_spell_and_gear_that_were_left_out(client, table):
    content = exported(table.campaign)
    edit_everything(table)
    table.gm.gear_set.all().delete()
    page = send_form(client, preview_on_the_page(client, content), choose="Leave it out")
    copy = Campaign.objects.exclude(pk=table.id).get()
    assert (page.status_code, homebrew(table)) == (200, (True, ["Edited"], []))
    ada = copy.character_set.get()
    assert (ada.state["gear"][0]["gear"]["name"], ada.spells.count()) == ("Apron", 0)
    assert not copy.spells.filter(built_in=None).exists()
    assert exported(copy)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["command", "tables", "archive"])
def test_the_report_says_when_holders_have_to_wait(client, table, tmp_path, way):
    (path := tmp_path / "older.json").write_bytes(export(client, table, "json"))
    archive, apron = exported(table.campaign), table.gm.gear_set.get()
    apron.save_bonus = 2
    services.save_gear(apron, table.gm)
    table.add("Bo")
    table.undo()
    if way == "command":
        said = run("import_rules", path, "--replace")[1]
    elif way == "tables":
        said = text_of(
            send_form(client, upload(client, RULES, path.read_bytes()), choose="Replace")
        )
    else:
        said = text_of(send_form(client, preview_on_the_page(client, archive), choose="Replace"))
    assert WAITING in said
