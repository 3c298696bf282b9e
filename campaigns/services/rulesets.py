"""Saving rulesets. Each save stores a new version, so an edit never changes the past."""

import msgspec
from django.db import transaction
from django.db.models import F

from campaigns import models
from campaigns.queries import rules_at, world_of
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.validation import LONGEST_NAME, problems


@transaction.atomic
def create_ruleset(
    rules: Ruleset, owner: models.User | None, built_in: str | None = None
) -> models.Ruleset:
    _refuse(problems(rules))
    row = models.Ruleset(mechanic=rules.mechanic, owner=owner, built_in=built_in)
    _add_version(row, rules, owner, number=1)
    return row


def copy_ruleset(original: models.Ruleset, owner: models.User) -> models.Ruleset:
    name = original.name[: LONGEST_NAME - len(" (homebrew)")] + " (homebrew)"
    return create_ruleset(msgspec.structs.replace(rules_at(original.version_id), name=name), owner)


@transaction.atomic
def save_ruleset(ruleset_id: str, rules: Ruleset, author: models.User | None) -> None:
    row = models.Ruleset.objects.select_for_update().get(pk=ruleset_id)
    campaigns = list(row.campaign_set.select_for_update().order_by("pk"))
    _refuse(problems(rules))
    _refuse([p for campaign in campaigns for p in _still_used(campaign, row, rules)])
    if rules != rules_at(row.version_id):
        _add_version(row, rules, author, row.version.number + 1)
        row.campaign_set.update(revision=F("revision") + 1)


def _still_used(campaign: models.Campaign, row: models.Ruleset, new: Ruleset) -> list[str]:
    old, world = rules_at(row.version_id), world_of(campaign)
    levels = world.levels_in_use() - {level.key for level in new.levels}
    severities = world.severities_in_use() - {severity.key for severity in new.severities}
    names = [f"level {old.level(key).name}" for key in sorted(levels)]
    names += [f"severity {old.severity(key).name}" for key in sorted(severities)]
    return [f"The {name} cannot be removed: {campaign.name} is using it." for name in names]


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
