"""Finds or stores the ruleset that a scenario is played under."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from campaigns import models
from campaigns.homebrew.rulesets.services import create_ruleset
from rules.errors import RuleError
from rules.homebrew.library import read_export, read_ruleset


def ruleset_named(name: str | dict[str, Any], folder: Path) -> models.Ruleset:
    """Returns the ruleset that a scenario writes out, or names as a built-in or a file."""
    if isinstance(name, dict):
        return _stored(msgspec.json.encode(name))
    if built_in := models.Ruleset.objects.filter(built_in=name).first():
        return built_in
    path = next((path for path in (folder / name, Path(name)) if path.is_file()), None)
    if path is None:
        raise RuleError(f"“{name}” is neither a built-in ruleset nor a file.")
    return _stored(path.read_bytes())


def _stored(document: bytes) -> models.Ruleset:
    """Refuses an unknown key, since the scenario would be played under rules that nobody meant."""
    known = msgspec.to_builtins(read_export(document).ruleset)
    record = msgspec.json.decode(document)
    for key in _unknown_keys(record["ruleset"] if record.get("format") else record, known):
        raise RuleError(f"The ruleset has a key that Radsite does not know: “{key:.60}”.")
    return create_ruleset(read_ruleset(document), None)


def _unknown_keys(given: object, known: Any) -> Iterator[str]:
    if isinstance(given, dict):
        for key, part in given.items():
            yield from _unknown_keys(part, known[key]) if key in known else [key]
    elif isinstance(given, list):
        for part, known_part in zip(given, known, strict=True):
            yield from _unknown_keys(part, known_part)
