"""What the last action gives the GM to narrate, and why it stopped short."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from campaigns import history, queries
from campaigns.mechanics.registry import display_of
from campaigns.presenters.event_wordings import halt_text, wording_of
from campaigns.presenters.journal import name_in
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


def of_last_action(scene: Scene) -> tuple[list[News], list[News]]:
    """Why time stopped, if it did, and whatever else there is to narrate."""
    entry = scene.last_entry
    if not entry:
        return [], []
    halts = history.halts(entry) if entry.left else ()
    stops = [_halt(scene, event) for event in halts if isinstance(event, Halted)]
    said = {(name, narration) for name, narration, _ in stops}
    others = [(name, told, "") for name, told in _narrations(scene) if (name, told) not in said]
    return _together(stops), _together(others)


def _halt(scene: Scene, halt: Halted) -> Told:
    character = scene.world.characters.get(halt.who or "")
    if not character:
        return "", Narration(""), halt_text(scene.rules, halt.reason)
    if halt.reason == "death":
        return character.name, Narration("died"), ""
    if halt.reason == "fallout":
        return character.name, Narration("been reached by fallout"), ""
    display = display_of(scene.rules).status
    in_danger = halt.reason == "danger" or display.in_danger(scene, character)
    unnamed = Narration("fallen sick" if halt.reason == "sick" else "")
    narration = display.narration(scene.rules, character) or unnamed
    return character.name, narration, halt_text(scene.rules, "danger") if in_danger else ""


def _narrations(scene: Scene) -> list[tuple[str, Narration]]:
    """Each character's latest of each kind. Of the dead, only that they died."""
    assert scene.last_entry
    rules, latest = queries.rules_at(scene.last_entry.version_id), {}
    for event in scene.last_events:
        narrate = wording_of(rules, event).narration
        character = scene.world.characters.get(event.who or "")
        narration = narrate(rules, event) if narrate else None
        if narration and not (character and character.crowd):
            kind = "death" if character and character.dead else event.kind
            latest[name_in(scene, event), kind] = narration
    return [(name, narration) for (name, _), narration in latest.items()]


def _together(told: Iterable[Told]) -> list[News]:
    names = defaultdict(list)
    for name, narration, danger in told:
        names[narration, danger].append(name)
    found = []
    for (narration, danger), who in names.items():
        what = f"{'has' if len(who) == 1 else 'have'} {narration.news}" if narration.news else ""
        found.append(News(listed(who), what, narration.text, danger))
    return found
