"""These actions cast, change and end spells. What a spell does is up to its effect."""

from rules.actions import Action
from rules.actions.monsters import Foes, add_foes
from rules.engine.character import Character
from rules.engine.damage import keep_concentration, refuse_if_suppressed
from rules.engine.events import BrokenOff, Reminder, SpellCast
from rules.engine.game import Game
from rules.engine.state import Running
from rules.engine.timeline import advance, settle_the_clear
from rules.errors import RuleError
from rules.space.maps import Spot
from rules.spells.running import start
from rules.spells.spell import HIGHEST_SLOT, Spell
from rules.units.clock import MINUTE

RITUAL = 10 * MINUTE


class Cast(Action, tag="cast", frozen=True, omit_defaults=True):
    """Casts a spell, which it carries whole, so that an edit in the catalogue leaves it alone."""

    id: str
    spell: Spell
    caster: str | None
    """It is None for an unnamed enemy."""
    slot: int
    targets: tuple[str, ...] = ()
    foes: Foes | None = None
    dc: int | None = None
    attack: int = 0
    ac: int | None = None
    source: str | None = None
    at: Spot | None = None
    level: str | None = None
    """This is the level of the zone that it makes or leaves behind."""
    ritual: bool = False
    wind: int | None = None
    """This is the heading, in degrees, of a plume that it leaves beside its crater."""

    def run(self, game: Game) -> None:
        self._check(game)
        if self.rounds and not _take_time(game, self):
            game.record(BrokenOff(self.ritual))
            return
        higher_slot = self.slot if self.slot > self.spell.level else None
        game.record(SpellCast(self.spell.name, higher_slot), self.caster_in(game))
        if self.spell.concentration and (held := game.world.concentration(self.caster)):
            game.end_spell(held, "replaced")
        named = [game.character(key) for key in dict.fromkeys(self.targets)]
        added = add_foes(game, self.foes) if self.foes else []
        creatures = sorted((c for c in named + added if c.active), key=lambda c: c.order)
        self.spell.behaviour.apply(game, self, creatures)
        game.wait_for_dice()
        if self.spell.concentration and self.spell.behaviour.is_instant:
            start(game, self)
        if self.spell.reminder:
            game.record(Reminder(self.spell.reminder))
        settle_the_clear(game)

    @property
    def rounds(self) -> int:
        """Returns how long the casting takes."""
        return self.spell.casting_rounds + (RITUAL if self.ritual else 0)

    def caster_in(self, game: Game) -> Character | None:
        return game.character(self.caster) if self.caster else None

    def _check(self, game: Game) -> None:
        spell = self.spell
        if self.caster or self.targets:
            game.able([*filter(None, [self.caster]), *self.targets])
        if not spell.level <= self.slot <= HIGHEST_SLOT:
            raise RuleError(f"{spell.name} needs a slot of level {spell.level} or higher.", "slot")
        if self.ritual and not spell.ritual:
            raise RuleError(f"{spell.name} is not a ritual.", "ritual")
        if self.caster and spell.radiation:
            refuse_if_suppressed(game, game.character(self.caster))


def _take_time(game: Game, cast: Cast) -> bool:
    """Runs the clock for a long casting, and returns whether the casting comes to its end."""
    if held := game.world.concentration(cast.caster):
        game.end_spell(held, "long-casting")
    done = game.clock + cast.rounds
    advance(game, done, alarms=False)
    if game.world.campaign.until == done:
        game.keep_time_for_plans()
    caster = cast.caster_in(game)
    return game.clock == done and not (caster and caster.dead)


class EndSpell(Action, tag="end-spell", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        game.end_spell(_running(game, self.id, self.name), "dismissed")
        settle_the_clear(game)


class SayWhatIsNear(Action, tag="say-what-is-near", frozen=True):
    """Takes the GM's word for what a detecting spell reaches, where no map can tell."""

    id: str
    name: str
    covered: tuple[str, ...]
    """These are ids of zones, and of people for what they carry. The caster's is among them."""

    def run(self, game: Game) -> None:
        _running(game, self.id, self.name).covered = self.covered


class TakeDamage(Action, tag="take-damage", frozen=True):
    """Takes damage from outside the app, which matters only to concentration."""

    id: str
    amount: int

    def run(self, game: Game) -> None:
        (character,) = game.able([self.id])
        if not game.world.concentration(self.id):
            raise RuleError(f"{character.name} is not concentrating on a spell.")
        keep_concentration(game, character, self.amount)
        settle_the_clear(game)


def _running(game: Game, key: str, name: str) -> Running:
    spell = next((spell for spell in game.world.campaign.spells if spell.id == key), None)
    if not spell:
        raise RuleError(f"{name} has already ended.")
    return spell
