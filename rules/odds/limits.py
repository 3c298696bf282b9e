"""Finds how long someone can stay."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from rules.actions.time import Group, Spend
from rules.engine.rehearsal import rehearse
from rules.engine.state import Character
from rules.odds.base import Odds, OverBudgetError
from rules.odds.forecast import Forecaster
from rules.units.clock import DAY

LONGEST = 30 * DAY


@dataclass(frozen=True)
class Limit:
    rounds: int
    is_floor: bool = False
    """They could stay at least this long: the search went no further."""
    margin: float = 0
    exposure: dict[str, int] = field(default_factory=dict)
    """The stay brings this time in radiation, from all that reaches them."""
    odds: Odds | None = None
    """These are the odds of a stay of that length."""


def longest_stay(
    forecaster: Forecaster, character: Character, level: str, is_safe: Callable[[Odds], bool]
) -> Limit:
    """Returns the longest safe stay. A longer stay holds every settling of a shorter one, so the
    safe ones come first."""

    def stay(rounds: int) -> Spend:
        return Spend((Group((character.id,), rounds, level),))

    world = forecaster.world
    rules = forecaster.rules
    turning_points = forecaster.model.turning_points(world, rules, stay(LONGEST), character.id)
    stays = sorted({*turning_points, LONGEST} - {0})
    margin = 0.0
    safe = -1
    unsafe = len(stays)
    stride = 1
    tried: dict[int, Odds] = {}
    with suppress(OverBudgetError):
        while safe + 1 < unsafe:
            # Short stays are cheap and exact, so the search strides out from them.
            trial = min(safe + stride, (safe + unsafe) // 2)
            odds = tried[trial] = forecaster.odds(stay(stays[trial]), [character.id])[character.id]
            margin = max(margin, odds.margin)
            if is_safe(odds):
                safe = trial
            else:
                unsafe = trial
            if stays[trial] >= forecaster.model.short_stay:
                stride *= 2
    rounds = stays[safe] if safe >= 0 else 0
    exposure = rehearse(world, rules, stay(rounds)).exposure(character.id) if rounds else {}
    is_floor = safe + 1 < unsafe or unsafe == len(stays)
    return Limit(rounds, is_floor, margin, exposure, tried.get(safe))
