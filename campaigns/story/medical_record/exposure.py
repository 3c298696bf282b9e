"""Works out how much of one character's exposure came from each origin."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from campaigns.core.presenters.phrases import Tag, level_tag
from campaigns.core.registry import display_of
from campaigns.journal.chronicle import Chronicle
from rules.actions.monsters import MonsterAttack
from rules.actions.spells import Cast
from rules.engine.ledger import Stint
from rules.ruleset import Ruleset
from rules.units.clock import format_past

_NAMELESS = {"stay": "No place recorded", "hit": "Sudden doses"}
_KINDS = {"intake": "inside them", "stay": "", "hit": ""}


@dataclass
class Exposure:
    """This is what a character had from one origin, or from all of them together."""

    rules: Ruleset
    origin_name: str = ""
    origin_kind: str = ""
    rounds: Counter[Tag] = field(default_factory=Counter)
    toll: int = 0
    worst_hit_tone: int = 0

    @property
    def name(self) -> str:
        return self.origin_name or _NAMELESS[self.origin_kind]

    @property
    def kind(self) -> str:
        return _KINDS.get(self.origin_kind, self.origin_kind)

    @property
    def times(self) -> list[tuple[Tag, str]]:
        """Returns the time at each level, the hottest first."""
        levels = sorted(self.rounds, key=lambda level: -level.tone)
        return [(level, format_past(self.rounds[level])) for level in levels]

    @property
    def amount(self) -> str:
        return (
            display_of(self.rules).medical_record.amount_text(self.rules, self.toll)
            if self.toll
            else ""
        )

    def danger(self) -> tuple[int, int, int]:
        tone = max([self.worst_hit_tone, *(level.tone for level in self.rounds)])
        return tone, self.rounds.total(), self.toll


def exposure_by_origin(chronicle: Chronicle) -> list[Exposure]:
    """Returns that of the character whom the chronicle is about, the greatest first."""
    rules = chronicle.scene.rules
    origins: dict[tuple[str, str], Exposure] = {}
    stints: dict[tuple[int, str], list[Stint]] = defaultdict(list)
    strikers: dict[int, tuple[str, str]] = {}

    def exposure_from(name: str, kind: str) -> Exposure:
        return origins.setdefault((name, kind), Exposure(rules, name, kind))

    for fact in chronicle.activities:
        if isinstance(stint := fact.what, Stint):
            level = level_tag(fact.rules, stint.origin.level)
            exposure_from(stint.origin.name, stint.origin.kind).rounds[level] += stint.rounds
            stints[fact.number, stint.origin.level].append(stint)
        elif isinstance(fact.what, Cast):
            strikers[fact.number] = fact.what.spell.name, "spell"
        elif isinstance(fact.what, MonsterAttack) and fact.what.name:
            strikers[fact.number] = fact.what.name, "creature"
    display = display_of(rules).medical_record
    for one in chronicle.events_of(chronicle.about):
        toll = display.amount_taken(one.rules, one.what)
        if not toll or not toll.amount:
            continue
        if toll.level:
            exposure = exposure_from(*_origin_of_tick(stints[one.number, toll.level], one.at))
        else:
            exposure = exposure_from(*strikers.get(one.number, ("", "hit")))
        exposure.toll += toll.amount
        exposure.worst_hit_tone = max(exposure.worst_hit_tone, toll.tone)
    ranked = sorted(origins.values(), key=Exposure.danger, reverse=True)
    if display.measures_everything:
        ranked.sort(key=lambda one: one.toll, reverse=True)
    return ranked


def _origin_of_tick(stints: list[Stint], time: int) -> tuple[str, str]:
    """Returns the name and kind of the origin at which they spent the round that a tick ends."""
    if not stints:
        return "", "stay"
    begun = bisect_left(stints, time, key=lambda stint: stint.start)
    origin = stints[max(0, begun - 1)].origin
    return origin.name, origin.kind
