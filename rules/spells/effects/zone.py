"""This effect makes the ground radioactive for as long as the spell runs."""

from msgspec import structs

from rules.actions.places import add_zone
from rules.actions.spells import Cast
from rules.engine.game import Game
from rules.engine.state import Character, Running
from rules.ruleset import Ruleset
from rules.space.places import Zone
from rules.spells.effect import Effect
from rules.spells.running import start
from rules.spells.spell import Spell
from rules.units.words import nth_mildest


class MakeZone(Effect):
    key = "zone"
    label = "Create a zone"
    parameters = ("radius", "strength")
    inputs = ("at", "who", "level")
    takes_all_in_area = keeps_zone = True

    def summary(self, spell: Spell) -> str:
        rank = nth_mildest(spell.strength)
        return f"Irradiates the ground within {spell.radius:,} feet, at the {rank} level"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        lay_zones(game, cast, creatures, (zone_of(game, cast, cast.spell.name),))
        start(game, cast, zone=cast.id)

    def level_choice(self, rules: Ruleset, spell: Spell) -> tuple[str, str]:
        return "Level", f"As the spell: {rules.area_level(spell.strength).name}"

    def restarts(self, new: Running, old: Running) -> bool:
        return False


def zone_of(game: Game, cast: Cast, name: str) -> Zone:
    level = cast.level or game.rules.area_level(cast.spell.strength).key
    game.check_level(level)
    zone = Zone(cast.id, name, "area", level, radius=cast.spell.radius)
    return structs.replace(zone, map=cast.at.map, centre=cast.at.at) if cast.at else zone


def lay_zones(game: Game, cast: Cast, creatures: list[Character], zones: tuple[Zone, ...]) -> None:
    """Adds the zones, and puts in the first whoever was ticked and has no token on its map."""
    for zone in zones:
        add_zone(game, zone)
    for creature in creatures:
        if not cast.at or creature.map != cast.at.map:
            creature.inside.append(zones[0].id)


EFFECTS = (MakeZone(),)
