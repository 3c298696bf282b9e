"""How long someone can stay."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.actions.time import Group, Spend
from rules.engine.rehearsal import Stretch, rehearse
from rules.engine.state import Character
from rules.odds.base import Odds, TooTangledError
from rules.odds.forecast import Forecaster
from rules.ruleset import Ruleset
from rules.units.clock import DAY

LONGEST = 30 * DAY


@dataclass(frozen=True)
class Limit:
    rounds: int
    is_floor: bool = False
    """They could stay at least this long: the search went no further."""
    margin: float = 0
    exposure: dict[str, int] = field(default_factory=dict)
    """The rounds that the stay adds at each level, from all that reaches them."""


def longest_stay(
    forecaster: Forecaster, character: Character, level: str, is_safe: Callable[[Odds], bool]
) -> Limit:
    """A longer stay holds every settling of a shorter one, so the safe ones come first."""

    def stay(rounds: int) -> Spend:
        return Spend((Group((character.id,), rounds, level),))

    world, rules = forecaster.world, forecaster.rules
    stretches = rehearse(world, rules, stay(LONGEST)).stretches.get(character.id, [])
    stays, margin = _turning_points(rules, stretches, world.campaign.clock), 0.0
    safe, unsafe, stride = -1, len(stays), 1
    try:
        while safe + 1 < unsafe:
            # Short stays are cheap and exact, so the search strides out from them.
            trial = min(safe + stride, (safe + unsafe) // 2)
            odds = forecaster.odds(stay(stays[trial]), [character.id])[character.id]
            margin = max(margin, odds.margin)
            safe, unsafe = (trial, unsafe) if is_safe(odds) else (safe, trial)
            stride *= 2 if stays[trial] >= DAY else 1
    except TooTangledError:
        pass
    rounds = stays[safe] if safe >= 0 else 0
    exposure = rehearse(world, rules, stay(rounds)).exposure(character.id) if rounds else {}
    return Limit(rounds, safe + 1 < unsafe or unsafe == len(stays), margin, exposure)


def _turning_points(rules: Ruleset, stretches: list[Stretch], clock: int) -> list[int]:
    """The stays after which one more round could change the outcome."""
    stays = {LONGEST}
    for stretch in stretches:
        to_columns = {column - earlier for column in rules.columns for earlier in stretch.earlier}
        within = (rounds for rounds in to_columns if 0 < rounds < stretch.rounds)
        stays.update(stretch.start - clock + rounds for rounds in (0, *within, stretch.rounds))
    return sorted(stays - {0})
