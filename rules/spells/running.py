"""Starts the spells that go on once they are cast, and ends them as the clock runs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import structs

from rules.dice.cup import Test
from rules.engine.damage import plain_save
from rules.engine.events import SpellSave
from rules.engine.game import Game
from rules.engine.state import Running, World
from rules.engine.timers import Timer
from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.actions.spells import Cast

MOST_RUNNING = 100


def start(game: Game, cast: "Cast", **details: object) -> None:
    """Starts the spell if it is one that runs. `details` are fields of `Running`."""
    spell = cast.spell
    campaign = game.world.campaign
    caster = cast.caster_in(game)
    if not spell.runs or (caster and caster.dead):
        return
    running = Running(cast.id, spell.name, spell.effect, cast.caster, _end_of(game, cast))
    running = structs.replace(
        running, concentration=spell.concentration, radius=spell.radius, **details
    )
    kept = [old for old in campaign.spells if not spell.behaviour.restarts(running, old)]
    campaign.spells = [*kept, running]
    if len(campaign.spells) > MOST_RUNNING:
        raise RuleError(f"At most {MOST_RUNNING} spells can run at once. End some.")


def spell_timers(world: World) -> Iterator[Timer]:
    for spell in world.spells_in_force():
        yield spell.timer
        if spell.dc is not None:
            yield Timer("spell-save", world.campaign.clock + 1)


def run_spells(game: Game) -> None:
    for spell in game.world.spells_in_force():
        if spell.ends is not None and spell.ends <= game.clock:
            game.end_spell(spell, "expired")
        elif spell.dc is not None and _breaks_free(game, spell, spell.dc):
            game.end_spell(spell, "shaken-off")


def _end_of(game: Game, cast: "Cast") -> int | None:
    """Returns None if the duration is no time, or needs a level that is not known."""
    duration = cast.spell.lasts
    caster = cast.caster_in(game)
    if not duration:
        return None
    times = (caster.stats.level if caster else None) if duration.per_level else 1
    return game.clock + times * game.roll_duration(caster, duration) if times else None


def _breaks_free(game: Game, spell: Running, dc: int) -> bool:
    if target := game.world.characters.get(spell.target or ""):
        return target.active and plain_save(game, target, SpellSave, dc)
    zone = game.world.zones.get(spell.zone or "")
    if not zone or zone.creature_save is None:
        return False
    check = game.cup.check("", SpellSave.kind, Test(dc, (("", zone.creature_save),)))
    passed = check.total >= dc
    game.record(SpellSave(check, "success" if passed else "failure", foe=zone.name))
    return passed
