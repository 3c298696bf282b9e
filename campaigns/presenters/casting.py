"""What a spell would do, shown before it is cast."""

from collections.abc import Iterator

from campaigns.presenters.phrases import listed
from campaigns.presenters.previews import Row, blow_phrase
from campaigns.queries import Scene
from rules.actions.casting import Cast
from rules.dice.expressions import parse_dice
from rules.engine.damage import Blow
from rules.engine.rehearsal import Rehearsal
from rules.space.surroundings import Surroundings
from rules.spells.spell import duration_warning
from rules.units.clock import format_span


def in_brief(cast: Cast) -> str:
    spell = cast.spell
    parts = [
        f"takes {format_span(cast.rounds)} to cast" if cast.rounds else "",
        f"{parse_dice(spell.other_damage)} {spell.other_type}" if spell.other_damage else "",
        f"{spell.radiation_dice(max(cast.slot, spell.level))} radiation" if spell.radiation else "",
        f"{spell.radius}-foot radius" if spell.radius else "",
        f"range {spell.range}" if spell.reach else "",
        f"for {spell.lasts}" if spell.lasts else "",
        "concentration" if spell.concentration else "",
    ]
    return " · ".join(filter(None, parts))


def blows(scene: Scene, cast: Cast) -> list[Row]:
    """From a passed save to a failed one, or from a plain hit to a critical one."""
    spell = cast.spell
    if not spell.strikes:
        return []
    radiation = spell.radiation_dice(max(cast.slot, spell.level))
    other, times = parse_dice(spell.other_damage or "0"), 2 if spell.effect == "attack" else 1
    least = Blow(radiation.low, other.low, spell.other_type)
    most = Blow(radiation.rolled(times).high, other.rolled(times).high, spell.other_type)
    if spell.effect == "area":
        least = least.halved() if spell.half_on_save else Blow(0)
    struck = [creature for creature in scene.world.everyone if creature.id in cast.targets]
    return [Row(c.name, blow_phrase(scene, c, least, most), "") for c in struck]


def shielded(scene: Scene, rehearsal: Rehearsal) -> list[Row]:
    shields = Surroundings(rehearsal.world, scene.rules).shields
    names = [c.name for c in rehearsal.world.everyone if c.active and shields.cover(c)]
    return [Row(listed(names), ["shielded"], "")] if names else []


def cautions(scene: Scene, cast: Cast) -> Iterator[str]:
    spell, world = cast.spell, scene.world
    caster = world.characters.get(cast.caster or "")
    held = world.concentration(cast.caster)
    if held and cast.rounds:
        yield f"This ends {held.name} as the casting begins."
    elif held and spell.concentration and held.name != spell.name:
        yield f"This ends {held.name}."
    if warning := duration_warning(spell):
        yield warning
    if spell.lasts and spell.lasts.per_level and not (caster and caster.stats.level):
        yield f"The caster’s sheet gives no level, so {spell.name} runs until it is ended."
    if spell.effect == "area" and not cast.targets and not cast.foes:
        yield "Nobody is ticked, so it will hit nobody."
    if spell.effect == "suppress" and cast.dc is None and _is_at_a_creature(scene, cast):
        yield "With no save DC, the creature gets no save to break free."
    if spell.effect == "shield" and (caster.place if caster else cast.at):
        placed = [c.name for c in world.everyone if c.id in cast.targets and c.place]
        if names := [name for name in placed if not caster or name != caster.name]:
            yield (
                f"The tick does not count for {listed(names)}. "
                f"A token is shielded only while it is within {spell.radius} feet."
            )


def _is_at_a_creature(scene: Scene, cast: Cast) -> bool:
    source = scene.world.zones.get(cast.source or "")
    return bool(cast.targets or cast.foes or (source and source.creature_save is not None))
