"""Reads the built-in data files, and homebrew rulesets in the same form."""

from importlib.resources import files

import msgspec

from rules.errors import RuleError
from rules.gear import Gear
from rules.ruleset import Mechanic, Ruleset
from rules.spells import Spell
from rules.validation import problems

BUILT_IN = ("ground-zero", "d20-modern-5e")
EXPORT_FORMAT = "radsite-ruleset"
EXPORT_VERSION = 1


class Export(msgspec.Struct, frozen=True, kw_only=True):
    format: str = EXPORT_FORMAT
    version: int = EXPORT_VERSION
    ruleset: Ruleset
    spells: tuple[Spell, ...] = ()
    gear: tuple[Gear, ...] = ()


class _Label(msgspec.Struct):
    format: str | None = None
    version: int = EXPORT_VERSION


def read_export(document: bytes | str) -> Export:
    """An export, or a bare ruleset. It need not be playable."""
    try:
        label = msgspec.json.decode(document, type=_Label)
        _check_label(label)
        if label.format:
            return msgspec.json.decode(document, type=Export)
        return Export(ruleset=msgspec.json.decode(document, type=Ruleset))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RuleError(f"This is not a Radsite ruleset: {error}") from error
    except RecursionError as error:
        raise RuleError("This is not a Radsite ruleset: it is nested too deeply.") from error


def _check_label(label: _Label) -> None:
    if label.format not in (None, EXPORT_FORMAT):
        raise RuleError(f"This is not a Radsite ruleset: its format is “{label.format!s:.60}”.")
    if label.version > EXPORT_VERSION:
        raise RuleError(
            f"This file is version {label.version}, and this Radsite reads up to version "
            f"{EXPORT_VERSION}. Update Radsite to import it."
        )


def read_ruleset(document: bytes) -> Ruleset:
    rules = read_export(document).ruleset
    if found := problems(rules):
        raise RuleError(" ".join(found))
    return rules


def built_in(key: str) -> Ruleset:
    return read_ruleset(_data(key))


def built_in_spells() -> dict[str, tuple[Mechanic, Spell]]:
    return msgspec.json.decode(_data("spells"), type=dict[str, tuple[Mechanic, Spell]])


def built_in_gear() -> dict[str, tuple[Mechanic, Gear]]:
    return msgspec.json.decode(_data("gear"), type=dict[str, tuple[Mechanic, Gear]])


def _data(name: str) -> bytes:
    return (files("rules") / "data" / f"{name}.json").read_bytes()
