"""An archive's rulesets, spells and gear: this install's built-ins if identical, or new rows."""

from typing import Any, TypeVar

import msgspec

from campaigns import models
from campaigns.archive import format
from campaigns.queries import rules_at
from campaigns.services.catalogue import problems

Row = TypeVar("Row", models.Spell, models.Gear)


class Homebrew:
    """Finds and checks the rows, each under its id in the archive. Only `save` writes."""

    def __init__(self, campaign: format.Campaign, owner: models.User) -> None:
        self._owner, self._mechanic = owner, campaign.rules.mechanic
        self.ruleset = self._ruleset(campaign.versions[campaign.version])
        self.versions = {key: self._version(given) for key, given in campaign.versions.items()}
        if not self.ruleset.built_in:
            self.ruleset.version = self.versions[campaign.version]
        self.spells = {key: self._listing(models.Spell, s) for key, s in campaign.spells.items()}
        self.gear = {key: self._listing(models.Gear, g) for key, g in campaign.gear.items()}

    def save(self) -> None:
        # A ruleset and its version name each other; the database checks that only at the commit.
        rows = (self.ruleset, *self.versions.values(), *self.spells.values(), *self.gear.values())
        for row in rows:
            if row._state.adding:
                row.save(force_insert=True)

    def _ruleset(self, current: format.Version) -> models.Ruleset:
        for row in models.Ruleset.objects.filter(built_in=current.built_in or ""):
            if rules_at(row.version_id) == current.rules:
                return row
        return models.Ruleset(name=current.rules.name, mechanic=self._mechanic, owner=self._owner)

    def _version(self, given: format.Version) -> models.RulesetVersion:
        is_ours = given.own and not self.ruleset.built_in
        if not is_ours:
            alike = models.RulesetVersion.objects.filter(ruleset__built_in=given.built_in or "")
            for row in alike.order_by("-number"):
                if rules_at(row.pk) == given.rules:
                    return row
        return models.RulesetVersion(
            ruleset_id=self.ruleset.pk if is_ours else None,
            number=given.number,
            data=msgspec.to_builtins(given.rules),
            author=self._owner,
        )

    def _listing(self, model: type[Row], given: format.Listing[Any]) -> Row:
        for row in model.objects.filter(built_in=given.built_in or "", mechanic=self._mechanic):
            if row.rules == given.rules:
                return row
        row = model(
            mechanic=self._mechanic, owner=self._owner, **msgspec.structs.asdict(given.rules)
        )
        row.clean_fields(exclude=["owner"])
        for problem in problems(row):
            raise problem
        return row
