"""Decides which built-in gear fits which ruleset."""

from collections.abc import Collection
from typing import Any

import msgspec

from rules.gear import Gear
from rules.homebrew.library import built_in
from rules.ruleset import Ruleset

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
