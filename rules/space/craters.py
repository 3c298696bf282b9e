"""Discs within discs, weakening outward."""

from msgspec import structs

from rules.ruleset import Ruleset
from rules.space.places import Zone

RINGS = 4


def crater(rules: Ruleset, core: Zone) -> tuple[Zone, ...]:
    """`core` has the level at the centre and the radius of the whole crater."""
    assert core.level
    hottest = rules.level(core.level)
    alike = [level for level in rules.levels if level.source == hottest.source]
    levels = alike[: alike.index(hottest) + 1][::-1][:RINGS]
    return tuple(
        structs.replace(
            core,
            id=f"{core.id[:-1]}{ring}",
            name=f"{core.name}, ring {ring}" if ring else core.name,
            level=level.key,
            radius=core.radius * (ring + 1) / len(levels),
        )
        for ring, level in enumerate(levels)
    )
