"""Carried gear, for the GM's cards and the player's sheet."""

from campaigns.presenters.phrases import Phrase, level_tag
from campaigns.queries import Scene
from rules.engine.state import Character
from rules.gear import Item
from rules.units.clock import format_rough, plural


def geiger_reading(scene: Scene, character: Character) -> Phrase:
    """Empty unless they have a working counter."""
    if not character.active or not any(g.geiger for g in scene.around.working_gear(character)):
        return []
    rules, levels = scene.rules, scene.around.ambient(character)
    worst = max(
        levels, key=lambda key: (rules.level_tone(key), rules.level_rank(key)), default=None
    )
    return ["Geiger reading: ", level_tag(rules, worst) if worst else "quiet"]


def item_text(scene: Scene, character: Character, item: Item) -> str:
    notes = []
    if item.doses:
        notes.append(plural(item.doses, "dose"))
    if item.until:
        notes.append(f"for {format_rough(item.until - character.now(scene.clock))} more")
    if not item.gear.doses and not item.worn:
        notes.append("not in use")
    if item.gear.cells and scene.around.shields.cover(character):
        notes.append("dead in the field")
    return f"{item.gear.name} ({', '.join(notes)})" if notes else item.gear.name
