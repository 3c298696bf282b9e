"""Saving rulesets. Each save stores a new version, so an edit never changes the past."""

import re
from collections.abc import Set
from itertools import chain, count

import msgspec
from django.db import transaction
from django.db.models import F

from campaigns import models
from campaigns.queries import rules_at, world_of
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.validation import LONGEST_NAME, problems


class StaleEditError(RuleError):
    """The edit would overwrite a version that its author has not seen."""


@transaction.atomic
def create_ruleset(
    rules: Ruleset, owner: models.User | None, built_in: str | None = None
) -> models.Ruleset:
    _refuse(problems(rules))
    row = models.Ruleset(mechanic=rules.mechanic, owner=owner, built_in=built_in)
    _add_version(row, rules, owner, number=1)
    return row


@transaction.atomic
def copy_ruleset(original: models.Ruleset, owner: models.User) -> models.Ruleset:
    rules = msgspec.structs.replace(rules_at(original.version_id), name=_copy_name(original.name))
    return create_ruleset(rules, owner)


@transaction.atomic
def save_ruleset(
    ruleset_id: str, rules: Ruleset, author: models.User | None, based_on: str | None = None
) -> bool:
    """Returns whether anything changed. `based_on` is the version that the edit started from."""
    row = models.Ruleset.objects.select_for_update().get(pk=ruleset_id)
    if rules == rules_at(row.version_id):
        return False
    _refuse(problems(rules))
    list(row.campaign_set.select_for_update().order_by("pk"))
    levels, severities = ({part.key for part in rows} for rows in (rules.levels, rules.severities))
    _refuse(still_in_use(row, levels, severities))
    if based_on not in (None, row.version_id):
        raise StaleEditError("Somebody else has saved this ruleset since you opened it.")
    _add_version(row, rules, author, row.version.number + 1)
    row.campaign_set.update(revision=F("revision") + 1)
    return True


def still_in_use(row: models.Ruleset, levels: Set[str], severities: Set[str]) -> list[str]:
    """Why the ruleset's campaigns could not go on with only these levels and severities."""
    old, reasons = rules_at(row.version_id), []
    for campaign in row.campaign_set.order_by("name"):
        world = world_of(campaign)
        names = [f"level {old.level(key).name}" for key in world.levels_in_use() - levels]
        names += [
            f"severity {old.severity(k).name}" for k in world.severities_in_use() - severities
        ]
        reasons += [f"The {n} cannot be removed: {campaign.name} is using it." for n in names]
    return sorted(reasons)


def _copy_name(name: str) -> str:
    """“X (homebrew)”, then “X (homebrew 2)”, so that copies can be told apart in a list."""
    stem = re.sub(r" \(homebrew( \d+)?\)$", "", name)
    taken = set(models.Ruleset.objects.values_list("name", flat=True))
    endings = chain([" (homebrew)"], (f" (homebrew {number})" for number in count(2)))
    names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)


def _add_version(
    row: models.Ruleset, rules: Ruleset, author: models.User | None, number: int
) -> None:
    # The two rows name each other; the database checks that only at the commit.
    row.name = rules.name
    row.version = models.RulesetVersion.objects.create(
        ruleset_id=row.pk, number=number, data=msgspec.to_builtins(rules), author=author
    )
    row.save()


def _refuse(reasons: list[str]) -> None:
    if reasons:
        raise RuleError(" ".join(reasons))
