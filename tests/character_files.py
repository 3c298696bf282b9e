"""Small character files, in the shapes that D&D Beyond and Foundry's dnd5e system write."""

import json

from rules.importing.characters.reading import read_characters

SCORES = {"str": 15, "dex": 12, "con": 14, "int": 8, "wis": 13, "cha": 16}


def as_file(document):
    return json.dumps(document).encode()


def read_one(document):
    [character] = read_characters(as_file(document))
    return character


def modifier(kind, target, value=None, component=0, **more):
    return {"type": kind, "subType": target, "value": value, "componentId": component} | more


def beyond_class(name, level, features=None, starting=True, **definition):
    """`features` maps an id to a name and the level that brings it."""
    listed = [
        {"definition": {"id": key, "name": title, "requiredLevel": needed}}
        for key, (title, needed) in (features or {}).items()
    ]
    return {
        "level": level,
        "isStartingClass": starting,
        "definition": {"name": name} | definition,
        "classFeatures": listed,
    }


def beyond_item(key, name, equipped=True, attuned=False, **definition):
    definition = {"id": key, "name": name} | definition
    return {"equipped": equipped, "isAttuned": attuned, "definition": definition}


def beyond_sheet(name="Tam", level=5, modifiers=None, **more):
    """A human wizard with Con 14 and nothing else."""
    return {
        "name": name,
        "stats": [{"id": key, "value": score} for key, score in enumerate(SCORES.values(), 1)],
        "bonusStats": [{"id": 3, "value": None}],
        "overrideStats": [{"id": 3, "value": None}],
        "race": {"fullName": "Human", "weightSpeeds": {"normal": {"walk": 30}}},
        "classes": [beyond_class("Wizard", level)],
        "modifiers": modifiers or {"race": []},
    } | more


def beyond(name="Brenna Slagfoot", level=5):
    """A dwarf fighter with a cloak: Con 16, speed 25, resistance and advantage against poison,
    exhaustion 2, and at level 5 a save of +7."""
    traits = [{"id": 1, "name": "Dwarf"}, {"id": 2, "name": "Dwarven Resilience"}]
    sheet = beyond_sheet(
        name,
        race={
            "fullName": "Dwarf",
            "weightSpeeds": {"normal": {"walk": 25}},
            "racialTraits": [{"definition": trait} for trait in traits],
        },
        classes=[beyond_class("Fighter", level, {3: ("Proficiencies", 1)})],
        inventory=[beyond_item(4, "Warding cloak", attuned=True, canAttune=True)],
        conditions=[{"id": 4, "level": 2}],
        modifiers={
            "race": [
                modifier("bonus", "constitution-score", 2, 1),
                modifier("resistance", "poison", None, 2),
                modifier("advantage", "saving-throws", None, 2, restriction="Against Poison"),
            ],
            "class": [modifier("proficiency", "constitution-saving-throws", None, 3)],
            "item": [modifier("bonus", "saving-throws", 1, 4)],
        },
    )
    return as_file({"success": True, "message": "", "data": sheet})


def effect(key, value, mode=2, name="Charm", **more):
    changes = [{"key": f"system.{key}", "mode": mode, "value": value}]
    return {"name": name, "changes": changes, "disabled": False, "transfer": True} | more


def foundry_item(name, kind, *effects, **system):
    key = name.replace(" ", "")
    return {"_id": key, "name": name, "type": kind, "system": system, "effects": list(effects)}


def foundry_actor(*items, name="Odo Flint", level=3, effects=(), stored=None):
    """A human fighter with Con 14. `stored` sets values by their paths under `system`."""
    system = {
        "abilities": {key: {"value": score, "proficient": 0} for key, score in SCORES.items()},
        "attributes": {"ac": {"calc": "default"}, "movement": {"walk": None}, "exhaustion": 0},
    }
    system["abilities"]["con"]["proficient"] = 1
    for path, value in (stored or {}).items():
        *parents, last = path.split(".")
        holder = system
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[last] = value
    own = [
        foundry_item("Human", "race", movement={"walk": 30, "units": "ft"}),
        foundry_item("Fighter", "class", levels=level),
    ]
    return {
        "name": name,
        "type": "character",
        "system": system,
        "items": [*items, *own],
        "effects": list(effects),
        "_stats": {"systemId": "dnd5e"},
    }


def foundry(name="Odo Flint", level=3):
    """A human fighter: Con 14, speed 30, AC 11, and at level 3 a save of +4."""
    return as_file(foundry_actor(name=name, level=level))
