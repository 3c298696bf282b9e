"""Reports a campaign's state in the shape of a scenario's `expect`, and how the two differ."""

from collections.abc import Iterator
from typing import Any

from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.storage.history import events_of, read
from rules.engine.events import Save
from rules.engine.state import Character

TOLERANCE = 1e-6


def report(scene: Scene) -> dict[str, Any]:
    display = display_of(scene.rules).status
    characters = {
        character.name: {"dead": character.dead, "saves": _saves(character, display.save_key)}
        | display.report(scene.rules, character)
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


def _saves(character: Character, against: str) -> list[dict[str, Any]]:
    events = read(events_of([character.id], kind=Save.kind).reverse())
    return [
        {"at": e.at, against: e.check.test.severity, "dc": e.check.test.dc, "result": e.result}
        for e in events
        if isinstance(e, Save)
    ]
