"""The admin edits mutations as a table."""

import pytest
from msgspec.structs import replace

from campaigns.homebrew.rulesets.services import create_ruleset
from rules.homebrew.library import built_in
from rules.ruleset import Mutation
from tests.homebrew.admin.editor_page import EditorPage
from tests.homebrew.test_mutation_table import FULL

pytestmark = pytest.mark.slow
BUILT_IN = built_in("ground-zero").mutations


def test_a_copy_has_the_table_and_an_untouched_page_changes_nothing(disease):
    disease.save()
    assert "Nothing had changed" in disease.text
    assert disease.rules.mutations == BUILT_IN


def test_rows_are_added_moved_and_removed_and_then_grouped_by_grade(disease):
    disease.press("add mutations")
    typed = {"mutations-30-name": "Tail", "mutations-30-flaw": "False", "mutations-30-look": "Bald"}
    disease.press("later mutations-0", typed)
    disease.press("remove mutations-2")
    disease.save()
    tail = Mutation("Tail", "minor", "Bald", flaw=False)
    assert disease.rules.mutations == (*BUILT_IN[1::-1], *BUILT_IN[3:12], tail, *BUILT_IN[12:])


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("name", "", "Give it a name."),
        ("name", "ticking teeth", "Another mutation is called"),
        ("grade", "huge", "Choose minor, medium or major."),
        ("effect", "x" * 1001, "at most 1000 characters"),
    ],
)
def test_a_wrong_cell_is_marked_and_nothing_is_saved(disease, field, typed, message):
    name = f"mutations-5-{field}"
    disease.save({name: typed})
    assert (disease.invalid, disease.values[name]) == ({name}, typed)
    assert message in disease.text
    assert disease.rules.mutations == BUILT_IN


def test_a_form_that_was_sent_before_it_had_loaded_removes_no_rows(disease):
    names = list(disease.values)
    loaded = {name: disease.values[name] for name in names[: names.index("mutations-9-name")]}
    answer = disease.client.post(disease.url, loaded)
    assert b"had not finished loading" in answer.content
    assert disease.rules.mutations == BUILT_IN


def test_the_last_row_of_a_full_table_can_be_reached(client, admin):
    page = EditorPage(
        client, create_ruleset(replace(built_in("ground-zero"), mutations=FULL), admin)
    )
    assert "no room for another mutation" in page.text
    page.press("remove mutations-298")
    page.save()
    assert page.rules.mutations == (*FULL[:298], FULL[299])
