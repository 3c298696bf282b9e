"""A ruleset's kit is the built-in gear that fits it. These keep a campaign's gear to its kit."""

from collections.abc import Collection
from typing import Any

from campaigns.core.scene import Scene
from campaigns.models import Campaign, Gear
from rules.homebrew import library
from rules.ruleset import Ruleset


def fits(row: Gear, rules: Ruleset) -> bool:
    return library.fits(row.rules, row.made_for or (), rules)


def kit_of(rules: Ruleset) -> set[Any]:
    """Returns the ids of the built-in gear that fits the ruleset."""
    return {row.pk for row in _built_in_gear(rules) if fits(row, rules)}


def misfits_of(rules: Ruleset) -> set[Any]:
    """Returns the ids of the rest of its mechanic's built-in gear."""
    return {row.pk for row in _built_in_gear(rules) if not fits(row, rules)}


def swap_kit(campaign: Campaign, old: Ruleset, new: Ruleset) -> None:
    """Follows a change of ruleset. What fits both stays as the GM has ticked it."""
    campaign.gear.remove(*misfits_of(new))
    campaign.gear.add(*(kit_of(new) - kit_of(old)))


def ticked_in(campaign: Campaign) -> tuple[str, ...]:
    """Returns the keys of the built-in gear that is ticked."""
    return tuple(sorted(filter(None, campaign.gear.values_list("built_in", flat=True))))


def swap_back(campaign: Campaign, left: Ruleset, old: Ruleset, ticked: Collection[str]) -> None:
    """Undoes `swap_kit`, given what was ticked before it. What fits both stays as it is."""
    swapped = [row for row in _built_in_gear(old) if not (fits(row, old) and fits(row, left))]
    campaign.gear.remove(*swapped)
    campaign.gear.add(*(row for row in swapped if row.built_in in ticked))


def borrowed_by(campaign: Campaign) -> list[Any]:
    """Returns the ids of the built-in gear that is ticked although it does not fit."""
    borrowed = campaign.gear.filter(pk__in=misfits_of(Scene(campaign).rules))
    return sorted(borrowed.values_list("pk", flat=True))


def replace_misfits(campaign: Campaign, borrowed: Collection[str]) -> None:
    """Gives an imported campaign its ruleset's own gear in the place of any that does not fit.
    Under homebrew, it keeps what the GM had `borrowed` on purpose."""
    allowed = () if campaign.ruleset.built_in else borrowed
    if unfit := set(borrowed_by(campaign)).difference(allowed):
        kit = Gear.objects.filter(pk__in=kit_of(Scene(campaign).rules))
        campaign.gear.remove(*unfit)
        campaign.gear.add(*(row for row in kit if len(row.made_for or ()) == 1))


def _built_in_gear(rules: Ruleset) -> list[Gear]:
    return list(Gear.objects.filter(mechanic=rules.mechanic, built_in__isnull=False))
