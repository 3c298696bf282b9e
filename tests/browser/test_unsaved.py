"""The homebrew editors ask before they are left with something unsaved."""

import json

import pytest
from playwright.sync_api import expect

from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Gear, Ruleset
from rules.gear import Gear as GearRules
from rules.homebrew.exporting import to_json
from rules.homebrew.library import built_in
from tests.browser.visitor import LAPTOP


@pytest.fixture
def visitor(visit, admin):
    """Someone who answers every question by staying. `asked` lists the questions' kinds."""
    visitor = visit(admin, LAPTOP)
    visitor.asked = []

    def stay(dialog):
        visitor.asked.append(dialog.type)
        dialog.dismiss()

    visitor.page.on("dialog", stay)
    return visitor


def reload(page):
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")


def test_the_ruleset_editor_asks_on_every_way_out_but_its_own(visitor, admin):
    ruleset = copy_ruleset(Ruleset.objects.get(built_in="d20-modern-5e"), admin)
    page = visitor.page
    page.goto(f"/admin/campaigns/ruleset/{ruleset.pk}/change/")
    page.fill("[name=severities-0-dc]", "3")
    with page.expect_download() as download:
        visitor.tap("Export JSON")
    assert '"dc": 3' in json.dumps(json.loads(download.value.path().read_text("utf-8")))
    assert visitor.asked == []
    reload(page)
    with page.expect_navigation():
        visitor.tap("Recalculate")
    visitor.tap("Your games", "link")
    visitor.tap("Copy the saved version")
    assert visitor.asked == ["beforeunload", "confirm", "confirm"]
    expect(page.locator("[name=severities-0-dc]")).to_have_value("3")
    with page.expect_navigation():
        visitor.tap("Discard changes", "link")
    page.locator(".insight input").first.fill("12")
    with page.expect_navigation():
        visitor.tap("Your games", "link")
    assert len(visitor.asked) == 3


def test_an_import_is_guarded_until_it_is_saved_with_gear_left_out(visitor, admin):
    gear = [GearRules(name, save_bonus=1) for name in ("Apron", "Hood", "Mitts")]
    page = visitor.page
    page.goto("/admin/campaigns/ruleset/import/")
    page.fill("[name=text]", to_json(built_in("d20-modern-5e"), [], gear).decode())
    with page.expect_navigation():
        visitor.tap("Read the tables")
    visitor.tap("Your games", "link")
    visitor.tap("Leave all out")
    page.get_by_label("What to do with Hood").select_option(label="Add it")
    visitor.tap("Save")
    expect(page.get_by_text("1 new, 0 updated, 0 unchanged, 2 left out")).to_be_visible()
    assert (visitor.asked, Gear.objects.get(owner=admin).name) == (["confirm"], "Hood")


@pytest.mark.parametrize("kind", ["spell", "gear"])
def test_the_spell_and_gear_editors_ask_too(visitor, kind):
    page = visitor.page
    page.goto(f"/admin/campaigns/{kind}/add/")
    page.fill("#id_name", "Fog")
    visitor.tap("Your games", "link")
    with page.expect_navigation():
        visitor.tap("Preview")
    reload(page)
    visitor.tap("Save")
    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert visitor.asked == ["confirm", "beforeunload"]


def test_someone_who_agrees_to_leave_is_asked_only_once(visit, admin):
    visitor, asked = visit(admin), []
    visitor.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    visitor.page.goto("/admin/campaigns/spell/add/")
    visitor.page.fill("#id_name", "Fog")
    with visitor.page.expect_navigation():
        visitor.tap("Your games", "link")
    assert asked == ["confirm"]
