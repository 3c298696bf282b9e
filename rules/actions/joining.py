"""Someone who comes while time is stopped can join in what the party is doing."""

import math

from msgspec import structs

from rules.actions import Action
from rules.engine.game import Game
from rules.engine.state import Character, World
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError

SAME_SPOT = 1
"""Tokens this many feet apart still stand together."""


class JoinIn(Action, tag="join-in", frozen=True):
    """Has them do as the target does for the time left. A walk takes their tokens along."""

    who: tuple[str, ...]
    target: str

    def run(self, game: Game) -> None:
        (leader,) = game.able([self.target])
        if not leader.plan:
            raise RuleError(f"{leader.name} has no rest, stay or walk left to join.")
        for character in game.able(self.who):
            if character.plan:
                raise RuleError(f"{character.name} already has something to do.")
            _do_as(character, leader)
        settle_the_clear(game)


def rejoin(game: Game, character: Character) -> None:
    """Has someone who was dead, away or unknown join in, unless the GM must decide.
    The GM must if the party is split, or if it would put them in a stay or move their token."""
    groups = busy_groups(game.world)
    if len(groups) != 1 or character.foe or character.plan or not character.active:
        return
    others = (one for one in game.active if one.is_player_character and one is not character)
    leader = groups[0][0]
    if leader.stay or not all(other.plan for other in others):
        return
    if not leader.walk or _stand_together(character, leader, game.clock):
        _do_as(character, leader)


def busy_groups(world: World) -> list[list[Character]]:
    """Returns those of the party who have a plan, grouped by what they are doing."""
    groups: list[list[Character]] = []
    for character in world.party:
        if not (character.active and character.plan):
            continue
        group = next((one for one in groups if _do_the_same(one[0], character)), None)
        if group:
            group.append(character)
        else:
            groups.append([character])
    return groups


def _do_the_same(one: Character, other: Character) -> bool:
    walk_alike = one.walk.is_shared_with(other.walk) if one.walk else not other.walk
    return walk_alike and (one.rest, one.stay) == (other.rest, other.stay)


def _stand_together(one: Character, other: Character, clock: int) -> bool:
    here = one.position(clock)
    there = other.position(clock)
    if not here or not there or here.map != there.map:
        return False
    return math.dist(here.at, there.at) <= SAME_SPOT


def _do_as(character: Character, leader: Character) -> None:
    if leader.walk:
        character.place = leader.place
        character.inside = []
        character.walk = structs.replace(leader.walk)
    if leader.rest:
        character.rest = structs.replace(leader.rest)
    if leader.stay:
        character.stay = structs.replace(leader.stay)
