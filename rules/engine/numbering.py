"""Numbers packs and crowds, so that no name on stage tells of those who have yet to come on."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from msgspec import structs

from rules.engine.character import Character
from rules.engine.state import World

_HIGHEST_NUMBER = 999


def stem_of(name: str) -> str:
    """Returns the name that a monster shares with the rest of its pack."""
    return re.sub(r"(?<=\S) [0-9]+$", "", name)


def unmet(world: World, crowd: str = "") -> list[Character]:
    """Returns the members of a crowd, or else the monsters, who have never been on stage."""
    waiting = (one for one in world.offstage if not one.was_on_stage)
    return [one for one in waiting if (one.crowd == crowd if crowd else one.foe)]


def unused_names(others: Iterable[Character], names: Iterable[str]) -> Iterator[str]:
    taken = {character.name.casefold() for character in others}
    return (name for name in names if name.casefold() not in taken)


def make_way(world: World, yielding: list[Character], names: list[str]) -> None:
    """Gives the next free number to each of those who has one of these names."""
    wanted = {name.casefold() for name in names}
    for one in yielding:
        if one.name.casefold() in wanted:
            numbered = (f"{stem_of(one.name)} {number}" for number in count(2))
            free = unused_names(world.with_offstage, numbered)
            _rename(world, one, next(name for name in free if name.casefold() not in wanted))


def take_lowest_number(world: World, character: Character) -> None:
    """Has one who is about to come on swap names with the first of its kind who waits elsewhere.

    A number that does not follow another's, as in “Subject 12”, is part of the name."""
    kin = unmet(world, character.crowd)
    stem = stem_of(character.name)
    number = character.name.removeprefix(stem)
    if character not in kin or not number or int(number) > _HIGHEST_NUMBER:
        return
    lower = [f"{stem} {n}" for n in range(1, int(number))]
    if lower[1:] and any(unused_names(world.with_offstage, lower[-1:])):
        return
    elsewhere = {one.name: one for one in kin if one.waits_at != character.waits_at}
    if name := next((name for name in (stem, *lower) if name in elsewhere), None):
        _rename(world, elsewhere[name], character.name)
        _rename(world, character, name)


def _rename(world: World, character: Character, name: str) -> None:
    aura = world.aura(character.id)
    if aura and aura.name == character.name:
        world.zones[aura.id] = structs.replace(aura, name=name)
    character.stats = structs.replace(character.stats, name=name)
