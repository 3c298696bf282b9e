"""Reads the built-in data files, and homebrew rulesets in the same form."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset, problems
from rules.spells.spell import Spell

BUILT_IN = (
    "ground-zero", "d20-modern-5e", "pathfinder-1e", "starfinder-1e", "cepheus", "wasteland-rads",
)  # fmt: skip
EXPORT_FORMAT = "radsite-ruleset"
EXPORT_VERSION = 4

_IN_HUNDREDS = ("cepheus", "wasteland-rads")
MADE_FOR = {
    "hazard-suit": ("pathfinder-1e", "wasteland-rads"),
    "lead-lined-suit": ("wasteland-rads",),
    "ordinary-armour": ("starfinder-1e",),
    "advanced-armour": ("starfinder-1e",),
    "vacc-suit": ("cepheus",),
    "hostile-environment-suit": ("cepheus",),
    "blocker-tablets": _IN_HUNDREDS,
    "luminous-watch-dose": ("wasteland-rads",),
    "tinned-peaches-dose": ("wasteland-rads",),
    "grey-snuff-dose": ("wasteland-rads",),
    "humming-idol-dose": _IN_HUNDREDS,
    "steel-capsule-dose": _IN_HUNDREDS,
    "spring-water-dose": _IN_HUNDREDS,
    "glass-dart-dose": _IN_HUNDREDS,
}
"""These items' worth depends on a ruleset's scale. Other items suit any scale."""
_BESIDE_THE_COUNT = ("key", "name", "text", "reminder", "hit_points", "hurts")


class Export(msgspec.Struct, frozen=True, kw_only=True):
    format: str = EXPORT_FORMAT
    version: int = EXPORT_VERSION
    ruleset: Ruleset
    spells: tuple[Spell, ...] = ()
    gear: tuple[Gear, ...] = ()


class _Envelope(msgspec.Struct):
    """An envelope is an export whose ruleset is yet to be read as its mechanic's type."""

    ruleset: dict[str, Any]
    spells: tuple[Spell, ...] = ()
    gear: tuple[Gear, ...] = ()


class _Label(msgspec.Struct):
    format: str | None = None
    version: int = EXPORT_VERSION


class _Head(msgspec.Struct):
    mechanic: str


def load_ruleset(record: object) -> Ruleset:
    """Returns the ruleset as the type that its mechanic declares."""
    mechanic = mechanic_named(msgspec.convert(record, _Head).mechanic)
    return msgspec.convert(record, mechanic.ruleset_type)


def read_export(document: bytes | str) -> Export:
    """Reads an export, or a bare ruleset. It need not be playable."""
    try:
        label = msgspec.json.decode(document, type=_Label)
        _check_label(label)
        record = msgspec.json.decode(document)
        if not label.format:
            return Export(ruleset=load_ruleset(record))
        _drop_unknown_keys(record)
        sent = msgspec.convert(record, _Envelope)
        rules = load_ruleset(sent.ruleset)
        return Export(ruleset=rules, spells=sent.spells, gear=sent.gear)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RuleError(f"This is not a Radsite ruleset: {error}") from error
    except RecursionError as error:
        raise RuleError("This is not a Radsite ruleset: it is nested too deeply.") from error


def _drop_unknown_keys(export: dict[str, Any]) -> None:
    """Drops the keys that people add to their own files, which stored JSON may not have."""
    for name, shape in (("spells", Spell), ("gear", Gear)):
        records = export.get(name)
        for record in records if isinstance(records, list) else ():
            if isinstance(record, dict):
                for key in record.keys() - set(shape.__struct_fields__):
                    del record[key]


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


@cache
def built_in(key: str) -> Ruleset:
    return read_ruleset(_data(key))


def usual_ruleset(mechanic: str) -> Ruleset:
    """Returns the built-in ruleset that names a mechanic's levels outside any campaign."""
    return next(one for one in map(built_in, reversed(BUILT_IN)) if one.mechanic == mechanic)


def built_in_spells() -> dict[str, tuple[str, Spell]]:
    return msgspec.json.decode(_data("spells"), type=dict[str, tuple[str, Spell]])


def built_in_gear() -> dict[str, tuple[str, Gear]]:
    """Returns the gear by key. One for several mechanics comes once for each, under its own key."""
    found = {}
    listed = msgspec.json.decode(_data("gear"), type=dict[str, tuple[str | list[str], Gear]])
    for key, (mechanics, gear) in listed.items():
        if isinstance(mechanics, str):
            found[key] = mechanics, gear
        else:
            found |= {f"{key}-{mechanic}": (mechanic, gear) for mechanic in mechanics}
    return found


def _data(name: str) -> bytes:
    return (files("rules.homebrew") / "data" / f"{name}.json").read_bytes()


def fits(gear: Gear, made_for: Collection[str], rules: Ruleset) -> bool:
    """Tells whether a built-in item belongs in a game that is played under these tables."""
    if made_for:
        return any(_scale_of(built_in(key)) == _scale_of(rules) for key in made_for)
    # An item that counts levels must neither shut out the worst of them nor give it off.
    areas, sources = (len(rules.levels_of_kind(source=kind)) for kind in (False, True))
    shuts_out_all = gear.immunity and gear.immunity >= min(areas, sources)
    gives_off_worst = gear.strength and gear.strength >= sources
    return not (shuts_out_all or gives_off_worst)


def _scale_of(rules: Ruleset) -> list[Any]:
    """Returns the numbers that decide how much harm is done, which a renamed copy shares."""
    return [
        {name: value for name, value in row.items() if name not in _BESIDE_THE_COUNT}
        for row in msgspec.to_builtins([*rules.levels, *rules.stages])
    ]
