"""Makes a new campaign of an archive. It is a draft until all of it is checked and written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any, TypeVar

import msgspec
from django.db.models import Model
from msgspec.structs import asdict

from campaigns import models
from campaigns.archive import format, map_pictures
from campaigns.archive.checking import JournalCheck, check_campaign, try_out, try_playing
from campaigns.archive.deleting import stand_in_ruleset
from campaigns.archive.drafts import Builder, build_once
from campaigns.archive.homebrew import Homebrew
from campaigns.archive.reading import (
    Archive,
    Played,
    blaming,
    decode_played,
    decode_world,
    read_tracks,
)
from campaigns.archive.renaming import Renamer
from campaigns.archive.spool import JournalWriter, TrackSpool, spool_file
from campaigns.archive.upgrades import Upgraded
from campaigns.core.commit import batches, kits
from campaigns.core.names import name_apart
from campaigns.core.storage.rows import write
from campaigns.homebrew.importing.items import Decide, ImportItem, accept
from campaigns.requests.stored import CastRequest, PlayerRequest
from rules.engine.patch import Patch, difference
from rules.engine.state import World

Warn = Callable[[str], object]
Row = TypeVar("Row", bound=Model)
PLAIN_ROWS = 100
"""A batch has this many of the rows that the ORM prepares while it holds the lock."""


def import_campaign(
    file: IO[bytes], gm: models.User, key: str = "", decide: Decide = accept, warn: Warn = str
) -> models.Campaign:
    """Returns the new campaign, or raises RuleError and leaves no row and no file.
    `key` is as for `create_campaign`."""

    def build(builder: Builder) -> models.Campaign:
        with spool_file() as tracks:
            return _Import(Archive(file), TrackSpool(tracks), builder, decide).run(warn)

    return build_once(gm, key, "import", build)


class _Import:
    def __init__(
        self, archive: Archive, tracks: TrackSpool, builder: Builder, decide: Decide
    ) -> None:
        self.archive = archive
        self.tracks = tracks
        self.builder = builder
        self.renamer = Renamer()
        self.upgraded = Upgraded(archive, tracks)
        with blaming(format.TRACKS):
            read_tracks(self.upgraded.tracks(), tracks)
        with blaming(format.CAMPAIGN):
            record = self.upgraded.campaign()
            # Its ids are the archive's own, which name its pictures.
            self.original = msgspec.convert(record, format.Campaign)
            check_campaign(self.original, decode_world(self.original, tracks))
            self.homebrew = Homebrew(self.original, builder.gm)
        decide(self.homebrew.to_show)
        self.homebrew.find_versions()
        with blaming(format.CAMPAIGN):
            self.renamer.gear = {key: one.row_id for key, one in self.homebrew.gear.items()}
            self.given = msgspec.convert(self.renamer.within(record), format.Campaign)
            self.world = decode_world(self.given, tracks)
        self.last_in_force: tuple[format.Entry, Played] | None = None
        self.campaign = models.Campaign(
            id=builder.campaign_id,
            ruleset=self.homebrew.ruleset_to_be(),
            held_version_id=self.homebrew.version_id(self.given.held_version),
            **asdict(self.given.settings),
        )

    def run(self, warn: Warn) -> models.Campaign:
        self._begin()
        self._save_outside_the_game()
        self._save_journal()
        with blaming("the game as it stands"):
            try_playing(self.given, self.world, self.last_in_force)
        stored = map_pictures.store(self.archive, self.original, warn, self.builder)
        self.tracks.save_to(self.builder)
        for part in _in_parts(difference(World(self.world.campaign), self.world)):
            with self.builder.batch():
                write(self.campaign, part)
        map_pictures.save(self.builder, self.original, stored, self.renamer.id)
        with blaming("the game as it stands"):
            try_out(self.campaign)
        self._finish()
        return self.campaign

    def _begin(self) -> None:
        versions = self.homebrew.new_versions
        # The campaign's own row is saved last, as its ruleset may not be there before.
        draft = models.Campaign(name=self.campaign.name, ruleset=stand_in_ruleset())
        self.builder.begin(draft, (row.pk for row in versions))
        self._create(models.RulesetVersion, versions, batches.LARGE_ROWS)

    def _create(self, model: type[Row], rows: Iterable[Row], most: int = PLAIN_ROWS) -> None:
        for group in batches.in_groups(rows, most):
            with self.builder.batch():
                model._base_manager.bulk_create(group)

    def _save_outside_the_game(self) -> None:
        """Saves what no patch holds. Writing the world later brings these rows into play."""
        given = self.given
        common = {"campaign_id": self.campaign.pk, "in_play": False}
        spells = self.homebrew.spells
        characters = (
            models.Character(
                id=key,
                notes=one.notes,
                diagnosed=one.diagnosed,
                developed=one.developed,
                requests=msgspec.to_builtins(list(_with_own_spells(one.requests, spells))),
                **common,
            )
            for key, one in given.characters.items()
        )
        zones = (models.Zone(id=key, notes=one.notes, **common) for key, one in given.zones.items())
        passages = (
            models.Passage(campaign_id=self.campaign.pk, order=order, **asdict(passage))
            for order, passage in enumerate(given.passages)
        )
        self._create(models.Character, characters)
        self._create(models.Map, (models.Map(id=key, **common) for key in given.maps))
        self._create(models.Zone, zones)
        self._create(models.Passage, passages)

    def _save_journal(self) -> None:
        writer = JournalWriter(self.builder, self.tracks)
        with blaming(format.JOURNAL):
            check = JournalCheck(self.given, self.world)
            for number, record in enumerate(self.archive.lines(format.JOURNAL), 1):
                with blaming(f"entry {number:,} of the journal"):
                    renamed = self.renamer.within(self.upgraded.entry(record, number))
                    entry = msgspec.convert(renamed, format.Entry)
                    played = decode_played(entry, self.given.rules, self.tracks)
                    check.step(entry, played)
                if number == self.campaign.cursor:
                    self.last_in_force = entry, played
                writer.add(
                    entry,
                    played,
                    campaign_id=self.campaign.pk,
                    number=number,
                    version_id=self.homebrew.versions[entry.version].pk,
                    other_version_id=self.homebrew.version_id(entry.other_version),
                    undone=number > self.campaign.cursor,
                )
            check.finish()
        writer.flush()

    def _finish(self) -> None:
        """Saves the homebrew, which others see, in the transaction that shows the campaign."""
        campaign = self.campaign
        given = self.given
        homebrew = self.homebrew
        taken = set(self.builder.gm.memberships.values_list("campaign__name", flat=True))
        if campaign.name in taken:
            campaign.name = name_apart(campaign.name, "imported", taken)
        spells = homebrew.ready_spells()
        ticks = [
            {"campaign_id": campaign.pk, "spell_id": spell}
            for spell in _row_ids(homebrew.spells, _ticked(given.spells))
        ]
        known = [
            {"character_id": key, "spell_id": spell}
            for key, one in given.characters.items()
            for spell in _row_ids(homebrew.spells, one.known)
        ]
        borrowed = [key for key in given.borrowed_gear if key in given.gear]
        with self.builder.finishing(campaign):
            homebrew.save(spells)
            campaign.ruleset = models.Ruleset.objects.get(pk=homebrew.ruleset.row_id)
            batches.Insertion(models.Campaign.spells.through, ticks).run()
            batches.Insertion(models.Character.spells.through, known).run()
            campaign.gear.add(*_row_ids(homebrew.gear, _ticked(given.gear)))
            kits.replace_misfits(campaign, _row_ids(homebrew.gear, borrowed))


def _in_parts(whole: Patch) -> Iterator[Patch]:
    """Cuts the patch that makes a world into pieces that are each quick to write."""
    yield Patch(whole.campaign, maps=whole.maps)
    for characters in batches.in_groups(whole.characters.items(), batches.LARGE_ROWS):
        yield Patch(whole.campaign, characters=dict(characters))
    for zones in batches.in_groups(whole.zones.items(), batches.LARGE_ROWS):
        yield Patch(whole.campaign, zones=dict(zones))
    for places in batches.in_groups(whole.places.items(), batches.LARGE_ROWS):
        yield Patch(whole.campaign, places=dict(places))
    for key, survey in whole.surveys.items():
        yield Patch(whole.campaign, surveys={key: survey})
    for key, walls in whole.walls.items():
        yield Patch(whole.campaign, walls={key: walls})
    for key, doors in whole.doors.items():
        yield Patch(whole.campaign, doors={key: doors})


def _with_own_spells(
    requests: list[PlayerRequest], spells: dict[str, ImportItem]
) -> Iterator[PlayerRequest]:
    for request in requests:
        if not isinstance(request, CastRequest):
            yield request
        elif request.spell in spells and spells[request.spell].wanted:
            yield msgspec.structs.replace(request, spell=spells[request.spell].row_id)


def _ticked(items: Mapping[str, format.CatalogueItem[Any]]) -> list[str]:
    return [key for key, item in items.items() if item.ticked]


def _row_ids(items: dict[str, ImportItem], keys: list[str]) -> set[Any]:
    return {items[key].row_id for key in keys if items[key].wanted}
