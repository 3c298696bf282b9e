"""What some events came to for one character: their totals, their story, and what is still so."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from campaigns.core.presenters.events import wording_of, wordings_under
from campaigns.core.presenters.wording import Narration, TotalWords, Wording, Words
from campaigns.core.registry import display_of
from campaigns.journal.chronicle.facts import Fact
from campaigns.journal.chronicle.sicknesses import Sickness, sicknesses
from rules.engine.events import Corrected, D20Event, Died, Edited, Event, Joined, Save
from rules.engine.state import Character
from rules.ruleset import Ruleset

Choice = Callable[[Event, Wording[Event]], Words[Event] | None]
Worded = tuple[Fact[Event], str]
DIED = Narration("died")


@dataclass
class Fortune:
    events: list[Fact[Event]] = field(default_factory=list)

    @property
    def saves(self) -> list[Save]:
        return [fact.what for fact in self.events if isinstance(fact.what, Save)]

    @property
    def totals(self) -> Counter[TotalWords]:
        """What they lost, gained and healed, each apart from the others and in a fixed order."""
        wordings = wordings_under(self.events[0].rules) if self.events else []
        totals = Counter({wording.amount.unit: 0 for wording in wordings if wording.amount})
        for fact in self.events:
            if amount := _wording(fact).amount:
                totals[amount.unit] += amount.of(fact.what)
        return +totals

    def story(self, choose: Choice) -> list[Worded]:
        """Returns, in order, the events for which `choose` gives words, each with its text.
        Only a milestone is told twice, and of a run of steps in one direction only the last."""
        told: list[Worded] = []
        for fact in self.events:
            wording = _wording(fact)
            words = choose(fact.what, wording)
            text = words(fact.rules, fact.what) if words else ""
            if not text or (not wording.milestone and any(text == said for _, said in told)):
                continue
            if wording.is_a_step and told and told[-1][0].what.kind == fact.what.kind:
                told.pop()
            told.append((fact, text))
        return told

    @property
    def milestones(self) -> list[Worded]:
        return self.story(lambda _, wording: wording.milestone)

    def decisive_rolls(self) -> Iterator[tuple[Fact[D20Event], bool]]:
        """Yields the d20s that something hung on, each with whether a milestone came of it.
        A daily save, or one of a run, counts only if one did."""
        for _, at_once in groupby(self.events, key=lambda fact: fact.place[:2]):
            roll = None
            for fact in at_once:
                event, milestone = fact.what, _wording(fact).milestone
                if isinstance(event, D20Event):
                    roll = Fact(*fact[:-1], event)
                    if not event.folded and not (isinstance(event, Save) and event.daily):
                        yield roll, False
                elif roll and event.felt and milestone and milestone(fact.rules, event):
                    yield roll, True

    def news(self, rules: Ruleset, character: Character) -> list[Narration]:
        """Returns what there was to narrate, if it is still so of the character as they are."""
        if character.dead:
            return [DIED] if self.death else []
        narrated = {narration.news for narration in self.narrations()}
        still_so = display_of(rules).journal.narrations(rules, character)
        return [narration for narration in still_so if narration.news in narrated]

    def narrations(self) -> Iterator[Narration]:
        for fact in self.events:
            narrate = _wording(fact).narration
            if narrate and (narration := narrate(fact.rules, fact.what)):
                yield narration

    @property
    def death(self) -> Fact[Event] | None:
        """None if they have been brought back since."""
        for fact in reversed(self.events):
            if isinstance(fact.what, Died):
                return fact
            if isinstance(fact.what, Corrected) and fact.what.revived:
                break
        return None

    @cached_property
    def by_hand(self) -> set[int]:
        """The entries in which the GM set their numbers. A death in one has no known cause."""
        return {f.number for f in self.events if isinstance(f.what, Corrected | Edited | Joined)}

    @cached_property
    def sicknesses(self) -> list[Sickness]:
        return sicknesses(self.events, self.by_hand)


def fortunes_in(events: Iterable[Fact[Event]]) -> dict[str, Fortune]:
    """An unnamed enemy's is under ""."""
    fortunes: dict[str, Fortune] = defaultdict(Fortune)
    for fact in events:
        fortunes[fact.what.who or ""].events.append(fact)
    return dict(fortunes)


def _wording(fact: Fact[Event]) -> Wording[Event]:
    return wording_of(fact.rules, fact.what)
