"""Running spells and carried gear, for the GM's cards and the player's sheet."""

from dataclasses import dataclass

from campaigns.presenters.catalogue import card_url
from campaigns.presenters.phrases import Phrase, level_tag, listed
from campaigns.queries import Scene
from rules.engine.state import Character, Running
from rules.gear import Item
from rules.space.sensing import detect
from rules.space.shields import tick_counts
from rules.units.clock import format_rough, plural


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
    zone = scene.world.zones.get(spell.zone or "") if spell.effect == "suppress" else None
    covered = [c.name for c in scene.world.everyone if tick_counts(scene.world, spell, c)]
    targets = [*covered, scene.name(spell.target), zone.name if zone else ""]
    about = f"{caster.name if caster else 'An enemy'}{', concentrating' * spell.concentration}"
    on = f", on {listed(names)}" if (names := [name for name in targets if name]) else ""
    left = "until ended" if spell.ends is None else f"{format_rough(max(0, spell.ends - now))} left"
    return Spell(spell.id, spell.name, left, about + on)


def own_spells(scene: Scene, character: Character) -> list[Phrase]:
    return [
        [f"{spell.name}: {running(scene, spell).left}" + ", concentrating" * spell.concentration]
        for spell in scene.world.campaign.spells
        if spell.caster == character.id
    ]


def detection(scene: Scene, character: Character) -> Detection | None:
    spells = scene.world.spells_in_force()
    radii = [s.radius for s in spells if s.effect == "detect" and s.caster == character.id]
    if not radii:
        return None
    found = detect(scene.around, character, max(radii))
    return Detection(
        f"{'Senses' if found.present else 'Senses no'} radiation within {max(radii)} feet.",
        [[f"{name}: ", level_tag(scene.rules, level)] for name, level in found.sources],
    )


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
    notes = [
        plural(item.doses, "dose") if item.doses else "",
        f"for {format_rough(item.until - character.now(scene.clock))} more" if item.until else "",
        "not in use" * (not item.gear.doses and not item.worn),
        "dead in the field" * (item.gear.cells and scene.around.shields.cover(character)),
    ]
    details = ", ".join(filter(None, notes))
    return item.gear.name + f" ({details})" * bool(details)


def requests(scene: Scene) -> list[dict[str, object]]:
    return [
        row.request
        | {
            "caster": key,
            "who": scene.name(key),
            "url": card_url(scene.campaign.pk, "spell", row.request["spell"]),
        }
        for key, row in scene.rows.items()
        if row.request and not row.request.get("declined")
    ]
