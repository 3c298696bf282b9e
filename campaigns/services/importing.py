"""Saving imported rulesets, spells and gear. An import is all or nothing."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from msgspec.structs import asdict

from campaigns import models
from campaigns.services import catalogue
from campaigns.services.arrivals import MODELS, Arrival, Decide, accept, compare
from campaigns.services.rulesets import create_ruleset, save_ruleset
from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew import merging
from rules.importing.rulesets.found import Found
from rules.importing.spells.fields import limit_namesakes
from rules.importing.spells.reading import Offer
from rules.ruleset import Ruleset
from rules.spells.spell import Spell

CatalogueItem = TypeVar("CatalogueItem", Spell, Gear)
MOST_ITEMS = 20_000


def checked_cargo(found: Found) -> Found:
    """With its spells and gear as they would be saved, and each once. It needs no database."""
    if len(found.spells) + len(found.gear) > MOST_ITEMS:
        raise RuleError(f"An import can bring at most {MOST_ITEMS:,} spells and pieces of gear.")
    limit_namesakes(one.name for one in found.spells)
    limit_namesakes(one.name for one in found.gear)
    if found.mechanic:
        found.spells = list(dict.fromkeys(checked(one, found.mechanic) for one in found.spells))
        found.gear = list(dict.fromkeys(checked(one, found.mechanic) for one in found.gear))
    return found


def ruleset_arrivals(
    rules: Ruleset, items: Sequence[Spell | Gear], *, is_untitled: bool = False
) -> list[Arrival]:
    """The ruleset comes first."""
    merge = merging.with_stored_keys
    ruleset = Arrival(rules, merge, is_optional=bool(items), is_untitled=is_untitled)
    return [ruleset, *cargo_arrivals(items)]


def cargo_arrivals(items: Sequence[Spell | Gear]) -> list[Arrival]:
    return [Arrival(item, is_optional=True) for item in items]


def spell_arrivals(offers: Sequence[Offer]) -> list[Arrival]:
    arrivals = []
    for offer in offers:
        merge = merging.keeping_hand_work if offer.exact else merging.by_wording
        merge = merging.at_stored_level if offer.doubt else merge
        arrivals.append(Arrival(offer.spell, merge, wanted=offer.preferred))
    return arrivals


def checked(item: CatalogueItem, mechanic: str) -> CatalogueItem:
    """As it would be saved, or refused if it could not be."""
    row = MODELS[type(item)](mechanic=mechanic, **asdict(item))
    try:
        row.clean_fields(exclude=["owner"])
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise RuleError(f"“{row.name:.80}”, {field}: {messages[0]}") from error
    if found := catalogue.problems(row):
        raise RuleError(f"“{row.name}”, {found[0].field}: {found[0]}")
    catalogue.reset_unread(row)
    tidied: CatalogueItem = row.rules
    return tidied


@transaction.atomic
def save_import(
    arrivals: list[Arrival], mechanic: str, owner: models.User | None, decide: Decide = accept
) -> None:
    take_turn(owner)
    compare(arrivals, mechanic, owner)
    decide(arrivals)
    store(arrivals, mechanic, owner)
    for kind in (Spell, Gear):
        added = [one.new_id for one in _added(arrivals) if isinstance(one.content, kind)]
        _tick(MODELS[kind], added, mechanic, owner)


def take_turn(owner: models.User | None) -> None:
    """Two imports at once would each find the same spell new."""
    if owner:
        models.User.objects.select_for_update(no_key=True).get(pk=owner.pk)


def store(arrivals: Sequence[Arrival], mechanic: str, owner: models.User | None) -> None:
    replacing = [one for one in arrivals if one.wanted and one.replaces]
    for row, count in Counter(one.replaces for one in replacing).items():
        if count > 1:
            raise RuleError(f"Only one can replace your “{row}”. Keep both for the others.")
    stored = [*replacing, *_added(arrivals)]
    _store_spells([one for one in stored if isinstance(one.content, Spell)], mechanic, owner)
    for arrival in stored:
        if isinstance(arrival.content, Gear):
            _store_gear(arrival, mechanic, owner)
        elif isinstance(arrival.content, Ruleset):
            _store_ruleset(arrival, owner)


def _added(arrivals: Sequence[Arrival]) -> list[Arrival]:
    return [one for one in arrivals if one.is_added]


def _store_spells(arrivals: list[Arrival], mechanic: str, owner: models.User | None) -> None:
    """In bulk, as there may be thousands, and SQLite makes every other game wait meanwhile."""
    rows = [
        models.Spell(id=one.row_id, mechanic=mechanic, owner=owner, **asdict(one.to_store()))
        for one in arrivals
    ]
    for row in rows:
        for problem in catalogue.problems(row):
            raise RuleError(f"Nothing was imported, because of “{row}”. {problem}")
    models.Spell.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["id"], update_fields=Spell.__struct_fields__
    )
    replaced = [one.row_id for one in arrivals if one.replaces]
    models.Campaign.objects.filter(spells__in=replaced).update(revision=F("revision") + 1)


def _store_gear(arrival: Arrival, mechanic: str, owner: models.User | None) -> None:
    columns = asdict(arrival.to_store())
    if arrival.replaces:
        row = models.Gear.objects.get(pk=arrival.row_id)
        for name, value in columns.items():
            setattr(row, name, value)
        arrival.delayed_by = frozenset(delay.cause for delay in catalogue.save_gear(row, owner))
    else:
        models.Gear.objects.create(id=arrival.new_id, mechanic=mechanic, owner=owner, **columns)


def _store_ruleset(arrival: Arrival, owner: models.User | None) -> None:
    if arrival.replaces:
        save_ruleset(arrival.row_id, arrival.to_store(), owner)
    else:
        arrival.new_id = create_ruleset(arrival.to_store(), owner).pk


def _tick(model: Any, added: list[Any], mechanic: str, owner: models.User | None) -> None:
    if not added:
        return
    campaigns = catalogue.first_campaigns(model(mechanic=mechanic, owner=owner))
    for campaign in campaigns:
        (campaign.spells if model is models.Spell else campaign.gear).add(*added)
    campaigns.update(revision=F("revision") + 1)
