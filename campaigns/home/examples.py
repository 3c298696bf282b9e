"""Small campaigns, played a little so that there is something to see."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle, pairwise
from typing import Any

import msgspec
from django.db import transaction

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.held_gear import carried
from campaigns.core.commit.store import Submission
from campaigns.home.services import create_campaign
from campaigns.maps import pictures, swaps
from campaigns.models import Campaign, Ruleset, User, random_id
from rules.actions import Action
from rules.actions.foes import Foes
from rules.actions.gear import GiveGear, PlantArtifact
from rules.actions.health import Hit
from rules.actions.monsters import AddMonsters, Aura
from rules.actions.places import Put, SaveMap, SaveZones
from rules.actions.roster import AddCharacter
from rules.actions.time import Group, SetClock, Spend, Wait
from rules.actions.walls import EditWalls
from rules.engine.state import Attack, StatBlock
from rules.space.places import Map, Place, Point, Zone
from rules.space.walls import Doors
from rules.units.clock import HOUR, MINUTE

Ids = list[str]


@dataclass(frozen=True)
class Example:
    name: str
    ruleset: str
    pitch: str
    party: tuple[StatBlock, ...]
    story: Callable[[Ids], list[Action]]
    faces: tuple[int, ...]
    """The story's dice, over and over."""
    kit: tuple[str, ...] = ()
    """The keys of built-in gear for the first character. The second has a Geiger counter."""


def _ashfall(ids: Ids) -> list[Action]:
    return [
        Spend((Group((ids[2],), 8, "high"),)),
        Spend((Group((ids[0], ids[1]), 12, "moderate"),)),
        Spend((Group(tuple(ids), 10 * HOUR),)),
    ]


def _meridian(ids: Ids) -> list[Action]:
    return [Spend((Group((ids[0], ids[1]), 12, "moderately-irradiated"),)), Hit((ids[2],), "14")]


def _saltpan(ids: Ids) -> list[Action]:
    return [
        Spend((Group(tuple(ids), 25 * MINUTE, "warm"),)),
        Spend((Group((ids[0], ids[2]), 14 * MINUTE, "hot"),)),
    ]


EXAMPLES = {
    "ground-zero": Example(
        "Ashfall Valley",
        "ground-zero",
        "Ground Zero: Fortitude saves, Con damage and Creep.",
        (
            StatBlock("Behzed", con=14, save=2, level=3, creep_threshold=5),
            StatBlock("Mira", con=13, save=4, level=3, creep_threshold=5),
            StatBlock("Old Tam", con=16, save=6, level=4, speed=25, creep_threshold=6),
            StatBlock("Unit 7", con=18, save=5, level=2, immune=True),
        ),
        _ashfall,
        faces=(2, 4, 5, 6, 4, 6, 3, 4, 3, 16, 4),
    ),
    "d20-modern-5e": Example(
        "Meridian Station",
        "d20-modern-5e",
        "d20 Modern for 5e: exhaustion and radiation damage.",
        (
            StatBlock("Steven", con=12, save=1, level=5, ac=14),
            StatBlock("Dr Okafor", con=13, save=4, level=9, ac=12, spell_dc=16, spell_attack=8),
            StatBlock("Brick", con=17, save=6, level=5, poison="resistant", advantage=True, ac=17),
        ),
        _meridian,
        faces=(1, 14, 3, 12),
    ),
    "wasteland-rads": Example(
        "Saltpan Junction",
        "wasteland-rads",
        "Wasteland rads: a count that adds up, for any game.",
        (
            StatBlock("Wren", con=12),
            StatBlock("Doc Halloran", con=11),
            StatBlock("Tin Jack", con=15, reduction=2),
            StatBlock("Moss", con=14, resistance=50),
        ),
        _saltpan,
        faces=(3, 5, 2, 6, 4, 1, 4),
        kit=("dosimeter", "blocker-tablets", "chelation-drip"),
    ),
    "reactor": Example(
        "Kestrel Deep",
        "d20-modern-5e",
        "Indoors, for 5e: a reactor behind doors, hot loot and a monster.",
        (
            StatBlock("Ines", con=14, save=5, level=6, ac=16),
            StatBlock("Father Pike", con=12, save=3, level=7, ac=13, spell_dc=15, spell_attack=7),
            StatBlock("Juno", con=13, save=1, level=6, ac=15),
        ),
        lambda ids: [Wait(2 * MINUTE)],
        faces=(10,),
        kit=("hazmat-suit", "purgative-exhaustion", "spring-water-exhaustion"),
    ),
}
"""By the name of their files, in this package's `examples` folder and in that of `static`."""


@transaction.atomic
def load_example(gm: User, name: str, key: str = "") -> Campaign:
    example = EXAMPLES[name]
    ruleset = Ruleset.objects.get(built_in=example.ruleset)
    campaign = create_campaign(gm, example.name, ruleset, key=key)
    ids, faces = [random_id() for _ in example.party], cycle(example.faces)
    opening: list[Action] = [SetClock(8 * HOUR), *map(AddCharacter, ids, example.party)]
    for action in opening:
        play.perform(Submission(campaign.pk, gm), action)
    _lay_out_map(Submission(campaign.pk, gm), name, tuple(ids))
    counter = campaign.gear.get(geiger=True, built_in__isnull=False)
    kit = [(ids[0], campaign.gear.get(built_in=item)) for item in example.kit]
    for holder, gear in ((ids[1], counter), *kit):
        play.perform(Submission(campaign.pk, gm), GiveGear((holder,), gear.pk, carried(gear)))
    campaign.character_set.get(pk=ids[1]).spells.set(campaign.spells.filter(level__lte=5))
    for action in example.story(ids):
        play.perform(Submission(campaign.pk, gm, roller=lambda *_: next(faces)), action)
    return campaign


def _lay_out_map(owner: Submission, example: str, party: tuple[str, ...]) -> None:
    def anew() -> Submission:
        return Submission(owner.campaign_id, owner.user)

    folder = files("campaigns") / "examples"
    plan: dict[str, Any] = msgspec.json.decode((folder / f"{example}.json").read_bytes())
    drawn, start = plan["zones"], plan["start"]
    frame = {name: value for name, value in plan.items() if name in Map.__struct_fields__}
    notes = [zone.pop("notes") for zone in drawn]
    game_map = msgspec.convert(frame | {"id": random_id(), "shared": True}, Map)
    picture = f"{random_id()}.webp"
    pictures.path_of(picture).parent.mkdir(parents=True, exist_ok=True)
    pictures.path_of(picture).write_bytes((folder / f"{example}.webp").read_bytes())
    entry, aspect = play.perform(anew(), SaveMap(game_map)), game_map.height / game_map.width
    swaps.trade(models.Swap(entry=entry, map_id=game_map.id, picture=picture, aspect=aspect))
    zones = [msgspec.convert(z | {"id": random_id(), "map": game_map.id}, Zone) for z in drawn]
    play.perform(anew(), SaveZones(tuple(zones)))
    for zone, note in zip(zones, notes, strict=True):
        models.Zone.objects.filter(pk=zone.id).update(notes=note)
    for action in _furnishings(plan, game_map):
        play.perform(anew(), action)
    play.perform(anew(), Put(party, Place(game_map.id, tuple(start))))


def _furnishings(plan: dict[str, Any], game_map: Map) -> Iterator[Action]:
    """Its walls, artifacts and monsters."""
    if lines := msgspec.convert(plan.get("walls", ()), list[list[Point]]):
        segments = tuple(segment for line in lines for segment in pairwise(line))
        yield EditWalls(game_map.id, segments, msgspec.convert(plan["doors"], Doors))
    for key, at in plan.get("artifacts", {}).items():
        row = models.Gear.objects.get(built_in=key)
        yield PlantArtifact(random_id(), row.pk, carried(row), Place(game_map.id, tuple(at)))
    for given in plan.get("monsters", ()):
        foes = Foes((random_id(),), msgspec.convert(given["stats"], StatBlock))
        aura, attack = (
            msgspec.convert(given["aura"], Aura),
            msgspec.convert(given["attack"], Attack),
        )
        yield AddMonsters(foes, aura, attack, Place(game_map.id, tuple(given["at"])))
