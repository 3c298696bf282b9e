"""This starts a campaign: an empty one, or an example that has been played a little."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from itertools import cycle, pairwise
from string import Template
from typing import Any

import msgspec
from django.db import transaction

from campaigns import models
from campaigns.adventures.services import keep_adventure
from campaigns.archive.drafts import Builder, build_once
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried
from campaigns.core.commit.transactions import Submission, keep_receipt
from campaigns.homebrew.catalogue.services import tick_defaults
from campaigns.maps import pictures
from campaigns.models import Campaign, Membership, Ruleset, User, random_id
from campaigns.models.campaigns import seeing_draft
from rules.actions import Action
from rules.actions.adventures import Adventure, Creature
from rules.actions.gear import GiveGear, PlantArtifact
from rules.actions.maps import Put
from rules.actions.registry import load_action
from rules.actions.roster import AddCharacter
from rules.engine.character import StatBlock
from rules.space.maps import Map, Point, Spot, Zone
from rules.space.places import Place
from rules.space.walls import Doors
from rules.units.clock import FIRST_MORNING

FOLDER = files("campaigns.home") / "data"
OVERLAND = random_id()
"""An example names its overland map by this id, until the adventure is kept under fresh ones."""


class Example(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    ruleset: str
    pitch: str
    party: dict[str, StatBlock]
    map: Map
    start: Point
    zones: list[dict[str, Any]]
    story: list[object]
    """These are actions in their stored form, whose dice show `faces`, over and over."""
    faces: list[int]
    kit: tuple[str, ...] = ()
    """The first character has this built-in gear. The second has a Geiger counter."""
    walls: tuple[list[Point], ...] = ()
    doors: Doors = ()
    artifacts: dict[str, Point] = msgspec.field(default_factory=dict)
    places: tuple[Place, ...] = ()
    creatures: tuple[Creature, ...] = ()
    overland: str = ""
    """The map of this other example comes along, and its id is `$overland`."""


def _read(name: str, **ids: str) -> Example:
    """Reads an example's file, in which each `$word` stands for a new id unless given."""
    text = Template((FOLDER / f"{name}.json").read_text("utf-8"))
    return msgspec.json.decode(
        text.substitute(defaultdict(random_id, ids, overland=OVERLAND)), type=Example
    )


EXAMPLES = {
    name: _read(name) for name in ("ground-zero", "d20-modern-5e", "wasteland-rads", "reactor")
}
"""Each also has a picture of its map, in `static/examples`."""


def load_example(gm: User, name: str, key: str = "") -> Campaign:
    """Starts an example, or returns the one that was started under this `key`."""
    return build_once(gm, key, "example", partial(_build_example, name))


def _build_example(name: str, builder: Builder) -> Campaign:
    example = _read(name)
    ruleset = Ruleset.objects.get(built_in=example.ruleset)
    campaign = Campaign(name=example.name, ruleset=ruleset, clock=FIRST_MORNING)
    builder.begin(campaign)
    with seeing_draft(campaign.pk):
        with builder.batch():
            tick_defaults(campaign, builder.gm)
        _play_example(example, name, campaign, builder)
    campaign.refresh_from_db()
    with builder.finishing(campaign):
        return campaign


def _play_example(example: Example, name: str, campaign: Campaign, builder: Builder) -> None:
    def submission() -> Submission:
        return Submission(campaign.pk, builder.gm, roller=lambda *_: next(faces))

    faces = cycle(example.faces)
    for character_id, stats in example.party.items():
        play.perform(submission(), AddCharacter(character_id, stats))
    parts = {name: example}
    if example.overland:
        parts[example.overland] = _read(example.overland, map=OVERLAND)
    picture_files = {part.map.id: _stored_picture(key, builder) for key, part in parts.items()}
    notes = {zone["id"]: zone.pop("notes", "") for part in parts.values() for zone in part.zones}
    adventure = _adventure_of(example, list(parts.values()))
    map_id, *_ = keep_adventure(submission(), adventure, picture_files, notes)
    for action in _opening(example, campaign, map_id):
        play.perform(submission(), action)
    caster = campaign.character_set.get(pk=list(example.party)[1])
    with builder.batch():
        caster.spells.set(campaign.spells.filter(level__lte=5))


def _stored_picture(name: str, builder: Builder) -> str:
    picture = builder.picture_name()
    pictures.store(picture, (FOLDER / f"{name}.webp").read_bytes())
    return picture


def _adventure_of(example: Example, parts: list[Example]) -> Adventure:
    return Adventure(
        example.name,
        tuple(part.map for part in parts),
        tuple(msgspec.convert(zone, Zone) for part in parts for zone in part.zones),
        {example.map.id: tuple(segment for line in example.walls for segment in pairwise(line))},
        {example.map.id: example.doors},
        tuple(place for part in parts for place in part.places),
        tuple(creature for part in parts for creature in part.creatures),
    )


def _opening(example: Example, campaign: Campaign, map_id: str) -> Iterator[Action]:
    """Yields what plants the loot and equips the party, and then the story."""
    for key, at in example.artifacts.items():
        row = models.Gear.objects.get(built_in=key)
        yield PlantArtifact(random_id(), row.pk, carried(row), Spot(map_id, at))
    yield Put(tuple(example.party), Spot(map_id, example.start))
    first, second, *_ = example.party
    counter = campaign.gear.get(geiger=True, built_in__isnull=False)
    kit = [(first, campaign.gear.get(built_in=item)) for item in example.kit]
    for holder, gear in ((second, counter), *kit):
        yield GiveGear((holder,), gear.pk, carried(gear))
    yield from map(load_action, example.story)


@transaction.atomic
def create_campaign(
    gm: User,
    name: str,
    ruleset: Ruleset,
    dice: str = Campaign.Dice.APP,
    key: str = "",
    clock: int = 0,
) -> Campaign:
    """Creates it under the form's `key`, by which `started_once` finds it again."""
    campaign = Campaign.objects.create(name=name, ruleset=ruleset, dice=dice, clock=clock)
    keep_receipt(campaign, key)
    Membership.objects.create(campaign=campaign, user=gm, role=Membership.Role.GM)
    tick_defaults(campaign, gm)
    return campaign
