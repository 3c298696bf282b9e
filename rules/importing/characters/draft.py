"""A reader builds a character up as a draft, by the rules of 5e, with each value's working."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.dice.save_numbers import BONUSES

LONGEST_QUOTE = 60
LONGEST_NOTE = 400
_UNPRINTABLE = ("Cc", "Cf", "Cs")
# Persian, Indian scripts and emoji are spelled with these.
_JOINERS = "\u200c\u200d"

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
FEET_IN_A_METRE = 5 / 1.5
"""Metric rulebooks count a 5-foot square as 1.5 metres."""
_MISSING = {
    "con": "The file gives no Constitution score.",
    "save": "The save cannot be worked out without a Constitution score.",
    "speed": "The file gives no walking speed.",
    "level": "The file gives no class levels.",
}
PROFICIENCY_ASSUMED = "The file gives no level, so the proficiency bonus of level 1 was taken."

EXHAUSTION = "exhaustion"
LONGEST_NAME = 40
RANGES = {
    "con": (1, 99),
    "save": BONUSES,
    "level": (1, 40),
    "speed": (0, 1000),
    "ac": (1, 60),
    "spell_dc": (1, 60),
    "spell_attack": (-20, 50),
    "creep_threshold": (1, 999),
    "treat_bonus": (-20, 60),
    "treat_ranks": (0, 40),
    "limit": (1, 99_999),
    "reduction": (0, 9999),
    "resistance": (0, 100),
    EXHAUSTION: (0, 6),
}
"""These are the same as in the form that adds a character."""
SIGNED = ("save", "spell_attack", "treat_bonus")
LABELS = {
    "name": "Name",
    "con": "Con",
    "save": "Save",
    "level": "Level",
    "speed": "Speed",
    "poison": "Poison damage",
    "advantage": "Advantage",
    EXHAUSTION: "Exhaustion",
    "tireless": "Immune to exhaustion",
    "ac": "AC",
    "spell_dc": "Spell save DC",
    "spell_attack": "Spell attack",
    "immune": "Immune to radiation",
    "creep_threshold": "Creep threshold",
    "treat_bonus": "Treat Injury bonus",
    "treat_ranks": "Treat Injury ranks",
    "limit": "Limit",
    "reduction": "Reduction",
    "resistance": "Resistance",
    "gms_own": "NPC",
}


@dataclass(frozen=True)
class FoundCharacter:
    name: str
    values: dict[str, int | str | bool]
    """This holds only what the file gives, by the fields of `StatBlock` and by “exhaustion”."""
    workings: dict[str, str]
    """These tell how a value came about, such as “+5 = Con +2, proficiency +3”."""
    doubts: dict[str, str]
    """These tell what could not be worked out, keyed like `values` or by “name”."""
    count: int = 1
    """More than one makes a crowd."""
    source: str = ""
    advantage_against_poison: bool = True
    """If this is false, “advantage” is against radiation."""


def cleaned(text: str) -> str:
    """Returns one line, without control characters or runs of white space."""
    spaced = " ".join(text[:1000].split())
    kept = (c for c in spaced if c in _JOINERS or unicodedata.category(c) not in _UNPRINTABLE)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def shortened(text: str, longest: int = LONGEST_QUOTE) -> str:
    """Returns a file's own words, made fit to show."""
    text = cleaned(text)
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


@dataclass
class Sum:
    """A sum is a number with the steps that led to it, and what had to be left out."""

    total: float = 0
    steps: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def start(self, label: str, amount: float) -> "Sum":
        """Sets the total, and drops the earlier steps."""
        self.total = amount
        self.steps = [f"{label} {plain_number(amount)}"]
        return self

    def add(self, label: str, amount: float, *, even_zero: bool = False) -> "Sum":
        if amount or even_zero:
            self.total += amount
            self.steps.append(f"{label} {signed(amount)}")
        return self

    def multiply(self, label: str, factor: float) -> None:
        if factor != 1:
            self.total *= factor
            self.steps.append(f"{label} ×{plain_number(factor)}")

    def raise_to(self, label: str, least: float) -> None:
        if least > self.total:
            self.total = least
            self.steps.append(f"raised to {plain_number(least)} by {label}")

    def lower_to(self, label: str, most: float) -> None:
        if most < self.total:
            self.total = most
            self.steps.append(f"held to {plain_number(most)} by {label}")

    def include(self, other: "Sum") -> "Sum":
        self.total += other.total
        self.steps += other.steps
        self.doubts += other.doubts
        return self

    @property
    def whole(self) -> int:
        """Rounds down, as the game does. A total that has run away counts as 0."""
        return math.floor(round(self.total, 6)) if abs(self.total) < 1e9 else 0


class Draft:
    def __init__(self, ranges: Mapping[str, tuple[int, int]] = RANGES) -> None:
        self._ranges = ranges
        self.values: dict[str, int | str | bool] = {}
        self.workings: dict[str, str] = {}
        self.doubts: dict[str, str] = {}

    def give(self, key: str, value: int | str | bool, working: str = "") -> None:
        """Sets a value, or flags it instead if it is a number out of range."""
        if key in self._ranges and isinstance(value, int):
            low, high = self._ranges[key]
            if not low <= value <= high:
                span = f"{plain_number(low)} to {high:,}"
                self.doubt(key, f"The file gives {written(key, value)}, which is outside {span}.")
                return
        self.values[key] = value
        if working:
            self.workings[key] = shortened(working, LONGEST_NOTE)

    def give_sum(self, key: str, found: Sum) -> None:
        if abs(found.total) < 1e9:
            self.give(key, found.whole, f"{written(key, found.whole)} = {', '.join(found.steps)}")
        else:
            self.doubt(key, "The file gives a number that is far too large.")
        self.doubt(key, *found.doubts)

    def give_needed(self, key: str, found: Sum | None) -> None:
        """Gives a number that every character needs, or says that the file lacks it."""
        if found:
            self.give_sum(key, found)
        else:
            self.doubt(key, _MISSING[key])

    def give_poison(self, sources: Mapping[str, str]) -> None:
        """Sets poison damage from what makes them “immune”, “resistant” or “vulnerable”."""
        if "immune" not in sources and {"resistant", "vulnerable"} <= set(sources):
            self.give("poison", "normal", "normal, since resistance and vulnerability cancel")
            return
        for kind in ("immune", "resistant", "vulnerable"):
            if kind in sources:
                self.give("poison", kind, f"{kind}, from {sources[kind]}")
                return
        self.give("poison", "normal")

    def give_exhaustion_immunity(self, source: str) -> None:
        """Sets the immunity from what gives it, which is empty if nothing does."""
        self.give("tireless", bool(source), source and f"yes, from {source}")

    def give_advantage(self, source: str, wording: str = "") -> None:
        """Sets advantage, with a doubt if the source's `wording` is only about being poisoned."""
        self.give("advantage", True, f"yes, from {source}")
        if "poisoned" in wording.lower() and not re.search(r"\bpoisons?\b", wording.lower()):
            self.doubt(
                "advantage",
                f"The advantage from {source} is against being poisoned, "
                "which was taken to cover all saves against poison.",
            )

    def doubt(self, key: str, *sentences: str) -> None:
        """Adds to what is already said against a value."""
        for sentence in sentences:
            earlier = self.doubts.get(key, "")
            if sentence not in earlier and len(earlier) < LONGEST_NOTE:
                self.doubts[key] = f"{earlier} {sentence}".lstrip()

    def finish(self, name: str, source: str, count: int = 1) -> FoundCharacter:
        name = cleaned(name)
        if not name:
            name = "Unnamed"
            self.doubt("name", "The file gives no name.")
        elif len(name) > LONGEST_NAME:
            name = name[:LONGEST_NAME].rstrip()
            self.doubt("name", f"The name was cut to {LONGEST_NAME} characters.")
        if self.values.get("tireless") and (levels := self.values.get(EXHAUSTION)):
            self.give(EXHAUSTION, 0)
            self.doubt(EXHAUSTION, f"Exhaustion {levels} is left out, because they are immune.")
        return FoundCharacter(name, self.values, self.workings, self.doubts, count, source)


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def proficiency_at(level: int) -> int:
    """Returns the proficiency bonus for a level or a challenge rating."""
    return 2 + (max(level, 1) - 1) // 4


def spell_dc_and_attack(ability: str, modifier: int, proficiency: int) -> tuple[Sum, Sum]:
    attack = Sum().add(ability.title(), modifier, even_zero=True).add("proficiency", proficiency)
    return Sum().start("base", 8).include(attack), attack


def plain_number(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−")


def written(field: str, value: float | str | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return signed(value) if field in SIGNED else plain_number(value)
