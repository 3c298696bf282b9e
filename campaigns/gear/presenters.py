"""Words the gear that is carried, for the GM's cards and the player's sheet."""

from collections import defaultdict

from campaigns import models
from campaigns.core.presenters.phrases import named
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import numbered
from rules.engine.state import Character
from rules.gear import Item
from rules.homebrew.library import fits
from rules.space.maps import Zone
from rules.units.clock import format_rough, plural
from rules.units.words import listed


def item_text(scene: Scene, character: Character, item: Item, only: Zone | None = None) -> str:
    """Names an item for the GM, with all its notes."""
    notes = item_notes(scene, character, item, only, discreet=False)
    name = numbered(scene, only, item.gear.name) if only else item.gear.name
    return f"{name} ({notes})" if notes else name


def item_notes(
    scene: Scene, character: Character, item: Item, only: Zone | None = None, *, discreet: bool
) -> str:
    """`only` singles out one of several artifacts, and `discreet` hides that it is radioactive."""
    count = 1 if only else item.count
    notes = [f"{count} of them"] if count > 1 else []
    sources = scene.world.sources_of(character.id, item) if item.gear.is_artifact else []
    boxed = sum(not source.on for source in ([only] if only else sources))
    if item.gear.strength and not discreet:
        notes.append("radioactive")
    if boxed:
        notes.append("in a lead box" if boxed == count else f"{boxed} in a lead box")
    if only and not discreet and scene.around.is_suppressed(only):
        notes.append("suppressed")
    if item.doses:
        notes.append(plural(item.doses, "dose"))
    if item.until:
        notes.append(f"for {format_rough(item.until - character.now(scene.clock))} more")
    if not item.gear.doses and not item.worn:
        notes.append("not in use")
    if item.gear.cells and scene.around.shields.cover(character):
        notes.append("dead inside the shield")
    return ", ".join(notes)


def misfit_warning(scene: Scene) -> str:
    """Names the held gear that was made for other rules, unless the GM has ticked it."""
    holders = defaultdict(list)
    for character in scene.world.everyone:
        for key in {item.key for item in character.gear}:
            holders[key].append(character)
    rows = models.Gear.objects.filter(pk__in=holders, built_in__isnull=False)
    misfits = [
        f"{row.name} ({named(holders[row.pk])})"
        for row in rows.exclude(campaigns=scene.campaign).order_by("name")
        if not fits(row.rules, row.made_for or (), scene.rules)
    ]
    if not misfits:
        return ""
    return f"Made for another game’s numbers, and best removed: {listed(misfits)}."
