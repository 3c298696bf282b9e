"""Immunity to exhaustion, as each kind of character file gives it."""

import pytest

from rules.importing.characters.reading import read_pasted
from tests.character_files import (
    beyond_sheet,
    effect,
    foundry_actor,
    foundry_item,
    modifier,
    read_one,
)

IMMUNITIES = "traits.ci.value"


def verdict(found):
    return found.values.get("tireless"), "tireless" in found.doubts


@pytest.mark.parametrize(
    ("stored", "effects", "expected"),
    [
        ({IMMUNITIES: ["exhaustion", "poisoned"]}, [], (True, False)),
        ({IMMUNITIES: ["poisoned"]}, [], (False, False)),
        ({"traits.ci.custom": "Exhaustion, by day"}, [], (False, True)),
        ({}, [effect(IMMUNITIES, "exhaustion", name="Exhaustion immunity")], (True, False)),
        ({}, [effect("traits.ci.all", "true", mode=0)], (True, False)),
        ({}, [effect(IMMUNITIES, "exhaustion", duration={"seconds": 60})], (False, True)),
        ({IMMUNITIES: ["exhaustion"]}, [effect(IMMUNITIES, "-exhaustion")], (False, False)),
    ],
)
def test_a_foundry_actor(stored, effects, expected):
    found = read_one(foundry_actor(stored=stored, effects=effects))
    assert verdict(found) == expected
    assert (found.values["poison"], found.doubts.get("exhaustion")) == ("normal", None)


def test_a_foundry_item_that_only_describes_it_is_flagged():
    text = {"value": "<p>You are immune to exhaustion.</p>"}
    heart = foundry_item("Clockwork heart", "equipment", equipped=True, description=text)
    assert verdict(read_one(foundry_actor(heart))) == (False, True)


def test_the_immune_arrive_with_no_exhaustion():
    stored = {IMMUNITIES: ["exhaustion"], "attributes.exhaustion": 6}
    found = read_one(foundry_actor(stored=stored))
    assert (found.values["exhaustion"], list(found.doubts)) == (0, ["exhaustion"])


@pytest.mark.parametrize(
    ("granted", "added", "expected"),
    [
        ([modifier("immunity", "exhaustion")], [], (True, False)),
        ([modifier("immunity", "exhaustion", restriction="From cold")], [], (False, True)),
        ([modifier("immunity", "poisoned")], [], (False, False)),
        ([], [{"adjustmentId": 4, "type": 1}], (True, False)),
        ([], [{"adjustmentId": 4, "type": 2}], (False, False)),
    ],
)
def test_a_beyond_character(granted, added, expected):
    sheet = beyond_sheet(modifiers={"race": granted}, customDefenseAdjustments=added)
    assert verdict(read_one(sheet)) == expected


@pytest.mark.parametrize(
    ("heading", "cell", "values"),
    [
        ("Immunities", "Poison; Exhaustion, Poisoned", {"poison": "immune", "tireless": True}),
        ("Immunities", "fire", {}),
        ("Immune", "poison, exhaustion", {"poison": "immune", "tireless": True}),
        ("Immune to", "exhausted", {"tireless": True}),
        ("Condition Immunities", "exhaustion, poison", {"tireless": True}),
        ("Condition Immunities", "all but prone", {"tireless": True}),
        ("Condition Immunities", "all except exhaustion", {}),
        ("Condition Immunities", "—", {}),
        ("Damage Immunities", "all", {"poison": "immune"}),
        ("Tireless", "yes", {"tireless": True}),
        ("Immune to exhaustion", "no", {"tireless": False}),
        ("Exhaustion immunity", "x", {"tireless": True}),
        ("Exhaustion", "Immune", {"tireless": True}),
    ],
)
def test_a_table(heading, cell, values):
    [found] = read_pasted(f"Name\tCon\tSave\t{heading}\nRattle\t15\t+2\t{cell}")
    assert (found.values, found.doubts) == ({"con": 15, "save": 2} | values, {})
