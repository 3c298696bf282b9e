"""Saving many spells at once, over those of the same owner, mechanic and name."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from msgspec.structs import asdict, replace

from campaigns.models import Campaign, Spell, User
from campaigns.services.catalogue import first_campaigns
from rules import spells as rules
from rules.clock import plural
from rules.errors import RuleError
from rules.importing.spells_fields import name_key
from rules.ruleset import Mechanic

EFFECT_FIELDS = {"effect", *chain(*rules.PARAMETERS.values())}


class Step(NamedTuple):
    spell: rules.Spell
    """As it will be saved."""
    stored: Spell | None

    @property
    def status(self) -> str:
        if not self.stored:
            return "new"
        return "unchanged" if self.stored.rules == self.spell else "update"


def plan(spells: Sequence[rules.Spell], mechanic: Mechanic, owner: User | None) -> list[Step]:
    rows = Spell.objects.filter(owner=owner, mechanic=mechanic, built_in=None).order_by("pk")
    stored = {name_key(row.name): row for row in rows}
    pairs = ((spell, stored.get(name_key(spell.name))) for spell in spells)
    return [Step(_merged(spell, row) if row else spell, row) for spell, row in pairs]


@transaction.atomic
def import_spells(spells: Sequence[rules.Spell], mechanic: Mechanic, owner: User | None) -> str:
    """All or nothing. Returns a sentence on what was done."""
    steps = plan(spells, mechanic, owner)
    for step in steps:
        for problem in rules.spell_problems(step.spell, mechanic):
            raise RuleError(f"Nothing was imported, because of “{step.spell.name}”. {problem}")
    new = [
        Spell(mechanic=mechanic, owner=owner, **asdict(spell)) for spell, row in steps if not row
    ]
    changed = [
        (step.stored, step.spell) for step in steps if step.stored and step.status == "update"
    ]
    touched = _create(new)
    for row, spell in changed:
        Spell.objects.filter(pk=row.pk).update(**asdict(spell))
        touched.update(row.campaigns.values_list("pk", flat=True))
    Campaign.objects.filter(pk__in=touched).update(revision=F("revision") + 1)
    return (
        f"Imported {plural(len(steps), 'spell')}: {len(new)} new, {len(changed)} updated, "
        f"{len(steps) - len(new) - len(changed)} unchanged."
    )


def _merged(spell: rules.Spell, row: Spell) -> rules.Spell:
    """What was set by hand stays, where the file says nothing of it."""
    kept = {name for name in ("reminder", "source") if not getattr(spell, name)}
    if spell.effect == "text":
        kept |= EFFECT_FIELDS
        if row.effect in rules.LASTING and not spell.lasts:
            kept.add("duration")
    return replace(spell, **{name: getattr(row, name) for name in kept})


def _create(rows: list[Spell]) -> set[str]:
    """Returns the campaigns in which they are now ticked."""
    Spell.objects.bulk_create(rows, batch_size=500)
    campaigns = list(first_campaigns(rows[0])) if rows else []
    for campaign in campaigns:
        campaign.spells.add(*rows)
    return {campaign.pk for campaign in campaigns}
