import pytest

from tests.homebrew.admin.editor_page import EditorPage
from tests.tiers import first_quick

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("mechanic", "field", "typed", "cause"),
    first_quick(
        [
            ("disease", "name", "", "Give it a name"),
            ("disease", "columns-1-span", "soon", "is not a length of time"),
            ("disease", "columns-1-span", "-5 min", "cannot be negative"),
            (
                "disease",
                "columns-2-span",
                "10 rounds",
                "longer than the column before it (1 minute)",
            ),
            ("disease", "columns-4-span", "2 days", "At most 1 day"),
            ("disease", "levels-1-name", "MILD", "Another level is called “MILD”"),
            ("disease", "levels-1-creep", "1d0", "A die has 2 to 100 sides"),
            ("disease", "levels-1-cell-0", "gone", "“gone” is not one of the severities"),
            ("disease", "severities-0-dc", "0", "from 1 to 60"),
            ("disease", "severities-0-fail_damage", "50d6", "can reach 300"),
            ("disease", "severities-0-incubation", "400", "at most a year"),
            ("disease", "stages-2-multiple", "1", "Another Creep stage starts at 1"),
            ("exhaustion", "severities-0-fail_levels", "7", "from 0 to 6"),
            ("exhaustion", "bands-1-severity", "", "Choose a severity"),
            ("exhaustion", "injuries-7-start", "21", "from 1 to 20"),
        ]
    ),
)
def test_a_bad_value_is_refused_beside_its_field(request, mechanic, field, typed, cause):
    page = request.getfixturevalue(mechanic)
    page.save({field: typed, "source": "Mine"})
    assert page.invalid == {field}
    assert cause in page.text
    assert (page.values[field], page.values["source"]) == (typed, "Mine")
    assert page.ruleset.versions.count() == 1


def test_injuries_must_cover_the_d20(exhaustion):
    exhaustion.press("remove injuries-0")
    exhaustion.save()
    assert exhaustion.invalid == {"injuries-0-start"}
    assert len(exhaustion.rules.injuries) == 8


def test_a_table_without_levels_is_refused(disease):
    for _ in range(6):
        disease.press("remove levels-0")
    disease.save()
    assert "Add a level." in disease.text
    assert len(disease.rules.levels) == 6


def test_the_later_of_two_edits_is_refused_until_it_is_sent_again(client, disease):
    EditorPage(client, disease.ruleset).save({"name": "Theirs"})
    disease.press("later levels-0", {"name": "Mine"})
    disease.save()
    assert "Somebody else has saved" in disease.text
    assert (disease.rules.name, disease.values["name"]) == ("Theirs", "Mine")
    disease.save()
    assert disease.rules.name == "Mine"


def test_a_double_tap_on_save_counts_once(client, disease):
    typed = disease.values | {"name": "Ashes"}
    assert [client.post(disease.url, typed).status_code for _ in range(2)] == [302, 302]
    assert disease.ruleset.versions.count() == 2


@pytest.mark.parametrize("button", ["", "add bands", "remove levels-40", "burn levels-0"])
def test_a_button_that_the_page_lacks_is_a_bad_request(client, disease, button):
    assert client.post(disease.url, disease.values | {"arrange": button}).status_code == 400
