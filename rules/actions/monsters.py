"""A foe is not of the party. A monster is a foe with an attack, or an aura that it carries."""

from itertools import count, islice

from msgspec import Struct, field, structs

from rules.actions import Action
from rules.actions.health import take_in
from rules.actions.maps import Put, add_zone, unused_zone_id
from rules.actions.roster import EditStats
from rules.dice.expressions import parse_dice
from rules.engine.character import Attack, Character, Intake, StatBlock
from rules.engine.damage import Blow, checked_hits, refuse_if_suppressed, roll_attack, take_hit
from rules.engine.events import DiceRolled
from rules.engine.game import Game
from rules.engine.numbering import make_way, stem_of, unmet, unused_names
from rules.engine.stage import send_offstage
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.hazards import placed
from rules.space.maps import Spot, Zone
from rules.space.packs import room_round

MOST_FOES = 100


class Foes(Struct, frozen=True, forbid_unknown_fields=True):
    """These creatures come into being together, and are all alike."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")


class DismissFoes(Action, tag="dismiss-foes", frozen=True, omit_defaults=True):
    who: tuple[str, ...]
    name: str = ""
    """The name is given if there is only one."""

    def run(self, game: Game) -> None:
        """Removes foes, and NPCs who wait offstage. An artifact that one of them held on a map is
        left lying there."""
        world = game.world
        gone = set()
        for one in map(game.character, self.who):
            if one.is_offstage and one.is_local:
                # The journal and the recap still tell of them.
                one.presence = "archived"
            elif one.foe or one.is_offstage:
                gone.add(one.id)
        for spell in [s for s in world.campaign.spells if gone & {s.caster, s.target}]:
            game.end_spell(spell, "foe-dismissed")
        for zone in [zone for zone in world.zones.values() if zone.carrier in gone]:
            lying = placed(zone, world)
            if zone.artifact and lying.drawn:
                add_zone(game, lying)
            else:
                game.remove_zone(zone.id)
        for key in gone:
            del world.characters[key]
        settle_the_clear(game)


def add_foes(game: Game, foes: Foes, *, are_offstage: bool = False) -> list[Character]:
    characters = game.world.with_offstage
    if sum(other.foe for other in characters) + len(foes.ids) > MOST_FOES:
        raise RuleError(
            f"A campaign holds at most {MOST_FOES} monsters. Dismiss some.", "foe_count"
        )
    stem = foes.stats.name
    yielding = [] if are_offstage else unmet(game.world)
    others = [other for other in characters if other not in yielding]
    is_first_plain = len(foes.ids) == 1 or any(other.name == stem for other in others)
    if any(other.name == f"{stem} 1" for other in others):
        is_first_plain = False
    numbered = (stem if n == 1 and is_first_plain else f"{stem} {n}" for n in count(1))
    names = list(islice(unused_names(others, numbered), len(foes.ids)))
    make_way(game.world, yielding, names)
    orders = count(characters[-1].order + 1 if characters else 0)
    for key, name, order in zip(foes.ids, names, orders, strict=False):
        foe = game.mechanic.new_character(key, order, structs.replace(foes.stats, name=name))
        foe.foe = True
        game.world.characters[key] = foe
    return [game.character(key) for key in foes.ids]


class Aura(Struct, frozen=True, forbid_unknown_fields=True):
    level: str
    radius: float
    through_walls: bool = False


class AddMonsters(Action, tag="add-monsters", frozen=True):
    foes: Foes
    aura: Aura | None
    attack: Attack | None
    spot: Spot | None = field(name="place")
    """The first stands here, and the others round it."""
    waits_at: str | None = None
    """Given a place, they wait offstage: round its pin, unless they have a spot."""

    def run(self, game: Game) -> None:
        pack = add_foes(game, self.foes, are_offstage=bool(self.waits_at))
        if self.waits_at:
            send_offstage(game, pack, game.place(self.waits_at))
        for monster in pack:
            _equip(game, monster, self.aura, self.attack)
        if self.spot:
            Put(self.foes.ids, self.spot).run(game)
            _gather(game, pack[1:], self.spot)
        settle_the_clear(game)


class CopyMonster(Action, tag="copy-monster", frozen=True):
    """Adds unharmed copies beside a monster, which wait if it does. Its gear is not copied."""

    id: str
    name: str
    ids: tuple[str, ...]

    def run(self, game: Game) -> None:
        original = game.character(self.id)
        if not original.foe:
            raise RuleError(f"{original.name} is not a monster.")
        stats = structs.replace(original.stats, name=stem_of(original.name))
        copies = add_foes(game, Foes(self.ids, stats), are_offstage=original.is_offstage)
        for copy in copies:
            copy.attack = original.attack
            copy.waits_at = original.waits_at
            if original.is_offstage:
                copy.presence = "offstage"
                copy.frozen_at = game.clock
            if aura := game.world.aura(original.id):
                key = unused_zone_id(game.world, copy.id, "aura")
                add_zone(game, structs.replace(aura, id=key, name=copy.name, carrier=copy.id))
        if spot := original.position(game.clock):
            _gather(game, copies, spot)
        settle_the_clear(game)


def _gather(game: Game, pack: list[Character], centre: Spot) -> None:
    for monster, spot in zip(pack, room_round(game.world, centre, len(pack)), strict=True):
        monster.spot = spot


class EditMonster(Action, tag="edit-monster", frozen=True):
    id: str
    stats: StatBlock = field(name="sheet")
    aura: Aura | None = None
    attack: Attack | None = None
    spot: Spot | None = field(default=None, name="place")
    """None leaves it where it is."""

    def run(self, game: Game) -> None:
        monster = game.character(self.id)
        if self.stats != monster.stats:
            EditStats(self.id, self.stats).run(game)
        _equip(game, monster, self.aura, self.attack)
        if self.spot:
            Put((self.id,), self.spot).run(game)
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
