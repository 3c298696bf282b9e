"""Telling of a crowd's members as one."""

from collections.abc import Iterable, Sequence

from rules.engine.state import Character
from rules.units.words import listed


def gathered(characters: Iterable[Character]) -> list[list[Character]]:
    """Puts each in a group alone, but a crowd's members together, in the place of the first."""
    groups: dict[tuple[str, str], list[Character]] = {}
    for character in characters:
        key = ("crowd", character.crowd) if character.crowd else ("one", character.id)
        groups.setdefault(key, []).append(character)
    return list(groups.values())


def name_of(group: Sequence[Character]) -> str:
    """Returns “Drover × 12”, or the name of one who is alone."""
    return group[0].name if len(group) == 1 else f"{group[0].crowd} × {len(group)}"


def names_of(characters: Iterable[Character]) -> list[str]:
    return [name_of(group) for group in gathered(characters)]


def named(characters: Iterable[Character]) -> str:
    """Returns a list such as “Mira, Old Tam and Drover × 12”."""
    return listed(names_of(characters))
