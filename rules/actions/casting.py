"""Casting a spell, and ending one. No code here knows any spell by name."""

from collections.abc import Callable
from itertools import count

from msgspec import Struct, field, structs

from rules.actions.base import BaseAction
from rules.actions.places import add_zone
from rules.dice.cup import Test
from rules.dice.expressions import Dice, parse_dice
from rules.engine.damage import Blow, keep_concentration, plain_save, take_hit
from rules.engine.game import Game
from rules.engine.state import Character, Running, StatBlock, World
from rules.engine.timeline import advance, settle_the_clear
from rules.errors import RuleError
from rules.mechanics.exhaustion.play import d20_test, remove_levels
from rules.space.craters import crater
from rules.space.places import Place, Zone
from rules.spells.spell import HIGHEST_SLOT, Effect, Spell
from rules.units.clock import MINUTE

RITUAL = 10 * MINUTE
_AT_ONCE = ("attack", "area", "remove-exhaustion")
"""Effects that leave nothing running, but for the caster's concentration."""
MOST_FOES = 100
MOST_RUNNING = 100


class Foes(Struct, frozen=True, forbid_unknown_fields=True):
    """Creatures who come into being as a spell's targets."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")


class Cast(BaseAction, tag="cast", frozen=True, omit_defaults=True):
    """It carries the spell as it was cast, so that an edit in the catalogue leaves it alone."""

    id: str
    spell: Spell
    caster: str | None
    """None for an unnamed enemy."""
    slot: int
    targets: tuple[str, ...] = ()
    foes: Foes | None = None
    dc: int | None = None
    attack: int = 0
    ac: int | None = None
    source: str | None = None
    at: Place | None = None
    level: str | None = None
    """Of the zone that it makes or leaves behind."""
    ritual: bool = False

    def run(self, game: Game) -> None:
        self._check(game)
        if self.rounds and not _take_time(game, self):
            what = "ritual" if self.ritual else "casting"
            game.record("reminder", None, text=f"The {what} is broken off, and nothing is cast.")
            return
        caster = self.caster_in(game)
        game.record("cast", caster, felt=True, spell=self.spell.name, slot=self.slot_named)
        if self.spell.concentration and (held := game.world.concentration(self.caster)):
            game.end_spell(held, "another takes its place")
        _EFFECTS[self.spell.effect](game, self, self._creatures(game))
        game.wait_for_dice()
        if self.spell.concentration and self.spell.effect in _AT_ONCE:
            _start(game, self)
        if self.spell.reminder:
            game.record("reminder", None, text=self.spell.reminder)
        settle_the_clear(game)

    @property
    def rounds(self) -> int:
        """How long the casting takes."""
        return self.spell.casting_rounds + (RITUAL if self.ritual else 0)

    @property
    def slot_named(self) -> int | None:
        return self.slot if self.slot > self.spell.level else None

    def caster_in(self, game: Game) -> Character | None:
        return game.character(self.caster) if self.caster else None

    def attack_test(self, world: World, target: Character) -> Test:
        ac = target.stats.ac if self.ac is None else self.ac
        if ac is None:
            raise RuleError(f"Type {target.name}’s AC.", "ac")
        if not self.caster:
            return Test(ac, (("", self.attack),))
        return d20_test(world.campaign.options, world.characters[self.caster], ac, self.attack)

    def _check(self, game: Game) -> None:
        spell = self.spell
        if self.caster or self.targets:
            game.able([*filter(None, [self.caster]), *self.targets])
        if not spell.level <= self.slot <= HIGHEST_SLOT:
            raise RuleError(f"{spell.name} needs a slot of level {spell.level} or higher.", "slot")
        if self.ritual and not spell.ritual:
            raise RuleError(f"{spell.name} is not a ritual.", "ritual")
        held = [s for s in game.world.spells_in_force() if self.caster and s.target == self.caster]
        if held and spell.radiation:
            name = game.character(self.caster or "").name
            raise RuleError(f"{name} is under {held[0].name}, and cannot deal radiation damage.")

    def _creatures(self, game: Game) -> list[Character]:
        named = [game.character(key) for key in dict.fromkeys(self.targets)]
        creatures = named + (_summon(game, self.foes) if self.foes else [])
        return sorted((c for c in creatures if c.active), key=lambda creature: creature.order)


class EndSpell(BaseAction, tag="end-spell", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        spell = next((s for s in game.world.campaign.spells if s.id == self.id), None)
        if not spell:
            raise RuleError(f"{self.name} has already ended.")
        game.end_spell(spell, "it is dismissed")
        settle_the_clear(game)


class TakeDamage(BaseAction, tag="take-damage", frozen=True):
    """Damage from outside the app, which matters only to concentration."""

    id: str
    amount: int

    def run(self, game: Game) -> None:
        (character,) = game.able([self.id])
        if not game.world.concentration(self.id):
            raise RuleError(f"{character.name} is not concentrating on a spell.")
        keep_concentration(game, character, self.amount)
        settle_the_clear(game)


class DismissFoes(BaseAction, tag="dismiss-foes", frozen=True):
    who: tuple[str, ...]

    def run(self, game: Game) -> None:
        world = game.world
        gone = {foe.id for foe in map(game.character, self.who) if foe.foe}
        for spell in [s for s in world.campaign.spells if gone & {s.caster, s.target}]:
            game.end_spell(spell, "the foe is dismissed")
        for zone in [zone for zone in world.zones.values() if zone.carrier in gone]:
            game.remove_zone(zone.id)
        for key in gone:
            del world.characters[key]
        settle_the_clear(game)


def times_rolled(face: int, total: int, ac: int) -> int:
    """How many times over an attack rolls its damage dice."""
    return 2 if face == 20 else int(face != 1 and total >= ac)


def _take_time(game: Game, cast: Cast) -> bool:
    """Returns whether the casting comes to its end."""
    if held := game.world.concentration(cast.caster):
        game.end_spell(held, "a long casting takes its place")
    done = game.clock + cast.rounds
    advance(game, done, alarms=False)
    if game.world.campaign.until == done:
        game.keep_time_for_plans()
    caster = cast.caster_in(game)
    return game.clock == done and not (caster and caster.dead)


def _summon(game: Game, foes: Foes) -> list[Character]:
    everyone = game.world.everyone
    if sum(other.foe for other in everyone) + len(foes.ids) > MOST_FOES:
        raise RuleError(f"A campaign holds at most {MOST_FOES} foes. Dismiss some.", "foe_count")
    taken, stem = {other.name.casefold() for other in everyone}, foes.stats.name
    numbered = (f"{stem} {n}" if n > 1 or len(foes.ids) > 1 else stem for n in count(1))
    names = (name for name in numbered if name.casefold() not in taken)
    orders = count(everyone[-1].order + 1 if everyone else 0)
    made = [
        Character(key, order, structs.replace(foes.stats, name=name), foe=True)
        for key, name, order in zip(foes.ids, names, orders, strict=False)
    ]
    game.world.characters |= {foe.id: foe for foe in made}
    return made


def _start(game: Game, cast: Cast, **details: object) -> None:
    spell, campaign = cast.spell, game.world.campaign
    caster = cast.caster_in(game)
    if not spell.runs or (caster and caster.dead):
        return
    running = Running(cast.id, spell.name, spell.effect, cast.caster, _end_of(game, cast))
    running = structs.replace(
        running, concentration=spell.concentration, radius=spell.radius, **details
    )
    campaign.spells = [*(old for old in campaign.spells if not running.restarts(old)), running]
    if len(campaign.spells) > MOST_RUNNING:
        raise RuleError(f"At most {MOST_RUNNING} spells can run at once. End some.")


def _end_of(game: Game, cast: Cast) -> int | None:
    """None if that cannot be told: the duration is no time, or needs a level that is not known."""
    duration, caster = cast.spell.lasts, cast.caster_in(game)
    if not duration:
        return None
    times = (caster.stats.level if caster else None) if duration.per_level else 1
    return game.clock + times * game.roll_duration(caster, duration) if times else None


def _lasting(game: Game, cast: Cast, creatures: list[Character]) -> None:
    _start(game, cast)


def _shield(game: Game, cast: Cast, creatures: list[Character]) -> None:
    covered = tuple(creature.id for creature in creatures)
    _start(game, cast, covered=covered, place=None if cast.caster else cast.at)


def _suppress(game: Game, cast: Cast, creatures: list[Character]) -> None:
    if len(creatures) + bool(cast.source) != 1:
        raise RuleError("Choose one source or one creature.", "source")
    if creatures:
        _start(game, cast, target=creatures[0].id, dc=cast.dc)
        game.record("suppressed", None, target=creatures[0].name)
        return
    zone = game.zone(cast.source or "")
    if zone.kind != "source":
        raise RuleError(f"{zone.name} is an area. Only a source can be suppressed.", "source")
    _start(game, cast, zone=zone.id, dc=None if zone.creature_save is None else cast.dc)
    game.record("suppressed", None, target=zone.name)


def _attack(game: Game, cast: Cast, creatures: list[Character]) -> None:
    if not creatures or len(cast.targets) + bool(cast.foes) > 1:
        raise RuleError("Choose one target.", "who")
    target, caster = creatures[0], cast.caster_in(game)
    test = cast.attack_test(game.world, target)
    check = game.cup.check(cast.caster or "", "attack", test)
    times = times_rolled(check.kept, check.total, test.dc)
    result = ("miss", "hit", "critical hit")[times]
    game.record("attack", caster, check=check, result=result, target=target.name)
    if times:
        blow = _roll_damage(game, cast, times)
        take_hit(game, target, blow, shielded=game.around().shields.cover(target))


def _area(game: Game, cast: Cast, creatures: list[Character]) -> None:
    dc = cast.dc
    if dc is None:
        raise RuleError("Type the save DC.", "dc")
    blow, shields = _roll_damage(game, cast, 1), game.around().shields
    shielded = {creature.id for creature in creatures if shields.cover(creature)}
    lesser = blow.halved() if cast.spell.half_on_save else Blow(0)

    def strike(creature: Character) -> None:
        passed = plain_save(game, creature, "spell-save", dc)
        take_hit(game, creature, lesser if passed else blow, shielded=creature.id in shielded)

    game.each(creatures, strike)
    game.wait_for_dice()
    if cast.level:
        _make_zone(game, cast, creatures, f"Crater of {cast.spell.name}")


def _roll_damage(game: Game, cast: Cast, times: int) -> Blow:
    def total(kind: str, dice: Dice) -> int:
        rolled = game.cup.roll(cast.caster or "", "spell", dice.rolled(times))
        if rolled.faces:
            game.record("rolled", cast.caster_in(game), rolled=rolled, of=f"{kind} damage".strip())
        return max(0, rolled.total)

    other = total(cast.spell.other_type, parse_dice(cast.spell.other_damage or "0"))
    radiation = total("radiation", cast.spell.radiation_dice(cast.slot))
    return Blow(radiation, other, cast.spell.other_type)


def _remove_exhaustion(game: Game, cast: Cast, creatures: list[Character]) -> None:
    for creature in game.able(creature.id for creature in creatures):
        gone = remove_levels(creature, cast.spell.levels, radiation_only=not cast.spell.any_cause)
        game.record("relieved", creature, felt=gone > 0, rest=None, levels=gone)


def _zone(game: Game, cast: Cast, creatures: list[Character]) -> None:
    _make_zone(game, cast, creatures, cast.spell.name)
    _start(game, cast, zone=cast.id)


def _make_zone(game: Game, cast: Cast, creatures: list[Character], name: str) -> None:
    """With no spot on a map, it is a zone that holds whoever was ticked."""
    level = cast.level or game.rules.area_level(cast.spell.strength).key
    game.check_level(level)
    zone = Zone(cast.id, name, "area", level, radius=cast.spell.radius)
    if cast.at:
        zone = structs.replace(zone, map=cast.at.map, centre=cast.at.at)
    rings = crater(game.rules, zone) if cast.at and cast.spell.effect == "area" else (zone,)
    for ring in rings:
        add_zone(game, ring)
    for creature in creatures:
        if not cast.at or creature.map != cast.at.map:
            creature.inside.append(rings[0].id)


_EFFECTS: dict[Effect, Callable[[Game, Cast, list[Character]], None]] = {
    "text": _lasting,
    "detect": _lasting,
    "shield": _shield,
    "suppress": _suppress,
    "attack": _attack,
    "area": _area,
    "remove-exhaustion": _remove_exhaustion,
    "zone": _zone,
}
