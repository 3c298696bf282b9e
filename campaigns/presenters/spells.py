"""Running spells, for the GM's cards and the player's sheet."""

from dataclasses import dataclass

from campaigns.presenters.crowds import names_of
from campaigns.presenters.phrases import Phrase, level_tag
from campaigns.queries import Scene
from rules.engine.state import Character, Running
from rules.space.sensing import detect
from rules.space.shields import tick_counts
from rules.units.clock import format_rough
from rules.units.words import listed


@dataclass(frozen=True)
class Spell:
    id: str
    name: str
    left: str
    about: str


@dataclass(frozen=True)
class Detection:
    verdict: str
    sources: list[Phrase]


def running(scene: Scene, spell: Running) -> Spell:
    caster = scene.world.characters.get(spell.caster or "")
    now = caster.now(scene.clock) if caster and spell.concentration else scene.clock
    zone = scene.world.zones.get(spell.zone or "") if spell.behaviour.suppresses else None
    covered = names_of(c for c in scene.world.everyone if tick_counts(scene.world, spell, c))
    targets = [*covered, scene.name(spell.target), zone.name if zone else ""]
    about = (caster.name if caster else "An enemy") + _concentrating(spell)
    on = f", on {listed(names)}" if (names := [name for name in targets if name]) else ""
    left = "until ended" if spell.ends is None else f"{format_rough(max(0, spell.ends - now))} left"
    return Spell(spell.id, spell.name, left, about + on)


def own_spells(scene: Scene, character: Character) -> list[Phrase]:
    return [
        [f"{spell.name}: {running(scene, spell).left}" + _concentrating(spell)]
        for spell in scene.world.campaign.spells
        if spell.caster == character.id
    ]


def _concentrating(spell: Running) -> str:
    return ", concentrating" if spell.concentration else ""


def detection(scene: Scene, character: Character) -> Detection | None:
    spells = scene.world.spells_in_force()
    radii = [s.radius for s in spells if s.behaviour.senses and s.caster == character.id]
    if not radii:
        return None
    found = detect(scene.around, character, max(radii))
    return Detection(
        f"{'Senses' if found.present else 'Senses no'} radiation within {max(radii)} feet.",
        [[f"{name}: ", level_tag(scene.rules, level)] for name, level in found.sources],
    )
