import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Ruleset, User
from tests.homebrew.admin.editor_page import Controls, EditorPage, admin_url, stored
from tests.table import Table, text_of

pytestmark = pytest.mark.slow

EXPOSURE = "Level\t1 round\t1 hour\nHaze\t-\tMild\nGlare\tLow\tHigh\n"


@pytest.fixture
def table(admin, homebrew):
    table = Table(admin, homebrew)
    table.add("Behzed", con=14, save=2)
    return table


def test_removing_a_level_in_use_asks_for_its_replacement(disease, table):
    table.post("zone", name="Pond", kind="area", level="low", on=1)
    table.expose("Behzed", "low", 7)
    disease.press("remove levels-1")
    assert "The level Low is used by Ashfall. Replace it with" in disease.text
    disease.save()
    assert (disease.invalid, disease.ruleset.versions.count()) == ({"replace:levels:low"}, 1)
    disease.save({"replace:levels:low": "mild"})
    assert table["Behzed"].day.totals == {"mild": 7}
    assert [zone.level for zone in table.world.zones.values()] == ["mild"]
    assert "7 rounds at Low" in table.dashboard()


def test_a_replaced_severity_changes_cells_and_sicknesses_alike(disease, table):
    table.expose("Behzed", "lethal", 1, creep=[1], save=[1], incubation=[1])
    disease.press("remove severities-3")
    disease.save({"replace:severities:high": "severe"})
    assert disease.rules.level("lethal").cells[0] == table["Behzed"].sickness.severity == "severe"


def test_a_level_that_came_into_use_while_editing_is_asked_about(disease, table):
    disease.press("remove levels-1")
    table.expose("Behzed", "low", 1)
    disease.save({"name": "Ashes"})
    assert (disease.invalid, disease.values["name"]) == ({"replace:levels:low"}, "Ashes")


def test_a_campaign_that_waits_on_dice_stops_the_whole_save(disease, table):
    table.configure(dice="gm")
    table.expose("Behzed", "moderate", 12)
    disease.press("remove levels-2")
    disease.save({"replace:levels:moderate": "high"})
    assert "Ashfall is waiting on dice" in disease.text
    assert len(disease.rules.levels) == 6


def test_a_milder_result_is_warned_of_and_saved(disease):
    disease.save({"levels-3-cell-4": "mild"})
    assert "At High, 1 day is milder than 1 hour." in disease.text
    assert "For 1 day, High is milder than Moderate." in disease.text
    assert disease.rules.level("high").cells[4] == "mild"


def test_dice_show_their_range_and_the_heat_map_follows_the_draft(disease):
    assert "0 to 4, mean 1.7" in disease.text
    assert "46%" in disease.text
    disease.press("check", {"severities-2-dc": "2"})
    assert "46%" not in disease.text


def test_an_earlier_version_is_restored(client, disease):
    first, before = disease.ruleset.version_id, disease.rules
    disease.save({"severities-0-dc": "30"})
    disease.values = Controls(client.get(disease.url, {"version": first})).values
    disease.save()
    assert (disease.rules, disease.ruleset.versions.count()) == (before, 3)


def test_a_campaign_moves_by_name_and_asks_about_the_rest(ground_zero, disease):
    disease.save({"levels-1-name": "Moderate", "levels-2-name": "Hot", "levels-3-name": "Hotter"})
    ground_zero.expose("Mira", "moderate", 1)
    ground_zero.expose("Mira", "high", 2, creep=[1], save=[20])
    move = {"ruleset": disease.ruleset.pk}
    assert "The level High becomes" in text_of(
        ground_zero.client.post(ground_zero.url("ruleset-change"), move)
    )
    ground_zero.client.post(ground_zero.url("ruleset-change"), move | {"levels:high": "severe"})
    assert ground_zero["Mira"].day.totals == {"low": 1, "severe": 2}
    assert ground_zero.campaign.ruleset == disease.ruleset


def test_a_gm_who_writes_homebrew_sees_only_their_own(
    client, sign_in, original, homebrew, table, gm
):
    client.post(
        reverse("admin:campaigns_user_change", args=[gm.pk]),
        {"username": "gm", "is_active": 1, "runs_games": 1, "is_staff": 1},
    )
    author = sign_in(User.objects.get(pk=gm.pk))
    Table(table.gm, original, name="Private game")
    assert "Users" not in text_of(author.get(reverse("admin:index")))
    assert author.get(reverse("admin:campaigns_user_changelist")).status_code == 403
    for page in ("changelist", "add", "import"):
        assert "(homebrew)" not in text_of(author.get(admin_url(page)))
    assert author.get(admin_url("change", homebrew)).status_code == 404
    assert author.post(admin_url("change", original)).status_code == 403
    assert "Private game" not in EditorPage(author, original).text
    mine = EditorPage(author, copy_ruleset(original, gm))
    mine.save({"name": "Mine"})
    assert mine.rules.name == "Mine"


def test_an_exposure_table_alone_borrows_its_severities(client, original):
    url = admin_url("import")
    refused = client.post(url, {"text": EXPOSURE})
    assert "no severities" in text_of(refused)
    assert "Glare" in refused.text
    grid = client.post(url, {"text": EXPOSURE, "borrow": original.pk})
    assert not Ruleset.objects.filter(built_in=None).exists()
    client.post(url, Controls(grid).values | {"name": "Flats"})
    rules = stored(Ruleset.objects.get(name="Flats"))
    assert (rules.levels[1].cells, rules.severity("high").dc) == (("low", "high"), 21)


@pytest.mark.parametrize("extension", ["json", "md", "xlsx"])
def test_a_download_imports_as_the_same_ruleset(client, homebrew, extension):
    content = client.get(
        reverse("admin:campaigns_ruleset_export", args=[homebrew.pk, extension])
    ).getvalue()
    grid = client.post(admin_url("import"), {"file": SimpleUploadedFile(f"r.{extension}", content)})
    client.post(admin_url("import"), Controls(grid).values | {"name": "Again"})
    again = stored(Ruleset.objects.get(name="Again"))
    assert (again.levels, again.severities) == (
        stored(homebrew).levels,
        stored(homebrew).severities,
    )
