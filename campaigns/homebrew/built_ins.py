"""Keeps the built-in rulesets, spells and gear in step with their data files."""

import msgspec
from django.db import transaction

from campaigns import models
from campaigns.core.commit import kits
from campaigns.core.scene import Scene
from campaigns.homebrew.catalogue.services import Row, save_gear, save_spell
from campaigns.homebrew.rulesets.services import create_ruleset, save_ruleset
from rules.homebrew.library import BUILT_IN, MADE_FOR, built_in, built_in_gear, built_in_spells


def load_built_ins() -> None:
    """Writes only what a data file has changed, so it is safe to repeat."""
    for key in BUILT_IN:
        if row := models.Ruleset.objects.filter(built_in=key).first():
            save_ruleset(row.pk, built_in(key), None)
        else:
            create_ruleset(built_in(key), None, key)
    for key, (mechanic, spell) in built_in_spells().items():
        save_spell(_filled(models.Spell, key, mechanic, spell), None)
    for key, (mechanic, gear) in built_in_gear().items():
        _load_gear(_filled(models.Gear, key, mechanic, gear), list(MADE_FOR.get(key, ())))


@transaction.atomic
def _load_gear(row: models.Gear, made_for: list[str]) -> None:
    """Unticks it where it does not fit, but only once, since a GM may tick it again in homebrew."""
    save_gear(row, None)
    if row.made_for == made_for:
        return
    row.made_for = made_for
    row.save(update_fields=["made_for"])
    for campaign in row.campaigns.select_related("ruleset"):
        if not kits.fits(row, Scene(campaign).rules):
            campaign.gear.remove(row)


def _filled(model: type[Row], key: str, mechanic: str, data: msgspec.Struct) -> Row:
    row = model.objects.filter(built_in=key).first() or model(built_in=key, mechanic=mechanic)
    for name, value in msgspec.structs.asdict(data).items():
        setattr(row, name, value)
    return row
