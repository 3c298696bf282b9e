"""Defines the archive that docs/data.md describes. Field names are stored, so they never change."""

from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from django.utils.functional import cached_property
from msgspec import Meta, Struct, field

from campaigns.core.storage.records import Record
from campaigns.maps.walls.vtt import FloorPlan
from campaigns.requests.stored import MOST_REQUESTS, PlayerRequest
from campaigns.story.chapters import LONGEST_NOTE, MOST_CHAPTERS_AND_NOTES
from rules.actions.walls import SpareKind
from rules.dice.cup import Ask, Roll, Typed
from rules.engine.ledger import Ledger
from rules.engine.state import CampaignState
from rules.gear import Gear
from rules.homebrew.library import load_ruleset
from rules.ruleset import Ruleset
from rules.space import maps
from rules.space.places import Place
from rules.space.survey import Survey
from rules.space.walls import Doors, Segment
from rules.spells.spell import Spell

FORMAT = "radsite-campaign"
VERSION = 9
MANIFEST = "manifest.json"
CAMPAIGN = "campaign.json"
JOURNAL = "journal.jsonl"
TRACKS = "tracks.jsonl"

MEGABYTE = 2**20
LARGEST_UPLOAD = 500 * MEGABYTE
LARGEST_UNPACKED = 4000 * MEGABYTE
LARGEST_RECORD = 64 * MEGABYTE
"""It limits campaign.json, and each line of the journal and the tracks."""
MOST_PICTURES = 2000
"""An import reads so many, and names the rest."""
MOST_TRACKS = 1_000_000

Rules = TypeVar("Rules", Spell, Gear)
Id = Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Clock = Annotated[int, Meta(ge=0)]

ARCHIVE_TOO_BIG = (
    f"That archive is over {LARGEST_UPLOAD // MEGABYTE} MB, so nothing was changed. "
    "Whoever runs this Radsite can import it with “manage import_campaign”."
)
ADVENTURE_TOO_BIG = (
    f"That adventure is over {LARGEST_UPLOAD // MEGABYTE} MB, so nothing was changed. "
    "Export its maps in two parts."
)


class Manifest(Struct):
    format: str
    version: int


class Kind(NamedTuple):
    """This is a kind of zip that Radsite writes and imports."""

    manifest: Manifest
    noun: str
    full_name: str
    belongs: str
    """This tells whoever uploads one by mistake where it can be imported."""


ARCHIVE = Kind(
    Manifest(FORMAT, VERSION),
    "archive",
    "campaign archive",
    "This is a whole campaign, not an adventure. Choose “Import a campaign” on the home page.",
)
ADVENTURE = Kind(
    Manifest("radsite-adventure", 1),
    "adventure",
    "adventure",
    "This is an adventure, not a whole campaign. Open or create a campaign, go to Maps, "
    "and choose “Import an adventure”.",
)
KINDS = (ARCHIVE, ADVENTURE)


class Settings(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=80)]
    dice: Literal["app", "gm", "players"]
    type_all: bool
    hidden: bool
    secret_rolls: bool
    cursor: Count
    accept_gear: bool = False


class Version(Struct, dict=True, forbid_unknown_fields=True):
    number: Count
    record: Record = field(name="rules")
    built_in: str | None
    """It is the key of the built-in ruleset that this is a version of."""
    own: bool
    """It is true for a version of the ruleset that the campaign now plays."""

    @cached_property
    def rules(self) -> Ruleset:
        return load_ruleset(self.record)


class CatalogueItem(Struct, Generic[Rules], forbid_unknown_fields=True):
    rules: Rules
    built_in: str | None
    ticked: bool


class Character(Struct, forbid_unknown_fields=True):
    state: Record | None
    notes: str
    diagnosed: bool
    known: list[Id]
    requests: Annotated[list[PlayerRequest], Meta(max_length=MOST_REQUESTS)]
    developed: Count | None = None


class Map(Struct, forbid_unknown_fields=True):
    state: maps.Map | None
    aspect: Annotated[float, Meta(gt=0)]
    has_picture: bool
    survey: Survey = ()
    walls: tuple[Segment, ...] = ()
    doors: Doors = ()
    spare_walls: dict[SpareKind, FloorPlan] = {}


class Swap(Struct, forbid_unknown_fields=True):
    entry: Count
    map: Id
    aspect: Annotated[float, Meta(gt=0)]
    has_picture: bool | None
    """It is None if the entry left the picture alone."""
    spare_walls: dict[SpareKind, FloorPlan] | None


class Zone(Struct, forbid_unknown_fields=True):
    state: maps.Zone | None
    notes: str


class Passage(Struct, forbid_unknown_fields=True):
    kind: Literal["chapter", "public", "private"]
    text: Annotated[str, Meta(min_length=1, max_length=LONGEST_NOTE)]
    after: Count


class Campaign(Struct, forbid_unknown_fields=True):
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
    passages: Annotated[list[Passage], Meta(max_length=MOST_CHAPTERS_AND_NOTES)] = field(
        default_factory=list
    )
    swaps: list[Swap] = []
    places: dict[Id, Place] = {}
    held_version: Id | None = None
    borrowed_gear: tuple[Id, ...] = ()
    """The GM has ticked this built-in gear although it was made for other rulesets."""

    @property
    def rules(self) -> Ruleset:
        return self.versions[self.version].rules

    @property
    def rules_in_play(self) -> Ruleset:
        return self.versions[self.held_version or self.version].rules


class Event(Struct, forbid_unknown_fields=True):
    who: Id | None
    at: Clock
    kind: str
    data: dict[str, Any]
    felt: bool
    numbers: dict[str, Annotated[int, Meta(ge=0, le=10**18)]]
    folded: bool = False


class Entry(Struct, forbid_unknown_fields=True):
    version: Id
    action: Record
    started: Clock
    typed: Typed
    open_rolls: bool
    discreet: bool
    stop_at: Clock | None
    rolls: dict[str, Roll]
    owed: list[Ask]
    before: Record
    after: Record
    events: list[Event]
    ledger: Ledger
    hurried: bool = False
    hurried_at: Clock = 0
    other_version: Id | None = None


class Track(Struct, forbid_unknown_fields=True):
    key: str
    points: maps.Track
