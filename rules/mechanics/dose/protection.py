"""What stands between a character and a gain."""

from collections.abc import Sequence

from msgspec import Struct

from rules.dice.cup import Test
from rules.engine.state import Character, StatBlock
from rules.gear import Gear, with_gear
from rules.ruleset import Level


class Protection(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    reduction: int = 0
    resistance: int = 0
    modifiers: tuple[tuple[str, int], ...] = ()
    """Gear adds these to a save."""
    advantages: tuple[str, ...] = ()

    def lets_through(self, amount: int) -> int:
        return max(0, amount - self.reduction) * (100 - self.resistance) // 100


def protection_of(stats: StatBlock, gear: Sequence[Gear]) -> Protection:
    save = with_gear(Test(0), gear)
    return Protection(
        stats.reduction + sum(item.reduction for item in gear),
        min(100, stats.resistance + sum(item.resistance for item in gear)),
        save.modifiers,
        save.advantages,
    )


def protection_at(character: Character, clock: int, level: Level) -> Protection:
    """Returns their protection in an exposed round that starts then. No shield covers them, so
    all their gear works, though what is worn is no help against a level that is inside them."""
    lasting = [item for item in character.gear if item.until is None or item.until > clock]
    if any(one.level == level.key and one.ends > clock for one in character.intakes):
        lasting = [item for item in lasting if item.gear.doses]
    return protection_of(character.stats, [item.gear for item in lasting if item.in_effect])
