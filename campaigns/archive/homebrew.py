"""Matches an archive's rulesets, spells and gear to identical rows, or makes new ones."""

import msgspec
from msgspec.structs import replace

from campaigns import models
from campaigns.archive import format
from campaigns.archive.upgrades import as_built_in_now
from campaigns.core.commit.batches import Insertion
from campaigns.core.scene import rules_at
from campaigns.homebrew.importing.items import (
    Content,
    ImportItem,
    compare,
    compared_with,
    content_of,
    keep_both,
)
from campaigns.homebrew.importing.services import checked, ready_spells, store, take_turn
from rules.errors import RuleError
from rules.importing.spells.fields import limit_same_names
from rules.ruleset import Ruleset


class Homebrew:
    """Finds and checks the rows, each under its id in the archive. Only `save` changes what
    anybody sees: until then, a new version belongs to no ruleset."""

    def __init__(self, campaign: format.Campaign, owner: models.User) -> None:
        self._campaign = campaign
        self._owner = owner
        self._mechanic = campaign.rules.mechanic
        self.ruleset = _item(as_built_in_now(campaign.rules))
        spells = {k: checked(s.rules, self._mechanic) for k, s in campaign.spells.items()}
        # Identical spells become one. Gear does not, as a character may hold both.
        distinct = {spell: _item(spell) for spell in spells.values()}
        self.spells = {key: distinct[spell] for key, spell in spells.items()}
        self.gear = {
            key: _item(checked(given.rules, self._mechanic)) for key, given in campaign.gear.items()
        }
        self._all = [self.ruleset, *distinct.values(), *self.gear.values()]
        limit_same_names(content.name for content in {one.content for one in self._all[1:]})
        self._found = compared_with(self._all, self._mechanic, owner)
        compare(self._all, self._mechanic, owner)
        # An archive is an old state of someone's game, and its owner's homebrew may have moved on.
        keep_both(self._all)
        self._compared = _findings(self._all)
        self.versions: dict[str, models.RulesetVersion] = {}
        self.new_versions: list[models.RulesetVersion] = []
        self._joining: list[str] = []

    @property
    def to_show(self) -> list[ImportItem]:
        """Leaves out the built-ins, which every campaign has and simply shares."""
        return [one for one in self._all if not (one.identical and one.identical.built_in)]

    def find_versions(self) -> None:
        """Finds or makes a row for each version, once the ruleset's fate is decided."""
        self.versions = {key: self._version(key) for key in self._campaign.versions}

    def version_id(self, key: str | None) -> str | None:
        return self.versions[key].pk if key else None

    def ruleset_to_be(self) -> models.Ruleset:
        """Returns the ruleset as the campaign will find it, in a row that is not stored."""
        if isinstance(self.ruleset.identical, models.Ruleset):
            return self.ruleset.identical
        return models.Ruleset(
            id=self.ruleset.row_id,
            name=self.ruleset.name,
            mechanic=self._mechanic,
            owner=self._owner,
            version_id=self.versions[self._campaign.version].pk,
        )

    def ready_spells(self) -> Insertion:
        return ready_spells(self._all, self._mechanic, self._owner)

    def save(self, spells: Insertion) -> None:
        take_turn(self._owner)
        # Comparing takes far longer than seeing that there is no need to.
        if compared_with(self._all, self._mechanic, self._owner) != self._found:
            again = [_item(one.content) for one in self._all]
            compare(again, self._mechanic, self._owner)
            if _findings(again) != self._compared:
                raise RuleError("Your homebrew changed during the import. Import it again.")
        if self.ruleset.is_added:
            self.ruleset_to_be().save(force_insert=True)
            joining = models.RulesetVersion.objects.filter(pk__in=self._joining)
            joining.update(ruleset=self.ruleset.new_id)
        rest = self._all[1:] if self.ruleset.is_added else self._all
        store(rest, spells, self._mechanic, self._owner)

    def _version(self, key: str) -> models.RulesetVersion:
        given = self._campaign.versions[key]
        is_current = key == self._campaign.version
        joins_ruleset = self.ruleset.is_added and (given.own or is_current)
        if not joins_ruleset:
            versions = models.RulesetVersion.objects.order_by("-number")
            alike = versions.filter(ruleset__built_in=given.built_in or "")
            for row in alike | versions.filter(ruleset=self.ruleset.row_id):
                if rules_at(row.pk) == given.rules:
                    return row
        is_renamed = self.ruleset.is_added and is_current
        rules = replace(given.rules, name=self.ruleset.name) if is_renamed else given.rules
        made = models.RulesetVersion(
            number=given.number,
            data=msgspec.to_builtins(rules),
            author=self._owner,
        )
        self.new_versions.append(made)
        if joins_ruleset:
            self._joining.append(made.pk)
        return made


def _item(content: Content) -> ImportItem:
    """Returns an item that can be left out, unless it is the ruleset."""
    return ImportItem(content, may_share=True, is_optional=not isinstance(content, Ruleset))


def _findings(items: list[ImportItem]) -> list[object]:
    return [(one.identical, [(row, content_of(row)) for row in one.same_named]) for one in items]
