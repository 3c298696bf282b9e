"""Where a character's exposure came from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import msgspec
from django.db.models import QuerySet

from campaigns import models, queries
from campaigns.history import Recorded
from campaigns.mechanics.protocol import BadgeDisplay
from campaigns.presenters.phrases import Tag, level_tag
from campaigns.records import decode_action
from rules.actions.casting import Cast
from rules.actions.monsters import MonsterAttack
from rules.engine.ledger import Ledger, OriginKind

Label = tuple[str, str]
"""A name, and what kind of thing it is."""
UNPLACED: Label = "No place recorded", ""
_SUDDEN: Label = "Sudden doses", ""
_KINDS: dict[OriginKind, str] = {
    "zone": "zone",
    "source": "source",
    "item": "item",
    "creature": "creature",
    "intake": "inside them",
}


@dataclass
class Share:
    """What came from one origin."""

    name: str
    kind: str
    rounds: Counter[Tag] = field(default_factory=Counter)
    """By level."""
    amount: int = 0
    worst_hit: int = 0
    """The tone of its severity."""

    @property
    def danger(self) -> tuple[int, int, int]:
        tone = max([self.worst_hit, *(tag.tone for tag in self.rounds)])
        return tone, self.rounds.total(), self.amount


class Origins:
    def __init__(
        self,
        who: str,
        entries: QuerySet[models.Entry],
        events: list[Recorded],
        display: BadgeDisplay,
    ) -> None:
        self._who, self._entries, self._display = who, entries, display
        self._shares: dict[Label, Share] = {}
        self._rounds: dict[tuple[int, str], Counter[Label]] = defaultdict(Counter)
        """By the entry's number and the level."""
        self.totals: Counter[Tag] = Counter()
        """The rounds at each level, from all of them."""
        self._read_ledgers()
        self._read_older_entries(events)
        self._read_tolls(events)

    def shares(self) -> list[Share]:
        """The greatest first."""
        shares = sorted(self._shares.values(), key=lambda share: share.danger, reverse=True)
        if self._display.measures_everything:
            shares.sort(key=lambda share: share.amount, reverse=True)
        return shares

    def _share(self, label: Label) -> Share:
        return self._shares.setdefault(label, Share(*label))

    def _read_ledgers(self) -> None:
        kept = self._entries.filter(ledger__has_key="exposures").order_by("number")
        for number, version_id, stored in kept.values_list(
            "number", "version", "ledger"
        ).iterator():
            ledger, rules = msgspec.convert(stored, Ledger), queries.rules_at(version_id)
            for exposure in ledger.exposures:
                if self._who in exposure.who:
                    origin = exposure.origin
                    label = (
                        (origin.name, _KINDS[origin.kind]) if origin.kind in _KINDS else UNPLACED
                    )
                    self._share(label).rounds[level_tag(rules, origin.level)] += exposure.rounds
                    self._rounds[number, origin.level][label] += exposure.rounds
            for total in ledger.totals:
                if self._who in total.who:
                    self.totals[level_tag(rules, total.level)] += total.rounds

    def _read_older_entries(self, events: list[Recorded]) -> None:
        numbers = set(self._entries.filter(ledger__isnull=True).values_list("number", flat=True))
        older = [one for one in events if one.number in numbers]
        added = self._display.rounds_added([one.event for one in older])
        for one, by_level in zip(older, added, strict=True):
            for level, rounds in by_level.items():
                tag = level_tag(queries.rules_at(one.version_id), level)
                self._share(UNPLACED).rounds[tag] += rounds
                self.totals[tag] += rounds

    def _read_tolls(self, events: list[Recorded]) -> None:
        amounts: Counter[tuple[int, str]] = Counter()
        strikers = dict(self._strikers())
        for one in events:
            toll = self._display.toll(queries.rules_at(one.version_id), one.event)
            if toll and toll.level:
                amounts[one.number, toll.level] += toll.amount
            elif toll and toll.amount:
                share = self._share(strikers.get(one.number, _SUDDEN))
                share.amount += toll.amount
                share.worst_hit = max(share.worst_hit, toll.tone)
        for (number, level), amount in (+amounts).items():
            rounds = +self._rounds[number, level] or Counter({UNPLACED: 1})
            for label, part in _shared_out(amount, rounds):
                self._share(label).amount += part

    def _strikers(self) -> Iterator[tuple[int, Label]]:
        """The spells and monsters that a hit can have come from, by the entry's number."""
        entries = self._entries.filter(action__do__in=("cast", "monster-attack"))
        for number, record, version in entries.values_list("number", "action", "action_version"):
            action = decode_action(record, version)
            if isinstance(action, Cast):
                yield number, (action.spell.name, "spell")
            elif isinstance(action, MonsterAttack):
                yield number, (action.name, _KINDS["creature"])


def _shared_out(amount: int, rounds: Mapping[Label, int]) -> Iterator[tuple[Label, int]]:
    """In proportion to time, as whole numbers that add up to the amount."""
    total = sum(rounds.values())
    edges = (amount * so_far // total for so_far in accumulate(rounds.values(), initial=0))
    for label, (start, end) in zip(rounds, pairwise(edges), strict=True):
        yield label, end - start
