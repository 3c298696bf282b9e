"""Writes and reads the adventure file that docs/data.md describes. Its field names are stored."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import IO, Annotated
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from msgspec import Meta, Struct, field

from campaigns.adventures.gathering import Gathering
from campaigns.adventures.services import check_size
from campaigns.archive import format
from campaigns.archive.checking import check_world, require
from campaigns.archive.reading import Archive, blaming
from campaigns.core.commit.transactions import fair_roll
from campaigns.maps import pictures
from campaigns.party.forms import LONGEST_NOTES
from rules.actions.adventures import AddAdventure, Adventure, Creature
from rules.actions.time import Wait
from rules.dice.cup import Cup
from rules.dice.save_numbers import BONUSES, HIGHEST_TARGET
from rules.dice.styles import D20, Style
from rules.engine import play as engine
from rules.engine.patch import difference
from rules.engine.state import CampaignState, World
from rules.errors import RuleError
from rules.importing.characters.draft import LABELS, RANGES
from rules.mechanics.registry import mechanic_of
from rules.ruleset import LONGEST_NAME, MOST_LEVELS, Level, Ruleset
from rules.units.clock import DAY, LONGEST_ACTION

RECORD = "adventure.json"
_RANGES = RANGES | {"save": (BONUSES[0], HIGHEST_TARGET)}
"""A save may be of any style."""
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]


class Origin(Struct, forbid_unknown_fields=True):
    """An origin is the ruleset that an adventure was written for, cut down for fitting."""

    name: Name
    mechanic: Name
    levels: Annotated[tuple[Level, ...], Meta(min_length=1, max_length=MOST_LEVELS)]
    saves: Style = D20
    """This says how its creatures' saves are rolled."""

    @classmethod
    def of(cls, rules: Ruleset) -> "Origin":
        levels = (Level(one.key, one.name, source=one.source) for one in rules.levels)
        return cls(rules.name, rules.mechanic, tuple(levels), mechanic_of(rules).save_style(rules))

    @property
    def rules(self) -> Ruleset:
        return Ruleset(self.name, self.mechanic, levels=self.levels)


class Contents(Struct, forbid_unknown_fields=True):
    origin: Origin = field(name="ruleset")
    adventure: Adventure
    notes: dict[format.Id, Annotated[str, Meta(max_length=LONGEST_NOTES)]] = {}
    pictures: frozenset[format.Id] = frozenset()
    """These maps have one."""


def picture_member(map_id: str) -> str:
    return f"pictures/{map_id}.webp"


def write(gathering: Gathering, target: IO[bytes]) -> None:
    """Raises RuleError, and writes nothing, if an import would refuse the file."""
    check_size(gathering.adventure)
    check_alone(gathering.adventure, gathering.scene.rules)
    origin = Origin.of(gathering.scene.rules)
    contents = Contents(origin, gathering.adventure, gathering.notes, frozenset(gathering.pictures))
    _check(contents)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        archive.writestr(format.MANIFEST, msgspec.json.encode(format.ADVENTURE.manifest))
        archive.writestr(RECORD, msgspec.json.encode(contents, order="deterministic"))
        for key, name in gathering.pictures.items():
            # The export's page and the import both name a picture that the disk has lost.
            with suppress(FileNotFoundError):
                archive.writestr(picture_member(key), pictures.path_of(name).read_bytes())


def blaming_the_record() -> AbstractContextManager[None]:
    return blaming(RECORD, format.ADVENTURE)


def read(archive: Archive) -> Contents:
    with blaming_the_record():
        contents = msgspec.convert(archive.record(RECORD), Contents)
        _check(contents)
    return contents


def _check(contents: Contents) -> None:
    for name in _names_in(contents):
        require(name.strip(), "Something has no name.")
        require(len(name) <= LONGEST_NAME, f"“{name:.40}…” is over {LONGEST_NAME} characters long.")
    for creature in contents.adventure.creatures:
        _check_numbers(creature)
    maps = {game_map.id for game_map in contents.adventure.maps}
    require(contents.pictures <= maps, "A picture is of a map that is missing.")


def check_alone(adventure: Adventure, rules: Ruleset) -> None:
    """Adds it to an empty campaign, checks that as an archive is checked, and plays a day."""
    empty = World(CampaignState())
    world = engine.play(empty, rules, AddAdventure(adventure, 0), Cup({}, fair_roll)).world
    check_world(world, difference(empty, world), rules)
    for zone in world.zones.values():
        carrier = world.characters.get(zone.carrier or "")
        if carrier and zone.artifact:
            held = {item.key for item in carrier.gear}
            require(zone.artifact.key in held, f"{carrier.name} does not have {zone.name}.")
    engine.play(world, rules, Wait(DAY), Cup({}, fair_roll))


def _names_in(contents: Contents) -> Iterator[str]:
    adventure = contents.adventure
    yield adventure.name
    yield from (level.name for level in contents.origin.levels)
    yield from (game_map.name for game_map in adventure.maps)
    yield from (zone.name for zone in adventure.zones)
    yield from (zone.artifact.gear.name for zone in adventure.zones if zone.artifact)
    yield from (door.name for doors in adventure.doors.values() for door in doors)
    for creature in adventure.creatures:
        yield creature.name
        yield creature.crowd or creature.name
        yield from (item.gear.name for item in creature.gear)
        if creature.attack:
            yield creature.attack.name


def _check_numbers(creature: Creature) -> None:
    for name, (least, most) in _RANGES.items():
        number = getattr(creature.stats, name, None)
        if number is not None and not least <= number <= most:
            raise RuleError(f"{creature.name}’s {LABELS[name]} can be {least} to {most:,}.")
    rounds = creature.attack.rounds if creature.attack and creature.attack.level else 1
    require(1 <= rounds <= LONGEST_ACTION, "A wound can last 1 round to 10 years.")
    require(all(item.doses >= 0 for item in creature.gear), "An item has fewer than 0 doses.")
