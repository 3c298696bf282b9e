"""The save on a character's sheet is read as its game writes it, typed or in a table."""

import pytest

from rules.dice.save_numbers import possible_saves, read_save, usual_save, written_save
from rules.dice.styles import D20, Over, Pool, Under, Wild
from rules.errors import RuleError
from rules.importing.characters.reading import read_characters, read_pasted
from rules.importing.characters.sheet import D20_SHEET, Sheet
from tests.character_files import beyond, foundry

D100 = Under("1d100")
VIGOR = Sheet(Wild(), "Vigor", reads_con=False)
STAMINA = Sheet(Pool(), "Stamina", reads_con=False)
CON = Sheet(D100, "CON", reads_con=False)
END = Sheet(Over("2d6"), "Endurance", reads_con=False)


@pytest.mark.parametrize("style", [D20, Over("2d6"), D100, Under("3d6"), Wild(), Pool()])
def test_every_number_reads_back_as_it_is_written(style):
    for number in possible_saves(style):
        assert read_save(style, written_save(style, number)) == number
    assert all(usual_save(style, steps) in possible_saves(style) for steps in range(-1, 3))


@pytest.mark.parametrize(
    ("style", "number", "good", "bad"),
    [
        (D20, -2, ["−2", "- 2"], ["d8", "45%", "51"]),
        (D100, 200, ["200", "200 %"], ["+2", "-5", "d8"]),
        (Under("3d6"), 12, ["12"], ["12%"]),
        (Wild(), 8, ["d8", "D8", "1d8", "8"], ["d12+1", "d7", "d20", "2d8", "+4"]),
        (Pool(), 3, ["3", "3d6", "3 dice", "3D"], ["0", "3d8", "+3", "d6"]),
    ],
)
def test_only_a_styles_own_spellings_are_read(style, number, good, bad):
    assert {read_save(style, text) for text in good} == {number}
    for text in bad:
        with pytest.raises(RuleError, match="Type "):
            read_save(style, text)


@pytest.mark.parametrize(
    ("sheet", "table", "save"),
    [
        (VIGOR, "Name,Vigor,Gear\nRed,d8,Rope", 8),
        (VIGOR, "Name,Save\nRed,D10", 10),
        (VIGOR, ",Red\nVigor die,d8\nLevel,1", 8),
        (STAMINA, "Name,Stamina (dice)\nRed,4 dice", 4),
        (CON, "Name,STR,CON\nRed,40,65%", 65),
        (CON, "Name,CON\nRed,0.45", 45),
        (CON, "Name,Con,Save\nRed,13,65", 65),
        (END, "Name,Endurance,Endurance DM\nRed,9,+1", 1),
    ],
)
def test_a_table_gives_the_save_with_no_doubt_about_con(sheet, table, save):
    (found,) = read_pasted(table, sheet)
    assert (found.name, found.values["save"], found.doubts) == ("Red", save, {})


@pytest.mark.parametrize(
    ("sheet", "table", "doubt"),
    [
        (D20_SHEET, "Name,Con,Save\nRed,12,d8", "cannot be read"),
        (D20_SHEET, "Name,Con,Save\nRed,12,45%", "cannot be read"),
        (VIGOR, "Name,Vigor\nRed,d12+1", "with nothing added"),
        (VIGOR, "Name,Save\nRed,+4", "cannot be read"),
        (VIGOR, "Name,Level\nRed,4", "gives no Vigor."),
        (CON, "Name,CON\nRed,1", "1% or 100%"),
        (STAMINA, "Name,Con,Fort\nRed,14,4", "seems to be a d20 bonus"),
        (Sheet(reads_con=False), "Name,Con\nRed,14", "gives no save"),
    ],
)
def test_a_number_of_another_style_is_never_taken_for_the_save(sheet, table, doubt):
    (found,) = read_pasted(table, sheet)
    assert "save" not in found.values
    assert doubt in found.doubts["save"]


def test_a_score_under_the_saves_name_is_doubted():
    (found,) = read_pasted("Name,Endurance\nRed,9", END)
    assert "may be a score" in found.doubts["save"]


@pytest.mark.parametrize("sheet", [VIGOR, STAMINA, CON, END])
def test_a_d20_file_gives_no_save_on_other_dice(sheet):
    for file in (beyond(), foundry("Orla")):
        (found,) = read_characters(file, sheet)
        assert "save" not in found.values
        assert "is for a d20 game" in found.doubts["save"]


def test_a_refusal_gives_the_rulesets_own_header():
    with pytest.raises(RuleError, match=r"such as Vigor or Level.*“Name, Vigor, Level, Speed”"):
        read_pasted("Name,Hair\nRed,red", VIGOR)
