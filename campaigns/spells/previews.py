"""What a spell would do, shown before it is cast."""

from collections.abc import Iterator

from campaigns.core.presenters.crowds import named
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.previews import Prospect, Row, hit_preview
from campaigns.core.scene import Scene
from rules.actions.spells import Cast
from rules.dice.expressions import parse_dice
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
    if not cast.spell.strike:
        return []
    struck = (creature for creature in scene.world.everyone if creature.id in cast.targets)
    return hit_preview(scene, struck, *cast.spell.strike.extremes(cast))


def shielded(scene: Scene, rehearsal: Rehearsal) -> list[Row]:
    shields = Surroundings(rehearsal.world, scene.rules).shields
    covered = [c for c in rehearsal.world.everyone if c.active and shields.cover(c)]
    gist: Phrase = [f"Shields {named(covered)}"]
    return [Row(covered, Prospect(["shielded"], gist=gist))] if covered else []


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
    yield from spell.behaviour.cautions(world, cast)
