"""Gear and medicine are described as data, which any mechanic can read."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from rules.dice.cup import Test
from rules.dice.expressions import LARGEST_CONSTANT, parse_dice
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.units.clock import HOUR, parse_duration

Way = Literal["ingested", "inhaled", "injury"]
"""This is how something radioactive gets into a body."""
Known = bool | None
"""This says whether the players know that an item is radioactive. With None, it was never kept
from them, and they know unless the campaign is hidden."""
FARTHEST_REACH = 100_000
_PROTECTIONS = (
    "save_bonus", "advantage", "immunity", "reduction", "resistance", "geiger", "dosimeter",
)  # fmt: skip


class Gear(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    description: str = ""
    """It is in Markdown."""
    source: str = ""
    cells: bool = False
    """It runs on radioactive cells, and so stops inside a shield."""
    doses: int = 0
    """With none, it is worn or held, and never runs out."""
    suit: bool = False
    """Nobody wears two suits at once."""
    # While it is worn, or while a dose lasts.
    save_bonus: int = 0
    advantage: bool = False
    immunity: int = 0
    """It shuts out this many of the mildest levels, counting areas and sources apart."""
    reduction: int = 0
    resistance: int = 0
    """It is in percent."""
    geiger: bool = False
    dosimeter: bool = False
    lasts: str = ""
    # When it is used.
    levels: int = 0
    any_cause: bool = False
    cures: bool = False
    cure_delay: str = ""
    heals_damage: str = ""
    heals_drain: str = ""
    heals_creep: str = ""
    removes: str = ""
    """It is a number, dice, “half” or “all”."""
    purges: bool = False
    # If it is radioactive.
    strength: int = 0
    """This is its level, counting a ruleset's source levels from the mildest."""
    radius: int = 0
    """It is in feet. At 0 it reaches only its holder."""
    taken_in: Way | Literal[""] = ""
    """With this, it is harmless until a dose is used, and then exposes for as long as it lasts."""

    @property
    def is_artifact(self) -> bool:
        return bool(self.strength) and not self.taken_in

    @property
    def protects(self) -> bool:
        return any(getattr(self, name) for name in _PROTECTIONS)

    @property
    def treats(self) -> bool:
        """Returns whether using it on someone does anything under its mechanic."""
        own = (name for mechanic in all_mechanics() for name in mechanic.gear_fields)
        return self.purges or any(getattr(self, name) for name in own if name not in _PROTECTIONS)


class Item(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An item is gear that a character has."""

    key: str
    gear: Gear
    doses: int = 0
    worn: bool = True
    until: int | None = None
    """The last dose wears off then."""
    count: Annotated[int, Meta(ge=1)] = 1
    """They have this many, of gear that has no doses. Several protect no better than one."""
    known: Known = None
    """It matters only if the doses are tainted. Each artifact's source holds its own."""

    @property
    def in_effect(self) -> bool:
        return self.until is not None if self.gear.doses else self.worn

    @property
    def can_be_used(self) -> bool:
        return bool(self.doses) if self.gear.doses else self.gear.treats

    @property
    def can_be_worn(self) -> bool:
        return self.gear.protects and not self.gear.doses


def with_gear(test: Test, gear: Sequence[Gear]) -> Test:
    """Returns a radiation save with the benefit of what is worn or taken for it."""
    if not gear:
        return test
    return structs.replace(
        test,
        modifiers=(*test.modifiers, *((g.name, g.save_bonus) for g in gear if g.save_bonus)),
        advantages=(*test.advantages, *(g.name for g in gear if g.advantage)),
    )


def unread_gear_fields(mechanic: str) -> list[str]:
    """Returns the fields that only other mechanics read."""
    own = mechanic_named(mechanic).gear_fields
    declared = dict.fromkeys(name for one in all_mechanics() for name in one.gear_fields)
    return [name for name in declared if name not in own]


def gear_problems(gear: Gear, mechanic: str) -> Iterator[RuleError]:
    """Yields every reason why it could not be used, each with the field to blame."""
    for name, least, most in (
        ("doses", 0, 999),
        ("save_bonus", -50, 50),
        ("immunity", 0, 30),
        ("reduction", 0, LARGEST_CONSTANT),
        ("resistance", 0, 100),
        ("levels", 0, 6),
        ("strength", 0, 30),
        ("radius", 0, FARTHEST_REACH),
    ):
        if not least <= getattr(gear, name) <= most:
            yield RuleError(f"This can be {least} to {most}.", name)
    if gear.doses and gear.protects and not gear.lasts:
        yield RuleError("Say how long a dose lasts, such as “4 hours”.", "lasts")
    if gear.suit and (gear.doses or not gear.protects):
        yield RuleError("A suit is worn, so it needs some protection and no doses.", "suit")
    yield from _radioactivity_problems(gear)
    for name in unread_gear_fields(mechanic):
        if getattr(gear, name):
            yield RuleError(f"This does nothing under {mechanic} rules.", name)
    for name in ("lasts", "cure_delay", "heals_damage", "heals_drain", "heals_creep"):
        try:
            if text := getattr(gear, name):
                parse_dice(text) if name.startswith("heals") else parse_duration(text, HOUR)
        except RuleError as error:
            yield RuleError(str(error), name)
    yield from mechanic_named(mechanic).gear_problems(gear)


def _radioactivity_problems(gear: Gear) -> Iterator[RuleError]:
    if not gear.strength and (gear.radius or gear.taken_in):
        yield RuleError("Choose how radioactive it is.", "strength")
    if gear.taken_in and gear.radius:
        yield RuleError("A radioactive dose reaches only whoever takes it. Leave this 0.", "radius")
    if gear.taken_in and not gear.doses:
        yield RuleError(
            "Something that gets into the body is used up. Give it at least 1 dose.", "doses"
        )
    if gear.is_artifact and gear.doses:
        yield RuleError("Say how a dose gets into the body, or give it no doses.", "taken_in")
