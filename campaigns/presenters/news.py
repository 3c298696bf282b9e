"""What the last action gives the GM to narrate, and why it stopped short."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from campaigns.presenters.chronicle.fortunes import DIED
from campaigns.presenters.chronicle.reading import Chronicle
from campaigns.presenters.event_wordings import halt_text
from campaigns.presenters.wording import Narration
from campaigns.queries import Scene
from rules.engine.events import Halted
from rules.units.words import listed


@dataclass(frozen=True)
class News:
    who: str
    what: str
    text: str
    """For the GM to read out."""
    danger: str


Told = tuple[str, Narration, str]
"""A name, what they have, and the danger that they are in."""


def news_in(chronicle: Chronicle) -> tuple[list[News], list[News]]:
    """Returns why time stopped, if it did, and whatever else there is to narrate."""
    scene, last = chronicle.scene, chronicle.entries[-1]
    latest = (fact.what for fact in chronicle.events if fact.number == last.number and last.left)
    stops = [_halt(scene, event) for event in latest if isinstance(event, Halted)]
    said = {(name, narration) for name, narration, _ in stops}
    others = [(name, told, "") for name, told in _narrations(chronicle) if (name, told) not in said]
    return _together(stops), _together(others)


def _halt(scene: Scene, halt: Halted) -> Told:
    character = scene.world.characters.get(halt.who or "")
    if not character:
        return "", Narration(""), halt_text(scene.rules, halt.reason)
    if halt.reason == "death":
        return character.name, DIED, ""
    if halt.reason == "fallout":
        return character.name, Narration("been reached by fallout"), ""
    display = display_of(scene.rules).status
    in_danger = halt.reason == "danger" or display.in_danger(scene, character)
    unnamed = Narration("fallen sick" if halt.reason == "sick" else "")
    narration = display.narration(scene.rules, character) or unnamed
    return character.name, narration, halt_text(scene.rules, "danger") if in_danger else ""


def _narrations(chronicle: Chronicle) -> Iterator[tuple[str, Narration]]:
    scene = chronicle.scene
    for who, fortune in chronicle.fortunes.items():
        character = scene.world.characters.get(who)
        if character and not character.crowd:
            yield from ((character.name, told) for told in fortune.news(scene.rules, character))


def _together(told: Iterable[Told]) -> list[News]:
    names = defaultdict(list)
    for name, narration, danger in told:
        names[narration, danger].append(name)
    found = []
    for (narration, danger), who in names.items():
        what = f"{'has' if len(who) == 1 else 'have'} {narration.news}" if narration.news else ""
        found.append(News(listed(who), what, narration.text, danger))
    return found
