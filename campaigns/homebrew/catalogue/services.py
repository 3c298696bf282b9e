"""Saves spells and gear, and ticks them in campaigns."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet

from campaigns.core.commit import kits, transactions
from campaigns.core.names import name_apart
from campaigns.core.scene import Scene
from campaigns.gear.services import Delay, refit
from campaigns.models import Campaign, Gear, Membership, Spell, User
from rules.errors import RuleError
from rules.gear import gear_problems, unread_gear_fields
from rules.ruleset import Ruleset
from rules.spells.effect import unread_parameters
from rules.spells.spell import spell_problems

Row = TypeVar("Row", Spell, Gear)


@transaction.atomic
def save_spell(row: Spell, author: User | None) -> None:
    _save(row, author)


@transaction.atomic
def save_gear(row: Gear, author: User | None) -> list[Delay]:
    """Returns the campaigns whose holders have to wait for the new version."""
    is_edit = not row.built_in and Gear.objects.filter(pk=row.pk).exists()
    _save(row, author)
    return refit(row, author) if is_edit else []


def problems(row: Spell | Gear) -> list[RuleError]:
    if isinstance(row, Spell):
        return list(spell_problems(row.rules, row.mechanic))
    return list(gear_problems(row.rules, row.mechanic))


def seen_by(user: User) -> Q:
    """Matches the rulesets, spells or gear that someone sees in the admin."""
    return Q() if user.is_superuser else Q(owner=user) | Q(built_in__isnull=False)


def copy_of(original: Row, author: User) -> Row:
    """Returns an unsaved copy, named so that it can be told apart in its author's list."""
    model = type(original)
    listed = model.objects.filter(seen_by(author), mechanic=original.mechanic)
    taken = set(listed.values_list("name", flat=True))
    name = name_apart(original.name, "copy", taken)
    columns = msgspec.structs.asdict(original.rules) | {"name": name}
    return model(mechanic=original.mechanic, **columns)


@transaction.atomic
def delete(row: Spell | Gear) -> None:
    _raise_revisions(row)
    row.delete()


def available(model: type[Row], campaign: Campaign) -> QuerySet[Row]:
    """Returns what the campaign's GMs may tick. They know best what suits their own homebrew."""
    gms = campaign.memberships.filter(role=Membership.Role.GM).values("user")
    ticked = model.objects.filter(campaigns=campaign).values("pk")
    shared = Q(built_in__isnull=False) | Q(owner__is_superuser=True)
    if model is Gear and campaign.ruleset.built_in:
        shared &= ~Q(pk__in=kits.misfits_of(Scene(campaign).rules))
    allowed = shared | Q(owner__in=gms) | Q(pk__in=ticked)
    return model.objects.filter(allowed, mechanic=campaign.ruleset.mechanic)


def usual(model: type[Row], rules: Ruleset, user: User) -> QuerySet[Row]:
    """Returns what goes with a ruleset: the built-ins that fit it, and the user's own."""
    built_ins = Q(pk__in=kits.kit_of(rules)) if model is Gear else Q(built_in__isnull=False)
    return model.objects.filter(built_ins | Q(owner=user), mechanic=rules.mechanic)


def tick_defaults(campaign: Campaign, gm: User) -> None:
    rules = Scene(campaign).rules
    campaign.spells.add(*usual(Spell, rules, gm))
    campaign.gear.add(*usual(Gear, rules, gm))


def set_ticks(campaign_id: str, spells: Iterable[str], gear: Iterable[str]) -> None:
    with transactions.changing(campaign_id) as scene:
        scene.campaign.spells.set(Spell.objects.filter(pk__in=spells).only("pk"))
        scene.campaign.gear.set(Gear.objects.filter(pk__in=gear))


def reset_unread(row: Spell | Gear) -> None:
    blank = type(row)()
    unread = (
        unread_parameters(row.effect)
        if isinstance(row, Spell)
        else unread_gear_fields(row.mechanic)
    )
    for name in unread:
        setattr(row, name, getattr(blank, name))


def _save(row: Row, author: User | None) -> None:
    reset_unread(row)
    if found := problems(row):
        raise found[0]
    stored = type(row).objects.filter(pk=row.pk).first()
    if not stored:
        row.owner = author
        row.save()
        row.campaigns.set(first_campaigns(row))
    elif stored.mechanic != row.mechanic:
        raise RuleError(
            "The kind of rules cannot change once it is saved. Make a copy.", "mechanic"
        )
    elif stored.rules == row.rules:
        return
    else:
        row.save()
    _raise_revisions(row)


def first_campaigns(row: Spell | Gear) -> QuerySet[Campaign]:
    campaigns = Campaign.objects.filter(ruleset__mechanic=row.mechanic)
    if row.built_in:
        return campaigns
    return campaigns.filter(memberships__user=row.owner, memberships__role=Membership.Role.GM)


def _raise_revisions(row: Spell | Gear) -> None:
    row.campaigns.update(revision=F("revision") + 1)
