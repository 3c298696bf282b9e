"""Words the gear that is carried, for the GM's cards and the player's sheet."""

from collections import defaultdict
from typing import NamedTuple

from campaigns import models
from campaigns.core.presenters.loot import is_known, radioactive, secrecy
from campaigns.core.presenters.phrases import Phrase, level_tag, named
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import numbered
from rules.engine.character import Character
from rules.engine.loot import ArtifactLoot, Loot, loot_in, loot_of
from rules.gear import Item
from rules.homebrew.library import fits
from rules.space.maps import Zone
from rules.units.clock import format_rough, plural
from rules.units.words import listed


class Secrecy(NamedTuple):
    """This tells the GM who knows of a piece of loot, beside the buttons that change that."""

    level: Phrase
    text: str
    is_known: bool
    can_be_tested: bool


def secrecy_of(scene: Scene, loot: Loot) -> Secrecy:
    around = scene.around
    level = loot.level(around)
    known = is_known(scene, loot)
    can_be_read = bool(level) and not loot.is_masked(around)
    return Secrecy(
        level=[level_tag(scene.rules, level)] if level else [],
        text=secrecy(scene, [loot]),
        is_known=known,
        can_be_tested=not known and can_be_read and any(map(around.has_counter, scene.world.party)),
    )


def item_text(scene: Scene, character: Character, item: Item) -> str:
    """Names an item for the GM, with all its notes."""
    loot = loot_in(scene.world, character, item)
    radiation = ["radioactive", secrecy(scene, loot)] if loot else []
    notes = _notes(scene, character, item, item.count, radiation, loot)
    return f"{item.gear.name} ({notes})" if notes else item.gear.name


def row_text(scene: Scene, character: Character, item: Item, source: Zone | None) -> str:
    """Names an item, or the one of several artifacts with that source, above its `Secrecy`."""
    if source:
        name = numbered(scene, source, item.gear.name)
        notes = _notes(scene, character, item, 1, ["radioactive"], [loot_of(scene.world, source)])
        is_suppressed = scene.around.is_suppressed(source)
        return f"{name} ({notes}{', suppressed' if is_suppressed else ''})"
    radiation = ["radioactive"] if item.gear.strength else []
    notes = _notes(scene, character, item, item.count, radiation, [])
    return f"{item.gear.name} ({notes})" if notes else item.gear.name


def players_notes(scene: Scene, character: Character, item: Item) -> str:
    """Leaves out all that would give secret loot away, which includes its lead box."""
    loot = [one for one in loot_in(scene.world, character, item) if one.known is not False]
    known = [one for one in loot if is_known(scene, one)]
    radiation = [_as_shown(scene, known)] if known else []
    if 0 < len(known) < item.count:
        radiation = [f"{len(known)} found to be {radiation[0]}"]
    return _notes(scene, character, item, item.count, radiation, loot)


def _as_shown(scene: Scene, known: list[Loot]) -> str:
    """Gives the worst level that has been shown, since a one-off item has no card to give it."""
    levels = [level for one in known if one.known and (level := one.level(scene.around))]
    if not levels:
        return "radioactive"
    return radioactive(scene.rules.level(max(levels, key=scene.rules.heat)).name)


def _notes(
    scene: Scene,
    character: Character,
    item: Item,
    count: int,
    radiation: list[str],
    loot: list[Loot],
) -> str:
    notes = [f"{count} of them"] if count > 1 else []
    notes += radiation
    if boxed := sum(isinstance(one, ArtifactLoot) and not one.source.on for one in loot):
        notes.append("in a lead box" if boxed == count else f"{boxed} in a lead box")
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
