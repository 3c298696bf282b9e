"""A cause and its effects, which the journal tells in one line with the result first."""

from collections.abc import Iterable

from campaigns.core.presenters.events import gm_phrase, wording_of
from campaigns.core.presenters.phrases import Phrase, Reminder, Working, joined
from rules.engine.events import D20Event, Event, GearUsed, Save
from rules.ruleset import Ruleset

Chain = list[Event]


def chains_of(rules: Ruleset, events: Iterable[Event]) -> list[Chain]:
    chains: list[Chain] = []
    for event in events:
        if not chains or _opens_a_chain(rules, event, after=chains[-1][-1]):
            chains.append([])
        chains[-1].append(event)
    return chains


def _opens_a_chain(rules: Ruleset, event: Event, after: Event) -> bool:
    if (after.who, after.at) != (event.who, event.at) or (isinstance(event, Save) and event.daily):
        return True
    wording = wording_of(rules, event)
    is_its_result = isinstance(after, (GearUsed, *wording.continues))
    return wording.place in ("opens", "group") and not is_its_result


def chain_phrase(rules: Ruleset, chain: Chain) -> Phrase:
    """A save and its effects, then what called for it, then asides, and last all the working."""
    saves = [place for place, event in enumerate(chain) if isinstance(event, Save)]
    lead = saves[0] if saves and not isinstance(chain[0], D20Event) else 0
    causes, effects, asides, workings = [], [], [], []
    reminders: Phrase = []
    for place, event in enumerate(chain):
        phrase = gm_phrase(rules, event)
        workings += [part.parts for part in phrase if isinstance(part, Working)]
        reminders += [part for part in phrase if isinstance(part, Reminder)]
        told: Phrase = [part for part in phrase if not isinstance(part, Working | Reminder)]
        if wording_of(rules, event).place == "aside":
            asides.append(told)
        elif place < lead:
            causes.append(told)
        else:
            effects.append(told)
    result = joined([joined(effects, " → "), joined(causes, " → "), *asides], " · ") + reminders
    return [*result, Working(joined(workings, " · "))] if workings else result
