"""These actions show the players that an item is radioactive, or keep it from them again."""

from rules.actions import Action
from rules.engine.events import LootShown
from rules.engine.game import Game
from rules.engine.loot import Loot, detected, find_loot
from rules.engine.state import World
from rules.errors import RuleError


class LootAction(Action, frozen=True, kw_only=True, omit_defaults=True):
    """It names an artifact by its source, and tainted doses by their holder and their key."""

    name: str
    zone: str | None = None
    holder: str | None = None
    key: str | None = None

    def loot(self, world: World) -> Loot:
        loot = find_loot(world, self.holder, self.zone or self.key)
        if not loot:
            raise RuleError(f"{self.name} is no longer there, or is not radioactive.")
        return loot


class CheckLoot(LootAction, tag="check-loot", frozen=True, kw_only=True):
    """Holds a Geiger counter to it."""

    tester: str

    def run(self, game: Game) -> None:
        loot = self.loot(game.world)
        (tester,) = game.able([self.tester])
        around = game.around()
        if not around.has_counter(tester):
            raise RuleError(f"{tester.name} has no working Geiger counter.")
        level = loot.level(around)
        if not level or loot.is_masked(around):
            raise RuleError(f"A counter would read nothing from {self.name} as it is now.")
        loot.set_known(game.world, True)
        game.record(LootShown(self.name, level, "counter"), tester)


class RevealLoot(LootAction, tag="reveal-loot", frozen=True, kw_only=True):
    known: bool

    def run(self, game: Game) -> None:
        loot = self.loot(game.world)
        for caster, found in () if self.known else detected(game.around()):
            if found == loot:
                raise RuleError(f"{caster.name}’s spell still finds {self.name}. End it first.")
        loot.set_known(game.world, self.known)
