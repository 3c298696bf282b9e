"""A small campaign for each mechanic, played a little so that there is something to see."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle
from typing import Any

import msgspec
from django.db import transaction

from campaigns import models, pictures
from campaigns.models import Campaign, Ruleset, User, random_id
from campaigns.services import play
from campaigns.services.campaigns import create_campaign
from campaigns.services.gear import carried
from campaigns.services.maps import save_map
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.gear import GiveGear
from rules.actions.health import Hit
from rules.actions.places import Put, SaveZones
from rules.actions.roster import AddCharacter
from rules.actions.time import Group, SetClock, Spend
from rules.engine.state import StatBlock
from rules.space.places import Map, Place, Zone
from rules.units.clock import HOUR, MINUTE

Ids = list[str]


@dataclass(frozen=True)
class Example:
    name: str
    pitch: str
    picture: str
    """A static file."""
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
        "Ground Zero: Fortitude saves, Con damage and Creep.",
        "examples/ground-zero.webp",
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
        "d20 Modern for 5e: exhaustion and radiation damage.",
        "examples/d20-modern-5e.webp",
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
        "Wasteland rads: a count that adds up, for any game.",
        "examples/wasteland-rads.webp",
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
}


@transaction.atomic
def load_example(gm: User, ruleset: str, key: str = "") -> Campaign:
    example = EXAMPLES[ruleset]
    campaign = create_campaign(gm, example.name, Ruleset.objects.get(built_in=ruleset), key=key)
    ids, faces = [random_id() for _ in example.party], cycle(example.faces)
    opening: list[Action] = [SetClock(8 * HOUR), *map(AddCharacter, ids, example.party)]
    for action in opening:
        play.perform(Submission(campaign.pk, gm), action)
    _lay_out_map(Submission(campaign.pk, gm), ruleset, tuple(ids))
    counter = campaign.gear.get(geiger=True, built_in__isnull=False)
    kit = [(ids[0], campaign.gear.get(built_in=name)) for name in example.kit]
    for holder, gear in ((ids[1], counter), *kit):
        play.perform(Submission(campaign.pk, gm), GiveGear((holder,), gear.pk, carried(gear)))
    campaign.character_set.get(pk=ids[1]).spells.set(campaign.spells.filter(level__lte=5))
    for action in example.story(ids):
        play.perform(Submission(campaign.pk, gm, roller=lambda *_: next(faces)), action)
    return campaign


def _lay_out_map(owner: Submission, ruleset: str, party: tuple[str, ...]) -> None:
    def anew() -> Submission:
        return Submission(owner.campaign_id, owner.user)

    folder = files("campaigns") / "examples"
    plan: dict[str, Any] = msgspec.json.decode((folder / f"{ruleset}.json").read_bytes())
    drawn, start = plan["zones"], plan["start"]
    frame = {name: value for name, value in plan.items() if name in Map.__struct_fields__}
    notes = [zone.pop("notes") for zone in drawn]
    game_map = msgspec.convert(frame | {"id": random_id(), "shared": True}, Map)
    picture = f"{random_id()}.webp"
    pictures.path_of(picture).parent.mkdir(parents=True, exist_ok=True)
    pictures.path_of(picture).write_bytes((folder / f"{ruleset}.webp").read_bytes())
    save_map(anew(), game_map, picture=picture, aspect=game_map.height / game_map.width)
    zones = [msgspec.convert(z | {"id": random_id(), "map": game_map.id}, Zone) for z in drawn]
    play.perform(anew(), SaveZones(tuple(zones)))
    for zone, note in zip(zones, notes, strict=True):
        models.Zone.objects.filter(pk=zone.id).update(notes=note)
    play.perform(anew(), Put(party, Place(game_map.id, tuple(start))))
