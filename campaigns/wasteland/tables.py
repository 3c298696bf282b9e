"""Reads the tables of names and places, which are kept as data.

Each setting needs a shelter, tainted water, loot, a monster and a plain place.
"""

from importlib.resources import files
from random import Random
from string import Template
from typing import Literal

import msgspec

_FOLDER = files("campaigns.wasteland") / "data"


class _Names(msgspec.Struct, forbid_unknown_fields=True):
    parts: dict[str, list[str]]
    patterns: dict[str, list[str]]
    """Each `$word` in a pattern stands for one of those parts."""


class Loot(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    description: str


class Monster(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    con: int
    save: int
    ac: int
    attack: str
    bonus: int


class Sketch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A sketch is a place that is on no map yet."""

    name: str
    text: str
    notes: str
    setting: str = ""
    """Its text is true only on this kind of ground."""
    shelter: bool = False
    water: Literal["", "clean", "tainted"] = ""
    loot: Loot | None = None
    monster: Monster | None = None

    @property
    def role(self) -> str:
        has = {
            "shelter": self.shelter,
            "taint": self.water == "tainted",
            "loot": self.loot,
            "monster": self.monster,
        }
        return next((role for role, thing in has.items() if thing), "plain")


class _Sketches(msgspec.Struct, forbid_unknown_fields=True):
    starts: list[Sketch]
    goals: list[Sketch]
    others: list[Sketch]


_NAMES = msgspec.json.decode((_FOLDER / "names.json").read_bytes(), type=_Names)
SKETCHES = msgspec.json.decode((_FOLDER / "places.json").read_bytes(), type=_Sketches)


class Namer:
    """Names the things on one map, and uses no word for two of them."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._left = {key: chance.sample(words, len(words)) for key, words in _NAMES.parts.items()}

    def name(self, kind: str) -> str:
        pattern = Template(self._chance.choice(_NAMES.patterns[kind]))
        return pattern.substitute({key: self._left[key].pop() for key in pattern.get_identifiers()})
