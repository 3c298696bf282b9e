"""None of these tests may use the database, since a dry run needs none."""

import json

import pytest
from django.core.management import CommandError, call_command

from campaigns.party.forms import AddCharacterForm, _stat_field
from rules.engine.character import StatBlock
from rules.importing.characters.draft import EXHAUSTION, LABELS, LONGEST_NAME, RANGES
from tests.character_files import beyond


@pytest.fixture
def files(tmp_path):
    (tmp_path / "brenna.json").write_bytes(beyond())
    (tmp_path / "porters.csv").write_text("Name,Con\nPorter x4,12\n")
    return [tmp_path / "brenna.json", tmp_path / "porters.csv"]


def test_json_is_one_list_for_all_the_files(files, capsys):
    call_command("import_characters", *files, "--dry-run", "--json")
    brenna, porters = json.loads(capsys.readouterr().out)
    assert (brenna["name"], brenna["save"], brenna["ac"]) == ("Brenna Slagfoot", 7, 11)
    assert "count" not in brenna
    assert porters == {
        "name": "Porter",
        "con": 12,
        "save": None,
        "level": None,
        "speed": None,
        "poison": "normal",
        "advantage": False,
        "exhaustion": 0,
        "tireless": False,
        "count": 4,
        "workings": {},
        "doubts": {"save": "The table gives no save, and Con alone would make it +1."},
    }


def test_the_text_shows_the_working_and_the_flags(files, capsys):
    call_command("import_characters", *files, "--dry-run")
    printed = capsys.readouterr().out
    assert "  Save: +7 = Con +3, proficiency +3, Warding cloak +1\n" in printed
    assert "Porter ×4, from a table\n  Con: 12\n  Check Save: The table gives no save" in printed
    assert printed.endswith("Read 5 characters, and saved nothing.\n")


@pytest.mark.parametrize(("name", "cause"), [("sheet.pdf", "a PDF"), ("gone.csv", "No such file")])
def test_a_file_that_cannot_be_read_is_named_with_the_cause(files, tmp_path, capsys, name, cause):
    (tmp_path / "sheet.pdf").write_bytes(b"%PDF-1.7")
    with pytest.raises(CommandError, match=f"{name}: .*{cause}"):
        call_command("import_characters", *files, tmp_path / name, "--dry-run", "--json")
    assert capsys.readouterr().out == ""


def test_the_readers_have_the_fields_and_limits_of_the_form():
    fields = {name: _stat_field(name) for name in StatBlock.__struct_fields__}
    fields |= AddCharacterForm.base_fields
    limits = {key: (fields[key].min_value, fields[key].max_value) for key in RANGES.keys() & fields}
    assert limits | {EXHAUSTION: (0, 6)} == RANGES
    assert fields["name"].max_length == LONGEST_NAME
    assert set(LABELS) == {*StatBlock.__struct_fields__, EXHAUSTION}
