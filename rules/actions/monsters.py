"""A monster is a foe with an aura, an attack or both. The aura is a source that it carries."""

from msgspec import Struct, field, structs

from rules.actions import Action
from rules.actions.foes import Foes, add_foes
from rules.actions.health import take_in
from rules.actions.places import Put, add_zone
from rules.actions.roster import EditStats
from rules.dice.expressions import parse_dice
from rules.engine.belongings import unused_zone_id
from rules.engine.damage import Blow, checked_hits, refuse_if_suppressed, roll_attack, take_hit
from rules.engine.events import DiceRolled
from rules.engine.game import Game
from rules.engine.state import Attack, Character, Intake, StatBlock
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.places import Place, Zone


class Aura(Struct, frozen=True, forbid_unknown_fields=True):
    level: str
    radius: float
    through_walls: bool = False


class AddMonsters(Action, tag="add-monsters", frozen=True):
    foes: Foes
    aura: Aura | None
    attack: Attack | None
    place: Place | None

    def run(self, game: Game) -> None:
        for monster in add_foes(game, self.foes):
            _equip(game, monster, self.aura, self.attack)
        Put(self.foes.ids, self.place).run(game)


class EditMonster(Action, tag="edit-monster", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")
    aura: Aura | None = None
    attack: Attack | None = None
    place: Place | None = None
    """None leaves it where it is."""

    def run(self, game: Game) -> None:
        monster = game.character(self.id)
        if self.stats != monster.stats:
            EditStats(self.id, self.stats).run(game)
        _equip(game, monster, self.aura, self.attack)
        if self.place:
            Put((self.id,), self.place).run(game)
        settle_the_clear(game)


class MonsterAttack(Action, tag="monster-attack", frozen=True):
    id: str
    name: str
    target: str
    rolled: bool
    """If the attack is not rolled against the target's AC, the table has said that it hits."""

    def run(self, game: Game) -> None:
        (monster,) = game.able([self.id])
        (target,) = game.able([self.target])
        attack = monster.attack
        if not attack:
            raise RuleError(f"{monster.name} has no attack.")
        refuse_if_suppressed(game, monster)
        times = 1
        if self.rolled:
            if target.stats.ac is None:
                raise RuleError(f"{target.name} has no AC to roll against.")
            test = game.mechanic.d20_test(game.options, monster, target.stats.ac, attack.bonus)
            times = roll_attack(game, monster, target, test)
        if times and attack.damage:
            rolled = game.cup.roll(monster.id, "hit", parse_dice(attack.damage).rolled(times))
            if rolled.faces:
                game.record(DiceRolled(rolled, "damage", "radiation"), monster)
            shielded = game.around().shields.cover(target)
            take_hit(game, target, Blow(max(0, rolled.total)), shielded=shielded)
        if times and attack.level and target.active:
            label = f"{monster.name}’s {attack.name}"
            take_in(game, target, Intake(label, "injury", attack.level, game.clock + attack.rounds))
        settle_the_clear(game)


def _equip(game: Game, monster: Character, aura: Aura | None, attack: Attack | None) -> None:
    if attack and attack.level:
        game.check_level(attack.level)
    if attack and attack.damage:
        checked_hits(game)
    monster.attack = attack
    old = game.world.aura(monster.id)
    if aura:
        key = unused_zone_id(game.world, monster.id, "aura")
        zone = old or Zone(key, "", "source", carrier=monster.id)
        add_zone(game, structs.replace(zone, name=monster.name, **structs.asdict(aura)))
    elif old:
        game.remove_zone(old.id)
