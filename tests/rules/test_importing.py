import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openpyxl import Workbook

from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew.exporting import to_json
from rules.homebrew.library import built_in, read_export
from rules.importing.rulesets.imported import borrow_severities
from rules.importing.rulesets.reading import read_tables

EXPOSURE = [
    ["Place", "1 rd", "10 min.", "2 hrs"],
    ["Dust", "—", "none", "Itchy"],
    ["Cratère", "itchy", "SCALDED", "Scalded"],
]
SICKNESS = [
    ["Illness", "Save DC", "Pass", "Fail", "Crit fail"],
    ["Itchy", "DC 9", "-", "1 level of exhaustion", "two levels"],
    ["Scalded", "16", "1", "3", "4"],
]
BOTH = [["Salt Pans"], [], *EXPOSURE, [], *SICKNESS]


def separated(rows, separator=",", newline="\n"):
    return newline.join(separator.join(row) for row in rows)


def piped(rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in rows) + "\n\nProse.\n\n"


def html(rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"


def turned(rows):
    return list(zip(*rows, strict=True))


def workbook(*sheets, merged=()):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for area in merged:
        book.worksheets[1].merge_cells(area)
    book.save(file)
    return file.getvalue()


def grid(found):
    keys = [column["key"] for column in found.tables["columns"]]
    return {row["name"]: [row[f"cell-{key}"] for key in keys] for row in found.tables["levels"]}


def fields(found, table, *names):
    return [tuple(row[name] for name in names) for row in found.tables[table]]


FORMS = {
    "csv": separated(BOTH),
    "windows": separated(BOTH, ";", "\r\n").encode("cp1252"),
    "unicode text": separated(BOTH, "\t", "\r\n").encode("utf-16"),
    "bom": separated(BOTH).encode("utf-8-sig"),
    "aligned": separated(BOTH, "   "),
    "double spaced": separated(BOTH, newline="\n\n"),
    "no gap": separated(SICKNESS + EXPOSURE),
    "margin": separated([["", "", *row] for row in BOTH]),
    "lost corner": separated([EXPOSURE[0][1:], *EXPOSURE[1:], *SICKNESS], "\t"),
    "side by side": separated([[*a, "", *b] for a, b in zip(EXPOSURE, SICKNESS, strict=True)]),
    "backwards": separated([row[::-1] for row in BOTH]),
    "save and dc": piped(EXPOSURE) + piped([[r[0], "Save", *r[1:]] for r in SICKNESS]),
    "worst first": "".join(piped([t[0], *t[:0:-1]]) for t in (EXPOSURE, SICKNESS)),
    "transposed": piped(turned(EXPOSURE)) + piped(turned(SICKNESS)),
    "transposed csv": separated([*turned(EXPOSURE), [], *turned(SICKNESS)]),
    "decorated": piped([[f"**[{c}](x)**<sup>1</sup>" for c in row] for row in EXPOSURE + SICKNESS]),
    "among others": piped([["Lock", "DC"], ["Rusty", "10"]]) + piped(EXPOSURE) + html(SICKNESS),
    "html": html(EXPOSURE) + html(SICKNESS),
    "html merged": html(EXPOSURE).replace("<td>SCALDED<td>", "<td colspan=2>") + html(SICKNESS),
    "homebrewery merged": piped(EXPOSURE).replace("| Scalded |", "||") + piped(SICKNESS),
    "xlsx": workbook(SICKNESS, EXPOSURE),
    "xlsx merged": workbook(EXPOSURE, SICKNESS, merged=["C3:D3"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_same_tables_reads_alike(form):
    found = read_tables(FORMS[form])
    assert found.mechanic == "exhaustion"
    assert fields(found, "columns", "span") == [("1 round",), ("10 minutes",), ("2 hours",)]
    assert list(grid(found).items()) == [
        ("Dust", ["", "", "itchy"]),
        ("Cratère", ["itchy", "scalded", "scalded"]),
    ]
    results = fields(found, "severities", "dc", "pass_levels", "fail_levels", "critical_levels")
    assert results == [(9, 0, 1, 2), (16, 1, 3, 4)]


DISEASE = """\
| How long | |||
|---|---|---|---|
| Level | 1 round | 1 hour | Creep |
| *Near a source* |
| Slag: | faint | grave | 1d3 |

| Severity | Fort DC | Onset | Damage (pass/fail) |
| Faint: | 11 | 2 days | 0/1d4–1* Con |
| Grave: | 20 | 2d4 hrs | 1d3-1*/2d8‡ Con |
* Never below the minimum of 0.
‡ A failure also drains a point.
"""


def test_a_disease_with_shared_cells_and_footnotes():
    found = read_tables(DISEASE, "slag_heaps.md")
    assert (found.name, found.mechanic) == ("Slag heaps", "disease")
    assert fields(found, "levels", "name", "creep", "source") == [("Slag", "1d3", True)]
    names = ("incubation", "incubation_unit", "pass_damage", "fail_damage", "drain")
    assert fields(found, "severities", *names) == [
        ("2", 14400, "0", "1d4-1", False),
        ("2d4", 600, "1d3-1", "2d8", True),
    ]
    assert any("‡" in note and "draining" in note for note in found.notes)


def test_unreadable_cells_keep_their_text():
    text = DISEASE.replace("| grave", "| grav").replace("2d8‡ Con", "2d8 Str")
    found = read_tables(text.replace("2 days", "soon"))
    assert grid(found) == {"Slag": ["faint", "grav"]}
    assert fields(found, "severities", "incubation", "fail_damage") == [
        ("soon", "1d4-1"),
        ("2d4", "2d8 Str"),
    ]


def test_a_column_with_an_unreadable_time_is_kept():
    found = read_tables(separated(BOTH).replace("2 hrs", "a while"))
    assert found.tables["columns"][-1]["span"] == "a while"


def test_damage_bands_and_a_note_on_a_gap():
    bands = [["Damage taken", "Severity"], ["1 – 8", "Itchy"], ["12 or more", "Scalded"]]
    found = read_tables(separated([*BOTH, [], *bands]))
    assert fields(found, "bands", "start", "severity") == [(1, "itchy"), (12, "scalded")]
    assert any("1–8" in note for note in found.notes)


def test_an_exposure_table_alone_borrows_severities():
    alone = read_tables("Zone,1 min,1 day\nPit,Low,dire")
    assert alone.mechanic is None
    found = borrow_severities(alone, built_in("ground-zero"))
    assert (found.mechanic, grid(found)) == ("disease", {"Pit": ["low", "dire"]})
    assert found.tables["severities"][1]["dc"] == 15


def packed(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b" " * size)
    return file.getvalue()


REFUSED = {
    "times along one side": lambda: "Weapon,Cost\nAxe,5\nBow,9\n",
    "is empty": lambda: b"",
    "100,000 tags": lambda: "<td>" * 100_001,
    "over 10 MB": lambda: b" " * (10 * 1024 * 1024 + 1),
    "unpacks to over": lambda: packed(21 * 1024 * 1024),
    "damaged workbook": lambda: packed(1),
    "nested over": lambda: "<table><tr><td>" * 30,
    "nested too deeply": lambda: '{"a":' + "[" * 1_000_000,
    "100,000 cells": lambda: "|a|b|c|\n" * 30_000,
    "the most is 99": lambda: separated(EXPOSURE + EXPOSURE[1:] * 60),
    "version 5": lambda: '{"format": "radsite-ruleset", "version": 5}',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(cause):
    with pytest.raises(RuleError, match=cause):
        read_tables(REFUSED[cause]())


scraps = st.text(max_size=6) | st.sampled_from(
    [
        "|",
        "\n",
        ",",
        "\t",
        '"',
        "<td rowspan=3>",
        "<tr>",
        "</table>",
        "<![",
        "1 day",
        "DC",
        "*",
        "/",
    ]
)


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from([DISEASE, *FORMS.values()]))
    for scrap in draw(st.lists(scraps, max_size=8)):
        start = draw(st.integers(0, len(data)))
        piece = scrap.encode() if isinstance(data, bytes) else scrap
        data = data[:start] + piece + data[start + draw(st.integers(0, 12)) :]
    return data


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.binary() | st.lists(scraps).map("".join) | damaged_files())
def test_anything_gets_a_result_or_a_clear_error(data):
    try:
        found = read_tables(data)
        # A dose ruleset's document may give its stages alone.
        outcome = found.tables["levels"] or (found.may_be_partial and found.tables["stages"])
    except RuleError as error:
        outcome = str(error)
    assert outcome


@pytest.mark.parametrize("gear", [Gear("Cloak", save_bonus=1), Gear("Idol", strength=2, radius=5)])
def test_an_export_has_the_present_version_and_its_gear(gear):
    export = read_export(to_json(built_in("ground-zero"), (), [gear]))
    assert (export.version, export.gear) == (4, (gear,))


@pytest.mark.parametrize("encoded", [str, str.encode])
def test_nul_characters_are_left_out_of_names(encoded):
    text = separated(BOTH).replace("Salt", "Sa\0lt").replace("Dust", "Du\0st")
    found = read_tables(encoded(text))
    assert (found.name, found.tables["levels"][0]["name"]) == ("Salt Pans", "Dust")


def test_an_escaped_nul_is_left_out_of_an_export():
    rules = replace(built_in("ground-zero"), name="Sa\0lt", source=r"C:\u0000")
    found = read_tables(to_json(rules, (), ()))
    assert (found.name, found.source) == ("Salt", r"C:\u0000")
