"""Carried gear, for the GM's cards and the player's sheet."""

from campaigns.queries import Scene
from rules.engine.state import Character
from rules.gear import Item
from rules.units.clock import format_rough, plural


def item_text(scene: Scene, character: Character, item: Item) -> str:
    """For the GM."""
    notes = item_notes(scene, character, item, discreet=False)
    return f"{item.gear.name} ({notes})" if notes else item.gear.name


def item_notes(scene: Scene, character: Character, item: Item, *, discreet: bool) -> str:
    """If `discreet`, they do not say that it is radioactive."""
    notes = []
    source = scene.world.source_of(character.id, item) if item.gear.is_artifact else None
    if item.gear.strength and not discreet:
        notes.append("radioactive")
    if source and not source.on:
        notes.append("in a lead box")
    if item.doses:
        notes.append(plural(item.doses, "dose"))
    if item.until:
        notes.append(f"for {format_rough(item.until - character.now(scene.clock))} more")
    if not item.gear.doses and not item.worn:
        notes.append("not in use")
    if item.gear.cells and scene.around.shields.cover(character):
        notes.append("dead in the field")
    return ", ".join(notes)
