"""Reads the tables of names and places, which are kept as data."""

from importlib.resources import files
from random import Random
from string import Template

import msgspec

_FOLDER = files("campaigns.wasteland") / "data"


class _Names(msgspec.Struct, forbid_unknown_fields=True):
    parts: dict[str, list[str]]
    patterns: dict[str, list[str]]
    """Each `$word` in a pattern stands for one of those parts."""


_NAMES = msgspec.json.decode((_FOLDER / "names.json").read_bytes(), type=_Names)


class Namer:
    """Names the things on one map, and uses no word for two of them."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._left = {key: chance.sample(words, len(words)) for key, words in _NAMES.parts.items()}

    def name(self, kind: str) -> str:
        pattern = Template(self._chance.choice(_NAMES.patterns[kind]))
        return pattern.substitute({key: self._left[key].pop() for key in pattern.get_identifiers()})
