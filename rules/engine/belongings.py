"""Characters receive and wear gear. An artifact is also a source, which goes where it does."""

import hashlib
from itertools import count

from rules.engine.game import Game
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.gear import Gear, Item
from rules.space.places import Artifact, Zone

MOST_ITEMS = 50


def lying_artifact(source: Zone) -> Artifact:
    """Returns what there is to pick up, and refuses if somebody already has it."""
    if not source.artifact or source.carrier:
        raise RuleError(f"{source.name} is no longer lying there.")
    return source.artifact


def receive(character: Character, key: str, gear: Gear) -> Item:
    """Gives them one more. For gear that has doses, it returns the item to add those to."""
    if item := next((item for item in character.gear if item.key == key), None):
        if not gear.doses:
            item.count += 1
        return item
    if len(character.gear) >= MOST_ITEMS:
        raise RuleError(f"A character can carry at most {MOST_ITEMS} kinds of gear.")
    character.gear.append(Item(key, gear))
    wear_best_suit(character)
    return character.gear[-1]


def wear_best_suit(character: Character) -> None:
    """Stows all but the most protective of the suits that they have on."""
    if suits := [item for item in character.gear if item.gear.suit and item.worn]:
        put_on(character, max(suits, key=_protection_of))


def put_on(character: Character, item: Item) -> None:
    """Equips the item. A suit takes the place of any other."""
    for other in character.gear:
        if item.gear.suit and other.gear.suit:
            other.worn = False
    item.worn = True


def _protection_of(item: Item) -> tuple[int, ...]:
    gear = item.gear
    return gear.immunity, gear.resistance, gear.reduction, gear.save_bonus, gear.advantage


def source_for(game: Game, zone_id: str, key: str, gear: Gear) -> Zone:
    """Returns an artifact's source, which is nowhere yet."""
    level = game.rules.source_level(gear.strength).key
    artifact = Artifact(key, gear)
    return Zone(zone_id, gear.name, "source", level, radius=gear.radius, artifact=artifact)


def unused_zone_id(world: World, owner: str, purpose: str) -> str:
    """Makes an id from a character's, so that a replay gives it again, and no other game does."""
    seeds = (f"{owner} {purpose} {number}".encode() for number in count())
    ids = (hashlib.blake2b(seed, digest_size=8).hexdigest() for seed in seeds)
    return next(key for key in ids if key not in world.zones)
