"""Saving an imported ruleset with its spells and gear."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from msgspec import structs

from campaigns import models
from campaigns.queries import rules_at
from campaigns.services.catalogue import Row, problems, save_gear, save_spell
from campaigns.services.rulesets import create_ruleset, save_ruleset
from rules.errors import RuleError
from rules.gear import Gear
from rules.ruleset import Level, Ruleset, Severity
from rules.spells import Spell

Part = TypeVar("Part", Level, Severity)
MOST_LISTINGS = 5000


@transaction.atomic
def save_import(
    rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear], owner: models.User | None
) -> models.Ruleset:
    """All or nothing. The owner's homebrew of the same name and mechanic is updated."""
    check_listings(rules.mechanic, spells, gear)
    if row := ruleset_replaced_by(rules, owner):
        save_ruleset(row.pk, _with_stored_keys(rules, rules_at(row.version_id)), owner)
        row.refresh_from_db()
    else:
        row = create_ruleset(rules, owner)
    for spell in _changed(models.Spell, spells, rules.mechanic, owner):
        save_spell(spell, owner)
    for item in _changed(models.Gear, gear, rules.mechanic, owner):
        save_gear(item, owner)
    return row


def ruleset_replaced_by(rules: Ruleset, owner: models.User | None) -> models.Ruleset | None:
    homebrew = models.Ruleset.objects.filter(built_in=None, owner=owner, mechanic=rules.mechanic)
    return homebrew.filter(name=rules.name).first()


def check_listings(mechanic: str, spells: Sequence[Spell], gear: Sequence[Gear]) -> None:
    """Refuse the first spell or piece of gear that could not be saved. It needs no database."""
    if len(spells) + len(gear) > MOST_LISTINGS:
        raise RuleError(f"An import can bring at most {MOST_LISTINGS:,} spells and pieces of gear.")
    rows: list[models.Spell | models.Gear] = [
        *(models.Spell(mechanic=mechanic, **structs.asdict(spell)) for spell in spells),
        *(models.Gear(mechanic=mechanic, **structs.asdict(item)) for item in gear),
    ]
    for row in rows:
        try:
            row.clean_fields(exclude=["owner"])
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            raise RuleError(f"“{row.name:.80}”, {field}: {messages[0]}") from error
        if found := problems(row):
            raise RuleError(f"“{row.name}”, {found[0].field}: {found[0]}")


def _changed(
    model: type[Row], listings: Sequence[Spell | Gear], mechanic: str, owner: models.User | None
) -> Iterator[Row]:
    """The owner's row for each, filled in. A built-in's twin needs none."""
    for data in listings:
        namesakes = model.objects.filter(mechanic=mechanic, name=data.name)
        if any(row.rules == data for row in namesakes.exclude(built_in=None)):
            continue
        row = namesakes.filter(built_in=None, owner=owner).first() or model(mechanic=mechanic)
        for name, value in structs.asdict(data).items():
            setattr(row, name, value)
        yield row


def _with_stored_keys(rules: Ruleset, stored: Ruleset) -> Ruleset:
    """Campaigns hold keys, so a level or severity keeps the one that its name had."""
    levels, keys = _keys(rules.levels, stored.levels), _keys(rules.severities, stored.severities)
    return structs.replace(
        rules,
        levels=tuple(
            structs.replace(
                level, key=levels[level.key], cells=tuple(c and keys.get(c, c) for c in level.cells)
            )
            for level in rules.levels
        ),
        severities=tuple(structs.replace(each, key=keys[each.key]) for each in rules.severities),
        bands=tuple(
            structs.replace(band, severity=keys.get(band.severity, band.severity))
            for band in rules.bands
        ),
    )


def _keys(parts: Sequence[Part], stored: Sequence[Part]) -> dict[str, str]:
    by_name = {part.name.casefold(): part.key for part in stored}
    taken, keys = set(by_name.values()), {}
    for part in parts:
        fresh = chain([part.key], (f"{part.key}-{number}" for number in count(2)))
        keys[part.key] = by_name.get(part.name.casefold()) or next(
            key for key in fresh if key not in taken
        )
        taken.add(keys[part.key])
    return keys
