from collections.abc import Sequence

from rules.gear import Gear
from rules.ruleset import Ruleset
from rules.spells import Spell


def to_json(rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear]) -> bytes:
    raise NotImplementedError


def to_markdown(rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear]) -> str:
    raise NotImplementedError


def to_xlsx(rules: Ruleset) -> bytes:
    raise NotImplementedError
