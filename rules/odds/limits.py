"""How long someone can stay."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.actions.time import Group, Spend
from rules.clock import DAY
from rules.odds.base import Odds, TooTangledError
from rules.odds.forecast import Forecaster
from rules.state import Character

LONGEST_DAYS = 30


@dataclass(frozen=True)
class Limit:
    rounds: int
    is_floor: bool = False
    """They could stay at least this long: the search went no further."""
    margin: float = 0


def longest_stay(
    forecaster: Forecaster, character: Character, level: str, is_safe: Callable[[Odds], bool]
) -> Limit:
    """A longer stay holds every settling of a shorter one, so the safe ones come first."""
    stays, margin = _turning_points(forecaster, character), 0.0
    safe, unsafe, stride = -1, len(stays), 1
    try:
        while safe + 1 < unsafe:
            # Short stays are cheap and exact, so the search strides out from them.
            trial = min(safe + stride, (safe + unsafe) // 2)
            stay = Spend((Group((character.id,), stays[trial], level),))
            odds = forecaster.odds(stay, [character.id])[character.id]
            margin = max(margin, odds.margin)
            safe, unsafe = (trial, unsafe) if is_safe(odds) else (safe, trial)
            stride *= 2 if stays[trial] >= DAY else 1
    except TooTangledError:
        pass
    return Limit(stays[safe] if safe >= 0 else 0, safe + 1 < unsafe or unsafe == len(stays), margin)


def _turning_points(forecaster: Forecaster, character: Character) -> list[int]:
    """The stays after which one more round could change the outcome."""
    columns, day, clock = forecaster.rules.columns, character.day, forecaster.world.table.clock
    today = day.ends - clock if day else DAY
    spent = {0, day.rounds, *day.totals.values()} if day else {0}
    stays = {
        column - rounds for column in columns for rounds in spent if 0 < column - rounds < today
    }
    later = {
        today + n * DAY + column for n in range(LONGEST_DAYS - 1) for column in (*columns, DAY)
    }
    return sorted({*stays, today, *later})
