"""An imported spell does what its words say, and no field goes missing unremarked."""

import json

import pytest

from rules.importing.spells.reading import read_spells

EACH = "Each creature within 20 feet"
MAKES = f"{EACH} must make a Constitution saving throw."
FAILED = f"{MAKES} On a failed save, it takes 3d8 radiation damage"
OR_TAKE = f"{EACH} must succeed on a Constitution saving throw or take 3d8 radiation damage"
ATTACK = "Make a ranged spell attack. On a hit, the target takes 3d8 radiation damage."


def reading_of(text):
    return read_spells(json.dumps([{"name": "Reek", "level": 2, "desc": text}]))


@pytest.mark.parametrize(
    "text",
    [
        f"{OR_TAKE}.",
        f"{OR_TAKE}. Whoever fails moves at half speed.",
        f"{OR_TAKE} and have its speed halved.",
        f"{OR_TAKE} and deal half damage with weapons.",
        f"{OR_TAKE}. Half cover gives no bonus, and the smell carries half a mile.",
        f"{OR_TAKE}. You regain hit points equal to half the damage dealt.",
        f"{OR_TAKE}. Objects take half damage.",
        f"{OR_TAKE}. On a success, its speed is halved.",
        f"{OR_TAKE}. On a successful save, it is pushed half as far.",
        f"{OR_TAKE}. At higher levels. From 5th level, a success takes half damage.",
        f"{FAILED} and its speed is halved. On a successful save, it takes no damage.",
        f"{FAILED} and its speed is reduced by half, and on a success it takes no damage.",
        f"{FAILED} and deals only half damage until it succeeds on another.",
        f"{MAKES} It takes 3d8 radiation damage on a failed save, or none on a successful one.",
        f"{EACH} takes 3d8 radiation damage unless it succeeds on a Constitution save.",
        f"{EACH} takes 3d8 radiation damage (Constitution save negates). Half-orcs glow.",
        f"{FAILED}. Half-orcs and halflings succeed automatically.",
        f"{FAILED}. On a success, it is dazzled for half a minute.",
        f"{FAILED}. Constructs take half damage, otherwise it leaves no trace.",
        f"{FAILED}. The light passes through walls, and creatures behind them take half damage.",
        f"{FAILED}. A successful save does not halve the damage.",
        f"{FAILED}. A creature that succeeds takes nothing, not even half damage.",
        f"{FAILED}. On a success it takes no damage rather than half damage.",
        f"{EACH} takes 3d8 radiation damage unless it passes a Con save; plants take half damage.",
        f"{EACH} has to succeed on a Con save or take 3d8 radiation damage, and undead take half.",
        f"{MAKES} Failure: 3d8 radiation damage. Success: No effect.",
    ],
)
def test_a_half_that_is_not_the_saves_leaves_it_all_or_nothing(text):
    [spell] = reading_of(text).spells
    assert (spell.effect, spell.half_on_save) == ("area", False)


@pytest.mark.parametrize(
    "text",
    [
        f"{FAILED}, or half as much damage on a successful one.",
        f"{FAILED}, or half as much on a success.",
        f"{FAILED}, or half on a success.",
        f"{FAILED} and its speed is halved. On a success, it takes half damage and is not slowed.",
        f"{FAILED}. On a successful save, the damage is halved.",
        f"{FAILED}. A successful save halves the damage.",
        f"{FAILED}. A creature that succeeds takes only half.",
        f"{FAILED}. Otherwise it takes half of that damage. Undead take no damage.",
        f"{OR_TAKE} (half on a save).",
        f"{OR_TAKE}, halved on a success.",
        f"{EACH} takes 3d8 radiation damage (Constitution save for half).",
        f"{EACH} takes 3d8 radiation damage (a Constitution save halves).",
        f"{FAILED}. If the save is made, the damage is halved.",
        f"{FAILED}. Those who resist take half.",
        f"{FAILED}. A creature that saves takes 50%.",
        f"{FAILED}. Saving halves the damage.",
        f"{FAILED}. If it doesn’t fail, it takes half as much.",
        f"{FAILED}; on a success, it takes half as much.",
        f"{FAILED}, and on a success, it takes half as much.",
        f"{FAILED}. On a success, it is not blinded, and the damage is halved.",
        f"{FAILED}. On a success, it can see, but still takes half damage.",
        f"{OR_TAKE} (half on save).",
        f"{OR_TAKE}, ½ on a success.",
        f"{MAKES} Failure: 3d8 radiation damage. Success: Half damage.",
    ],
)
def test_a_save_for_half_is_known_by_any_usual_wording(text):
    [spell] = reading_of(text).spells
    assert (spell.effect, spell.half_on_save) == ("area", True)


@pytest.mark.parametrize(
    "text",
    [
        f"{EACH} takes 3d8 radiation damage and must pass a Constitution save or be poisoned.",
        f"{EACH} takes 3d8 radiation damage and makes a Constitution save, retching if it fails.",
        f"{FAILED}. On a success, it takes a quarter as much.",
        f"{FAILED} and is blinded. On a success, it takes the damage but can still see.",
        f"{MAKES} It takes 3d8 radiation damage on a success, and twice that on a failure.",
        f"{ATTACK} On a miss, it takes half as much damage.",
        f"{FAILED}. On a success, it takes 1d8.",
        f"{FAILED}. The hardy take half as much.",
    ],
)
def test_damage_that_no_effect_would_play_as_written_stays_text_with_a_note(text):
    reading = reading_of(text)
    assert reading.spells[0].effect == "text"
    assert "“Reek” comes in as text" in reading.notes[0]


def test_a_miss_that_deals_nothing_is_still_an_attack():
    assert reading_of(f"{ATTACK} On a miss, the ray fades.").spells[0].effect == "attack"


VALUES = {"Casting Time": "1 action", "Range": "60 ft.", "Components": "V, S", "Duration": "1 hour"}


def entry(layout, values=VALUES):
    fields = "".join(layout.format(*pair) for pair in values.items())
    return f"#### Reek\n*2nd-level necromancy*\n\n{fields}\nIt stinks.\n\n"


@pytest.mark.parametrize(
    "layout",
    [
        "**{}:**\n::{}\n\n",
        "**{}**\n:: {}\n",
        "{}\n::{}\n\n",
        "**{}:**\n\n  ::{}\n\n",
        "**{}:** ::\n::{}\n",
        "{}\n: {}\n\n",
        "**{}:**\n{}\n\n",
        "- **{}:**<br>{}\n",
    ],
)
def test_a_value_under_its_label_is_read(layout):
    reading = read_spells(entry(layout))
    assert reading == read_spells(entry("**{}:** {}\n"))
    assert (reading.spells[0].range, reading.notes) == ("60 ft.", [])


def test_several_definitions_and_a_label_of_the_authors_own_are_kept():
    values = {
        "Casting Time": "1 action",
        "Components": "V\n::S",
        "Save": "Con",
        "Duration": "1 day",
    }
    [spell] = read_spells(entry("**{}:**\n::{}\n\n", values)).spells
    assert (spell.components, spell.duration) == ("V, S", "1 day")
    assert spell.description == "**Save:** Con\n\nIt stinks."


def test_a_blank_field_is_noted_and_takes_nothing_from_the_line_below():
    text = entry("**{}:** {}\n", VALUES | {"Range": "", "Duration": ""}).replace("\n\nIt", "\nIt")
    reading = read_spells(text)
    assert (reading.spells[0].components, reading.spells[0].description) == ("V, S", "It stinks.")
    assert reading.notes == ["Found no range or duration for “Reek”."]


def test_spells_that_lack_the_same_fields_share_a_note():
    rows = "".join(f"S{number},1,1 action,Self,V\n" for number in range(12))
    [note] = read_spells(f"name,level,casting time,range,components\n{rows}").notes
    assert note.startswith("Found no duration for “S0”, ")
    assert note.endswith(" more.")
