import json

import pytest

from rules.importing.characters.reading import read_characters
from tests.character_files import (
    beyond,
    beyond_class,
    beyond_item,
    beyond_sheet,
    modifier,
    read_one,
)

CON_SAVES = "constitution-saving-throws"


def read(**sheet):
    return read_one(beyond_sheet(**sheet))


def test_a_dwarf_fighter_with_a_cloak():
    [found] = read_characters(beyond())
    assert (found.name, found.source, found.doubts) == ("Brenna Slagfoot", "D&D Beyond", {})
    assert found.values == {
        "con": 16,
        "save": 7,
        "level": 5,
        "speed": 25,
        "poison": "resistant",
        "advantage": True,
        "exhaustion": 2,
        "tireless": False,
        "ac": 11,
    }
    assert found.workings["save"] == "+7 = Con +3, proficiency +3, Warding cloak +1"


def test_the_wrapper_and_the_spelling_of_numbers_make_no_difference():
    sheet = json.loads(beyond(), parse_int=float)["data"]
    assert [read_one(sheet)] == [read_one({"character": sheet})] == read_characters(beyond())


def test_a_sheet_without_them_says_that_there_is_no_resistance_or_exhaustion():
    values = read().values
    assert (values["poison"], values["advantage"], values["exhaustion"]) == ("normal", False, 0)


@pytest.mark.parametrize(
    ("feats", "more", "con"),
    [
        ([modifier("bonus", "constitution-score", 1, isGranted=False)], {}, 15),
        ([modifier("bonus", "constitution-score", 8)], {}, 20),
        ([modifier("bonus", "constitution-score", 9, restriction="Maximum of 22")], {}, 22),
        (
            [
                modifier("bonus", "constitution-score", 12),
                modifier("bonus", "ability-score-maximum", 4, statId=3),
            ],
            {},
            24,
        ),
        ([modifier("bonus", "constitution-score", 8)], {"bonusStats": [{"id": 3, "value": 1}]}, 21),
        ([modifier("set", "constitution-score", 19, restriction="if not already higher")], {}, 19),
        ([modifier("set", "constitution-score", 12)], {}, 14),
        ([modifier("bonus", "constitution-score", 9, restriction="+2 to score maximum")], {}, 22),
        ([modifier("stacking-bonus", "constitution-score", 2)], {}, 16),
        (
            [
                modifier("stacking-bonus", "constitution-score", 2),
                modifier("set", "constitution-score", 19),
            ],
            {},
            20,
        ),
        (
            [modifier("set", "constitution-score", 19)],
            {"overrideStats": [{"id": 3, "value": 9}]},
            9,
        ),
    ],
)
def test_con(feats, more, con):
    assert read(modifiers={"feat": feats}, **more).values["con"] == con


def test_a_2024_background_replaces_the_increases_of_the_race():
    increase = [modifier("bonus", "constitution-score", 2)]
    background = {"definition": {"grantedFeats": [{"name": "Ability Scores"}]}}
    found = read(modifiers={"race": increase, "feat": increase}, background=background)
    assert found.values["con"] == 16


@pytest.mark.parametrize(
    ("state", "save"),
    [
        ({}, 3),
        ({"equipped": False}, 2),
        ({"canAttune": True}, 2),
        ({"canAttune": True, "attuned": True}, 3),
        ({"canAttune": True, "attuned": True, "equipped": False}, 2),
        ({"isConsumable": True}, 2),
    ],
)
def test_an_item_counts_once_and_only_while_in_use(state, save):
    bonus = modifier("bonus", "saving-throws", 1, 7)
    rings = [beyond_item(7, "Ring", grantedModifiers=[bonus], **state)] * 2
    assert read(inventory=rings, modifiers={"item": [bonus, bonus]}).values["save"] == save


@pytest.mark.parametrize("features", [{3: ("Proficiencies", 1)}, {}])
@pytest.mark.parametrize(("starting", "save"), [(True, 5), (False, 2)])
def test_only_the_starting_class_gives_its_saves(features, starting, save):
    classes = [
        beyond_class("Wizard", 4, starting=not starting),
        beyond_class("Fighter", 1, features, starting),
    ]
    modifiers = {"class": [modifier("proficiency", CON_SAVES, None, 3)]}
    assert read(classes=classes, modifiers=modifiers).values["save"] == save


def test_resilient_gives_proficiency():
    assert read(modifiers={"feat": [modifier("proficiency", CON_SAVES)]}).values["save"] == 5


@pytest.mark.parametrize(
    ("level", "working"), [(5, "+2 = Con +2"), (6, "+5 = Con +2, Aura of Protection +3")]
)
def test_an_aura_adds_charisma_from_its_level(level, working):
    paladin = beyond_class("Paladin", level, {9: ("Aura of Protection", 6)})
    aura = modifier("bonus", "saving-throws", None, 9, statId=6)
    assert read(classes=[paladin], modifiers={"class": [aura]}).workings["save"] == working


@pytest.mark.parametrize(("type_id", "value", "save"), [(38, 9, 9), (39, -1, 1), (41, 3, 5)])
def test_a_customised_save(type_id, value, save):
    typed = [
        {"typeId": type_id, "valueId": "2", "value": 4},
        {"typeId": type_id, "valueId": "3", "value": value},
    ]
    assert read(characterValues=typed).values["save"] == save


@pytest.mark.parametrize(
    ("limit", "quoted"),
    [
        ({"restriction": "Against spells"}, "Against spells"),
        ({"dice": {"diceString": "1d4"}}, "1d4"),
    ],
)
def test_a_situational_or_rolled_bonus_is_flagged(limit, quoted):
    found = read(modifiers={"feat": [modifier("bonus", "saving-throws", 2, **limit)]})
    assert found.values["save"] == 2
    assert quoted in found.doubts["save"]


@pytest.mark.parametrize(
    ("armour", "speed", "ac"),
    [
        ({}, 50, 13),
        ({"armorTypeId": 4, "armorClass": 2}, 40, 15),
        ({"armorTypeId": 2, "armorClass": 14}, 40, 15),
        ({"armorTypeId": 3, "armorClass": 18, "strengthRequirement": 15}, 30, 18),
        ({"armorTypeId": 3, "armorClass": 18, "strengthRequirement": 16}, 20, 18),
    ],
)
def test_armour_changes_speed_and_armour_class(armour, speed, ac):
    features = [
        modifier("bonus", "speed", 10, restriction="while you aren’t wearing heavy armor"),
        modifier("bonus", "unarmored-movement", 10),
        modifier("set", "unarmored-armor-class", statId=3),
    ]
    found = read(inventory=[beyond_item(1, "Armour", **armour)], modifiers={"class": features})
    assert (found.values["speed"], found.values["ac"], found.doubts) == (speed, ac, {})


def test_what_the_player_typed_in_wins():
    values = read(
        customSpeeds=[{"movementId": 4, "distance": 60}, {"movementId": 1, "distance": 35}],
        customDefenseAdjustments=[{"type": 2, "adjustmentId": 22}],
        characterValues=[{"typeId": 1, "value": 17}],
    ).values
    assert (values["speed"], values["poison"], values["ac"]) == (35, "immune", 17)


@pytest.mark.parametrize(
    ("restriction", "advantage", "flagged"),
    [
        ("", True, False),
        ("Against Magic", False, False),
        ("to avoid or end the Poisoned condition", True, True),
        ("against poison while raging", False, True),
    ],
)
def test_advantage(restriction, advantage, flagged):
    found = read(modifiers={"race": [modifier("advantage", CON_SAVES, restriction=restriction)]})
    assert (found.values["advantage"], "advantage" in found.doubts) == (advantage, flagged)


def test_immunity_to_the_condition_is_not_immunity_to_the_damage():
    assert read(modifiers={"race": [modifier("immunity", "poisoned")]}).values["poison"] == "normal"


def test_spellcasting():
    found = read(
        classes=[beyond_class("Warlock", 5, spellCastingAbilityId=6)],
        modifiers={"feat": [modifier("bonus", "warlock-spell-save-dc", 1)]},
    )
    assert (found.values["spell_dc"], found.values["spell_attack"]) == (15, 6)


def test_an_unfinished_character_is_flagged():
    found = read(name=None, stats=[{"id": 3, "value": None}], classes=[], race=None)
    assert set(found.doubts) == {"name", "con", "save", "level", "speed"}
    assert not set(found.doubts) & set(found.values)
