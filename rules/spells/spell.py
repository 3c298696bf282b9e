"""A spell is data. What it does is one of a few kinds of effect, with parameters."""

import re
from collections.abc import Iterator

from msgspec import Struct

from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics
from rules.spells.effect import Effect, Strike, effect_named, effects_under
from rules.units.clock import MINUTE, Duration, clauses_of, duration_in
from rules.units.distances import parse_distance

HIGHEST_SLOT = 9
TOUCH = 5


class Spell(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    level: int = 0
    school: str = ""
    casting_time: str = ""
    range: str = ""
    components: str = ""
    duration: str = ""
    ritual: bool = False
    concentration: bool = False
    description: str = ""
    """It is Markdown."""
    source: str = ""
    reminder: str = ""
    """This line goes in the journal whenever the spell is cast."""
    effect: str = "text"
    radius: int = 0
    radiation: str = ""
    per_slot: str = ""
    """This radiation damage is added for each slot level above its own."""
    other_damage: str = ""
    other_type: str = ""
    half_on_save: bool = True
    levels: int = 0
    any_cause: bool = False
    strength: int = 1
    """This is a zone's level, counting a ruleset's area levels from its mildest."""

    def __post_init__(self) -> None:
        effect_named(self.effect)

    @property
    def behaviour(self) -> Effect:
        return effect_named(self.effect)

    @property
    def reach(self) -> float | None:
        """Returns the range in feet, if its wording gives one."""
        if self.range.casefold().startswith("touch"):
            return TOUCH
        try:
            return parse_distance(self.range.partition("(")[0].replace(",", ""))[0]
        except RuleError:
            return None

    @property
    def strike(self) -> Strike | None:
        """Returns its effect, if that deals a hit."""
        return self.behaviour if isinstance(self.behaviour, Strike) else None

    @property
    def centres_on_caster(self) -> bool:
        """Tells whether it surrounds the caster, like “Self (15-foot radius)” but no cone."""
        wording = self.range.casefold()
        is_aimed = re.search("cone|line|cube", wording)
        is_own = wording.startswith(("self", "personal")) and not is_aimed
        return is_own or self.behaviour.centres_on_caster

    @property
    def lasts(self) -> Duration | None:
        """Returns the first length of time in the duration's wording."""
        return next(filter(None, map(duration_in, clauses_of(self.duration))), None)

    @property
    def runs(self) -> bool:
        """Tells whether it goes on once it is cast: for a time, or else until it is ended."""
        is_open_ended = not re.match(r"\s*(inst|$)", self.duration.casefold())
        return (
            bool(self.lasts)
            or self.concentration
            or (self.behaviour.needs_duration and is_open_ended)
        )

    @property
    def casting_rounds(self) -> int:
        """Returns the rounds that casting takes, which is none if it is under a minute."""
        time = duration_in(next(iter(clauses_of(self.casting_time)), ""))
        return time.rounds if time and not time.dice and time.rounds >= MINUTE else 0

    def radiation_dice(self, slot: int) -> Dice:
        extra = parse_dice(self.per_slot or "0").times(slot - self.level)
        return parse_dice(self.radiation or "0") + extra


def spell_problems(spell: Spell, mechanic: str) -> Iterator[RuleError]:
    """Yields every reason why it could not be cast, each with the field to blame."""
    used = spell.behaviour.parameters
    if not 0 <= spell.level <= HIGHEST_SLOT:
        yield RuleError(f"A spell’s level is 0 to {HIGHEST_SLOT}.", "level")
    if spell.behaviour not in effects_under(mechanic):
        able = [one.key for one in all_mechanics() if spell.behaviour in effects_under(one.key)]
        yield RuleError(f"This effect needs {' or '.join(able)} rules.", "effect")
    if spell.behaviour.needs_duration and not spell.runs:
        yield RuleError("This effect needs a length of time, such as “10 minutes”.", "duration")
    if "radius" in used and not 1 <= spell.radius <= 100_000:
        yield RuleError("Give a radius of 1 to 100,000 feet.", "radius")
    if "levels" in used and not 1 <= spell.levels <= 6:
        yield RuleError("It can remove 1 to 6 levels.", "levels")
    if "strength" in used and spell.strength < 1:
        yield RuleError("The mildest level is 1.", "strength")
    if "radiation" in used:
        yield from _damage_problems(spell)


def duration_warning(spell: Spell) -> str:
    """Returns a warning for a spell that can be cast, but not timed."""
    if spell.lasts or not spell.runs:
        return ""
    cause = (
        f"“{spell.duration}” is not a length of time" if spell.duration else "It has no duration"
    )
    return f"{cause}, so {spell.name} runs until it is ended."


def _damage_problems(spell: Spell) -> Iterator[RuleError]:
    if not spell.radiation and not spell.other_damage:
        yield RuleError("Give the damage, such as 2d4.", "radiation")
    for name in ("radiation", "per_slot", "other_damage"):
        try:
            parse_dice(getattr(spell, name) or "0")
        except RuleError as error:
            yield RuleError(str(error), name)
