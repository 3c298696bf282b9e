from rules.actions.casting import Cast
from rules.dice.cup import Test
from rules.engine.attacks import roll_attack, times_rolled
from rules.engine.damage import Blow
from rules.engine.game import Game
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Landing, results
from rules.ruleset import Ruleset
from rules.spells.damage import (
    damage_text,
    highest_blow,
    lowest_blow,
    radiation_of,
    roll_damage,
    take_hit,
)
from rules.spells.effect import Strike
from rules.spells.spell import Spell


class Attack(Strike):
    key, label = "attack", "Attack roll"
    parameters = ("radiation", "per_slot", "other_damage", "other_type")
    inputs = ("who", "slot", "attack", "ac", "foes")

    def summary(self, spell: Spell) -> str:
        return f"Attack roll for {damage_text(spell)}"

    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None:
        if not creatures or len(cast.targets) > (0 if cast.foes else 1):
            raise RuleError("Choose one target.", "who")
        target = creatures[0]
        test = _test(game.world, game.rules, cast, target)
        if times := roll_attack(game, cast.caster_in(game), target, test):
            blow = roll_damage(game, cast, times)
            take_hit(game, target, blow, shielded=game.around().shields.cover(target))

    def extremes(self, cast: Cast) -> tuple[Blow, Blow]:
        return lowest_blow(cast), highest_blow(cast, times=2)

    def landings(
        self, world: World, rules: Ruleset, cast: Cast, target: Character
    ) -> list[Landing]:
        test = _test(world, rules, cast, target)
        landed = results(test, lambda face, total: times_rolled(face, total, test.dc))
        return [
            Landing(chance, radiation_of(cast).rolled(times)) for times, chance in landed.items()
        ]


def _test(world: World, rules: Ruleset, cast: Cast, target: Character) -> Test:
    ac = target.stats.ac if cast.ac is None else cast.ac
    if ac is None:
        raise RuleError(f"Type {target.name}’s AC.", "ac")
    if not cast.caster:
        return Test(ac, (("", cast.attack),))
    caster = world.characters[cast.caster]
    return mechanic_of(rules).d20_test(world.campaign.options, caster, ac, cast.attack)


EFFECT = Attack()
