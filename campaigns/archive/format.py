"""The archive, as docs/data.md describes it. Field names are stored, so they never change."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct, field

from rules import ruleset
from rules.actions import Action
from rules.dice.cup import Ask, Roll, Typed
from rules.engine.patch import Patch
from rules.engine.state import CampaignState, World

# From Python 3.14, a field called “state” would hide a module of that name in its class.
from rules.engine.state import Character as CharacterState
from rules.gear import Gear
from rules.space import places
from rules.spells.spell import Spell

FORMAT = "radsite-campaign"
VERSION = 2
MANIFEST, CAMPAIGN, JOURNAL = "manifest.json", "campaign.json", "journal.jsonl"

MEGABYTE = 2**20
LARGEST_UPLOAD = 500 * MEGABYTE
LARGEST_UNPACKED = 4000 * MEGABYTE
LARGEST_RECORD = 32 * MEGABYTE
"""Of campaign.json, and of each line of the journal."""
MOST_PICTURES = 200

Rules = TypeVar("Rules", Spell, Gear)
Id = Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Clock = Annotated[int, Meta(ge=0)]


def picture_member(map_id: str) -> str:
    return f"pictures/{map_id}.webp"


class Manifest(Struct):
    format: str
    version: int


class Settings(Struct):
    name: Annotated[str, Meta(min_length=1, max_length=80)]
    dice: Literal["app", "gm", "players"]
    type_all: bool
    hidden: bool
    secret_rolls: bool
    cursor: Count


class Version(Struct):
    number: Count
    rules: ruleset.Ruleset
    built_in: str | None
    """The key of the built-in ruleset that it is a version of."""
    own: bool
    """Whether it is a version of the ruleset that the campaign now plays."""


class CatalogueItem(Struct, Generic[Rules]):
    rules: Rules
    built_in: str | None
    ticked: bool


class Request(Struct):
    spell: Id
    name: str
    note: str
    declined: bool = False


class Character(Struct):
    state: CharacterState | None
    notes: str
    diagnosed: bool
    known: list[Id]
    request: Request | None


class Map(Struct):
    state: places.Map | None
    aspect: Annotated[float, Meta(gt=0)]
    has_picture: bool


class Zone(Struct):
    state: places.Zone | None
    notes: str


class Campaign(Struct):
    settings: Settings
    campaign: CampaignState = field(name="table")
    version: Id
    versions: dict[Id, Version]
    spells: dict[Id, CatalogueItem[Spell]]
    gear: dict[Id, CatalogueItem[Gear]]
    characters: dict[Id, Character]
    maps: dict[Id, Map]
    zones: dict[Id, Zone]
    entries: Count

    @property
    def rules(self) -> ruleset.Ruleset:
        return self.versions[self.version].rules

    @property
    def world(self) -> World:
        return World(
            self.campaign,
            {key: row.state for key, row in self.characters.items() if row.state},
            {key: row.state for key, row in self.maps.items() if row.state},
            {key: row.state for key, row in self.zones.items() if row.state},
        )


class Event(Struct):
    who: Id | None
    at: Clock
    kind: str
    data: dict[str, Any]
    felt: bool
    con: Count | None
    creep: Count | None
    exhaustion: Count | None


class Entry(Struct):
    version: Id
    action: Action
    started: Clock
    typed: Typed
    open_rolls: bool
    discreet: bool
    stop_at: Clock | None
    rolls: dict[str, Roll]
    owed: list[Ask]
    before: Patch
    after: Patch
    events: list[Event]
