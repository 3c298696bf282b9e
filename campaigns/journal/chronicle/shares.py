"""How much of one character's exposure came from each origin."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from campaigns.core.presenters.phrases import Tag, level_tag
from campaigns.core.registry import display_of
from campaigns.journal.chronicle.reading import Chronicle
from rules.actions.monsters import MonsterAttack
from rules.actions.spells import Cast
from rules.engine.ledger import Stint

Label = tuple[str, str]
"""A name, and what kind of thing it is."""
UNPLACED: Label = "", "stay"
SUDDEN: Label = "", "hit"


@dataclass
class Share:
    name: str = ""
    kind: str = ""
    rounds: Counter[Tag] = field(default_factory=Counter)
    """By level."""
    amount: int = 0
    worst_hit: int = 0
    """The tone of its severity."""

    @property
    def danger(self) -> tuple[int, int, int]:
        tone = max([self.worst_hit, *(tag.tone for tag in self.rounds)])
        return tone, self.rounds.total(), self.amount


def shares_of(chronicle: Chronicle) -> list[Share]:
    """Returns those of the character whom the chronicle is about, the greatest first."""
    shares: dict[Label, Share] = {}
    stints: dict[tuple[int, str], list[Stint]] = defaultdict(list)
    strikers: dict[int, Label] = {}

    def share(label: Label) -> Share:
        return shares.setdefault(label, Share(*label))

    for fact in chronicle.doings:
        doing = fact.what
        if isinstance(doing, Stint):
            share(_label(doing)).rounds[level_tag(fact.rules, doing.origin.level)] += doing.rounds
            stints[fact.number, doing.origin.level].append(doing)
        elif isinstance(doing, Cast):
            strikers[fact.number] = doing.spell.name, "spell"
        elif isinstance(doing, MonsterAttack) and doing.name:
            strikers[fact.number] = doing.name, "creature"
    display = display_of(chronicle.scene.rules).badge
    for one in chronicle.fortune_of(chronicle.about).events:
        toll = display.toll(one.rules, one.what)
        if not toll or not toll.amount:
            continue
        if toll.level:
            payer = share(_label_before(stints[one.number, toll.level], one.at))
        else:
            payer = share(strikers.get(one.number, SUDDEN))
        payer.amount += toll.amount
        payer.worst_hit = max(payer.worst_hit, toll.tone)
    ranked = sorted(shares.values(), key=lambda one: one.danger, reverse=True)
    if display.measures_everything:
        ranked.sort(key=lambda one: one.amount, reverse=True)
    return ranked


def _label(stint: Stint) -> Label:
    return stint.origin.name, stint.origin.kind


def _label_before(stints: list[Stint], time: int) -> Label:
    """A tick comes from where they spent the round that it ends."""
    begun = bisect_left(stints, time, key=lambda stint: stint.start)
    return _label(stints[max(0, begun - 1)]) if stints else UNPLACED
