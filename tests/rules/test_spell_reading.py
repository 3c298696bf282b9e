import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from rules.importing.spells import read_spells
from rules.importing.spells_fields import LONGEST
from rules.importing.text import LARGEST_FILE
from rules.spells import Spell, spell_problems
from tests.spell_files import GRIMOIRE

MIST = Spell(
    "Mist", 2, "Illusion", "1 action", "30 feet", "V, M (dew)", "Up to 1 hour", True, True, "Damp."
)
COMMON = {"name": "Mist", "desc": "Damp.", "duration": "Up to 1 hour"}
V1 = COMMON | {"school": "Illusion", "casting_time": "1 action", "range": "30 feet"}
V1_FIXTURE = V1 | {"spell_level": 2, "material": "dew.", "requires_verbal_components": True}
V1_FIXTURE |= {"can_be_cast_as_ritual": True, "requires_concentration": True, "document": 7}
V1_API = V1 | {"level": "2nd-level", "components": "V, M", "material": "dew"}
V1_API |= {"ritual": "yes", "concentration": "yes"}
V2 = COMMON | {"level": 2, "school": {"name": "Illusion"}, "casting_time": "action", "range": 30.0}
V2 |= {"verbal": True, "somatic": False, "material": True, "material_specified": "dew"}
V2 |= {"ritual": True, "concentration": True}


def test_a_document_gives_its_spells_and_nothing_else():
    ward, needle, bloom = read_spells(GRIMOIRE).spells
    assert (ward.name, ward.level, ward.school) == ("Cinder Ward", 2, "Abjuration")
    assert (ward.ritual, ward.concentration, ward.duration) == (True, True, "Up to 8 hours")
    assert "It smells of coke.\n\n##### Soot Colours" in ward.description
    assert (needle.level, needle.range, needle.effect) == (0, "45 feet", "attack")
    assert (bloom.effect, bloom.radius, bloom.per_slot) == ("area", 15, "1d4")
    assert (bloom.radiation, bloom.other_damage, bloom.other_type) == ("5d4", "2d6", "fire")
    assert bloom.description.endswith("per slot level.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_document_saved_on_windows_reads_the_same(encoding):
    assert read_spells(GRIMOIRE.replace("\n", "\r\n").encode(encoding)) == read_spells(GRIMOIRE)


FIELDS = "Casting Time: 1 action\nRange: 30 feet\nComponents: V, M (dew)\n"
FIELDS += "Duration: Concentration, up to 1 hour\n\nDamp."
HEADER = "SPELL NAME;Level;School;Casting Time;Range;Components;Duration;Ritual;Conc.;Text"
ROW = 'Mist;2nd;illusion;1 action;30;"V, M (dew)";Up to 1 hour;Yes;x;Damp.'


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"model": "api.spell", "fields": V1_FIXTURE}]),
        json.dumps({"results": [V1_API]}),
        json.dumps([V2]),
        f"```json\n{json.dumps(V2)}\n```",
        *(f"My spells;;\n\n{HEADER}\n;;\n{ROW}\n".replace(";", mark) for mark in ",;\t|"),
        f"# Spells\nMist\n2nd-level illusion (ritual)\n{FIELDS}",
        f"**Mist**\n\n*Illusion, level 2 (ritual)*\n{FIELDS}",
        f"## Mist\n**Level:** 2\n**School**: Illusion\nRitual: yes\n{FIELDS}",
        f"### Mist\n*Second-level illusion (ritual)*\n{FIELDS}".replace("\n", "\n> "),
    ],
)
def test_every_kind_of_file_gives_the_same_spell(text):
    assert read_spells(text).spells == [MIST]


def test_an_export_keeps_its_effects_where_the_mechanic_allows():
    spells = [Spell("Ray", effect="attack", radiation="1d4"), Spell("Pit", effect="zone", radius=5)]
    export = msgspec.json.encode({"version": 1, "spells": spells})
    assert read_spells(export).spells == spells
    reading = read_spells(export, mechanic="disease")
    assert reading.spells == [Spell("Ray"), spells[1]]
    assert "needs the exhaustion mechanic" in reading.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Make a spell attack. It deals 2d6 radiant damage.",
        "Make a spell attack. You take 1d4 radiation damage.",
        "Make a spell attack. It deals 900d6 radiation damage.",
        "Your weapon deals an extra 1d4 radiation damage.",
        "Each creature in a 15-foot cone makes a Constitution save or takes 2d6 radiation damage.",
        "Each creature within 5 feet makes a Dexterity save or takes 2d6 radiation damage.",
    ],
)
def test_doubtful_damage_stays_text(text):
    [spell] = read_spells(json.dumps([{"name": "Ray", "level": 1, "desc": text}])).spells
    assert (spell.effect, spell.radiation, spell.description) == ("text", "", text)


def test_what_is_skipped_or_cut_is_noted():
    reading = read_spells(f"name,level\nA\0,1\na,2\nB,12\nC,1,oops\n{'D' * 99},0")
    assert [spell.name for spell in reading.spells] == ["A", "D" * 79 + "…"]
    causes = ["a second “a”", "(line 4): “12” is not a level", "more cells", "Cut the name"]
    assert all(cause in note for cause, note in zip(causes, reading.notes, strict=True))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("name,level\nA,#DIV/0!", "“#DIV/0!” is not a level"),
        ("name,level\nTotal,5", "row of totals"),
        ("Dear diary", "looked for Markdown"),
        ('[{"name": "A",', "cut short at line 1"),
        ('name,level\n"A,1\nB,2', "line 2 has a stray quotation mark"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep"),
        pytest.param(b"x" * (LARGEST_FILE + 1), "10 MB", id="big"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(RuleError, match=cause):
        read_spells(data)


LINES = st.sampled_from([*GRIMOIRE.splitlines(), HEADER, ROW]) | st.text()
VALUES = st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)
KEYS = st.sampled_from(sorted({*V2, *Spell.__struct_fields__, "fields", "model"}))
ENTRIES = st.lists(st.dictionaries(KEYS, VALUES).map(lambda more: {"name": "A", "level": 1} | more))


@given(
    st.binary()
    | st.lists(LINES, min_size=5).map("\n".join)
    | ENTRIES.map(json.dumps)
    | ENTRIES.map(lambda spells: json.dumps({"spells": spells}))
)
def test_anything_gets_spells_that_can_be_stored_or_a_refusal(data):
    try:
        spells = read_spells(data).spells
    except RuleError:
        return
    assert spells
    for spell in spells:
        assert not list(spell_problems(spell, "exhaustion"))
        for name, most in LONGEST.items():
            assert len(getattr(spell, name)) <= most
            assert b"\0" not in getattr(spell, name).encode()


def test_multiplied_damage_is_suggested_whole_and_an_odd_duration_is_noted():
    text = (
        "#### Flash\n*1st-level evocation*\n\n**Duration:** Concentration, until dawn\n\n"
        "Make a ranged spell attack. On a hit, the target takes 1d4*2 radiation damage."
    )
    reading = read_spells(text)
    assert reading.spells[0].radiation == "1d4×2"
    assert "runs until it is ended" in reading.notes[0]
