from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from django.utils.text import capfirst

from campaigns.mechanics.grid.journal import sickness_name
from campaigns.mechanics.protocol import BadgeDisplay, Turn
from campaigns.presenters.phrases import Tag
from rules.engine.events import Event
from rules.mechanics.grid.harm import Settled
from rules.ruleset import Ruleset
from rules.units.clock import DAY


def turn_to(rules: Ruleset, severity: str | None) -> Turn:
    if not severity:
        return Turn(None)
    return Turn(Tag(capfirst(sickness_name(rules, severity)) or "", rules.tone(severity)))


class GridBadge(BadgeDisplay):
    def rounds_added(self, events: Sequence[Event]) -> Iterator[Mapping[str, int]]:
        """Each settling holds the totals of its whole exposure day, so only the rise is new."""
        earlier: Counter[str] = Counter()
        day_ends = 0
        for event in events:
            if not isinstance(event, Settled):
                yield {}
                continue
            totals = Counter(event.totals)
            if event.at > day_ends or not totals > earlier or not earlier:
                earlier, day_ends = Counter(), event.at - max(totals.values(), default=0) + DAY
            yield totals - earlier
            earlier = totals
