"""What some entries came to, for one character or for a crowd, without their every event."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from campaigns import history
from campaigns.presenters.event_wordings import wordings_under
from rules.engine.events import Save
from rules.engine.state import Character
from rules.ruleset import Ruleset
from rules.units.clock import DAY, plural


class Milestones:
    def __init__(self, rules: Ruleset, entries: Collection[str]) -> None:
        self._words = {w.event.kind: w.milestone for w in wordings_under(rules) if w.milestone}
        self._tallies = history.tallies(entries, [Save.kind, *self._words])

    def of(self, group: Sequence[Character]) -> list[str]:
        """“fell sick on Day 2” for one, or “3 fell sick” for a crowd. Their saves come last."""
        keys = {character.id for character in group}
        theirs = [tally for tally in self._tallies if tally.who in keys]
        by_kind = defaultdict(list)
        for tally in theirs:
            by_kind[tally.kind].append(tally)
        saves = by_kind.pop(Save.kind, [])
        if len(group) == 1:
            told = [f"{self._words[k]} on Day {t[0].first // DAY + 1}" for k, t in by_kind.items()]
        else:
            told = [f"{len(found)} {self._words[kind]}" for kind, found in by_kind.items()]
        if saves:
            failed = sum(tally.times for tally in saves if tally.result != "success")
            told.append(f"{failed} of {plural(sum(t.times for t in saves), 'save')} failed")
        return told
