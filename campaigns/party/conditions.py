"""Tells the GM in a few words how a character or a crowd is, and what is next for them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from campaigns.core.presenters.graphics import Gauge, segments_of
from campaigns.core.presenters.phrases import Phrase, Verdict, joined, level_tag
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.units.clock import format_rough


def of_group(scene: Scene, group: Sequence[Character]) -> Phrase:
    if len(group) == 1:
        return _of_one(scene, group[0])
    counts = _head_count(scene, group)
    told = [f"{counts[state]} {state}" for state in ("sick", "dead", "absent") if counts[state]]
    return [", ".join(told) or "Nobody sick"]


def crowd_gauge(scene: Scene, members: Sequence[Character]) -> Gauge:
    counts = _head_count(scene, members)
    size = len(members)
    kinds = {"sound": "well", "damage": "sick", "drain": "dead", "other": "absent"}
    parts = {kind: counts[state] for kind, state in kinds.items()}
    return Gauge("Alive", size - counts["dead"], size, segments_of(parts, size))


def next_up(scene: Scene, group: Sequence[Character]) -> str:
    """Names the soonest thing that is to befall any of them, as in “save in 6 h”."""
    display = display_of(scene.rules).status
    estimates = (display.estimate(scene, character) for character in group if character.active)
    if estimate := min(filter(None, estimates), default=None):
        return f"{estimate[1]} in ≈{format_rough(estimate[0] - scene.clock)}"
    soonest = min((one for c in group if c.active for one in _ahead(scene, c)), default=None)
    if not soonest:
        return ""
    due, what = soonest
    return f"{what} in {format_rough(due - scene.clock)}" if due > scene.clock else f"{what} now"


def _of_one(scene: Scene, character: Character) -> Phrase:
    if character.dead:
        return [Verdict("Dead", good=False)]
    if not character.active:
        return [character.presence.capitalize()]
    rules = scene.rules
    display = display_of(rules).status
    parts = [display.condition(scene, character)]
    if display.in_danger(scene, character):
        parts.insert(0, [Verdict("Could die", good=False)])
    if levels := scene.around.levels(character):
        level = level_tag(rules, max(levels, key=rules.level_danger))
        is_warned = character.is_warned(scene.clock)
        if display.is_sick(rules, character):
            # The line has no room for a level's name beside a sickness's.
            parts.append(["warned" if is_warned else "exposed"])
        else:
            parts.append(["near " if is_warned else "in ", level])
    parts += [[mark] for mark in display.marks(scene, character)]
    return joined(parts, " · ")


def _head_count(scene: Scene, members: Sequence[Character]) -> Counter[str]:
    def state(member: Character) -> str:
        if not member.active:
            return "dead" if member.dead else "absent"
        return "sick" if display_of(scene.rules).status.is_sick(scene.rules, member) else "well"

    return Counter(map(state, members))


def _ahead(scene: Scene, character: Character) -> Iterator[tuple[int, str]]:
    yield from display_of(scene.rules).status.ahead(scene, character)
    if character.stay and character.stay.ends is not None:
        yield character.stay.ends, "out"
    if character.crossing:
        yield character.crossing.ends, "arrives"
    elif character.walk:
        yield character.walk.ends, "arrives"
    elif character.rest:
        yield character.rest.ends, "rested"
