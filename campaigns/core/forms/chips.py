"""Chips show a field's choices as small buttons."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django import forms

from campaigns.core.presenters.phrases import grouped_by_crowd, name_of
from campaigns.core.scene import Scene
from rules.ruleset import Ruleset


class Chip(NamedTuple):
    value: str
    label: str
    checked: bool
    tone: int | None = None


class ChipGroup(NamedTuple):
    heading: str
    chips: list[Chip]


def chips(bound: forms.BoundField, tones: dict[str, int] | None = None) -> list[Chip]:
    value = bound.value()
    chosen = {str(one) for one in (value if isinstance(value, list | tuple) else [value])}
    choices: Iterable[tuple[Any, str]] = getattr(bound.field, "choices", ())
    return [Chip(key, label, str(key) in chosen, (tones or {}).get(key)) for key, label in choices]


def level_chips(bound: forms.BoundField, rules: Ruleset) -> list[ChipGroup]:
    """Groups the levels into areas and objects, if the ruleset has both."""
    every = chips(bound, {level.key: rules.level_tone(level.key) for level in rules.levels})
    areas = [chip for chip in every if not rules.level(chip.value).source]
    objects = [chip for chip in every if rules.level(chip.value).source]
    if areas and objects:
        return [ChipGroup("Area", areas), ChipGroup("Object", objects)]
    return [ChipGroup("Level", every)]


def character_chips(bound: forms.BoundField, scene: Scene) -> list[ChipGroup]:
    """Groups those who stand alone first, with no heading, and then each crowd."""
    by_id = {chip.value: chip for chip in chips(bound)}
    groups = grouped_by_crowd(c for c in scene.world.everyone if c.id in by_id)
    alone = ChipGroup("", [by_id[group[0].id] for group in groups if len(group) == 1])
    crowds = [ChipGroup(name_of(g), [by_id[c.id] for c in g]) for g in groups if len(g) > 1]
    return [alone, *crowds]
