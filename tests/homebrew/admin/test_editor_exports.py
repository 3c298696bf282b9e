"""The ruleset editor exports what is on its page, and knows when that could be lost."""

import pytest

from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Ruleset
from rules.importing.rulesets.reading import read_tables
from tests.homebrew.admin.editor_page import EditorPage
from tests.page_forms import soup_of
from tests.table import Table, text_of


@pytest.fixture
def editor(admin, sign_in):
    ruleset = copy_ruleset(Ruleset.objects.get(built_in="d20-modern-5e"), admin)
    return EditorPage(sign_in(admin), ruleset)


def export(editor, label, typed=None):
    button = soup_of(editor.response).find("button", form="ruleset", string=f"Export {label}")
    pressed = {button["name"]: button["value"]}
    return editor.client.post(editor.url, editor.values | (typed or {}) | pressed)


def is_guarded(response):
    return soup_of(response).select_one("[data-unsaved]")["data-unsaved"] == "yes"


@pytest.mark.parametrize("label", ["JSON", "Markdown", "xlsx"])
def test_an_export_holds_unsaved_edits_and_saves_nothing(editor, label):
    before = editor.rules
    found = read_tables(export(editor, label, {"severities-0-dc": "3"}).getvalue())
    assert int(found.tables["severities"][0]["dc"]) == 3
    assert editor.rules == before


def test_a_mistake_stops_an_export_and_what_was_typed_is_kept(editor):
    page = export(editor, "JSON", {"severities-0-dc": "lots"})
    assert "Nothing was exported" in text_of(page)
    assert soup_of(page).select_one("[name=severities-0-dc]")["value"] == "lots"
    assert is_guarded(page)


def test_an_export_asks_for_no_replacement_that_only_a_campaign_needs(editor, admin):
    table, levels = Table(admin, editor.ruleset), editor.rules.levels
    table.add_map()
    table.add_zone("Pit", levels[0].key, centre=(100, 100), radius=20)
    editor.press("remove levels-0")
    assert "still in use" in editor.text
    assert len(read_tables(export(editor, "JSON").getvalue()).tables["levels"]) == len(levels) - 1


def test_only_a_page_that_differs_from_the_saved_one_is_guarded(editor):
    editor.press("check")
    assert not is_guarded(editor.response)
    editor.press("check", {"severities-0-dc": "3"})
    assert is_guarded(editor.response)
    editor.save()
    assert not is_guarded(editor.response)
