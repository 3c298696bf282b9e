import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from rules.importing.files.reading import LARGEST_FILE
from rules.importing.spells.fields import LONGEST
from rules.importing.spells.reading import read_spells
from rules.spells.spell import Spell, spell_problems
from tests.spell_files import BREW, GRIMOIRE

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
        f"```csv\n{HEADER}\n{ROW}\n```",
        f"## Mist\n*2nd level Illusion (ritual) - Druid, Warlock, Wizard*\n{FIELDS}",
        f"## Mist\n_(2nd-level illusion, ritual)_ {{color:red}} <br>\n_Drip, drip._\n\n{FIELDS}",
        f"## Mist\nIllusion | Lvl 2 | Ritual. You need a wet day.\n{FIELDS}",
        f"## Mist\nIllusion 2 (ritual)\n{FIELDS}",
        f"Some prose.\n\n## Mist (2nd-level illusion, ritual)\n> _Drip, drip._\n\n{FIELDS}",
        f"## Mist (Ritual) – Level 2 Illusion\n{FIELDS}",
        f"## Level 2: Mist\n*Illusion (ritual)*\n{FIELDS}",
        f"**Mist** *2nd-level illusion (ritual)*\n\n{FIELDS}",
        f"# Spells\n*2nd-level illusion (ritual)*\n### Mist\n{FIELDS}",
        f"## 2nd-Level Spells\n### Mist\n*Illusion (ritual)*\n{FIELDS}",
        f"## Mist\n**Level/School:** 2; Illusion (ritual)\n{FIELDS}",
        "## Mist\n" + FIELDS.replace("\n\n", "\n*2nd-level illusion (ritual)*\n\n"),
        "## Mist\n*2nd-level illusion (ritual)*\n" + FIELDS.replace(": ", " - "),
        "## Mist\n*2nd-level illusion (ritual)*\n" + FIELDS.replace("1 action", "1\naction"),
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
    assert "needs exhaustion or dose rules" in reading.notes[0]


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
    causes = [
        "more cells",
        "Cut the name",
        "Found no",
        "a second “a”",
        "(line 4): “12” is not a level",
    ]
    notes = [*reading.notes, *reading.left_out()]
    assert all(cause in note for cause, note in zip(causes, notes, strict=True))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("name,level\nA,", "it has no level"),
        pytest.param(
            "name,level,range\n" + "".join(f"A,1,{n}\n" for n in range(101)),
            "Over 100",
            id="namesakes",
        ),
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
KEYS = st.sampled_from(
    sorted({*V2, *Spell.__struct_fields__, "fields", "model", "entries", "time"})
)
ENTRIES = st.lists(st.dictionaries(KEYS, VALUES).map(lambda more: {"name": "A", "level": 1} | more))


@given(
    st.binary()
    | st.lists(LINES, min_size=5).map("\n".join)
    | ENTRIES.map(json.dumps)
    | ENTRIES.map(lambda spells: json.dumps({"spells": spells}))
)
def test_anything_gets_spells_that_can_be_stored_or_a_refusal(data):
    try:
        spells = [offer.spell for offer in read_spells(data).offers]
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


def test_class_features_and_lists_are_no_spells():
    text = (
        "### Slag Savant\n*2nd-level School of Evocation feature*\n\nYou glow.\n\n"
        "### Second Skin\nAt 3rd level, you learn an illusion.\n\n"
        "## Cantrips\n- Mist (2nd-level illusion)\n- Fog (1st-level illusion)\n\n"
        f"## Mist\n*2nd-level illusion (ritual)*\n{FIELDS}"
    )
    assert [offer.spell for offer in read_spells(text).offers] == [MIST]


def test_a_school_of_the_authors_own_and_an_extra_field_are_kept():
    text = "## Tick\n*1st level Spiritual - Druid*\n**Casting Time:** 1 action\n**Save:** Will\n"
    [spell] = read_spells(f"{text}**Duration:** 1 round\n\nTock.").spells
    assert (spell.school, spell.ritual) == ("Spiritual", False)
    assert spell.description == "**Save:** Will\n\nTock."


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (f"## Mist\n*Illusion*\n{FIELDS}", "it has no level"),
        (f"## 1st Level\n- Fog\n## Mist\n{FIELDS}", "it has no level"),
        (f"# My spells\n**Mist**\n{FIELDS}", "it has no level"),
        ("name,level\nMist,#DIV/0!", "“#DIV/0!” is not a level"),
    ],
)
def test_a_spell_whose_level_is_unclear_is_offered_and_never_guessed(text, doubt):
    reading = read_spells(text)
    [offer] = reading.offers
    assert (offer.spell.name, doubt in offer.doubt, reading.spells) == ("Mist", True, [])


@pytest.mark.parametrize(
    "book",
    [
        {"document__title": "5e Core Rules", "document__slug": "wotc-srd"},
        {"document__slug": "wotc-srd"},
        {"document": {"name": "System Reference Document 5.1"}},
        {"document": "https://example.org/v2/documents/srd-2014/"},
    ],
)
def test_of_two_books_spells_both_are_offered_and_the_srds_is_preferred(book):
    other = V1_API | {"range": "5 feet", "document__title": "Black Flag SRD"}
    reading = read_spells(json.dumps({"results": [other, V1_API | book]}))
    assert [offer.preferred for offer in reading.offers] == [False, True]
    assert [spell.range for spell in reading.spells] == ["30 feet"]
    assert "“Mist” from Black Flag SRD" in next(reading.left_out())


def test_a_5etools_file_gives_its_spells_in_words():
    needle, fog = read_spells(json.dumps(BREW)).spells
    assert (needle.school, needle.range, needle.source) == ("Necromancy", "1 mile", "Slag Lore")
    assert (needle.effect, needle.radiation, needle.per_slot) == ("attack", "3d4", "1d4")
    assert needle.casting_time == "1 reaction, which you take when *singed*"
    assert "damage and is sickly (DC 12)." in needle.description
    assert (fog.level, fog.school, fog.range) == (3, "Fission", "Self (15-foot radius)")
    assert (fog.ritual, fog.concentration, fog.components) == (True, True, "V, M (a Match)")
    assert fog.duration == "Up to 10 minutes or until dispelled"
    assert fog.description == (
        "- **Thin.** It drifts.\n- It clings.\n\n| d4 | Hue |\n| --- | --- |\n| 1–3 | Grey |"
    )


PARTS = st.sampled_from(
    ["type", "entries", "items", "rows", "roll", "name", "distance", "amount", "m", "duration"]
)
WORDS = st.sampled_from(["list", "table", "timed", "{@b {@dc 1|2}}", "{0}"]) | st.integers()
SHAPES = st.recursive(WORDS | st.none(), lambda one: st.lists(one) | st.dictionaries(PARTS, one))


@given(st.sampled_from(sorted(BREW["spell"][1].keys() - {"name", "level"})), SHAPES)
def test_a_5etools_field_of_any_shape_costs_no_spell(field, value):
    brew = BREW | {"spell": [BREW["spell"][1] | {field: value}]}
    assert [spell.name for spell in read_spells(json.dumps(brew)).spells] == ["Count the Fog"]


BODY = "**Casting Time:** 1 action\n**Duration:** 1 round\n\nIt glows.\n"


@pytest.mark.parametrize(
    "entry",
    [
        "**{name}** ({level})\n{body}",
        "{name} - {level}\n{body}",
        "**{name}** *{level}*\n{body}",
        "*{level}*\n### {name}\n{body}",
        "### {name}\n{body}\n*{level}*\n",
        "### {name}\n*Prerequisite: 5th level*\n*{level}*\n{body}",
        "### {name}\nFirst level of the vault held it.\n*{level}*\n{body}",
        "### {name}\n*Wizard, Sorcerer*\n*{level}*\n{body}",
        "### {name}\nby a friend\n*{level}*\n{body}",
        "### {name}\nSorcerer, Warlock, Wizard; {level}\n{body}",
        "### 1. [[{name}]]\n*{level}*\n{body}",
        "### Wizard\n{name} ({level})\n\n### {name} ({level})\nSee below.\n"
        "### {name}\n*{level}*\n{body}",
    ],
)
def test_each_spell_of_a_book_keeps_its_own_name_level_and_text(entry):
    levels = {"Glow Bolt": "2nd-level evocation", "Mist": "1st-level illusion"}
    entries = (entry.format(name=name, level=level, body=BODY) for name, level in levels.items())
    spells = [offer.spell for offer in read_spells("\n".join(["# Tome", *entries])).offers]
    assert [(one.name, one.level, one.school, one.description) for one in spells] == [
        ("Glow Bolt", 2, "Evocation", "It glows."),
        ("Mist", 1, "Illusion", "It glows."),
    ]


def test_a_line_on_higher_slots_is_not_the_next_spells_level():
    text = f"## 1st Level\n### Bolt\n{BODY}\n**3rd level:** two bolts\n### Mist\n{BODY}"
    bolt, mist = read_spells(text).spells
    assert (bolt.description.endswith("two bolts"), mist.level) == (True, 1)


@pytest.mark.parametrize(
    ("duration", "needed"), [("1 minute (C)", True), ("1 minute (non-concentration)", False)]
)
def test_concentration_is_read_from_a_durations_tail(duration, needed):
    assert read_spells(f"name,level,duration\nA,1,{duration}").spells[0].concentration == needed
