"""These effects irradiate: by an attack roll, by a blast, or by making the ground hot."""

from collections.abc import Iterator

from msgspec import structs

from rules.actions.maps import add_zone
from rules.actions.spells import Cast
from rules.dice.cup import Test
from rules.dice.expressions import Dice, bare_dice, parse_dice
from rules.engine.character import Character
from rules.engine.damage import Blow, plain_save, roll_attack, take_hit, times_rolled
from rules.engine.events import DiceRolled, SpellSave
from rules.engine.game import Game
from rules.engine.state import Running, World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Landing, results
from rules.ruleset import Ruleset
from rules.space.hazards import SIZES, plume_from
from rules.space.maps import Zone
from rules.spells.effect import Effect, Strike
from rules.spells.running import start
from rules.spells.spell import Spell
from rules.units.words import listed

PLUME_RADII = 6


class Attack(Strike):
    key = "attack"
    label = "Attack roll"
    parameters = ("radiation", "per_slot", "other_damage", "other_type")
    inputs = ("who", "slot", "attack", "ac", "foes")

    def summary(self, spell: Spell) -> str:
        return f"Attack roll for {_damage_text(spell)}"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        if not creatures or len(cast.targets) > (0 if cast.foes else 1):
            raise RuleError("Choose one target.", "who")
        target = creatures[0]
        test = _test(game.world, game.rules, cast, target)
        if times := roll_attack(game, cast.caster_in(game), target, test):
            blow = _roll_damage(game, cast, times)
            take_hit(game, target, blow, shielded=game.around().shields.cover(target))

    def extremes(self, cast: Cast) -> tuple[Blow, Blow]:
        return _lowest_blow(cast), _highest_blow(cast, times=2)

    def landings(
        self, world: World, rules: Ruleset, cast: Cast, target: Character
    ) -> list[Landing]:
        test = _test(world, rules, cast, target)
        landed = results(test, lambda face, total: times_rolled(face, total, test.dc))
        return [
            Landing(chance, _radiation_of(cast).rolled(times)) for times, chance in landed.items()
        ]


def _test(world: World, rules: Ruleset, cast: Cast, target: Character) -> Test:
    ac = target.stats.ac if cast.ac is None else cast.ac
    if ac is None:
        raise RuleError(f"Type {target.name}’s AC.", "ac")
    if not cast.caster:
        return Test(ac, (("", cast.attack),))
    caster = world.characters[cast.caster]
    return mechanic_of(rules).d20_test(world.campaign.options, caster, ac, cast.attack)


class Area(Strike):
    key = "area"
    label = "Area damage"
    parameters = ("radius", "radiation", "per_slot", "other_damage", "other_type", "half_on_save")
    inputs = ("at", "who", "slot", "dc", "level", "wind", "foes")
    takes_all_in_area = True

    def summary(self, spell: Spell) -> str:
        passed = "halves" if spell.half_on_save else "avoids"
        return (
            f"Everyone within {spell.radius:,} feet takes {_damage_text(spell)}; "
            f"a Constitution save {passed} it"
        )

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        dc = _dc_of(cast)
        if cast.wind is not None and not (cast.level and cast.at):
            raise RuleError("A plume rises from a crater. Choose its level and its spot.", "wind")
        blow = _roll_damage(game, cast)
        shields = game.around().shields
        shielded = {creature.id for creature in creatures if shields.cover(creature)}

        def strike(creature: Character) -> None:
            passed = plain_save(game, creature, SpellSave, dc)
            dealt = _on_a_pass(cast, blow) if passed else blow
            take_hit(game, creature, dealt, shielded=creature.id in shielded)

        game.each(creatures, strike)
        game.wait_for_dice()
        if cast.level:
            _lay_zones(game, cast, creatures, tuple(_left_behind(game, cast)))

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        if not cast.targets and not cast.foes:
            yield "Nobody is ticked, so it will hit nobody."

    def level_choice(self, rules: Ruleset, spell: Spell) -> tuple[str, str]:
        return "Leave a crater", "No"

    def extremes(self, cast: Cast) -> tuple[Blow, Blow]:
        return _on_a_pass(cast, _lowest_blow(cast)), _highest_blow(cast)

    def landings(
        self, world: World, rules: Ruleset, cast: Cast, target: Character
    ) -> list[Landing]:
        dc = _dc_of(cast)
        mechanic = mechanic_of(rules)
        dice = _radiation_of(cast)
        test = mechanic.d20_test(
            world.campaign.options, target, dc, mechanic.save_bonus(rules, target)
        )
        saves = results(test, lambda _, total: total >= dc)
        lesser = dice if cast.spell.half_on_save else Dice()
        return [
            Landing(chance, lesser if passed else dice, passed) for passed, chance in saves.items()
        ]


def _left_behind(game: Game, cast: Cast) -> Iterator[Zone]:
    """Yields the crater and any plume, with ids made from the casting's so that a replay agrees."""
    zone = _zone_of(game, cast, f"Crater of {cast.spell.name}")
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


def _radiation_of(cast: Cast) -> Dice:
    """Returns the dice for at least the spell's own level, since a preview's slot may be lower."""
    return cast.spell.radiation_dice(max(cast.slot, cast.spell.level))


def _lowest_blow(cast: Cast) -> Blow:
    return Blow(_radiation_of(cast).low, _other_damage(cast).low, cast.spell.other_type)


def _highest_blow(cast: Cast, times: int = 1) -> Blow:
    radiation = _radiation_of(cast).rolled(times)
    other = _other_damage(cast).rolled(times)
    return Blow(radiation.high, other.high, cast.spell.other_type)


def _roll_damage(game: Game, cast: Cast, times: int = 1) -> Blow:
    def total(damage_type: str, dice: Dice) -> int:
        rolled = game.cup.roll(cast.caster or "", "spell", dice.rolled(times))
        if rolled.faces:
            game.record(DiceRolled(rolled, "damage", damage_type), cast.caster_in(game))
        return max(0, rolled.total)

    other = total(cast.spell.other_type, _other_damage(cast))
    radiation = total("radiation", _radiation_of(cast))
    return Blow(radiation, other, cast.spell.other_type)


def _damage_text(spell: Spell) -> str:
    kinds = ((spell.other_damage, spell.other_type), (spell.radiation, "radiation"))
    amounts = listed([f"{bare_dice(dice)} {kind}".strip() for dice, kind in kinds if dice])
    text = f"{amounts or 'no'} damage"
    if spell.per_slot:
        text += f", plus {bare_dice(spell.per_slot)} radiation per higher slot level"
    return text


def _other_damage(cast: Cast) -> Dice:
    return parse_dice(cast.spell.other_damage or "0")


class MakeZone(Effect):
    key = "zone"
    label = "Create a zone"
    parameters = ("radius", "strength")
    inputs = ("at", "who", "level")
    takes_all_in_area = keeps_zone = True

    def summary(self, spell: Spell) -> str:
        return f"Irradiates the ground within {spell.radius:,} feet"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        _lay_zones(game, cast, creatures, (_zone_of(game, cast, cast.spell.name),))
        start(game, cast, zone=cast.id)

    def level_choice(self, rules: Ruleset, spell: Spell) -> tuple[str, str]:
        return "Level", f"As the spell: {rules.area_level(spell.strength).name}"

    def restarts(self, new: Running, old: Running) -> bool:
        return False


def _zone_of(game: Game, cast: Cast, name: str) -> Zone:
    level = cast.level or game.rules.area_level(cast.spell.strength).key
    game.check_level(level)
    zone = Zone(cast.id, name, "area", level, radius=cast.spell.radius)
    return structs.replace(zone, map=cast.at.map, centre=cast.at.at) if cast.at else zone


def _lay_zones(game: Game, cast: Cast, creatures: list[Character], zones: tuple[Zone, ...]) -> None:
    """Adds the zones, and puts in the first whoever was ticked and has no token on its map."""
    for zone in zones:
        add_zone(game, zone)
    for creature in creatures:
        if not cast.at or creature.map != cast.at.map:
            creature.inside.append(zones[0].id)


EFFECTS = (Attack(), Area(), MakeZone())
