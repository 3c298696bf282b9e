"""Works out what an import would store in the place of something with the same name.

If the result is what is stored already, the two are identical.
"""

import re
from collections.abc import Sequence
from itertools import chain, count
from typing import TypeVar

from msgspec.structs import replace

from rules.homebrew.exporting import spell_entry
from rules.importing.spells.reading import read_back
from rules.ruleset import Level, Ruleset, Severity
from rules.spells.effect import all_parameters
from rules.spells.spell import Spell

Part = TypeVar("Part", Level, Severity)

_PRINTED = (
    "name", "level", "school", "casting_time", "range", "components", "duration", "ritual",
    "concentration", "description",
)  # fmt: skip


def effect_fields() -> set[str]:
    return {"effect", *all_parameters()}


def keeping_hand_work(spell: Spell, stored: Spell) -> Spell:
    """Keeps what was set by hand, where the file says nothing of it."""
    kept = {name for name in ("reminder", "source") if not getattr(spell, name)}
    if spell.effect == "text":
        kept |= effect_fields()
        if stored.behaviour.needs_duration and not spell.lasts:
            kept.add("duration")
    return replace(spell, **{name: getattr(stored, name) for name in kept})


def by_wording(spell: Spell, stored: Spell) -> Spell:
    """Merges a spell that was read from its words alone, whose effect is only a suggestion."""
    if spell.source in ("", stored.source):
        if _printed(spell) == _printed(stored):
            return stored
        # Markdown does not keep every letter, so the stored spell makes the same trip.
        # That only ever loses words, which rules most spells out quickly.
        if _words(spell) <= _words(stored):
            exported = read_back(spell_entry(stored))
            if exported and _printed(spell) == _printed(exported):
                return stored
    return keeping_hand_work(spell, stored)


def at_stored_level(spell: Spell, stored: Spell) -> Spell:
    """Merges a spell whose level is unclear."""
    return by_wording(replace(spell, level=stored.level), stored)


def over_stored(rules: Ruleset, stored: Ruleset) -> Ruleset:
    """Merges a ruleset. Most files have no mutations, which is no reason to lose those stored."""
    merged = with_stored_keys(rules, stored)
    if rules.mutations or rules.mechanic != stored.mechanic:
        return merged
    return replace(merged, mutations=stored.mutations)


def with_stored_keys(rules: Ruleset, stored: Ruleset) -> Ruleset:
    """Gives each level and severity the key that its name had, since campaigns hold keys."""
    levels = _keys(rules.levels, stored.levels)
    keys = _keys(rules.severities, stored.severities)
    return replace(
        rules,
        levels=tuple(
            replace(
                level, key=levels[level.key], cells=tuple(c and keys.get(c, c) for c in level.cells)
            )
            for level in rules.levels
        ),
        severities=tuple(replace(each, key=keys[each.key]) for each in rules.severities),
        bands=tuple(
            replace(band, severity=keys.get(band.severity, band.severity)) for band in rules.bands
        ),
    )


def _words(spell: Spell) -> set[str]:
    return set(re.findall(r"[^\W_]+", f"{spell.range} {spell.description}"))


def _printed(spell: Spell) -> list[object]:
    return [getattr(spell, name) for name in _PRINTED]


def _keys(parts: Sequence[Part], stored: Sequence[Part]) -> dict[str, str]:
    by_name = {part.name.casefold(): part.key for part in stored}
    taken = set(by_name.values())
    keys = {}
    for part in parts:
        fresh = chain([part.key], (f"{part.key}-{number}" for number in count(2)))
        keys[part.key] = by_name.get(part.name.casefold()) or next(
            key for key in fresh if key not in taken
        )
        taken.add(keys[part.key])
    return keys
