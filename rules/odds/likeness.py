"""Finds the characters who must fare alike, so that a forecast solves each case once."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import structs

from rules.actions import Action
from rules.actions.time import Spend, Wait, groups_of, with_groups
from rules.engine.character import Character
from rules.engine.state import World
from rules.odds.base import Odds

C = TypeVar("C", bound=Character)


def anonymous(character: C) -> C:
    """Returns them without what only tells them apart. The copy shares the rest."""
    stats = structs.replace(character.stats, name="", gms_own=False)
    return structs.replace(character, id="", order=0, crowd="", stats=stats)


def condition_of(character: Character) -> bytes:
    """Encodes all that bears on what an exposure does to them, wherever they meet it."""
    nowhere = structs.replace(anonymous(character), spot=None, walk=None, inside=[])
    return msgspec.msgpack.encode(nowhere)


def _involved(world: World) -> set[str]:
    """Returns those whom a zone or a spell names, for whom nobody else can stand in."""
    named = {zone.carrier for zone in world.zones.values()}
    for spell in world.campaign.spells:
        named |= {spell.caster, spell.target, *spell.covered}
    return {key for key in named if key in world.characters}


def stand_ins(cases: Iterable[tuple[str, Hashable]]) -> dict[str, str]:
    """Given each character's case, returns for each the first who has the same one."""
    first: dict[Hashable, str] = {}
    return {key: first.setdefault(case, key) for key, case in cases}


def lookalikes_among(world: World, who: Iterable[str], *, anywhere: bool = False) -> dict[str, str]:
    """Returns for each of them the first who is the same in all but name. With `anywhere`, it
    does not matter where they are."""
    involved = _involved(world)

    def case_of(character: Character) -> Hashable:
        if character.id in involved:
            return character.id
        if anywhere:
            return condition_of(character)
        return msgspec.msgpack.encode(anonymous(character))

    return stand_ins((key, case_of(world.characters[key])) for key in who)


def heroes_first(world: World, alike: Mapping[str, str]) -> list[str]:
    """Returns the stand-ins. Those of player characters have the first call on a budget."""
    in_turn = sorted(alike, key=lambda key: not world.characters[key].is_player_character)
    return list(dict.fromkeys(alike[key] for key in in_turn))


def alone(world: World, key: str) -> World:
    """Returns the world without those who can have no bearing on a stay of that character's."""
    # A walk that has yet to set out goes on beside a stay, and may keep the clock running.
    clock = world.campaign.clock
    held = {c.walk.ends: c.id for c in world.everyone if c.walk and c.walk.ordered == clock}
    return _with_only(world, {key, *held.values(), *_involved(world)})


def _with_only(world: World, kept: Collection[str]) -> World:
    characters = {key: one for key, one in world.characters.items() if key in kept}
    return structs.replace(world, characters=characters)


class Thinned(NamedTuple):
    """It is a world and an action in which one character stands in for all their lookalikes."""

    world: World
    action: Action
    stand_ins: dict[str, str]
    """Everyone has one, and most stand in for themselves."""

    def standing_in_for(self, who: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.stand_ins[key] for key in who))

    def for_everyone(self, found: dict[str, Odds], who: Collection[str]) -> dict[str, Odds]:
        """Gives each character the odds of their stand-in, with `who` before any bystanders."""
        pairs = ((key, self.stand_ins[key]) for key in (*who, *self.stand_ins))
        return {key: found[stand_in] for key, stand_in in pairs if stand_in in found}


def thinned(world: World, action: Action, who: Collection[str]) -> Thinned:
    """Leaves out the lookalikes. One stands in for another only if they also have the same part
    in the action, and `who` has both or neither."""
    if not isinstance(action, Spend | Wait):
        return Thinned(world, action, {key: key for key in world.characters})
    groups = [action.sleepers] if isinstance(action, Wait) else groups_of(action)
    asked = set(who)
    parts: dict[tuple[bool, tuple[int, ...]], list[str]] = {}
    for character in world.everyone:
        member_of = tuple(index for index, group in enumerate(groups) if character.id in group)
        parts.setdefault((character.id in asked, member_of), []).append(character.id)
    found: dict[str, str] = {}
    for (_, member_of), keys in parts.items():
        # A walk begins by gathering its group at the start.
        walks = isinstance(action, Spend) and any(action.groups[i].march for i in member_of)
        found |= lookalikes_among(world, keys, anywhere=walks)
    # An id that the world lacks stays, so that the action refuses it as it would in play.
    kept = [tuple(key for key in group if found.get(key, key) == key) for group in groups]
    if isinstance(action, Wait):
        action = structs.replace(action, sleepers=kept[0])
    else:
        action = with_groups(action, kept)
    in_order = {character.id: found[character.id] for character in world.everyone}
    return Thinned(_with_only(world, {*found.values(), *_involved(world)}), action, in_order)
