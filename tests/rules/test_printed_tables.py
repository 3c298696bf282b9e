"""Dice and intervals as books print them, and tables with cells that cannot be read."""

from itertools import product

import pytest

from rules.dice.expressions import parse_dice
from rules.errors import RuleError
from rules.importing.files.cells import dice_in, incubation_in
from rules.importing.rulesets.reading import read_tables
from rules.mechanics.dose.importing.cells import amount_in, interval_in, rate_in
from rules.units.clock import DAY, HOUR, MINUTE, parse_duration

SAVES = """Zone,DC,Frequency,Dose
Hot zone,20,every round,3d6
Fence,15,2/day,1d6
Field,10,1/day,1
"""
RATES = """Place,Instant rads,Rads per hour
Vat,4D x 10,3D x 100
Shed,1D,(1d4+1)x10
Yard,None,2D
"""
STAGES = "Rads,Stage,Effect\n100,Sick,Cough\n200,Raw,Sores\n300,Dead,Death\n"
GRID = """Level,1 round,1 hour,Creep
Haze,-,Mild,0
Glare,Mild,Grave,1d4

Severity,Fort DC,Incubation,Con damage
Mild,12,2D hours,1D
Grave,18,1 hour,3d6 radiation
"""


def levels_of(text, *fields):
    return [tuple(row[field] for field in fields) for row in read_tables(text).tables["levels"]]


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("3d6 radiation", "3d6"),
        ("3d6 radiation damage", "3d6"),
        ("10 (3d6) radiation", "3d6"),
        ("2d6 points of radiation", "2d6"),
        ("25 rads", "25"),
        ("2D", "2d6"),
        ("2D+2", "2d6+2"),
        ("2D rads", "2d6"),
        ("3D x 10", "3d6x10"),
        ("3D*10", "3d6x10"),
        ("(1d4+1)x10", "1d4x10+10"),
        ("(1D - 1) × 100 rads", "1d6x100-100"),
        ("(1d4+1)*10+5", "1d4x10+15"),
        ("10 x (2d6)", "2d6x10"),
    ],
)
def test_dice_are_read_alike_wherever_they_are(printed, meant):
    dice = parse_dice(meant)
    assert parse_dice(printed) == dice
    assert parse_dice(dice_in(printed)) == dice
    assert amount_in(printed).dice == dice
    assert rate_in(f"{printed} per hour").amount.dice == dice


@pytest.mark.parametrize(
    "text", ["2d6 hours", "3cd", "(1d4+1)/2", "(1d6/2)x10", "(1d4+1", "(1d6)x0", "radiation", "D"]
)
def test_other_words_and_brackets_are_refused(text):
    with pytest.raises(RuleError):
        parse_dice(text)


def test_a_d_with_no_sides_is_days_unless_a_unit_follows():
    assert str(parse_duration("2D hours")) == "2d6 hours"
    assert str(parse_duration("2D+1 hours")) == "2d6+1 hours"
    assert str(parse_duration("(1D+1)x10 minutes")) == "1d6×10+10 minutes"
    assert parse_duration("2d 6h").rounds == 2 * DAY + 6 * HOUR
    assert (incubation_in("2D hours"), incubation_in("2d")) == (("2d6", HOUR), ("2", DAY))


@pytest.mark.parametrize(
    ("rounds", "wordings"),
    [
        (DAY // 2, ["Twice daily", "twice a day", "2/day", "2 per day", "2x/day", "2× daily"]),
        (DAY // 3, ["three times a day", "thrice daily", "3 saves per day", "3 times daily"]),
        (DAY, ["once daily", "1/day", "once a day", "daily"]),
        (2 * DAY, ["every other day", "once every 2 days"]),
        (HOUR // 2, ["twice an hour", "every half hour", "half-hourly"]),
        (10 * MINUTE, ["1/10 minutes", "6/hour"]),
        (HOUR // 2, ["1/2 hour", "every 1/2 hr."]),
        (DAY // 4, ["1/4 day"]),
        (2 * DAY, ["1/2 days"]),
        (None, ["twice a round", "0/day", "twice", "often"]),
    ],
)
def test_intervals(rounds, wordings):
    assert {words: interval_in(words) for words in wordings} == dict.fromkeys(wordings, rounds)


@pytest.mark.parametrize(
    "cell",
    ["1d6 twice daily", "1d6 rads twice a day", "1d6 two times a day", "1D radiation 2/day"],
)
def test_a_rate_may_come_several_times_a_day(cell):
    rate = rate_in(cell)
    assert (rate.amount.text, rate.every) == ("1d6", DAY // 2)


def test_a_frequency_is_no_rate():
    expected = [("1 day", "1"), ("12 hours", "1d6"), ("1 round", "3d6")]
    assert levels_of(SAVES, "every", "gain") == expected
    counted = "Zone,DC,Saves per day,Dose\nField,10,1,1\nFence,15,2,1d6\n"
    assert levels_of(counted, "every", "gain") == expected[:2]


def test_a_rate_comes_as_its_interval_ends_and_a_save_as_it_starts():
    assert levels_of(RATES, "first", "gain", "tick") == [
        ("", "2d6", "end"),
        ("1d6", "1d4x10+10", "end"),
        ("4d6x10", "3d6x100", "end"),
    ]
    assert set(levels_of(SAVES, "tick")) == {("start",)}


def test_a_gain_in_another_unit_is_not_taken_for_the_first():
    (_, (other,)) = levels_of("Place,Dose\nYard,5 rads/hour\nVat,9 rem/hour\n", "gain")
    with pytest.raises(RuleError):
        parse_dice(other)


def test_a_grids_results_are_read_as_printed():
    rows = read_tables(GRID).tables["severities"]
    assert [(row["incubation"], row["fail_damage"]) for row in rows] == [
        ("2d6", "1d6"),
        ("1", "3d6"),
    ]


@pytest.mark.parametrize("text", [SAVES, RATES, STAGES, GRID], ids=lambda text: text[:4])
def test_a_cell_that_cannot_be_read_changes_only_its_own_row(text):
    def rows_by_name(found):
        rows = (row for table in found.tables.values() for row in table if "name" in row)
        return {row["name"]: row | {"key": ""} for row in rows}

    whole, lines = rows_by_name(read_tables(text)), [line.split(",") for line in text.split("\n")]
    for number, place in product(range(len(lines)), range(4)):
        name = lines[number][0]
        if name in whole and 0 < place < len(lines[number]):
            spoiled = [list(line) for line in lines]
            spoiled[number][place] = "see text"
            found = rows_by_name(read_tables("\n".join(map(",".join, spoiled))))
            assert found | {name: None} == whole | {name: None}


@pytest.mark.parametrize(
    ("text", "field", "cells"),
    [
        (
            "Zone,DC,Every,Dose\nA,10,hour,1\nB,12,hour,lots\nC,14,hour,more\n",
            "gain",
            "1 lots more",
        ),
        ("Zone,DC,Every,Dose\nA,10,hour,-\nB,12,hour,lots\n", "gain", "- lots"),
        ("Zone,DC,Interval\nA,10,hour\nB,12,often\nC,14,always\n", "every", "1 hour often always"),
        ("Zone,DC,Every,Dose\nA,-,hour,1\nB,hard,hour,2\n", "dc", " hard"),
        ("Zone,Rads per hour\nA,5\nB,lots\nC,more\n", "gain", "5 lots more"),
        (
            "Zone,Every,Dose\nA,hour,1\nHot zone,every round,varies\nC,round,9\n",
            "gain",
            "1 varies 9",
        ),
    ],
)
def test_a_column_is_kept_for_mending_however_little_of_it_can_be_read(text, field, cells):
    assert " ".join(str(cell) for (cell,) in levels_of(text, field)) == cells


def test_thresholds_are_kept_if_one_can_be_read():
    stages = read_tables("Rads,Effect\n100,Sick\nmany,Raw\nmost,Death\n").tables["stages"]
    assert [stage["at"] for stage in stages] == [100, "many rad", "most rad"]
