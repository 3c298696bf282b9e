"""Gets records, and the engine's values, out of a zip that anybody may have made."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from shapely.errors import ShapelyError

from campaigns.archive import format
from campaigns.core.storage.records import Tracks, decode_character, decode_patch
from campaigns.maps import pictures
from rules.actions import Action
from rules.actions.registry import load_action
from rules.engine.patch import Patch
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.walls import Walls

LARGEST_NUMBER = 10**12
DEEPEST = 16
# What reading, wording or playing a record raises when it is not what Radsite wrote.
_FAULTS = (
    RuleError, ValidationError, msgspec.MsgspecError, BadZipFile, zlib.error, EOFError,
    ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError,
    RuntimeError, StopIteration, ShapelyError,
)  # fmt: skip


class DamageError(RuleError):
    """This error already says where the damage is."""


@contextmanager
def blaming(part: str, kind: format.Kind = format.ARCHIVE) -> Iterator[None]:
    """Reports any fault within it as damage to that part of the archive."""
    try:
        yield
    except (DamageError, pictures.BusyError):
        raise
    except _FAULTS as error:
        is_worded = isinstance(error, RuleError | msgspec.MsgspecError | BadZipFile)
        cause = str(error) if is_worded else f"It holds something unusable ({error})"
        raise DamageError(
            f"This {kind.noun} is damaged, in {part}. {cause.rstrip('.'):.300}."
        ) from error


class Archive:
    def __init__(self, file: IO[bytes], kind: format.Kind = format.ARCHIVE) -> None:
        self._kind = kind
        try:
            self._zip = ZipFile(file)
        except (BadZipFile, ValueError, NotImplementedError) as error:
            raise self._refusal("it is not a zip, or it was cut short") from error
        if sum(member.file_size for member in self._zip.infolist()) > format.LARGEST_UNPACKED:
            limit = format.LARGEST_UNPACKED // format.MEGABYTE
            raise RuleError(f"This {kind.noun} unpacks to over the limit of {limit:,} MB.")
        self._folder = self._find_folder()
        self.version = self._read_version()

    def record(self, name: str) -> Any:
        with self._open(name) as member:
            return _decoded(member.read(format.LARGEST_RECORD + 1))

    def lines(self, name: str) -> Iterator[Any]:
        with self._open(name) as member:
            lines = iter(partial(member.readline, format.LARGEST_RECORD + 1), b"")
            yield from map(_decoded, filter(bytes.strip, lines))

    def store_picture(self, name: str, file_name: str) -> None:
        """Stores a picture, encoded anew like any upload."""
        with blaming(name, self._kind), self._open(name) as member:
            size = self._zip.getinfo(self._folder + name).file_size
            pictures.prepare(UploadedFile(member, name, size=size), file_name)

    def _find_folder(self) -> str:
        """Returns the manifest's folder. A download that is unpacked and zipped again gains one."""
        found = [n for n in self._zip.namelist() if n.rpartition("/")[2] == format.MANIFEST]
        if len(found) != 1:
            raise self._refusal(f"it should hold one {format.MANIFEST}")
        return found[0].removesuffix(format.MANIFEST)

    def _read_version(self) -> int:
        newest = self._kind.manifest
        with blaming(format.MANIFEST, self._kind):
            record = self.record(format.MANIFEST)
            is_ours = record.get("format") == newest.format
            version = msgspec.convert(record, format.Manifest).version if is_ours else 0
        for other in format.KINDS:
            if not is_ours and record.get("format") == other.manifest.format:
                raise RuleError(other.belongs)
        if version < 1:
            raise self._refusal("its manifest names another format")
        if version > newest.version:
            raise RuleError(
                f"This {self._kind.noun} is version {version}, and this Radsite reads up to "
                f"version {newest.version}. Update Radsite to import it."
            )
        return version

    def _refusal(self, cause: str) -> RuleError:
        return RuleError(f"This is not a Radsite {self._kind.full_name}: {cause}.")

    def _open(self, name: str) -> IO[bytes]:
        member = self._zip.NameToInfo.get(self._folder + name)
        if not member or member.header_offset < 0:
            raise RuleError(f"{name} is missing.")
        # Other methods can unpack without bound in a single read.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1:
            raise RuleError(f"{name} has a password, or is packed by a method other than Deflate.")
        return self._zip.open(member)


def _decoded(document: bytes) -> Any:
    if len(document) > format.LARGEST_RECORD:
        raise RuleError(f"It is over the limit of {format.LARGEST_RECORD // format.MEGABYTE} MB.")
    record = msgspec.json.decode(document.decode("utf-8-sig"))
    _check_values([record], DEEPEST)
    return record


def _check_values(values: list[Any], depth: int) -> None:
    """Refuses what one of the databases could not store."""
    if not depth:
        raise RuleError("It is nested too deeply.")
    for value in values:
        kind = type(value)
        if kind is str:
            if "\0" in value:
                raise RuleError("It holds a null character.")
        elif kind is dict:
            _check_values(["".join(value), *value.values()], depth - 1)
        elif kind is list:
            _check_values(value, depth - 1)
        elif value and abs(value) > LARGEST_NUMBER:
            raise RuleError("It holds a number that is too large.")


@dataclass(frozen=True)
class Played:
    """It holds an entry's action, with its undo and redo."""

    action: Action
    before: Patch
    after: Patch


def read_tracks(records: Iterable[Any], tracks: Tracks) -> None:
    for number, record in enumerate(records, 1):
        if number > format.MOST_TRACKS:
            raise RuleError(f"It has over {format.MOST_TRACKS:,} tracks.")
        track = msgspec.convert(record, format.Track)
        if tracks.add(track.points) != track.key:
            raise RuleError("A track does not match its key.")


def decode_world(campaign: format.Campaign, tracks: Tracks) -> World:
    if campaign.version not in campaign.versions:
        raise RuleError("Its ruleset is missing.")
    kind = mechanic_of(campaign.rules).character_type
    characters = {
        key: decode_character(row.state, tracks, kind)
        for key, row in campaign.characters.items()
        if row.state is not None
    }
    maps = {key: row.state for key, row in campaign.maps.items() if row.state}
    zones = {key: row.state for key, row in campaign.zones.items() if row.state}
    surveys = {key: row.survey for key, row in campaign.maps.items() if row.survey}
    walls = {key: Walls(row.walls) for key, row in campaign.maps.items() if row.walls}
    doors = {key: row.doors for key, row in campaign.maps.items() if row.doors}
    return World(
        campaign.campaign, characters, maps, zones, surveys, walls, doors, dict(campaign.places)
    )


def decode_played(entry: format.Entry, rules: Ruleset, tracks: Tracks) -> Played:
    kind = mechanic_of(rules).character_type
    return Played(
        load_action(entry.action),
        decode_patch(entry.before, tracks, kind),
        decode_patch(entry.after, tracks, kind),
    )
