import pytest
from msgspec.structs import replace

from campaigns.models import Ruleset, RulesetVersion
from tests.homebrew.admin.editor_page import EditorPage, admin_url, stored
from tests.table import Table, text_of


def test_a_built_in_shows_its_tables_with_nothing_to_type_in(client, original):
    page = EditorPage(client, original)
    assert "Moderate — Mild Low Low Moderate 1 No" in page.text
    assert "the walking ghost" in page.text
    assert page.values.keys() == {"csrfmiddlewaretoken", "con", "save"}


def test_a_built_in_cannot_be_changed_or_deleted(client, original, disease):
    assert client.post(admin_url("change", original), disease.values).status_code == 403
    assert client.post(admin_url("delete", original), {"post": "yes"}).status_code == 403
    assert stored(original).name == "Ground Zero"


def test_copying_opens_an_editable_twin(client, admin, original):
    response = client.post(admin_url("copy", original))
    copy = Ruleset.objects.get(built_in=None, owner=admin)
    assert response.url == admin_url("change", copy)
    assert stored(copy) == replace(stored(original), name="Ground Zero (homebrew)")


def test_following_a_link_copies_nothing(client, original):
    assert client.get(admin_url("copy", original)).status_code == 405


def test_the_list_copies_what_is_ticked_under_distinct_names(client, original, homebrew):
    ticked = {"action": "copy_selected", "_selected_action": [original.pk, homebrew.pk]}
    listed = text_of(client.post(admin_url("changelist"), ticked, follow=True))
    assert "Ground Zero (homebrew 2)Homebrew" in listed
    assert "Ground Zero (homebrew 3)Homebrew" in listed


def test_adding_offers_each_ruleset_to_copy(client, homebrew):
    page = client.get(admin_url("add")).content.decode()
    assert [admin_url("copy", row) in page for row in Ruleset.objects.all()] == [True] * 7


def test_a_ruleset_in_use_is_not_deleted(client, gm, homebrew):
    Table(gm, homebrew)
    response = client.post(admin_url("delete", homebrew), {"post": "yes"})
    assert "The campaign Ashfall is using it." in text_of(response)
    assert Ruleset.objects.filter(pk=homebrew.pk).exists()


def test_deleting_an_unused_ruleset_leaves_its_versions(client, disease):
    disease.save({"name": "Ashes"})
    client.post(admin_url("delete", disease.ruleset), {"post": "yes"})
    assert not Ruleset.objects.filter(built_in=None).exists()
    assert RulesetVersion.objects.filter(ruleset=None).count() == 2


def test_the_history_lists_each_save(client, disease):
    disease.save({"name": "Ashes"})
    assert "Saved as version 2." in text_of(client.get(admin_url("history", disease.ruleset)))


def test_a_missing_ruleset_is_not_found(client):
    assert client.get(admin_url("change", Ruleset(pk="gone"))).status_code == 404


@pytest.mark.parametrize("staff", [False, True])
@pytest.mark.parametrize("page", ["change", "copy", "delete"])
def test_a_gm_cannot_reach_anothers_ruleset(sign_in, gm, disease, page, staff):
    gm.is_staff = staff
    gm.save()
    typed = disease.values | {"name": "Stolen", "post": "yes"}
    assert sign_in(gm).post(admin_url(page, disease.ruleset), typed).status_code in (302, 404)
    assert [row.name for row in Ruleset.objects.filter(built_in=None)] == ["Ground Zero (homebrew)"]
