"""Tells the GM what an action came to: its results, what to narrate, and a long wait's summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from django.utils.text import capfirst

from campaigns import models
from campaigns.clock.feature import halt_text
from campaigns.core.presenters.phrases import grouped_by_crowd, name_of, named
from campaigns.core.presenters.wording import VERDICTS, Narration
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene, action_of, world_before
from campaigns.journal.chronicle import DIED, CharacterEvents, Chronicle, of_entries
from campaigns.party import conditions
from rules.actions.time import Continue, DropPlans, PressOn, Spend, TurnBack, Wait
from rules.engine.character import Character
from rules.engine.events import Arrived, CameOn, Halted, Save, Suppressed
from rules.engine.game import LONG_WAIT
from rules.engine.state import World
from rules.units.clock import DAY, format_past, plural
from rules.units.words import listed

MOST_ENTRIES = 100
MOST_MILESTONES = 6


Finding = tuple[list[Character], Narration, str]
"""A finding is some characters, what they have, and the danger that they are in."""


def just_played(scene: Scene) -> Chronicle:
    """Returns the whole of a wait that has just ended, or else the last entry."""
    assert scene.last_entry
    entries = _entries_of_wait(scene) if _may_have_ended(scene) else [scene.last_entry]
    return of_entries(scene, entries, scene.last_events)


def _may_have_ended(scene: Scene) -> bool:
    """Tells whether the last action could be the end of a long wait. It takes no query."""
    last = scene.last_entry
    if not last or last.left or last.owed:
        return False
    action = action_of(last)
    if isinstance(action, Spend):
        return last.ended - last.started > LONG_WAIT
    return isinstance(action, Wait | Continue | PressOn | TurnBack | DropPlans)


def _entries_of_wait(scene: Scene) -> list[models.Entry]:
    """Returns those since the one that set the time running, oldest first."""
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor)
    newest = in_force.order_by("-number")
    count = 0
    for left, kind in newest.values_list("left", "action__do")[:MOST_ENTRIES]:
        if count and not left:
            break
        count += 1
        if kind == Spend.__struct_config__.tag:
            break
    return list(newest.defer("after", "rolls", "ledger")[:count])[::-1]


def results(chronicle: Chronicle) -> Iterator[str]:
    """Yields “Ada and Bea: passed” for those who fared alike, and then a line for each crowd."""
    scene = chronicle.scene
    reached = {fact.what.place: None for fact in chronicle.events if isinstance(fact.what, Arrived)}
    if reached:
        yield f"Reached {listed(list(reached))}"
    alike = defaultdict(list)
    for fact in chronicle.events:
        if isinstance(fact.what, Suppressed):
            alike["suppressed"].append(fact.what.target)
    for who, events in chronicle.by_character.items():
        if who not in scene.crowded and (result := _result(scene, who, events)):
            alike[result].append(scene.name(who) or events[0].what.foe or "The enemy")
    yield from (f"{listed(names)}: {result}" for result, names in alike.items())
    for crowd in grouped_by_crowd(one for one in scene.world.everyone if one.crowd):
        if told := gist(chronicle, crowd):
            yield f"{name_of(crowd)}: {told}"


def gist(chronicle: Chronicle, group: Sequence[Character]) -> str:
    """Returns “fell sick on Day 2” for one, or “3 fell sick” for a crowd, and then their saves."""
    members = [chronicle.events_of(character.id) for character in group]
    if len(group) == 1:
        latest = members[0].milestones[-MOST_MILESTONES:]
        told = [f"{text} on Day {fact.at // DAY + 1}" for fact, text in latest]
    else:
        reached = (dict.fromkeys(text for _, text in one.milestones) for one in members)
        counts = Counter(text for texts in reached for text in texts)
        told = [f"{count} {text}" for text, count in counts.items()]
    if saves := [save for one in members for save in one.saves]:
        told.append(_saves_text(saves))
    waiting: Counter[str] = Counter()
    for one, events in zip(group, members, strict=True):
        waiting.update(_waiting(chronicle.scene, one.id, events))
    told += [f"{count} with {text}" if len(group) > 1 else text for text, count in waiting.items()]
    return ", ".join(told)


def _result(scene: Scene, who: str, events: CharacterEvents) -> str:
    told = []
    if saves := events.saves:
        told.append(_saves_text(saves) if len(saves) > 1 else VERDICTS[saves[0].result].text)
    told += [unit(events[0].rules, total) for unit, total in events.totals.items()]
    told += [text for _, text in events.worded(lambda _, wording: wording.in_brief)[-1:]]
    told += _waiting(scene, who, events)
    return ", ".join(told)


def _waiting(scene: Scene, who: str, events: CharacterEvents) -> list[str]:
    """Returns what still waits for the GM, if these events had to do with it."""
    character = scene.world.characters.get(who)
    if not character or not events.bear_on_waiting:
        return []
    options = scene.world.campaign.options
    text = display_of(scene.rules).journal.waiting(scene.rules, options, character)
    return [text] if text else []


def _saves_text(saves: Sequence[Save]) -> str:
    failed = sum(save.result != "success" for save in saves)
    if not failed or len(saves) == 1:
        return f"{plural(len(saves), 'save')} {'failed' if failed else 'passed'}"
    return f"{failed:,} of {plural(len(saves), 'save')} failed"


def summary_of_wait(chronicle: Chronicle) -> dict[str, Any] | None:
    """Sums up a long wait that has just ended, however often it stopped, if anything happened."""
    scene = chronicle.scene
    # An arrival has a banner of its own, which names whoever came on.
    is_eventful = not all(isinstance(fact.what, Arrived | CameOn) for fact in chronicle.events)
    if not _may_have_ended(scene) or chronicle.rounds <= LONG_WAIT or not is_eventful:
        return None
    start = reduce(world_before, reversed(chronicle.entries), scene.world)
    outcomes = [
        {
            "who": name_of(group),
            "change": _change(scene, start, group[0]) if len(group) == 1 else "",
            "gist": capfirst(gist(chronicle, group)),
            "condition": conditions.of_group(scene, group),
        }
        for group in grouped_by_crowd(c for c in scene.world.party if _took_part(start, c))
    ]
    return {"span": format_past(chronicle.rounds), "outcomes": outcomes}


def _took_part(start: World, character: Character) -> bool:
    was_dead = start.characters.get(character.id, character).dead
    return character.presence == "present" and not (was_dead and character.dead)


def _change(scene: Scene, start: World, character: Character) -> str:
    gauge = display_of(scene.rules).status.gauge
    old = gauge(scene.rules, start.characters.get(character.id, character), dark=False)
    new = gauge(scene.rules, character, dark=False)
    if old.value == new.value:
        return f"{new.label} {new.value}"
    return f"{new.label} {old.value} → {new.value}"


@dataclass(frozen=True)
class News:
    who: str
    what: str
    text: str
    """This is for the GM to read out."""
    danger: str


def news_in(chronicle: Chronicle) -> tuple[list[News], list[News]]:
    """Returns why time stopped, if it did, and whatever else there is to narrate."""
    last = chronicle.entries[-1]
    latest = (fact.what for fact in chronicle.events if fact.number == last.number and last.left)
    stops = [_halt(chronicle.scene, event) for event in latest if isinstance(event, Halted)]
    said = [(who, narration) for who, narration, _ in stops]
    others = [(who, told, "") for who, told in _narrations(chronicle) if (who, told) not in said]
    deaths_first = sorted(others, key=lambda told: told[1] != DIED)
    return _together(stops), _together(deaths_first)


def _halt(scene: Scene, halt: Halted) -> Finding:
    character = scene.world.characters.get(halt.who or "")
    if not character:
        return [], Narration(""), halt_text(scene.rules, halt.reason)
    if halt.reason == "death":
        return [character], DIED, ""
    if halt.reason == "fallout":
        return [character], Narration("been reached by fallout"), ""
    if halt.reason == "storm":
        return [character], Narration("been caught in a storm"), ""
    display = display_of(scene.rules).status
    in_danger = halt.reason == "danger" or display.in_danger(scene, character)
    unnamed = Narration("fallen sick" if halt.reason == "sick" else "")
    narration = display.narration(scene.rules, character) or unnamed
    return [character], narration, halt_text(scene.rules, "danger") if in_danger else ""


def _narrations(chronicle: Chronicle) -> Iterator[tuple[list[Character], Narration]]:
    """Yields each character's news, and of a crowd only the deaths."""
    scene = chronicle.scene
    for group in grouped_by_crowd(scene.world.everyone):
        news = [(one, chronicle.events_of(one.id).news(scene, one)) for one in group]
        if not group[0].crowd:
            yield from ((group, told) for _, theirs in news for told in theirs)
        elif dead := [one for one, theirs in news if DIED in theirs]:
            yield dead, DIED


def _together(told: Iterable[Finding]) -> list[News]:
    alike: dict[tuple[Narration, str], list[Character]] = defaultdict(list)
    for who, narration, danger in told:
        alike[narration, danger] += who
    found = []
    for (narration, danger), who in alike.items():
        what = f"{'has' if len(who) == 1 else 'have'} {narration.news}" if narration.news else ""
        found.append(News(named(who), what, narration.text, danger))
    return found
