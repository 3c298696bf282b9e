"""The GM's row and the player's sheet both say these things of a character."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial

from campaigns.core.presenters.phrases import Phrase, grouped_by_crowd, name_of, time_text
from campaigns.core.presenters.wording import RESTS, WAYS_IN
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.ruleset import Ruleset
from rules.space.surroundings import Protection, spared_by
from rules.units.clock import DAY, format_rough

IN_SIGHT_FEET = 300
SPARED: dict[Protection, str] = {
    "immune": "immune",
    "shield": "shielded",
    "gear": "protected by gear",
    "suppression": "the source is suppressed",
    "position": "nothing reaches them",
}


def in_company(scene: Scene) -> list[Character]:
    """Returns the party, but for the NPCs whom it has met and left behind."""
    world = scene.world
    present = (one for one in world.party if one.is_player_character and one.presence == "present")
    spots = [spot for one in present if (spot := one.position(scene.clock))]

    def is_near(local: Character) -> bool:
        there = local.position(scene.clock)
        if not there:
            return True
        home = world.places.get(local.waits_at or "")
        near = IN_SIGHT_FEET + (2 * home.reach if home else 0)
        return any(one.map == there.map and math.dist(one.at, there.at) <= near for one in spots)

    return [one for one in world.party if not one.is_local or is_near(one)]


def as_they_look(scene: Scene, characters: list[Character]) -> list[tuple[str, str]]:
    """Returns names and conditions. A crowd is counted, as in “9 well, 3 unwell”."""
    looks = []
    for group in grouped_by_crowd(c for c in characters if c.presence != "archived"):
        conditions = Counter(_visible_condition(scene, member) for member in group)
        counted = ", ".join(f"{n} {text.removeprefix('looks ')}" for text, n in conditions.items())
        looks.append((name_of(group), counted if len(group) > 1 else next(iter(conditions))))
    return looks


def _visible_condition(scene: Scene, character: Character) -> str:
    if character.dead or character.presence != "present":
        return "dead" if character.dead else character.presence
    display = display_of(scene.rules).status
    looks = display.looks(scene.rules, character)
    is_changed = looks == "well" and display.looks_changed(scene, character)
    return "looks changed" if is_changed else f"looks {looks}"


def totals_text(
    rules: Ruleset, totals: dict[str, int], span: Callable[[int], str] | None = None
) -> str:
    """Lists exposure in the table's order, since PostgreSQL does not keep a JSON object's."""
    span = span or partial(time_text, rules)
    keys = sorted(totals, key=rules.level_rank)
    return ", ".join(f"{span(totals[key])} {rules.level(key).name}" for key in keys)


def exposure_lines(scene: Scene, character: Character, *, for_player: bool = False) -> list[Phrase]:
    rules = scene.rules
    now = character.now(scene.clock)
    lines: list[Phrase] = []
    sparing = spared_by(scene.around, character) if character.stay or character.intakes else None
    but = f", but {SPARED[sparing]}" if sparing else ""
    if stay := character.stay:
        until = f"for {format_rough(stay.ends - now)} more" if stay.ends else "until they leave"
        lines.append([f"At {rules.level(stay.level).name} {until}{but}"])
    for intake in character.intakes:
        if intake.secret and for_player:
            continue
        level = rules.level(intake.level).name
        left = format_rough(intake.ends - now)
        lines.append([f"{intake.label} ({WAYS_IN[intake.way]}): {level} for {left} more{but}"])
    walk = character.walk
    if character.crossing:
        lines.append([f"On a journey, {format_rough(character.crossing.ends - now)} to go"])
    elif walk and walk.started > now:
        lines.append([f"Sheltering, and setting out in {format_rough(walk.started - now)}"])
    elif walk:
        lines.append([f"Walking, {format_rough(walk.ends - now)} to go"])
    elif (rest := character.rest) and rest.started > now:
        lines.append([f"A night’s rest begins in {format_rough(rest.started - now)}"])
    elif rest:
        is_nightly = rest.kind == "night" and rest.ends - rest.started > DAY
        doing = "Resting each night" if is_nightly else f"Taking {RESTS[rest.kind]}"
        lines.append([f"{doing}, {format_rough(rest.ends - now)} to go"])
    return lines + display_of(rules).status.exposure_lines(scene, character)
