"""Makes a new campaign of an archive. All is read and checked first, then written at once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import IO, Any

import msgspec
from django.db import transaction

from campaigns import models
from campaigns.archive import format, map_pictures
from campaigns.archive.checking import JournalCheck, check_campaign, try_out, try_playing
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
from campaigns.archive.spool import JournalSpool, TrackSpool, spool_file
from campaigns.archive.upgrades import Upgraded
from campaigns.core.commit import kits
from campaigns.core.commit.transactions import keep_receipt
from campaigns.core.names import name_apart
from campaigns.core.storage.rows import write
from campaigns.homebrew.importing.items import Decide, ImportItem, accept
from campaigns.requests.stored import CastRequest, PlayerRequest
from rules.engine.patch import difference
from rules.engine.state import World

Warn = Callable[[str], object]


def import_campaign(
    file: IO[bytes], gm: models.User, key: str = "", decide: Decide = accept, warn: Warn = str
) -> models.Campaign:
    """Returns the new campaign, or raises RuleError and leaves no row and no file.
    `key` is as for `create_campaign`."""
    with spool_file() as tracks:
        return _Import(Archive(file), TrackSpool(tracks), gm, decide).run(key, warn)


class _Import:
    def __init__(
        self, archive: Archive, tracks: TrackSpool, gm: models.User, decide: Decide
    ) -> None:
        self.archive = archive
        self.tracks = tracks
        self.gm = gm
        self.renamer = Renamer()
        self.upgraded = Upgraded(archive, tracks)
        with blaming(format.TRACKS):
            read_tracks(self.upgraded.tracks(), tracks)
        with blaming(format.CAMPAIGN):
            record = self.upgraded.campaign()
            # Its ids are the archive's own, which name its pictures.
            self.original = msgspec.convert(record, format.Campaign)
            check_campaign(self.original, decode_world(self.original, tracks))
            self.homebrew = Homebrew(self.original, gm)
        decide(self.homebrew.to_show)
        self.homebrew.find_versions()
        with blaming(format.CAMPAIGN):
            self.renamer.gear = {key: one.row_id for key, one in self.homebrew.gear.items()}
            self.given = msgspec.convert(self.renamer.within(record), format.Campaign)
            self.world = decode_world(self.given, tracks)
        self.last_in_force: tuple[format.Entry, Played] | None = None
        self.campaign = models.Campaign(
            ruleset_id=self.homebrew.ruleset.row_id,
            held_version_id=self.homebrew.version_id(self.given.held_version),
            **msgspec.structs.asdict(self.given.settings),
        )

    def run(self, receipt: str, warn: Warn) -> models.Campaign:
        with spool_file() as file, ExitStack() as on_failure:
            spool = JournalSpool(file, self.tracks)
            self._read_journal(spool)
            with blaming("the game as it stands"):
                try_playing(self.given, self.world, self.last_in_force)
            stored = map_pictures.store(self.archive, self.original, warn, on_failure)
            with transaction.atomic():
                # First, so that a second tap stops here and not at the homebrew of the first.
                keep_receipt(self.campaign, receipt)
                self._save_campaign()
                self._save_characters()
                self._save_places()
                self.tracks.save(self.campaign.pk)
                # So far the rows hold only what is outside the game. This brings them into play.
                write(self.campaign, difference(World(self.world.campaign), self.world))
                self.campaign.save()
                spool.save()
                map_pictures.save(self.campaign, self.original, stored, self.renamer.id)
                with blaming("the game as it stands"):
                    try_out(self.campaign)
            on_failure.pop_all()
        return self.campaign

    def _read_journal(self, spool: JournalSpool) -> None:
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
                spool.add(
                    entry,
                    played,
                    campaign_id=self.campaign.pk,
                    number=number,
                    version_id=self.homebrew.versions[entry.version].pk,
                    other_version_id=self.homebrew.version_id(entry.other_version),
                    undone=number > self.campaign.cursor,
                )
            check.finish()

    def _save_campaign(self) -> None:
        campaign = self.campaign
        given = self.given
        homebrew = self.homebrew
        taken = set(self.gm.memberships.values_list("campaign__name", flat=True))
        if campaign.name in taken:
            campaign.name = name_apart(campaign.name, "imported", taken)
        homebrew.save()
        campaign.save(force_insert=True)
        campaign.memberships.create(user=self.gm, role=models.Membership.Role.GM)
        campaign.spells.set(_row_ids(homebrew.spells, _ticked(given.spells)))
        campaign.gear.set(_row_ids(homebrew.gear, _ticked(given.gear)))
        borrowed = [key for key in given.borrowed_gear if key in given.gear]
        kits.replace_misfits(campaign, _row_ids(homebrew.gear, borrowed))
        models.Passage.objects.bulk_create(
            models.Passage(campaign=campaign, order=order, **msgspec.structs.asdict(passage))
            for order, passage in enumerate(given.passages)
        )

    def _save_characters(self) -> None:
        spells = self.homebrew.spells
        for key, given in self.given.characters.items():
            row = self.campaign.character_set.create(
                id=key,
                in_play=False,
                notes=given.notes,
                diagnosed=given.diagnosed,
                developed=given.developed,
                requests=msgspec.to_builtins(list(_with_own_spells(given.requests, spells))),
            )
            row.spells.add(*_row_ids(spells, given.known))

    def _save_places(self) -> None:
        common = {"campaign": self.campaign, "in_play": False}
        models.Map.objects.bulk_create(models.Map(id=key, **common) for key in self.given.maps)
        models.Zone.objects.bulk_create(
            models.Zone(id=key, notes=given.notes, **common)
            for key, given in self.given.zones.items()
        )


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
