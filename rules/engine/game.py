"""A game is one run of one action: the world being changed, its dice, and what happened."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from rules.dice.cup import Ask, Cup, OwedError
from rules.engine.character import Character, Rest, Stay
from rules.engine.events import Alarm, CutShort, DiceRolled, Died, Ending, Event, SpellEnded
from rules.engine.ledger import Bookkeeper
from rules.engine.state import Options, Running, World
from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.maps import Map, Walk, Zone
from rules.space.places import PLACE_GONE, Place
from rules.space.surroundings import Surroundings
from rules.space.survey import Stroke
from rules.units.clock import HOUR, Duration

if TYPE_CHECKING:
    from rules.mechanics.protocol import Harm


_PlanName = Literal["journey", "rest", "stay"]
_PLANS: dict[type, _PlanName] = {Walk: "journey", Rest: "rest", Stay: "stay"}

LONG_WAIT = HOUR
EVERY_ALARM: tuple[Alarm, ...] = get_args(Alarm)


class Stretch(NamedTuple):
    """A stretch is some rounds in which the same levels reach someone."""

    start: int
    rounds: int
    levels: Collection[str]


class PausedError(Exception):
    """The run cannot go on until the owed dice are rolled."""


class TooLongError(Exception):
    """An unattended run has had more events than it may."""


class Game:
    def __init__(
        self, world: World, rules: Ruleset, cup: Cup, harm: "Harm[Any] | None" = None
    ) -> None:
        """Given a `harm`, time passes under that in place of the mechanic's own."""
        self.world = world
        self.rules = rules
        self.mechanic = mechanic_of(rules)
        self.harm = harm or self.mechanic.harm
        self.cup = cup
        cup.clock = lambda: world.campaign.clock
        self.events: list[Event] = []
        self.owed: dict[str, Ask] = {}
        self.alarms: list[tuple[Character, Alarm]] = []
        """These say who would want time to stop at this instant, and why."""
        self.stretches: dict[str, list[Stretch]] = defaultdict(list)
        """This is the exposure that each character has had."""
        self.strokes: dict[str, list[Stroke]] = defaultdict(list)
        """These are to be added to the surveys, by map."""
        self.marches: dict[str, list[list[int]]] = defaultdict(list)
        """These are the saves that each character's walking owes, and that are not yet told."""
        self.bookkeeper: Bookkeeper | None = None
        """Only an action that goes into the journal has one."""
        self.stops = Stops()
        self.unattended = False
        """Nobody is there to be asked, so time never stops short."""
        self.most_events = math.inf
        """Past this many, an unattended run is given up."""

    @property
    def clock(self) -> int:
        return self.world.campaign.clock

    @property
    def options(self) -> Options:
        return self.world.campaign.options

    @property
    def active(self) -> list[Character]:
        return [character for character in self.world.everyone if character.active]

    def around(self) -> Surroundings:
        return Surroundings(self.world, self.rules)

    def gear_of(self, character: Character) -> list[Gear]:
        return self.around().working_gear(character) if character.gear else []

    def character(self, key: str) -> Character:
        if key not in self.world.characters:
            raise RuleError("That character is not in this campaign.", "who")
        return self.world.characters[key]

    def map(self, key: str) -> Map:
        if key not in self.world.maps:
            raise RuleError("That map is no longer in this campaign.")
        return self.world.maps[key]

    def zone(self, key: str) -> Zone:
        if key not in self.world.zones:
            raise RuleError("That zone is no longer in this campaign.", "zone")
        return self.world.zones[key]

    def place(self, key: str) -> Place:
        if key not in self.world.places:
            raise RuleError(PLACE_GONE, "place")
        return self.world.places[key]

    def check_level(self, key: str) -> None:
        if all(level.key != key for level in self.rules.levels):
            raise RuleError(f"{self.rules.name} has no level “{key}”.", "level")

    def able(self, keys: Iterable[str]) -> list[Character]:
        """Returns the named characters in party order, all of whom must be alive and here."""
        chosen = sorted(map(self.character, set(keys)), key=lambda character: character.order)
        if not chosen:
            raise RuleError("Choose at least one character.", "who")
        for character in chosen:
            if not character.active:
                why = "dead" if character.dead else character.presence
                raise RuleError(f"{character.name} is {why}.", "who")
        return chosen

    def record(
        self, event: Event, character: Character | None = None, *, felt: bool = True
    ) -> None:
        """Records an event. With `felt` false, even a kind that can be noticed goes unnoticed.
        Nothing is recorded of one who waits offstage, so that no account can give them away."""
        if character and character.is_offstage:
            return
        event.at = self.clock
        event.felt = event.noticeable and felt
        if character:
            event.who = character.id
            event.numbers = character.numbers
            if character.foe:
                event.foe = character.name
        self.events.append(event)

    def each(self, characters: Iterable[Character], step: Callable[[Character], None]) -> None:
        """Takes everyone as far as their dice go, so that all owed rolls are asked for together."""
        for character in characters:
            if character.active and character.id not in self.owed:
                try:
                    step(character)
                except OwedError as owed:
                    self.owed[character.id] = owed.ask

    def wait_for_dice(self) -> None:
        if self.owed:
            raise PausedError

    def roll_duration(self, character: Character | None, duration: Duration) -> int:
        if not duration.dice:
            return duration.rounds
        rolled = self.cup.roll(character.id if character else "", "duration", duration.dice)
        self.record(DiceRolled(rolled, "duration"), character)
        return max(1, rolled.total * duration.rounds)

    def cut_short(self, character: Character) -> None:
        """Ends their walk, rest or timed stay before its time, and says so."""
        plan = character.plan
        if plan and plan.ends is not None and plan.ends > self.clock:
            is_ahead = isinstance(plan, Rest) and plan.started > self.clock
            left = plan.ends - self.clock
            self.record(CutShort("night" if is_ahead else _PLANS[type(plan)], left), character)
        self.drop_plan(character)

    def keep_time_for_plans(self) -> None:
        """Lets the time left run until the last plan or crossing ends, and no longer."""
        ends = [c.plan.ends or 0 for c in self.active if c.plan]
        ends += [c.crossing.ends for c in self.world.characters.values() if c.crossing]
        self.world.campaign.until = max((end for end in ends if end > self.clock), default=None)

    def drop_plan(self, character: Character) -> None:
        plan = character.plan
        character.drop_plan(self.clock)
        if plan and plan.ends == self.world.campaign.until:
            self.keep_time_for_plans()

    def check_death(self, character: Character) -> None:
        if self.mechanic.is_spent(self.rules, character) and not character.dead:
            self.kill(character)

    def kill(self, character: Character) -> None:
        self.drop_plan(character)
        character.die()
        self.record(Died(), character)
        self.alarms.append((character, "death"))
        if spell := self.world.concentration(character.id):
            self.end_spell(spell, "caster-dead")

    def end_spell(self, spell: Running, why: Ending) -> None:
        self.world.campaign.spells.remove(spell)
        if spell.behaviour.keeps_zone and spell.zone in self.world.zones:
            self.remove_zone(spell.zone)
        caster = self.world.characters.get(spell.caster or "")
        self.record(SpellEnded(spell.name, why), caster)

    def remove_zone(self, key: str) -> None:
        """Removes a zone. An artifact goes with its source."""
        zone = self.world.zones.pop(key)
        self.empty_zone(key)
        if zone.artifact and zone.carrier:
            self.character(zone.carrier).lose_one(zone.artifact.key)

    def empty_zone(self, key: str) -> None:
        for character in self.world.characters.values():
            character.inside = [other for other in character.inside if other != key]


@dataclass(frozen=True)
class Stops:
    at: int | None = None
    """The GM has asked for it to end at this time."""
    alarms: Collection[Alarm] = EVERY_ALARM
    discreet: bool = False
    """If so, it stops only for what the characters can feel, lest the clock give a secret away."""
    warnings: bool = True
    """If so, it stops where the counter of a walk that heeds it warns."""
    places: bool = True
    """If so, it stops where a walk reaches a place that the party has not yet visited."""
    held_at: int | None = None
    """It pauses once it has played this instant, since a roll call still lacks some dice."""
    hurried_at: int | None = None
    """The GM had the app roll the rest from this time, and was shown who was in danger then."""
