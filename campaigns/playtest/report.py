"""A campaign's state in the shape of a scenario's `expect`, and how the two differ."""

from collections.abc import Iterator
from typing import Any

from campaigns.history import events_of
from campaigns.queries import Scene
from rules.engine.state import Character

TOLERANCE = 1e-6


def report(scene: Scene) -> dict[str, Any]:
    numbers = _disease if scene.rules.mechanic == "disease" else _exhaustion
    characters = {
        character.name: {"dead": character.dead, "saves": _saves(character), **numbers(character)}
        for character in scene.world.party
    }
    return {"clock": scene.campaign.clock, "characters": characters}


def differences(expected: object, found: object, path: str = "") -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            yield from differences(value, found.get(key, "nothing"), f"{path}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, (wanted, got) in enumerate(zip(expected, found, strict=True)):
            yield from differences(wanted, got, f"{path}[{index}]")
    elif not _same(expected, found):
        yield f"{path}: expected {expected!r}, got {found!r}"


def _same(expected: object, found: object) -> bool:
    if isinstance(expected, int | float) and isinstance(found, float):
        return abs(expected - found) <= TOLERANCE
    return expected == found


def _saves(character: Character) -> list[dict[str, Any]]:
    return [
        {
            "at": event.at,
            "severity": event.data["check"]["test"]["severity"],
            "dc": event.data["check"]["test"]["dc"],
            "result": event.data["result"],
        }
        for event in events_of([character.id], kind="save").reverse()
    ]


def _disease(character: Character) -> dict[str, Any]:
    sickness = character.sickness
    return {
        "con": character.con,
        "damage": character.damage,
        "drain": character.drain,
        "creep": character.creep,
        "sickness": sickness
        and {"severity": sickness.severity, "incubating": sickness.incubating, "due": sickness.due},
    }


def _exhaustion(character: Character) -> dict[str, Any]:
    return {
        "exhaustion": character.exhaustion,
        "from_radiation": character.from_radiation,
        "hp_lost": character.hp_lost,
        "injuries": len(character.injuries),
    }
