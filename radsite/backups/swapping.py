"""Swaps an unpacked backup for what is in the data folder, in steps that survive a kill.

A note in the scratch folder says how far the swap has got, so the next command can finish it.
"""

import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal

import msgspec

from radsite.backups.writing import stamp
from radsite.data_folder import DATABASE, KEY, PICTURE_PATTERN, PICTURES, media_folder, write_whole

SCRATCH_PREFIX = "restoring-"
NOTE = "swap.json"
Step = Literal["out", "in"]
# The folder of a database and key, and the folder of its pictures.
Spot = tuple[Path, Path]


class Note(msgspec.Struct):
    kept: str
    step: Step


def scratch_folders(data: Path) -> list[Path]:
    return sorted(data.glob(f"{SCRATCH_PREFIX}*"))


def swap(fresh: Path, data: Path, pictures: Path) -> Path:
    """Returns the folder that holds what was replaced. After an error, all is as it was."""
    kept = Path(mkdtemp(dir=data, prefix=f"replaced-{stamp()}-"))
    swapping = _Swap(fresh, (data, pictures), Note(kept.name, "out"))
    try:
        swapping.mark("out")
        swapping.finish()
    except BaseException:
        swapping.roll_back()
        raise
    swapping.close()
    return kept


def finish_interrupted_swap(data: Path) -> None:
    """Finishes any swap that a kill cut short. Hold `folder_lock` first."""
    for path in list(data.glob(f"{SCRATCH_PREFIX}*/{NOTE}")):
        note = msgspec.json.decode(path.read_bytes(), type=Note)
        swapping = _Swap(path.parent, (data, media_folder(data) / PICTURES), note)
        swapping.finish()
        swapping.close()
        kept = data / note.kept
        print(
            f"Finished a restore that was cut short. What it replaced is in {kept}", file=sys.stderr
        )


class _Swap:
    def __init__(self, fresh: Path, live: Spot, note: Note) -> None:
        self.scratch = fresh
        self.note = note
        self.fresh = (fresh, fresh / PICTURES)
        self.live = live
        kept = live[0] / note.kept
        self.kept = (kept, kept / PICTURES)

    def mark(self, step: Step) -> None:
        note = Note(self.note.kept, step)
        write_whole(self.scratch / NOTE, msgspec.json.encode(note))
        self.note = note

    def finish(self) -> None:
        if self.note.step == "out":
            _move_all(self.live, self.kept)
            self.mark("in")
        _move_all(self.fresh, self.live)

    def close(self) -> None:
        # Renamed first, as a scratch folder with no note means that no swap began.
        shutil.rmtree(self.scratch.rename(self.kept[0] / "spent"))

    def roll_back(self) -> None:
        if self.note.step == "in":
            _move_all(self.live, self.fresh)
            self.mark("out")
        _move_all(self.kept, self.live)
        (self.scratch / NOTE).unlink(missing_ok=True)
        shutil.rmtree(self.scratch)
        shutil.rmtree(self.kept[0])


def _move_all(source: Spot, target: Spot) -> None:
    for picture in list(source[1].glob(PICTURE_PATTERN)):
        target[1].mkdir(exist_ok=True)
        _move_picture(picture, target[1] / picture.name)
    # After a crash, the write-ahead log holds the newest part of the database.
    for name in (KEY, DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm"):
        if (source[0] / name).exists():
            (source[0] / name).replace(target[0] / name)


def _move_picture(source: Path, target: Path) -> None:
    # Pictures may be on another disk, and half a copy must never have a picture's name.
    if source.stat().st_dev == target.parent.stat().st_dev:
        source.replace(target)
    else:
        write_whole(target, source.read_bytes())
        source.unlink()
