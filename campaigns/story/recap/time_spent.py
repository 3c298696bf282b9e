"""How long each of them spent in radiation, in bed or in care."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from typing import Literal

from campaigns.core.presenters.wording import RESTS
from campaigns.journal.chronicle.facts import Doing, Fact, Order
from campaigns.story.recap.sentences import Deed
from rules.engine.ledger import Convalescence, Journey, OriginKind, Stint
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE, format_span
from rules.units.words import listed

MOST_PLACES = 6
MOST_TOLD_APART = 3
_WHERE: dict[OriginKind, str] = {
    "zone": "in {}",
    "source": "exposed to {}",
    "item": "exposed to {}",
    "creature": "in the glow of {}",
    "intake": "with {} inside them",
}
_Part = Literal["before", "on the way", "after"]


@dataclass
class _Tally:
    """One character's rounds in each place, in one part of an outing."""

    who: str
    part: _Part
    place: Order
    rounds: Counter[str] = field(default_factory=Counter)


def time_spent(outing: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    alike = defaultdict(list)
    for tally in _tallies(outing):
        alike[tally.part, *tally.rounds].append(tally)
    for tallies in alike.values():
        yield from _told(tallies)
    for fact in outing:
        if isinstance(rest := fact.what, Convalescence):
            where = "in bed" if rest.rest == "bed" else f"in {RESTS[rest.rest]}"
            yield Deed(
                fact.place,
                f"spent {_ahead(rest.rounds)}{rough_span(rest.rounds)} {where}",
                rest.who,
            )


def rough_span(rounds: int) -> str:
    """It rounds down, so that the times told never come to more than passed."""
    step = HOUR if rounds >= DAY else MINUTE if rounds >= 6 * MINUTE else 1
    return format_span(rounds - rounds % step)


def _tallies(outing: Sequence[Fact[Doing]]) -> list[_Tally]:
    walks = defaultdict(list)
    for fact in outing:
        for who in fact.what.who if isinstance(fact.what, Journey) else ():
            walks[who].append(fact.place)
    tallies: dict[tuple[str, _Part], _Tally] = {}
    for fact in outing:
        if isinstance(stint := fact.what, Stint):
            (who,) = stint.who
            part = "on the way" if stint.walking else _part_of_halt(fact.place, walks[who])
            tally = tallies.setdefault((who, part), _Tally(who, part, fact.place))
            tally.rounds[_where(fact.rules, stint)] += stint.rounds
    return list(tallies.values())


def _part_of_halt(place: Order, walks: list[Order]) -> _Part:
    if not walks or place < walks[0]:
        return "before"
    return "on the way" if place < walks[-1] else "after"


def _told(tallies: list[_Tally]) -> Iterator[Deed]:
    """Those who were in the same places share a sentence, if they would otherwise need many."""
    texts = [_spans(tally.rounds) for tally in tallies]
    least = reduce(and_, (tally.rounds for tally in tallies))
    are_many = len(set(texts)) > MOST_TOLD_APART
    for tally, text in zip(tallies, texts, strict=True):
        is_one_halt = len(least) == 1 and tally.part != "on the way"
        spent = (_ahead(tally.rounds.total()) if is_one_halt else "") + text
        if are_many:
            spent = f"at least {_spans(least)}"
        opening = "on the way," if tally.part == "on the way" else ""
        yield Deed(tally.place, f"spent {spent}", (tally.who,), opening=opening)


def _spans(rounds: Counter[str]) -> str:
    """Returns the time at each of the first few places, and then at all the rest."""
    places, spans = list(rounds.items()), list[str]()
    for where, count in places[:MOST_PLACES]:
        is_repeated = spans and where.startswith("exposed at ")
        spans.append(
            f"{rough_span(count)} {where.removeprefix('exposed ') if is_repeated else where}"
        )
    if elsewhere := sum(count for _, count in places[MOST_PLACES:]):
        spans.append(f"{rough_span(elsewhere)} exposed elsewhere")
    return listed(spans)


def _where(rules: Ruleset, stint: Stint) -> str:
    origin = stint.origin
    if origin.kind == "stay":
        return f"exposed at {rules.level(origin.level).name}"
    is_theirs = origin.carrier in stint.who
    return ("carrying {}" if is_theirs else _WHERE[origin.kind]).format(origin.name)


def _ahead(rounds: int) -> str:
    return "the next " if rounds >= 2 * DAY else ""
