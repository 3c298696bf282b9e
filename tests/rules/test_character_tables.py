import csv
import io

import pytest
from openpyxl import Workbook

from rules.importing.characters.reading import read_characters, read_pasted

ROWS = [
    ["The expedition"],
    ["Player", "Character ", "CON", "Con mod", "Fort", "Lvl", "Speed (ft)"],
    ["Ann", "Zoë Marsh", "14 (+2)", "+2", "+5", "5", "30 ft."],
    [],
    ["Bo", "Pike, Sr.", "9", "-1", "–1", "3", "25"],
    ["", "Porter x4", "10", "0", "+0", "", ""],
    ["", "Total", "33", "", "", "8", ""],
]
PARTY = [
    ("Zoë Marsh", 1, {"con": 14, "save": 5, "level": 5, "speed": 30}, {}),
    ("Pike, Sr.", 1, {"con": 9, "save": -1, "level": 3, "speed": 25}, {}),
    ("Porter", 4, {"con": 10, "save": 0}, {}),
]


def summary(characters):
    return [(found.name, found.count, found.values, found.doubts) for found in characters]


def separated(rows, separator="\t"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read_row(cells):
    row = {"Name": "Ada", "Con": "10", "Save": "0"} | cells
    [found] = read_pasted(separated([row.keys(), row.values()]))
    return found


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_any_separator_and_encoding(separator, encoding):
    assert summary(read_characters(separated(ROWS, separator).encode(encoding))) == PARTY


def test_a_workbook():
    book, file = Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file)
    assert summary(read_characters(file.getvalue())) == PARTY


@pytest.mark.parametrize(
    "text",
    [
        "# Party\n\n| Name | Con | Save |\n|---|--:|--:|\n| **Ada Roe** | 12 | +1 |\n",
        "Name      Con   Save\n-------   ---   ----\nAda Roe   12    +1\n",
        "Name,Con,Save\n,score,bonus\nAda Roe,12,1\n",
        "Name,Ada Roe\nCon,12\nSave,+1\n",
        "```csv\nName,Con,Save\nAda Roe,12,1\n```",
        "Name,Con,Save\nAda Roe,12,1\n\nNote: ask Bo\n",
        "Name,Con,Save\nAda Roe,12,1\n\nLoot,Name,Price\nSword,Biter,20\n",
    ],
)
def test_other_layouts(text):
    assert summary(read_pasted(text)) == [("Ada Roe", 1, {"con": 12, "save": 1}, {})]


def test_a_second_table_has_its_own_header():
    found = read_pasted("Name,Con,Save\nAda,12,1\n\nHirelings\nSave,Name,Con\n2,Bo,15\n")
    assert [(one.name, one.values["con"]) for one in found] == [("Ada", 12), ("Bo", 15)]


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("Con", "+2 (15)", "con", 15),
        ("Con", "１４", "con", 14),
        ("Con", "1.4E+01", "con", 14),
        ("Save", "−2", "save", -2),
        ("Save", '="+5"', "save", 5),
        ("Class & level", "Fighter 4 / Cleric 1", "level", 5),
        ("Level", "3rd", "level", 3),
        ("Speed", "9 m", "speed", 30),
        ("Speed (m)", "7,5", "speed", 25),
        ("Movement", "25 ft., fly 50 ft.", "speed", 25),
        ("Speed (sq)", "5", "speed", 25),
        ("Resistances", "All", "poison", "resistant"),
        ("Resistances", "all nonmagical", "poison", "normal"),
        ("Poison", "Resistant", "poison", "resistant"),
        ("Poison resistance", "no", "poison", "normal"),
        ("Immunities", "fire, poison", "poison", "immune"),
        ("Resistance", "poison", "poison", "resistant"),
        ("Resistance", "25%", "resistance", 25),
        ("Adv. vs poison", "✓", "advantage", True),
        ("Exhaustion", "—", "exhaustion", 0),
        ("Limit", "1,200", "limit", 1200),
        ("Spell save DC", "DC 14", "spell_dc", 14),
        ("GM’s own", "yes", "gms_own", True),
    ],
)
def test_cells(heading, cell, key, value):
    found = read_row({heading: cell})
    assert (found.values[key], found.doubts) == (value, {})


@pytest.mark.parametrize(
    ("cells", "key", "doubt"),
    [
        ({"Con": "+2"}, "con", "is a modifier"),
        ({"Con": "", "Con (mod)": "2"}, "con", "only the modifier +2"),
        ({"Con": "140"}, "con", "outside 1 to 99"),
        ({"Con": "#REF!"}, "con", "“#REF!” under “Con” cannot be read"),
        ({"Constitution": "12"}, "con", "disagree, giving 10 and 12"),
        ({"Fortitude": "+3"}, "save", "disagree, giving +0 and +3"),
        ({"Con": "8", "Save": "", "Dex save": "4"}, "save", "Con alone would make it −1"),
        ({"Speed": "5 m/s"}, "speed", "cannot be read"),
        ({"Resistances": "all but poison"}, "poison", "cannot be read"),
        ({"Poison": "yes"}, "poison", "cannot be read"),
        ({"Exhaustion": "7"}, "exhaustion", "outside 0 to 6"),
    ],
)
def test_what_is_unclear_is_left_out_and_flagged(cells, key, doubt):
    found = read_row(cells)
    assert key not in found.values
    assert doubt in found.doubts[key]


@pytest.mark.parametrize(
    ("cells", "key"),
    [({"Con": "14 (+3)"}, "con"), ({"Con": "2"}, "con"), ({"Speed": "9"}, "speed")],
)
def test_what_is_odd_is_kept_and_flagged(cells, key):
    found = read_row(cells)
    assert key in found.values
    assert key in found.doubts


def test_a_row_that_has_slipped_gives_no_numbers():
    [found] = read_pasted("Name,Con,Save\nPike, Sr.,9,-1")
    assert found.values == {}
    assert "more cells" in found.doubts["name"]


@pytest.mark.parametrize(
    ("cells", "name", "count", "flagged"),
    [
        ({"Name": "Guard (×3)"}, "Guard", 3, False),
        ({"Name": "3x Guard"}, "Guard", 3, False),
        ({"How many": "6"}, "Ada", 6, False),
        ({"Name": "Guard x3", "Count": "6"}, "Guard", 3, True),
        ({"Name": "Unit X7"}, "Unit", 7, True),
        ({"Name": "GUARD X3"}, "GUARD", 3, False),
        ({"Name": "Rex2"}, "Rex2", 1, False),
        ({"Name": " Ada\x07 \n Roe\u202e"}, "Ada Roe", 1, False),
        ({"Name": "A" * 41}, "A" * 40, 1, True),
        ({"Name": ""}, "Unnamed", 1, True),
    ],
)
def test_names_and_crowds(cells, name, count, flagged):
    found = read_row(cells)
    assert (found.name, found.count, "name" in found.doubts) == (name, count, flagged)


@pytest.mark.parametrize(
    "text",
    [
        "\tCon\tSave\nAda Roe\t12\t1",
        ",Ada Roe\nCon,12\nSave,1",
        "Player,Ann\nClass,Bard\nCharacter,Ada Roe\nCon,12\nSave,1",
        "Player,Character’s name,Con,Save\nAnn,Ada Roe,12,1",
        "Player,Name (character),Con,Save\nAnn,Ada Roe,12,1",
        "Player,Character(s),Con,Save\nAnn,Ada Roe,12,1",
        "Name,Con,Save,,Item,Qty\nAda Roe,12,1,,Rope,2",
        "Name,Con,Save\nAda Roe,12,1\n\nLoot,Qty,Value\nTorch,10,1",
        "Name,Con,Save (Con),Save (Wis),Save (DC),Speed (fly)\nAda Roe,12,1,5,15,60",
        "Name,Con,Save,Immunities,Vulnerabilities\nAda Roe,12,1,disease,none",
    ],
)
def test_only_the_right_columns_are_read(text):
    assert summary(read_pasted(text)) == [("Ada Roe", 1, {"con": 12, "save": 1}, {})]


def test_a_con_save_tells_a_party_from_a_list_of_spells():
    [found] = read_pasted("Name,Level,Con save,Save DC\nAda,3,2,13")
    assert found.values == {"level": 3, "save": 2}


def test_a_slip_is_flagged_even_if_every_cell_can_be_read():
    [found] = read_pasted("Name,Str,Dex,Con,Save\nPike, Sr.,8,16,12,1")
    assert "more cells" in found.doubts["name"]


def test_a_list_of_immunities_can_hold_radiation_too():
    values = read_row({"Immunities": "poison, radiation"}).values
    assert (values["poison"], values["immune"]) == ("immune", True)
