"""An import never replaces or duplicates anything without naming it first."""

import io
import json
from urllib.parse import quote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from msgspec.structs import replace

from campaigns.archive import importing, parking
from campaigns.core.scene import rules_at
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import copy_ruleset, save_ruleset
from campaigns.models import Campaign, Gear, Ruleset, Spell
from rules.errors import RuleError
from tests.archives import exported, import_on_the_page, imported, preview_on_the_page
from tests.page_forms import groups_of, send_form, soup_of
from tests.table import Table, text_of

RULES, SPELLS = "/admin/campaigns/ruleset/import/", "/admin/campaigns/spell/import/"
TABLES = "Zone,1 round,1 hour\nPit,-,Low\nSeverity,DC,Failure\nLow,{},2 levels\n"


@pytest.fixture
def client(admin, sign_in):
    return sign_in(admin)


@pytest.fixture
def table(admin):
    """The admin's campaign, on a homebrew ruleset with a homebrew spell and gear."""
    add_spell(admin, range="30 feet")
    services.save_gear(Gear(name="Apron", save_bonus=1), admin)
    return Table(admin, copy_ruleset(Ruleset.objects.get(built_in="d20-modern-5e"), admin))


def add_spell(owner, name="Ember", **fields):
    row = Spell(name=name, **fields)
    services.save_spell(row, owner)
    return row


def upload(client, url, content):
    form = {"file": SimpleUploadedFile("file", content), "mechanic": "exhaustion"}
    return client.post(url, form)


def export(client, table, extension):
    arguments = [table.campaign.ruleset_id, extension]
    return client.get(reverse("admin:campaigns_ruleset_export", args=arguments)).getvalue()


def difficulties(owner):
    return {row.name: rules_at(row.version_id).severities[0].dc for row in owner.ruleset_set.all()}


def ranges(owner):
    return sorted(owner.spell_set.values_list("name", "range"))


def counts():
    return [model.objects.count() for model in (Ruleset, Spell, Gear)]


def edit_everything(table):
    save_ruleset(table.campaign.ruleset_id, replace(table.scene.rules, source="Edited"), table.gm)
    table.gm.spell_set.update(range="Edited")
    table.gm.gear_set.update(save_bonus=2)


def test_a_second_paste_with_no_title_is_kept_beside_the_first(client, admin):
    send_form(client, client.post(RULES, {"text": TABLES.format(9)}))
    Table(admin, admin.ruleset_set.get())
    page = client.post(RULES, {"text": TABLES.format(20)})
    assert "differs in severities. Replacing it changes Ashfall." in text_of(page)
    send_form(client, page)
    assert difficulties(admin) == {"Imported ruleset": 9, "Imported ruleset (2)": 20}
    assert groups_of(client.post(RULES, {"text": TABLES.format(20)})).keys() == {"identical"}


@pytest.mark.parametrize(
    ("choose", "outcome"), [("", {"Pits": 20}), ("Keep both", {"Pits": 9, "Pits (imported)": 20})]
)
def test_a_title_from_the_file_replaces_unless_both_are_kept(client, admin, choose, outcome):
    for dc in (9, 20):
        send_form(client, client.post(RULES, {"text": f"Pits\n{TABLES.format(dc)}"}), choose=choose)
    assert difficulties(admin) == outcome


def test_a_name_typed_in_the_grid_replaces_only_once_that_has_been_shown(client, admin):
    send_form(client, client.post(RULES, {"text": f"Pits\n{TABLES.format(9)}"}))
    asked = send_form(client, client.post(RULES, {"text": TABLES.format(20)}), {"name": "Pits"})
    assert (groups_of(asked), difficulties(admin)) == ({"different": ["Pits"]}, {"Pits": 9})
    send_form(client, asked)
    assert difficulties(admin) == {"Pits": 20}


def test_a_rulesets_json_names_each_edited_listing_and_can_keep_it(client, table, admin):
    content = export(client, table, "json")
    admin.spell_set.update(range="Edited")
    page = upload(client, RULES, content)
    assert groups_of(page)["different"] == ["Ember"]
    assert "differs in range. Replacing it changes Ashfall, and cannot be undone" in text_of(page)
    send_form(client, page, choose="Keep both")
    assert ranges(admin) == [("Ember", "Edited"), ("Ember (imported)", "30 feet")]
    assert groups_of(upload(client, RULES, content)).keys() == {"identical"}


def test_keep_both_outlasts_a_draft_that_cannot_be_played(client, table, admin):
    content = export(client, table, "json")
    edit_everything(table)
    broken = {"severities-0-dc": "", "arrange": "check"}
    page = send_form(client, upload(client, RULES, content), broken, choose="Keep both")
    page = send_form(client, page, {"severities-0-dc": "11", "arrange": "check"})
    send_form(client, page)
    assert (table.scene.rules.source, ("Ember", "Edited") in ranges(admin)) == ("Edited", True)


def test_what_is_listed_as_identical_is_not_replaced_by_its_namesake(client, admin):
    add_spell(admin, source="Ash Lore")
    books = [{"name": "Ember", "level": 1, "source": book} for book in ("Ash Lore", "SRD 5.1")]
    send_form(client, upload(client, SPELLS, json.dumps(books).encode()), choose="Replace")
    assert sorted(admin.spell_set.values_list("source", flat=True)) == ["Ash Lore", "SRD 5.1"]


def test_a_name_with_no_room_for_an_ending_is_kept_only_once(client, admin):
    add_spell(admin, "E" * 78)
    for _ in range(2):
        send_form(client, upload(client, SPELLS, b"name,level\n%s,2" % (b"E" * 78)), choose="Keep")
    assert admin.spell_set.count() == 2


def test_an_admins_homebrew_is_shared_by_an_archive_and_named_to_an_author(table, gm, sign_in):
    before = counts()
    assert imported(exported(table.campaign), gm).ruleset == table.campaign.ruleset
    assert counts() == before
    gm.is_staff = True
    gm.save()
    page = upload(sign_in(gm), SPELLS, b"name,level,range\nEmber,1,30")
    assert "An admin’s “Ember” is the same" in text_of(page)
    assert "Replace" not in soup_of(page).select_one(".import-item").text


def test_of_two_spells_of_one_name_only_the_edited_one_is_replaced(client, table, admin):
    second = add_spell(admin, range="60 feet")
    content = export(client, table, "json")
    Spell.objects.filter(pk=second.pk).update(range="Edited")
    send_form(client, upload(client, RULES, content), choose="Replace")
    second.refresh_from_db()
    assert (second.range, ranges(admin)) == (
        "60 feet",
        [("Ember", "30 feet"), ("Ember", "60 feet")],
    )


def test_where_either_of_two_could_be_meant_neither_is_replaced_unasked(client, table, admin):
    add_spell(admin, range="60 feet")
    page = upload(client, SPELLS, b"name,level,range\nEmber,1,90")
    assert soup_of(page).select_one(".import-item [selected]").text.startswith("Keep both")
    send_form(client, page, choose="Replace “Ember (range 60 feet)”")
    assert ranges(admin) == [("Ember", "30 feet"), ("Ember", "90 feet")]


def test_an_edit_made_after_the_preview_is_not_overwritten_unseen(client, table, admin):
    page = upload(client, SPELLS, b"name,level,range\nEmber,1,90\nFog,1,5")
    admin.spell_set.update(description="An evening's work")
    asked = send_form(client, page, choose="Replace")
    assert "differs in range and description" in text_of(asked)
    assert ranges(admin) == [("Ember", "30 feet")]
    send_form(client, asked, choose="Replace")
    assert ranges(admin) == [("Ember", "90 feet"), ("Fog", "5 feet")]


def test_radsites_own_markdown_adds_nothing(client, table, admin):
    words = "  Indented <b>{text}</b>.\r\n\r\n\r\n## A heading\r\n\r\nMore."
    add_spell(admin, "Fog*", school="fog lore", description=words, effect="zone", radius=5)
    before, content = counts(), export(client, table, "md")
    page = upload(client, SPELLS, content)
    assert [len(names) for names in groups_of(page).values()] == [7]
    assert "0 new, 0 updated, 7 unchanged" in text_of(send_form(client, page))
    assert "is identical" in text_of(send_form(client, upload(client, RULES, content)))
    assert counts() == before


def test_two_books_spells_can_both_be_kept_and_are_told_apart_everywhere(client, admin, player):
    table = Table(admin, "d20-modern-5e")
    table.add("Ada", player=player)
    books = [{"name": "Ember", "level": 1, "source": book} for book in ("Ash Lore", "SRD 5.1")]
    page = upload(client, SPELLS, json.dumps(books).encode())
    assert [box["value"] for box in soup_of(page).select("[name=ticks][checked]")] == ["1"]
    send_form(client, page, {"ticks": [0, 1]})
    table.campaign.character_set.get().spells.set(admin.spell_set.all())
    tool = f"{table.url('dashboard')}do"
    for url in (
        table.url("catalogue"),
        table.url("catalogue-choose"),
        table.sheet_url("Ada"),
        f"{tool}/cast/",
        f"{tool}/known/?character={table.ids['Ada']}",
        "/admin/campaigns/spell/",
    ):
        text = text_of(client.get(url))
        assert ("Ember (Ash Lore)" in text, "Ember (SRD 5.1)" in text) == (True, True), url


def test_gear_and_rulesets_of_one_name_are_told_apart(client, table, admin):
    twin = Gear(name="Apron", save_bonus=1)
    for row in (twin, Gear(name="Apron", save_bonus=3)):
        services.save_gear(row, admin)
    table.add("Ada")
    offered = text_of(client.get(f"{table.url('dashboard')}do/gear/"))
    assert "Apron (save bonus 3)" in offered
    assert f"Apron (save bonus 1, #{twin.pk[:6]})" in offered
    name = Ruleset.objects.get(built_in="d20-modern-5e").name
    save_ruleset(table.campaign.ruleset_id, replace(table.scene.rules, name=name), admin)
    for url in ("/", RULES, "/admin/campaigns/ruleset/", "/admin/campaigns/ruleset/add/"):
        assert f"{name} (built-in)" in text_of(client.get(url)), url


def test_importing_your_own_campaign_reuses_your_homebrew(client, table, admin):
    table.add("Ada")
    table.post("gear", who=table.who(), gear=admin.gear_set.get().pk)
    before, page = counts(), preview_on_the_page(client, exported(table.campaign))
    assert groups_of(page) == {"identical": [table.scene.rules.name, "Ember", "Apron"]}
    for _tap in range(2):
        send_form(client, page)
    copy = Campaign.objects.exclude(pk=table.id).get()
    assert (counts(), copy.ruleset) == (before, table.campaign.ruleset)
    assert set(copy.spells.all()) == set(table.campaign.spells.all())
    assert copy.character_set.get().state["gear"][0]["key"] == admin.gear_set.get().pk


def test_an_older_archive_keeps_both_once_and_leaves_the_running_game_alone(client, table, admin):
    content = exported(table.campaign)
    edit_everything(table)
    assert len(groups_of(preview_on_the_page(client, content))["different"]) == 3
    for _ in range(2):
        import_on_the_page(client, content)
    assert ranges(admin) == [("Ember", "Edited"), ("Ember (imported)", "30 feet")]
    assert (table.scene.rules.source, admin.ruleset_set.count()) == ("Edited", 2)
    assert [row.range for row in table.campaign.spells.filter(owner=admin)] == ["Edited"]
    copies = Campaign.objects.exclude(pk=table.id)
    assert [copy.spells.get(owner=admin).range for copy in copies] == ["30 feet"] * 2


def test_an_archive_can_replace_what_was_edited(client, table, admin):
    table.add("Ada")
    content, rules, before = exported(table.campaign), table.scene.rules, counts()
    edit_everything(table)
    send_form(client, preview_on_the_page(client, content), choose="Replace")
    assert (table.scene.rules, ranges(admin), counts()) == (rules, [("Ember", "30 feet")], before)
    assert admin.ruleset_set.get().campaign_set.count() == 2


def test_another_gms_campaign_is_not_named(table, gm, sign_in):
    gm.is_staff = True
    gm.save()
    table.campaign.spells.add(add_spell(gm, "Fog"))
    text = text_of(upload(sign_in(gm), SPELLS, b"name,level\nFog,5"))
    assert ("changes another GM’s campaign" in text, "Ashfall" in text) == (True, False)


def test_a_parked_archive_is_its_senders_alone_and_may_expire(
    client, table, gm, sign_in, monkeypatch
):
    page = preview_on_the_page(client, exported(table.campaign))
    assert "no longer here" in text_of(send_form(sign_in(gm), page))
    monkeypatch.setattr(parking, "KEPT_SECONDS", -1)
    parking.clear_abandoned()
    assert "no longer here" in text_of(send_form(client, page))


def test_an_edit_during_a_long_import_stops_it(table, admin, monkeypatch):
    monkeypatch.setattr(importing, "try_playing", lambda *_: edit_everything(table))
    with pytest.raises(RuleError, match="changed during the import"):
        imported(exported(table.campaign), admin)


@pytest.mark.parametrize(
    ("flags", "said", "outcome"),
    [
        (("--replace",), "Imported 2 spells: 1 new, 1 updated, 0 unchanged.", ["Ember", "Fog"]),
        (("--keep-both",), "2 new, 0 updated, 0 unchanged.", ["Ember", "Ember (imported)", "Fog"]),
        (("--dry-run",), "Read 2 spells, and saved nothing.", ["Ember"]),
    ],
)
def test_a_command_lists_on_standard_error(table, admin, tmp_path, flags, said, outcome):
    (path := tmp_path / "spells.csv").write_text("name,level\nEmber,2\nFog,1")
    out, err = io.StringIO(), io.StringIO()
    call_command("import_spells", path, *flags, stdout=out, stderr=err)
    assert out.getvalue().startswith("Ember (2nd level, text)\nFog (1st level, text)\n")
    assert out.getvalue().endswith(f"{said}\n")
    assert "Replacing it changes Ashfall" in err.getvalue()
    assert "New:\n  Fog" in err.getvalue()
    assert [name for name, _ in ranges(admin)] == outcome


def test_the_rules_command_can_keep_both(admin, tmp_path, capsys):
    for dc in (9, 20):
        (tmp_path / "pits.csv").write_text(TABLES.format(dc))
        call_command("import_rules", tmp_path / "pits.csv", "--keep-both")
    assert difficulties(admin) == {"Pits": 9, "Pits (imported)": 20}
    assert "becomes “Pits (imported)”.\n    Choice: Keep both" in capsys.readouterr().err
    call_command("import_rules", tmp_path / "pits.csv", "--keep-both")
    assert "It is here as “Pits (imported)”" in capsys.readouterr().err
    call_command("import_rules", tmp_path / "pits.csv")
    assert difficulties(admin) == {"Pits": 20, "Pits (imported)": 20}


def test_a_download_keeps_a_name_in_any_script(client, table, admin):
    Campaign.objects.update(name='Зона "Отчуждения"')
    save_ruleset(table.campaign.ruleset_id, replace(table.scene.rules, name="विकिरण"), admin)
    rules = reverse("admin:campaigns_ruleset_export", args=[table.campaign.ruleset_id, "md"])
    for url, name in (
        (table.url("export-campaign"), "зона-отчуждения.radsite.zip"),
        (table.url("journal-csv"), "зона-отчуждения-journal.csv"),
        (rules, "विकिरण.md"),
    ):
        assert client.get(url)["Content-Disposition"].endswith(f"utf-8''{quote(name)}")
