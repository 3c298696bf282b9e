import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaigns.homebrew.importing.items import replace_by_name
from campaigns.homebrew.importing.services import save_import, spell_items
from campaigns.models import Spell
from rules.errors import RuleError
from rules.importing.spells.fields import LONGEST
from rules.importing.spells.reading import Offer
from rules.spells import spell as rules
from tests.page_forms import groups_of, send_form
from tests.server import finished
from tests.spell_files import GRIMOIRE
from tests.table import Table

IMPORT = "/admin/campaigns/spell/import/"
HOMEBREW = Spell.objects.filter(built_in=None)


def preview(client, **source):
    return client.post(IMPORT, {"mechanic": "exhaustion"} | source)


def save(client, page, ticks):
    return send_form(client, page, {"ticks": ticks})


def import_spells(spells, mechanic, owner):
    items = spell_items([Offer(spell) for spell in spells])
    save_import(items, mechanic, owner, replace_by_name)


def test_the_readers_limits_are_the_columns():
    assert {name: Spell._meta.get_field(name).max_length for name in LONGEST} == LONGEST


def test_ticked_spells_are_saved_once_and_reach_their_owners_campaign(client, admin):
    table = Table(admin, "d20-modern-5e")
    page = preview(client, text=GRIMOIRE)
    assert not HOMEBREW.exists()
    for _ in range(2):
        save(client, page, [0, 2])
    assert [row.name for row in HOMEBREW.all()] == ["Cinder Ward", "Fallout Bloom"]
    assert table.campaign.spells.filter(owner=admin).count() == 2
    again = preview(client, text=GRIMOIRE.replace("Touch", "Self"))
    assert groups_of(again) == {
        "different": ["Cinder Ward"],
        "new": ["Pale Needle"],
        "identical": ["Fallout Bloom"],
    }


def test_an_update_keeps_an_effect_set_by_hand_and_spares_other_rows(admin, gm):
    name = "Curie’s Counterrad Field"
    import_spells([rules.Spell(name, 3)], "exhaustion", gm)
    import_spells([rules.Spell(name, effect="zone", radius=9, reminder="Hot")], "exhaustion", admin)
    import_spells([rules.Spell(name.replace("’", "'").upper(), 7)], "exhaustion", admin)
    import_spells([rules.Spell(name, 1)], "exhaustion", None)
    mine = HOMEBREW.get(owner=admin)
    assert (mine.level, mine.effect, mine.radius, mine.reminder) == (7, "zone", 9, "Hot")
    assert [row.level for row in Spell.objects.filter(name=name)] == [1, 3, 4]


def test_one_bad_spell_saves_none(admin):
    import_spells([rules.Spell("Good"), rules.Spell("Bad")], "exhaustion", admin)
    with pytest.raises(RuleError, match="level is 0 to 9"):
        import_spells([rules.Spell("Good", 1), rules.Spell("Bad", 12)], "exhaustion", admin)
    assert [row.level for row in HOMEBREW.all()] == [0, 0]


def test_errors_name_the_cause_and_keep_what_was_given(client):
    page = preview(client, text="Dear <diary>")
    assert "has no spells" in page.text
    assert "Dear &lt;diary&gt;" in page.text
    page = save(client, preview(client, text=GRIMOIRE), [])
    assert "Tick at least one" in page.text
    assert "Pale Needle" in page.text
    assert "Part of the preview was lost" in client.post(IMPORT, {"batch": "x", "ticks": 0}).text


def test_imported_text_stays_text(client):
    tag = "<img src=x onerror=alert(1)>"
    page = preview(client, text=json.dumps([{"name": tag, "level": 1, "desc": tag}] * 2))
    save(client, page, [0])
    card = client.get(f"/admin/campaigns/spell/{HOMEBREW.get().pk}/change/")
    for text in (page.text, card.text):
        assert "&lt;img src=x" in text
        assert "<img src=x" not in text


@pytest.mark.slow
def test_the_most_spells_that_a_file_may_have_can_be_imported_and_chosen_from(client, admin):
    table = Table(admin, "d20-modern-5e")
    rows = "".join(f"Spell {number},1\n" for number in range(10_000))
    page = preview(client, file=SimpleUploadedFile("all.csv", f"name,level\n{rows}".encode()))
    client.post(IMPORT, {"batch": page.context["batch"], "ticks": range(10_000)})
    keys = list(table.campaign.spells.values_list("pk", flat=True))
    assert len(keys) == 10_005
    client.post(table.url("catalogue-choose"), {"spells": keys[1:]})
    assert table.campaign.spells.count() == 10_004


def test_a_spell_with_no_level_is_saved_once_it_is_given_one(client):
    text = "## Fog\n**Casting Time:** 1 action\n\n## Dew\n**Casting Time:** 1 minute"
    page = preview(client, text=text)
    assert "or give one its level" in send_form(client, page).text
    send_form(client, page, {"level.1": "4"})
    assert list(HOMEBREW.values_list("name", "level")) == [("Dew", 4)]
    assert groups_of(preview(client, text=text)) == {"new": ["Fog"], "identical": ["Dew"]}


def test_the_command_names_a_spell_with_no_level(tmp_path):
    (path := tmp_path / "spells.csv").write_text("name,level\nFog,high")
    with pytest.raises(CommandError, match=r"“high” is not a level.*Import it in the admin"):
        call_command("import_spells", path)


def test_a_dry_run_needs_no_database(tmp_path):
    (path := tmp_path / "spells.md").write_text(GRIMOIRE, "utf-8")
    ward = json.loads(
        finished(tmp_path, "manage", "import_spells", path, "--dry-run", "--json").said
    )[0]
    assert (ward["name"], ward["school"], ward["ritual"]) == ("Cinder Ward", "abjuration", True)
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_spells", tmp_path / "missing.md", "--dry-run")


def test_the_command_saves_as_the_first_admin(tmp_path, gm, admin):
    (path := tmp_path / "spells.md").write_text(GRIMOIRE, "utf-8")
    call_command("import_spells", path)
    assert HOMEBREW.filter(owner=admin).count() == 3
