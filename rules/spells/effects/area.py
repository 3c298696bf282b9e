from collections.abc import Iterator

from msgspec import structs

from rules.actions.casting import Cast
from rules.dice.expressions import Dice
from rules.engine.damage import Blow, plain_save
from rules.engine.events import SpellSave
from rules.engine.game import Game
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Landing, results
from rules.ruleset import Ruleset
from rules.space.detonations import SIZES, plume_from
from rules.space.places import Zone
from rules.spells.damage import (
    damage_text,
    highest_blow,
    lowest_blow,
    radiation_of,
    roll_damage,
    take_hit,
)
from rules.spells.effect import Strike
from rules.spells.effects.zone import lay_zones, zone_of
from rules.spells.spell import Spell

PLUME_RADII = 6


class Area(Strike):
    key, label = "area", "Area damage"
    parameters = ("radius", "radiation", "per_slot", "other_damage", "other_type", "half_on_save")
    inputs = ("at", "who", "slot", "dc", "level", "wind", "foes")
    takes_all_in_area = True

    def summary(self, spell: Spell) -> str:
        passed = "halves" if spell.half_on_save else "avoids"
        return (
            f"Everyone within {spell.radius:,} feet takes {damage_text(spell)}; "
            f"a Constitution save {passed} it"
        )

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        dc = _dc_of(cast)
        if cast.wind is not None and not (cast.level and cast.at):
            raise RuleError("A plume rises from a crater. Choose its level and its spot.", "wind")
        blow, shields = roll_damage(game, cast), game.around().shields
        shielded = {creature.id for creature in creatures if shields.cover(creature)}

        def strike(creature: Character) -> None:
            passed = plain_save(game, creature, SpellSave, dc)
            dealt = _on_a_pass(cast, blow) if passed else blow
            take_hit(game, creature, dealt, shielded=creature.id in shielded)

        game.each(creatures, strike)
        game.wait_for_dice()
        if cast.level:
            lay_zones(game, cast, creatures, tuple(_left_behind(game, cast)))

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        if not cast.targets and not cast.foes:
            yield "Nobody is ticked, so it will hit nobody."

    def level_choice(self, rules: Ruleset, spell: Spell) -> tuple[str, str]:
        return "Leave a crater", "No"

    def extremes(self, cast: Cast) -> tuple[Blow, Blow]:
        return _on_a_pass(cast, lowest_blow(cast)), highest_blow(cast)

    def landings(
        self, world: World, rules: Ruleset, cast: Cast, target: Character
    ) -> list[Landing]:
        dc, mechanic, dice = _dc_of(cast), mechanic_of(rules), radiation_of(cast)
        test = mechanic.d20_test(
            world.campaign.options, target, dc, mechanic.save_bonus(rules, target)
        )
        saves = results(test, lambda _, total: total >= dc)
        lesser = dice if cast.spell.half_on_save else Dice()
        return [
            Landing(chance, lesser if passed else dice, passed) for passed, chance in saves.items()
        ]


def _left_behind(game: Game, cast: Cast) -> Iterator[Zone]:
    """Their ids are the casting's with another last digit, so a replay gives the same ones."""
    zone = zone_of(game, cast, f"Crater of {cast.spell.name}")
    crater = structs.replace(zone, id=f"{cast.id[:-1]}0", spread="crater") if cast.at else zone
    yield crater
    if cast.wind is not None:
        size = SIZES["bomb"]._replace(name=cast.spell.name, plume=PLUME_RADII * zone.radius)
        yield plume_from(crater, f"{cast.id[:-1]}f", game.rules, size, cast.wind, game.clock)


def _dc_of(cast: Cast) -> int:
    if cast.dc is None:
        raise RuleError("Type the save DC.", "dc")
    return cast.dc


def _on_a_pass(cast: Cast, blow: Blow) -> Blow:
    return blow.halved() if cast.spell.half_on_save else Blow(0)


EFFECT = Area()
