"""The GM's row and the player's sheet both say these things of a character."""

from collections.abc import Callable

from campaigns.core.presenters.phrases import Phrase, signed
from campaigns.core.presenters.wording import RESTS
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from rules.engine.state import Character
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.surroundings import Protection, spared_by
from rules.units.clock import DAY, format_rough, format_span

SPARED: dict[Protection, str] = {
    "immune": "immune",
    "shield": "shielded",
    "gear": "protected by gear",
    "suppression": "the source is suppressed",
    "place": "nothing reaches them",
}


def effects(scene: Scene, character: Character) -> list[str]:
    if character.dead:
        return []
    options = scene.world.campaign.options
    return display_of(scene.rules).status.effects(scene.rules, options, character)


def save_text(rules: Ruleset, character: Character) -> str:
    bonus = mechanic_of(rules).save_bonus(rules, character)
    return f"{display_of(rules).status.save_name(rules)} save {signed(bonus)}"


def totals_text(
    rules: Ruleset, totals: dict[str, int], span: Callable[[int], str] = format_span
) -> str:
    """Lists exposure in the table's order, since PostgreSQL does not keep a JSON object's."""
    keys = sorted(totals, key=rules.level_rank)
    return ", ".join(f"{span(totals[key])} {rules.level(key).name}" for key in keys)


def exposure_lines(scene: Scene, character: Character) -> list[Phrase]:
    rules = scene.rules
    now = character.now(scene.clock)
    lines: list[Phrase] = []
    sparing = spared_by(scene.around, character) if character.stay or character.intakes else None
    but = f", but {SPARED[sparing]}" if sparing else ""
    if stay := character.stay:
        until = f"for {format_rough(stay.ends - now)} more" if stay.ends else "until they leave"
        lines.append([f"At {rules.level(stay.level).name} {until}{but}"])
    for intake in character.intakes:
        level = rules.level(intake.level).name
        left = format_rough(intake.ends - now)
        lines.append([f"{intake.label} ({intake.way}): {level} for {left} more{but}"])
    walk = character.walk
    if walk and walk.started > now:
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
