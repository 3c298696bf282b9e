"""Finds what the last action gives the GM to narrate, and why it stopped short."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from campaigns.clock.wordings import halt_text
from campaigns.core.presenters.crowds import gathered, named
from campaigns.core.presenters.wording import Narration
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.journal.chronicle import DIED, Chronicle
from rules.engine.events import Halted
from rules.engine.state import Character


@dataclass(frozen=True)
class News:
    who: str
    what: str
    text: str
    """This is for the GM to read out."""
    danger: str


Finding = tuple[list[Character], Narration, str]
"""A finding is some characters, what they have, and the danger that they are in."""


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
    display = display_of(scene.rules).status
    in_danger = halt.reason == "danger" or display.in_danger(scene, character)
    unnamed = Narration("fallen sick" if halt.reason == "sick" else "")
    narration = display.narration(scene.rules, character) or unnamed
    return [character], narration, halt_text(scene.rules, "danger") if in_danger else ""


def _narrations(chronicle: Chronicle) -> Iterator[tuple[list[Character], Narration]]:
    """Yields each character's news, and of a crowd only the deaths."""
    scene = chronicle.scene
    for group in gathered(scene.world.everyone):
        news = [(one, chronicle.events_of(one.id).news(scene.rules, one)) for one in group]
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
