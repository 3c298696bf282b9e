"""An adventure is some maps with all that is prepared on them. One action adds it to a game."""

from collections.abc import Iterable, Iterator
from itertools import count

from msgspec import Struct, field, structs

from rules.actions import Action
from rules.actions.gear import MOST_ITEMS
from rules.actions.maps import Put, SaveMap, add_zone
from rules.actions.monsters import MOST_FOES
from rules.actions.places import check_place
from rules.actions.roster import MOST_CHARACTERS
from rules.actions.walls import check_walls
from rules.engine.character import Attack, StatBlock
from rules.engine.damage import checked_hits
from rules.engine.game import Game
from rules.engine.numbering import stem_of
from rules.engine.state import World
from rules.errors import RuleError
from rules.gear import Item
from rules.importing.characters import draft
from rules.space.maps import Map, Spot, Zone
from rules.space.places import Place
from rules.space.walking import check_points
from rules.space.walls import Doors, Segment, Walls

LONGEST_MAP_NAME = 60


class Creature(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A creature is a monster or an NPC, unharmed, who waits offstage."""

    id: str
    stats: StatBlock
    spot: Spot
    waits_at: str | None = None
    """With no place, it waits until the GM brings it on."""
    foe: bool = False
    crowd: str = ""
    attack: Attack | None = None
    gear: tuple[Item, ...] = ()

    @property
    def name(self) -> str:
        return self.stats.name


class Adventure(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An adventure counts its times in rounds from its beginning, and names only its own ids."""

    name: str
    maps: tuple[Map, ...]
    zones: tuple[Zone, ...] = ()
    """Auras and artifacts are among them. A place's shelter is not, since the place brings that."""
    walls: dict[str, tuple[Segment, ...]] = {}
    doors: dict[str, Doors] = {}
    places: tuple[Place, ...] = ()
    creatures: tuple[Creature, ...] = ()

    @property
    def ids(self) -> list[str]:
        maps = [game_map.id for game_map in self.maps]
        zones = [zone.id for zone in self.zones]
        places = [place.id for place in self.places]
        return maps + zones + places + [creature.id for creature in self.creatures]


class AddAdventure(Action, tag="add-adventure", frozen=True, omit_defaults=True):
    """Adds an adventure, with none of it shown to the players until the party is on it."""

    adventure: Adventure
    begins: int
    """Its times count from this one."""
    original: str | None = field(default=None, name="map")
    """If the adventure is a copy of one of the campaign's own maps, this is that map."""
    seed: str = ""
    """If Radsite made the adventure, it did so from this."""
    put: Put | None = None
    """This starts the party in it. Without that, no die is ever rolled."""

    def run(self, game: Game) -> None:
        _check_ids(self.adventure, game.world)
        adventure = named_apart(unplayed(self.adventure), game.world)
        for game_map in adventure.maps:
            SaveMap(game_map).run(game)
            _add_walls(game.world, adventure, game_map.id)
        _add_places(game, adventure.places)
        _add_creatures(game, adventure.creatures)
        for zone in adventure.zones:
            add_zone(game, zone.shifted(self.begins))
        if self.put:
            self.put.run(game)


def unplayed(adventure: Adventure) -> Adventure:
    """Returns it as it is before any party has come."""
    return structs.replace(
        adventure,
        maps=tuple(map(_unseen, adventure.maps)),
        zones=tuple(map(_untested, adventure.zones)),
        places=tuple(map(_unvisited, adventure.places)),
        creatures=tuple(map(_undosed, adventure.creatures)),
    )


def _unseen(game_map: Map) -> Map:
    return structs.replace(game_map, shared=False, shared_on_arrival=game_map.is_for_players)


def _untested(zone: Zone) -> Zone:
    if not zone.artifact:
        return zone
    return structs.replace(zone, artifact=structs.replace(zone.artifact, known=False), revealed="")


def _unvisited(place: Place) -> Place:
    untested = tuple(structs.replace(one, tested=False) for one in place.provisions)
    return structs.replace(place, visited=False, provisions=untested)


def _undosed(creature: Creature) -> Creature:
    left = (item for item in creature.gear if item.doses or not item.gear.doses)
    gear = (
        structs.replace(item, until=None, known=False if item.gear.taken_in else None)
        for item in left
    )
    return structs.replace(creature, gear=tuple(gear))


def named_apart(adventure: Adventure, world: World) -> Adventure:
    """Returns it with a number on each map, creature and crowd whose name the world has."""
    map_names = _apart(
        [game_map.name for game_map in adventure.maps],
        (game_map.name for game_map in world.maps.values()),
        LONGEST_MAP_NAME,
    )
    maps = zip(adventure.maps, map_names, strict=True)
    crowded = list(_in_own_crowds(adventure.creatures, world))
    names = _apart(
        [creature.name for creature in crowded],
        (character.name for character in world.characters.values()),
        draft.LONGEST_NAME,
    )
    creatures = tuple(map(_called, crowded, names))
    old = {creature.id: creature.name for creature in adventure.creatures}
    new = {creature.id: creature.name for creature in creatures}
    return structs.replace(
        adventure,
        maps=tuple(structs.replace(game_map, name=name) for game_map, name in maps),
        creatures=creatures,
        zones=tuple(
            structs.replace(zone, name=new[zone.carrier])
            if zone.carrier and zone.name == old.get(zone.carrier)
            else zone
            for zone in adventure.zones
        ),
    )


def _apart(names: list[str], others: Iterable[str], longest: int) -> Iterator[str]:
    """Yields each name or, if that is taken, the first of “X 2”, “X 3”… that is free."""
    taken = {name.casefold() for name in others}
    wanted = {name.casefold() for name in names}
    for name in names:
        free = name
        endings = (f" {number}" for number in count(2))
        while free.casefold() in taken or (free != name and free.casefold() in wanted):
            ending = next(endings)
            free = stem_of(name)[: longest - len(ending)] + ending
        taken.add(free.casefold())
        yield free


def _in_own_crowds(creatures: Iterable[Creature], world: World) -> Iterator[Creature]:
    """Yields each, with a crowd that would merge with one of the world's renamed “X (2)”."""
    taken = {one.crowd.casefold() for one in world.characters.values() if one.crowd}
    for creature in creatures:
        if creature.crowd.casefold() not in taken:
            yield creature
            continue
        crowds = (f"{creature.crowd} ({number})" for number in count(2))
        crowd = next(name for name in crowds if name.casefold() not in taken)
        name = creature.name.replace(creature.crowd, crowd, 1)
        is_short = len(name) <= draft.LONGEST_NAME
        yield structs.replace(_called(creature, name) if is_short else creature, crowd=crowd)


def _called(creature: Creature, name: str) -> Creature:
    return structs.replace(creature, stats=structs.replace(creature.stats, name=name))


def _check_ids(adventure: Adventure, world: World) -> None:
    ids = set(adventure.ids)
    used = {*world.maps, *world.zones, *world.places, *world.characters}
    if len(ids) < len(adventure.ids) or ids & used:
        raise RuleError("Two things have the same id.")
    maps = {game_map.id for game_map in adventure.maps}
    named = {*adventure.walls, *adventure.doors, *(place.map for place in adventure.places)}
    named |= {creature.spot.map for creature in adventure.creatures}
    named |= {zone.map or "" for zone in adventure.zones if not zone.carrier}
    if not maps or not named <= maps:
        raise RuleError("Something is on a map that the adventure does not have.")
    places = {None, *(place.id for place in adventure.places)}
    targets = {place.link.target for place in adventure.places if place.link}
    if not targets | {creature.waits_at for creature in adventure.creatures} <= places:
        raise RuleError("It names a place that the adventure does not have.")
    creatures = {None, *(creature.id for creature in adventure.creatures)}
    if not {zone.carrier for zone in adventure.zones} <= creatures:
        raise RuleError("A source is carried by somebody whom the adventure does not have.")


def _add_walls(world: World, adventure: Adventure, map_id: str) -> None:
    walls = Walls(adventure.walls.get(map_id, ()))
    doors = adventure.doors.get(map_id, ())
    check_walls(walls, doors)
    if walls:
        world.walls[map_id] = walls
    if doors:
        world.doors[map_id] = doors


def _add_places(game: Game, places: tuple[Place, ...]) -> None:
    # A link is checked against its other end, so all of them go in first.
    game.world.places.update({place.id: place for place in places})
    for place in places:
        check_place(game.world, game.rules, place)
        if place.shelter:
            add_zone(game, place.as_shelter)


def _add_creatures(game: Game, creatures: tuple[Creature, ...]) -> None:
    here = game.world.characters.values()
    foes = sum(one.foe for one in here) + sum(one.foe for one in creatures)
    if foes > MOST_FOES:
        raise RuleError(f"A campaign holds at most {MOST_FOES} monsters.")
    if len(here) + len(creatures) - foes > MOST_CHARACTERS:
        raise RuleError(f"A campaign holds at most {MOST_CHARACTERS} characters.")
    first = max((character.order + 1 for character in here), default=0)
    for order, creature in enumerate(creatures, first):
        _check_creature(game, creature)
        character = game.mechanic.new_character(creature.id, order, creature.stats)
        character.presence = "offstage"
        character.frozen_at = game.clock
        character.spot = creature.spot
        character.waits_at = creature.waits_at
        character.foe = creature.foe
        character.crowd = creature.crowd
        character.attack = creature.attack
        character.gear = list(map(structs.replace, creature.gear))
        game.world.characters[creature.id] = character


def _check_creature(game: Game, creature: Creature) -> None:
    if not creature.foe and not creature.stats.gms_own:
        raise RuleError(f"{creature.name} is not an NPC or a monster.")
    if len(creature.gear) > MOST_ITEMS:
        raise RuleError(f"A character can carry at most {MOST_ITEMS} kinds of gear.")
    check_points([creature.spot.at], "at")
    if creature.attack and creature.attack.level:
        game.check_level(creature.attack.level)
    if creature.attack and creature.attack.damage:
        checked_hits(game)
