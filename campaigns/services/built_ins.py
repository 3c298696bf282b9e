from typing import TypeVar

import msgspec

from campaigns import models
from campaigns.services.catalogue import save_gear, save_spell
from campaigns.services.rulesets import create_ruleset, save_ruleset
from rules.homebrew.library import BUILT_IN, built_in, built_in_gear, built_in_spells

Row = TypeVar("Row", models.Spell, models.Gear)


def load_built_ins() -> None:
    """Safe to repeat: nothing is written unless a data file has changed."""
    for key in BUILT_IN:
        if row := models.Ruleset.objects.filter(built_in=key).first():
            save_ruleset(row.pk, built_in(key), None)
        else:
            create_ruleset(built_in(key), None, key)
    for key, (mechanic, spell) in built_in_spells().items():
        save_spell(_filled(models.Spell, key, mechanic, spell), None)
    for key, (mechanic, gear) in built_in_gear().items():
        save_gear(_filled(models.Gear, key, mechanic, gear), None)


def _filled(model: type[Row], key: str, mechanic: str, data: msgspec.Struct) -> Row:
    row = model.objects.filter(built_in=key).first() or model(built_in=key, mechanic=mechanic)
    for name, value in msgspec.structs.asdict(data).items():
        setattr(row, name, value)
    return row
