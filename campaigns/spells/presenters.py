"""Words the running spells for the GM's cards and the player's sheet."""

from dataclasses import dataclass

from campaigns.core.presenters.phrases import Phrase, level_tag, names_of
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import numbered
from rules.engine.character import Character
from rules.engine.loot import tainted_near
from rules.engine.state import Running
from rules.space.detection import detect, needs_gms_word, provisions_near, shown_name
from rules.space.maps import Zone
from rules.space.shields import is_covered_by_gms_word
from rules.units.clock import format_rough
from rules.units.words import listed


@dataclass(frozen=True)
class SpellCard:
    id: str
    name: str
    left: str
    about: str
    asks_what_is_near: bool


@dataclass(frozen=True)
class Detection:
    verdict: str
    sources: list[Phrase]


def spell_card(scene: Scene, spell: Running) -> SpellCard:
    caster = scene.world.characters.get(spell.caster or "")
    now = caster.now(scene.clock) if caster and spell.concentration else scene.clock
    zone = scene.world.zones.get(spell.zone or "") if spell.behaviour.suppresses else None
    everyone = scene.world.everyone if spell.behaviour.shields else []
    covered = names_of(one for one in everyone if is_covered_by_gms_word(scene.world, spell, one))
    targets = [*covered, scene.name(spell.target), numbered(scene, zone) if zone else ""]
    about = (caster.name if caster else "An enemy") + _concentrating(spell)
    on = f", on {listed(names)}" if (names := [name for name in targets if name]) else ""
    left = "until ended" if spell.ends is None else f"{format_rough(max(0, spell.ends - now))} left"
    asks = bool(caster and spell.behaviour.senses and (not caster.spot or unplaced(scene, caster)))
    return SpellCard(spell.id, spell.name, left, about + on, asks)


def unplaced(scene: Scene, caster: Character) -> list[Zone]:
    """Returns the areas and sources that only the GM can say are near the caster, by name."""
    hot = (zone for zone in scene.world.zones.values() if zone.level and not zone.barrier)
    found = (zone for zone in hot if needs_gms_word(scene.world, caster, zone))
    return sorted(found, key=lambda zone: (zone.name.casefold(), zone.id))


def own_spells(scene: Scene, character: Character) -> list[Phrase]:
    return [
        [f"{spell.name}: {spell_card(scene, spell).left}" + _concentrating(spell)]
        for spell in scene.world.campaign.spells
        if spell.caster == character.id
    ]


def _concentrating(spell: Running) -> str:
    return ", concentrating" if spell.concentration else ""


def detection(scene: Scene, character: Character, *, for_player: bool = False) -> Detection | None:
    spells = scene.world.spells_in_force()
    sensing = (s for s in spells if s.behaviour.senses and s.caster == character.id)
    spell = max(sensing, key=lambda one: one.radius, default=None)
    if not spell:
        return None
    found = detect(scene.around, character, spell.radius, spell.covered)
    tainted = list(tainted_near(scene.around, character, spell))
    provisions = list(provisions_near(scene.around, character, spell.radius))
    is_present = found.present or bool(tainted or provisions)
    verdict = f"{'Senses' if is_present else 'Senses no'} radiation within {spell.radius} feet."
    # It is said whether or not there is anything else, so that it gives nothing away.
    if not (is_present or character.spot or spell.covered):
        verdict = "Senses no radiation here or on the party. The GM says what else is near."
    named = sorted(
        (shown_name(scene.world, zone) if for_player else zone.name, zone.level or "")
        for zone in found.sources
    )
    named += sorted({(loot.gear.name, loot.level(scene.around)) for loot in tainted})
    named += sorted(
        (
            f"The {one.kind} at {place.name}" if place.visited or not for_player else "",
            one.level or "",
        )
        for place, one in provisions
    )
    sources: list[Phrase] = [
        [f"{name or 'A source'}: ", level_tag(scene.rules, level)] for name, level in named
    ]
    return Detection(verdict, sources)
