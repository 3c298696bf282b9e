"""A pack is spread out round its spot, and any monster can be copied."""

import math
from itertools import combinations, pairwise

import pytest
from msgspec import structs

from rules.actions.monsters import AddMonsters, Aura, CopyMonster, Foes
from rules.dice.cup import Cup
from rules.engine.character import Attack, StatBlock
from rules.engine.play import play
from rules.engine.state import CampaignState, World
from rules.homebrew.library import built_in
from rules.space.maps import Map, Spot
from rules.space.places import Place
from rules.space.walls import Door, Walls

RULES = built_in("ground-zero")
BITE = Attack("bite", 3, level="low", rounds=10)


def played(world, action):
    return play(world, RULES, action, Cup({}, lambda *_: 10)).world


def vault(grid=5):
    world = World(CampaignState(), maps={"m": Map("m", "Vault", 20 * grid, 20 * grid, grid)})
    world.put_place(Place("p", "Hall", "m", (80, 80), 6))
    return world


def with_ghouls(world, count, at=None, waits_at=None):
    foes = Foes(tuple(map(str, range(count))), StatBlock("Ghoul", immune=True, gms_own=True))
    return played(world, AddMonsters(foes, Aura("low", 10), BITE, at and Spot("m", at), waits_at))


def points(world):
    return [one.spot.at for one in world.with_offstage]


@pytest.mark.parametrize("grid", [5, 5280])
@pytest.mark.parametrize("at", [(50, 50), (0, 0)])
def test_a_pack_stands_apart_near_its_spot_and_on_the_map(grid, at):
    world = with_ghouls(vault(grid), 9, at)
    assert points(world)[0] == at
    assert min(math.dist(*pair) for pair in combinations(points(world), 2)) == 5
    assert all(math.dist(at, one) < 15 and world.maps["m"].holds(one) for one in points(world))


def test_a_pack_keeps_to_its_room_however_small():
    world = vault()
    corners = [(45, 45), (55, 45), (55, 55), (45, 55)]
    world.walls["m"] = Walls(pairwise(corners))
    world.doors["m"] = (Door("Door", (corners[-1], corners[0]), "open"),)
    found = points(with_ghouls(world, 20, (50, 50)))
    assert len(set(found)) == 20
    assert all(45 < x < 55 and 45 < y < 55 for x, y in found)


def test_a_waiting_pack_is_within_its_place_and_leaves_the_pin_clear():
    world = with_ghouls(vault(), 8, waits_at="p")
    assert len({(80, 80), *points(world)}) == 9
    assert all(world.places["p"].holds(one.spot) for one in world.offstage)


def test_a_copy_is_a_fresh_monster_beside_the_original():
    world = with_ghouls(vault(), 2, (20, 20))
    world.characters["1"].dead = True
    world = played(world, CopyMonster("1", "Ghoul 2", ("c",)))
    copy = world.characters["c"]
    assert (copy.name, copy.attack, copy.active) == ("Ghoul 3", BITE, True)
    assert structs.replace(copy.stats, name="Ghoul 2") == world.characters["1"].stats
    assert (world.aura("c").name, world.aura("c").radius) == ("Ghoul 3", 10)
    assert len(set(points(world))) == 3
