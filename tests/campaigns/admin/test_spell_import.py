import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaigns.models import Spell
from campaigns.services.spell_import import import_spells
from rules import spells as rules
from rules.errors import RuleError
from rules.importing.spells_fields import LONGEST
from tests.spell_files import GRIMOIRE
from tests.table import Table

IMPORT = "/admin/campaigns/spell/import/"
HOMEBREW = Spell.objects.filter(built_in=None)


def preview(client, **source):
    return client.post(IMPORT, {"mechanic": "exhaustion"} | source)


def save(client, page, ticks):
    return client.post(IMPORT, {"batch": page.context["batch"], "ticks": ticks})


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
    assert [row["status"] for row in again.context["rows"]] == ["update", "new", "unchanged"]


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
    with pytest.raises(RuleError, match="because of “Bad”"):
        import_spells([rules.Spell("Good"), rules.Spell("Bad", 12)], "exhaustion", admin)
    assert not HOMEBREW.exists()


def test_errors_name_the_cause_and_keep_what_was_given(client):
    page = preview(client, text="Dear <diary>")
    assert "has no spells" in page.text
    assert "Dear &lt;diary&gt;" in page.text
    page = save(client, preview(client, text=GRIMOIRE), [])
    assert "Tick at least one" in page.text
    assert "Pale Needle" in page.text
    assert "did not come back whole" in client.post(IMPORT, {"batch": "x", "ticks": 0}).text


def test_imported_text_stays_text(client):
    tag = "<img src=x onerror=alert(1)>"
    page = preview(client, text=json.dumps([{"name": tag, "level": 1, "desc": tag}] * 2))
    save(client, page, [0])
    card = client.get(f"/admin/campaigns/spell/{HOMEBREW.get().pk}/change/")
    for text in (page.text, card.text):
        assert "&lt;img src=x" in text
        assert "<img src=x" not in text


def test_more_spells_than_a_post_has_fields_survive_the_round_trip(client):
    rows = "".join(f"Spell {number},1\n" for number in range(3100))
    page = preview(client, file=SimpleUploadedFile("all.csv", f"name,level\n{rows}".encode()))
    assert page.text.count('name="ticks"') == 1
    save(client, page, " ".join(map(str, range(3100))))
    assert HOMEBREW.count() == 3100


def test_a_dry_run_needs_no_database(tmp_path, capsys):
    (path := tmp_path / "spells.md").write_text(GRIMOIRE, "utf-8")
    call_command("import_spells", path, "--dry-run", "--json")
    ward = json.loads(capsys.readouterr().out)[0]
    assert (ward["name"], ward["school"], ward["ritual"]) == ("Cinder Ward", "abjuration", True)
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_spells", tmp_path / "missing.md", "--dry-run")


def test_the_command_saves_as_the_first_admin(tmp_path, gm, admin):
    (path := tmp_path / "spells.md").write_text(GRIMOIRE, "utf-8")
    call_command("import_spells", path)
    assert HOMEBREW.filter(owner=admin).count() == 3
