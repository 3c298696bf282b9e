"""Compares what an import brings with what its owner has. Every importer starts here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db.models import Q, QuerySet
from msgspec.structs import replace

from campaigns import models
from campaigns.core.names import name_apart, without_ending
from campaigns.core.scene import rules_at
from rules.gear import Gear
from rules.ruleset import Ruleset
from rules.spells.spell import Spell
from rules.units.words import name_key

Content = Ruleset | Spell | Gear
Row = models.Ruleset | models.Spell | models.Gear
Status = Literal["new", "identical", "different"]
MODELS: dict[type[Content], Any] = {Ruleset: models.Ruleset, Spell: models.Spell, Gear: models.Gear}
KEPT_APART = "imported"


@dataclass(eq=False)
class ImportItem:
    """It holds one ruleset, spell or piece of gear in an import, and what is to become of it."""

    content: Content
    merge: Callable[[Any, Any], Any] = lambda content, _stored: content
    """This gives what would be stored in the place of a row of that name."""
    wanted: bool = True
    is_optional: bool = False
    """Leaving it out is among its choices in the preview."""
    is_untitled: bool = False
    may_share: bool = False
    """An admin's row, which every GM is offered, will do in the place of a copy."""
    identical: Row | None = None
    """This row is just the same, so nothing need be stored."""
    same_named: list[Row] = field(default_factory=list)
    own: list[Row] = field(default_factory=list)
    """These are the importer's own rows of that name."""
    replaceable: list[Row] = field(default_factory=list)
    """These of their own have its mechanic, and are identical to nothing else in the import."""
    replaces: Row | None = None
    name: str = ""
    """It is called this if it is added."""
    new_id: str = field(default_factory=models.random_id)
    delayed_by: frozenset[str] = frozenset()
    """Once it is stored, these causes keep campaigns from passing it on to its holders."""
    warning: str = ""
    """Once it is stored, this says what to check in the campaigns that play it."""

    @property
    def status(self) -> Status:
        if self.identical:
            return "identical"
        return "different" if self.same_named else "new"

    @property
    def is_added(self) -> bool:
        return self.wanted and not self.identical and not self.replaces

    @property
    def destroys(self) -> bool:
        """Says whether it replaces something for good. A ruleset keeps its earlier versions."""
        return self.wanted and bool(self.replaces) and not isinstance(self.content, Ruleset)

    @property
    def row_id(self) -> str:
        """Returns the id of the row that holds it once the import is saved."""
        stored = self.identical or self.replaces
        return str(stored.pk) if stored else self.new_id

    @property
    def is_here_as(self) -> str:
        """Returns the identical row's name, if that is a copy that was kept apart."""
        name = self.identical.name if self.identical else ""
        return "" if name_key(name) == name_key(self.content.name) else name

    def over(self, row: Row) -> Any:
        return self.merge(self.content, content_of(row))

    def to_store(self) -> Any:
        return self.over(self.replaces) if self.replaces else replace(self.content, name=self.name)


Decide = Callable[[list[ImportItem]], None]
"""It is shown the items before anything is saved, and may change `replaces` or raise to stop."""


def accept(_items: list[ImportItem]) -> None:
    """Leaves each as `compare` suggests, which destroys nothing."""


def keep_both(items: list[ImportItem]) -> None:
    for item in items:
        item.replaces = None


def replace_by_name(items: Sequence[ImportItem]) -> None:
    """Replaces the row of each name, even where an identical copy was once kept beside it."""
    for item in items:
        if item.is_here_as and len(item.replaceable) == 1:
            item.identical = None
            item.same_named = item.replaceable
            item.replaces = item.replaceable[0]
    _suggest_replacements(items)


def at_stake(items: Sequence[ImportItem]) -> list[ImportItem]:
    """Returns those that would destroy a spell or gear if they replaced the row of their name."""
    trial = {copy(one): one for one in items}
    _suggest_replacements(list(trial))
    return [one for tried, one in trial.items() if tried.destroys]


def content_of(row: Row) -> Content:
    return rules_at(row.version_id) if isinstance(row, models.Ruleset) else row.rules


def compare(items: Sequence[ImportItem], mechanic: str, owner: models.User | None) -> None:
    """Finds the stored rows of each item's name, and suggests which ruleset to replace."""
    for kind, rows in _offered(items, mechanic, owner):
        of_kind = [item for item in items if isinstance(item.content, kind)]
        stored = _by_stem((row.name, row) for row in rows)
        for stem, group in _by_stem((one.content.name, one) for one in of_kind).items():
            _compare_group(group, stored[stem], mechanic, owner.pk if owner else None)
    _suggest_replacements([one for one in items if isinstance(one.content, Ruleset)])


def compared_with(
    items: Sequence[ImportItem], mechanic: str, owner: models.User | None
) -> list[object]:
    """Returns all that `compare` reads, in a form that is quick to fetch and to test for change."""
    return [list(rows.values_list()) for _, rows in _offered(items, mechanic, owner)]


def _offered(
    items: Sequence[ImportItem], mechanic: str, owner: models.User | None
) -> Iterator[tuple[type[Content], QuerySet[Any]]]:
    offered = Q(built_in__isnull=False) | Q(owner=owner) | Q(owner__is_superuser=True)
    for kind, model in MODELS.items():
        if any(isinstance(item.content, kind) for item in items):
            rows = model.objects.filter(offered).order_by("pk")
            # Rulesets of every mechanic are offered in one list.
            yield kind, rows if kind is Ruleset else rows.filter(mechanic=mechanic)


def _by_stem(named: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    """A copy that was kept apart goes with its original, so that it is not imported twice."""
    groups = defaultdict(list)
    for name, one in named:
        groups[name_key(without_ending(name, KEPT_APART))].append(one)
    return groups


def _compare_group(
    items: list[ImportItem], rows: list[Row], mechanic: str, owner_id: int | None
) -> None:
    built_ins = [row for row in rows if row.built_in]
    own = [row for row in rows if not row.built_in and row.owner_id == owner_id]
    shared = [row for row in rows if not row.built_in and row.owner_id != owner_id]
    # A row can stand for one item only: by being identical, or by being replaced.
    free = [row for row in (*built_ins, *own, *shared) if row.mechanic == mechanic]
    # A copy that was kept apart chooses first, or its original could take the copy's row.
    originals = {i for i in items if without_ending(i.content.name, KEPT_APART) == i.content.name}
    for item in sorted(items, key=lambda one: one in originals):
        usable = (row for row in free if item.may_share or row not in shared)
        item.identical = next((row for row in usable if _is_identical(item, row)), None)
        if item.identical:
            free.remove(item.identical)
    taken = {row.name for row in rows}
    for item in items:
        named = [row for row in rows if name_key(row.name) == name_key(item.content.name)]
        item.own = [row for row in named if row in own]
        item.replaceable = [row for row in item.own if row in free]
        item.name = item.content.name
        if not item.identical:
            item.same_named = named
            item.name = _name_if_added(item, taken)
            taken.add(item.name)


def _is_identical(item: ImportItem, row: Row) -> bool:
    content = item.content
    stored = content_of(row)
    if content.name == without_ending(row.name, KEPT_APART):
        content = replace(content, name=row.name)
    return bool(item.merge(content, stored) == stored)


def _name_if_added(item: ImportItem, taken: set[str]) -> str:
    """A built-in, or another book's, is told apart by where it comes from."""
    content = item.content
    own = map(content_of, item.own)
    if not any(isinstance(one, Ruleset) or content.source in ("", one.source) for one in own):
        return content.name
    name = name_apart(content.name, "" if item.is_untitled else KEPT_APART, taken)
    # If it were cut to fit its ending, the next import would not know it.
    return name if name.startswith(without_ending(content.name, KEPT_APART)) else content.name


def _suggest_replacements(items: Sequence[ImportItem]) -> None:
    """Suggests a row only where it is plain which is meant: the same book's, or the only one."""
    items = [one for one in items if one.wanted and not one.identical and not one.is_untitled]
    _pair_off(items, lambda item, row: item.content.source == content_of(row).source)
    _pair_off(items, lambda item, row: True)


def _pair_off(items: list[ImportItem], fits: Callable[[ImportItem, Row], bool]) -> None:
    spoken_for = {item.replaces for item in items}
    candidates = {
        item: [row for row in item.replaceable if row not in spoken_for and fits(item, row)]
        for item in items
        if not item.replaces
    }
    claims = Counter(row for rows in candidates.values() for row in rows)
    for item, rows in candidates.items():
        if len(rows) == 1 and claims[rows[0]] == 1:
            item.replaces = rows[0]
