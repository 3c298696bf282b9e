import re

import pytest
from msgspec.structs import replace

from campaigns.core.forms.editor_tables import Draft
from campaigns.homebrew.rulesets.editor import RulesetForm
from campaigns.homebrew.rulesets.services import save_ruleset
from rules.homebrew.library import built_in
from rules.units.clock import DAY, HOUR, MINUTE
from tests.homebrew.admin.editor_page import EditorPage
from tests.table import Table

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mechanic", ["disease", "exhaustion"])
def test_saving_an_untouched_page_adds_no_version(request, mechanic):
    page = request.getfixturevalue(mechanic)
    page.save()
    assert "Nothing had changed" in page.text
    assert page.ruleset.versions.count() == 1


def test_unusual_units_and_line_breaks_survive_the_page(client, homebrew, disease):
    first, *others = disease.rules.severities
    odd = replace(first, incubation_unit=7 * DAY, symptoms="One line.\nAnother.")
    save_ruleset(homebrew.pk, replace(disease.rules, severities=(odd, *others)), None)
    page = EditorPage(client, homebrew)
    page.save()
    assert "Nothing had changed" in page.text


def test_every_part_is_saved_in_one_version(disease):
    disease.save(
        {
            "name": "Ashes",
            "columns-3-span": "1h30",
            "levels-0-cell-0": "high",
            "levels-0-creep": "1D4",
            "levels-0-source": "on",
            "severities-1-dc": "16",
            "severities-1-incubation_unit": str(MINUTE),
            "stages-1-text": "Teeth loosen.",
        }
    )
    rules = disease.rules
    assert (rules.name, rules.columns[3]) == ("Ashes", 90 * MINUTE)
    assert (rules.levels[0].cells[0], rules.levels[0].creep) == ("high", "1D4")
    assert rules.levels[0].source
    assert (rules.severities[1].dc, rules.severities[1].incubation_unit) == (16, MINUTE)
    assert rules.stages[1].text == "Teeth loosen."
    assert "Saved as version 2" in disease.text


def test_a_page_has_only_its_own_mechanics_fields(disease, exhaustion):
    for name in ("levels-0-creep", "severities-0-fail_damage", "stages-0-name"):
        assert (name in disease.values, name in exhaustion.values) == (True, False)
    for name in ("severities-0-fail_levels", "bands-0-start", "injuries-0-name"):
        assert (name in disease.values, name in exhaustion.values) == (False, True)


def test_a_campaign_uses_the_new_numbers_at_once(disease, gm):
    table = Table(gm, disease.ruleset)
    table.add("Behzed", con=14, save=2)
    disease.save({"levels-0-cell-0": "lethal", "severities-5-dc": "5"})
    entry = table.expose("Behzed", "mild", 1, save=[3], incubation=[1])
    assert table["Behzed"].day.severity == "lethal"
    assert entry.events.get(kind="save").data["result"] == "success"


def test_renaming_keeps_keys_and_cells(disease):
    before = disease.rules
    disease.save({"levels-1-name": "Dusty", "severities-0-name": "Queasy"})
    assert disease.rules.level("low") == replace(before.level("low"), name="Dusty")
    assert disease.rules.severity("mild").name == "Queasy"


def test_arranging_keeps_what_was_typed_and_saves_nothing(disease):
    disease.press("add levels", {"severities-0-dc": "", "levels-0-creep": "half-typed"})
    assert (disease.values["severities-0-dc"], disease.values["levels-0-creep"]) == (
        "",
        "half-typed",
    )
    assert not disease.invalid
    assert disease.ruleset.versions.count() == 1


def test_new_rows_get_unique_slugs_and_can_be_used_before_they_are_saved(disease):
    disease.press("add severities", {"levels-0-name": "Faint"})
    disease.press("add levels", {"severities-6-name": "Glowing Doom", "severities-6-dc": "30"})
    disease.save({"levels-6-name": "Mild", "levels-6-cell-4": disease.values["severities-6-key"]})
    added = disease.rules.levels[6]
    assert (added.key, added.cells) == ("mild-2", (None, None, None, None, "glowing-doom"))


def test_a_name_with_no_letters_still_gets_a_key(disease):
    disease.press("add levels")
    disease.save({"levels-6-name": "☢☢"})
    assert disease.rules.levels[6].key == "level"


def test_a_removed_levels_key_does_not_pass_to_a_different_level(disease):
    disease.save({"levels-0-name": "Faint"})
    disease.press("remove levels-0")
    disease.press("add levels")
    disease.save({"levels-5-name": "Mild"})
    assert disease.rules.levels[5].key == "mild-2"


def test_cells_follow_a_column_as_it_is_added_and_moved(disease):
    disease.press("add columns")
    disease.press("earlier columns-5", {"columns-5-span": "8 hours"})
    disease.press("remove columns-0")
    disease.save()
    assert disease.rules.columns == (MINUTE, 10 * MINUTE, HOUR, 8 * HOUR, DAY)
    assert disease.rules.level("moderate").cells == ("mild", "low", "low", "moderate", "moderate")


def test_levels_and_severities_can_be_reordered(disease):
    mild = disease.rules.level("mild")
    disease.press("later levels-0")
    disease.press("earlier severities-5")
    disease.save()
    assert disease.rules.levels[1] == mild
    assert [severity.key for severity in disease.rules.severities[4:]] == ["lethal", "severe"]


def test_an_unused_severity_can_be_removed(disease):
    disease.press("remove severities-5", {"levels-5-cell-4": "severe"})
    disease.save()
    assert disease.rules.severities[-1].key == "severe"


def test_bands_and_injuries_are_put_in_order(exhaustion):
    exhaustion.press("add bands")
    exhaustion.press("add injuries", {"bands-5-start": "3", "bands-5-severity": "high"})
    exhaustion.save({"injuries-8-start": "3", "injuries-8-name": "Limp"})
    assert [exhaustion.rules.band(damage) for damage in (2, 3, 6)] == ["mild", "high", "low"]
    assert exhaustion.rules.injury(3).name == "Limp"


def test_a_full_table_takes_no_more_rows(disease):
    for _ in range(8):
        disease.press("add columns")
    assert "columns-11-span" in disease.values
    assert "columns-12-span" not in disease.values
    assert "the most is 12" in disease.text


def test_typed_markup_stays_text_and_the_page_has_nothing_inline(disease):
    markup = '"><script>x</script>'
    disease.save(dict.fromkeys(("name", "levels-0-name", "severities-0-name"), markup))
    page = disease.response.content.decode()
    assert disease.rules.name == disease.values["levels-0-name"] == markup
    assert not re.search(r"<script(?! src)|<style|\s(style|on[a-z]+)=", page)


def test_the_form_starts_from_an_unsaved_ruleset_without_a_database():
    rules = built_in("d20-modern-5e")
    assert RulesetForm(Draft.of(rules), bound=True).playable_rules() == rules


def test_an_unreadable_cell_in_an_unsaved_ruleset_is_marked_for_mending():
    rules = built_in("ground-zero")
    level = replace(rules.levels[0], cells=("Mlid", None, None, None, None))
    form = RulesetForm(Draft.of(replace(rules, levels=(level,))), bound=True)
    assert form.playable_rules() is None
    cell = form.tables["levels"].forms[0].cells[0]
    assert cell.errors == ["“Mlid” is not one of the severities."]
    assert 'value="Mlid" selected' in str(cell)
