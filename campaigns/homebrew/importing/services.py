"""Saves imported rulesets, spells and gear. An import is all or nothing."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from msgspec.structs import asdict

from campaigns import models
from campaigns.core.commit.batches import Insertion
from campaigns.core.scene import rules_at
from campaigns.homebrew.catalogue.services import first_campaigns, problems, reset_unread, save_gear
from campaigns.homebrew.importing.items import (
    MODELS,
    Decide,
    ImportItem,
    accept,
    compare,
    compared_with,
)
from campaigns.homebrew.rulesets.services import create_ruleset, save_ruleset, sheets_to_check
from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew import merging
from rules.importing.rulesets.imported import ImportedRuleset
from rules.importing.spells.fields import limit_same_names
from rules.importing.spells.reading import Offer
from rules.ruleset import Ruleset
from rules.spells.spell import Spell, spell_problems

CatalogueItem = TypeVar("CatalogueItem", Spell, Gear)
MOST_ITEMS = 20_000


def with_checked_extras(found: ImportedRuleset) -> ImportedRuleset:
    """Makes its spells and gear as they would be saved, and each once. It needs no database."""
    if len(found.spells) + len(found.gear) > MOST_ITEMS:
        raise RuleError(f"An import can bring at most {MOST_ITEMS:,} spells and pieces of gear.")
    limit_same_names(one.name for one in found.spells)
    limit_same_names(one.name for one in found.gear)
    if found.mechanic:
        found.spells = list(dict.fromkeys(checked(one, found.mechanic) for one in found.spells))
        found.gear = list(dict.fromkeys(checked(one, found.mechanic) for one in found.gear))
    return found


def ruleset_items(
    rules: Ruleset, extras: Sequence[Spell | Gear], *, is_untitled: bool = False
) -> list[ImportItem]:
    """Returns the ruleset, and then the spells and gear that came with it."""
    merge = merging.over_stored
    ruleset = ImportItem(rules, merge, is_optional=bool(extras), is_untitled=is_untitled)
    return [ruleset, *extra_items(extras)]


def extra_items(extras: Sequence[Spell | Gear]) -> list[ImportItem]:
    return [ImportItem(content, is_optional=True) for content in extras]


def spell_items(offers: Sequence[Offer]) -> list[ImportItem]:
    items = []
    for offer in offers:
        merge = merging.keeping_hand_work if offer.exact else merging.by_wording
        merge = merging.at_stored_level if offer.doubt else merge
        items.append(ImportItem(offer.spell, merge, wanted=offer.preferred))
    return items


def checked(item: CatalogueItem, mechanic: str) -> CatalogueItem:
    """Returns it as it would be saved, or refuses it if it could not be."""
    row = MODELS[type(item)](mechanic=mechanic, **asdict(item))
    try:
        row.clean_fields(exclude=["owner"])
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise RuleError(f"“{row.name:.80}”, {field}: {messages[0]}") from error
    if found := problems(row):
        raise RuleError(f"“{row.name}”, {found[0].field}: {found[0]}")
    reset_unread(row)
    tidied: CatalogueItem = row.rules
    return tidied


def save_import(
    items: list[ImportItem], mechanic: str, owner: models.User | None, decide: Decide = accept
) -> None:
    """Works the import out before it takes the lock, and again if the homebrew has changed."""

    def work_out() -> Insertion:
        compare(items, mechanic, owner)
        decide(items)
        return ready_spells(items, mechanic, owner)

    untouched = [dict(vars(item)) for item in items]
    found = compared_with(items, mechanic, owner)
    spells = work_out()
    with transaction.atomic():
        take_turn(owner)
        if compared_with(items, mechanic, owner) != found:
            for item, fields in zip(items, untouched, strict=True):
                vars(item).update(fields)
            spells = work_out()
        store(items, spells, mechanic, owner)
        _tick(Spell, items, mechanic, owner)
        _tick(Gear, items, mechanic, owner)


def take_turn(owner: models.User | None) -> None:
    """Locks the owner, since two imports at once would each find the same spell new."""
    if owner:
        models.User.objects.select_for_update(no_key=True).get(pk=owner.pk)


def store(
    items: Sequence[ImportItem], spells: Insertion, mechanic: str, owner: models.User | None
) -> None:
    """Stores the items. `spells` is what `ready_spells` made of them."""
    replacing = [one for one in items if one.wanted and one.replaces]
    for row, count in Counter(one.replaces for one in replacing).items():
        if count > 1:
            raise RuleError(f"Only one can replace your “{row}”. Keep both for the others.")
    stored = replacing + [one for one in items if one.is_added]
    spells.run()
    replaced = [one.row_id for one in replacing if isinstance(one.content, Spell)]
    models.Campaign.objects.filter(spells__in=replaced).update(revision=F("revision") + 1)
    for item in stored:
        if isinstance(item.content, Gear):
            _store_gear(item, mechanic, owner)
        elif isinstance(item.content, Ruleset) and item.replaces:
            old = rules_at(models.Ruleset.objects.get(pk=item.row_id).version_id)
            item.warning = sheets_to_check(item.row_id, old, item.to_store())
            save_ruleset(item.row_id, item.to_store(), owner)
        elif isinstance(item.content, Ruleset):
            item.new_id = create_ruleset(item.to_store(), owner).pk


def ready_spells(
    items: Sequence[ImportItem], mechanic: str, owner: models.User | None
) -> Insertion:
    """Checks the spells that are to be stored. There may be thousands, and it needs no lock."""
    common = {"mechanic": mechanic, "owner_id": owner.pk if owner else None}
    rows = []
    for item in items:
        if isinstance(item.content, Spell) and (item.is_added or (item.wanted and item.replaces)):
            spell = item.to_store()
            for problem in spell_problems(spell, mechanic):
                raise RuleError(f"Nothing was imported, because of “{spell.name}”. {problem}")
            rows.append({"id": item.row_id, **common, **asdict(spell)})
    return Insertion(models.Spell, rows, Spell.__struct_fields__)


def _store_gear(item: ImportItem, mechanic: str, owner: models.User | None) -> None:
    columns = asdict(item.to_store())
    if item.replaces:
        row = models.Gear.objects.get(pk=item.row_id)
        for name, value in columns.items():
            setattr(row, name, value)
        item.delayed_by = frozenset(delay.cause for delay in save_gear(row, owner))
    else:
        models.Gear.objects.create(id=item.new_id, mechanic=mechanic, owner=owner, **columns)


def _tick(kind: Any, items: list[ImportItem], mechanic: str, owner: models.User | None) -> None:
    added: list[Any] = [one.new_id for one in items if one.is_added and type(one.content) is kind]
    if not added:
        return
    campaigns = first_campaigns(MODELS[kind](mechanic=mechanic, owner=owner))
    column = "spell_id" if kind is Spell else "gear_id"
    keys = campaigns.values_list("pk", flat=True)
    ticks = [{"campaign_id": campaign, column: key} for campaign in keys for key in added]
    Insertion(MODELS[kind].campaigns.through, ticks).run()
    campaigns.update(revision=F("revision") + 1)
