"""Writes the journal as CSV, with a row for each event and one for an action that had none."""

import csv
import io
import re
from collections.abc import Iterator

from campaigns.core import scene as queries
from campaigns.core.presenters.events import gm_phrase
from campaigns.core.presenters.phrases import plain
from campaigns.core.registry import display_of
from campaigns.core.storage import history
from campaigns.core.storage.history import with_events
from campaigns.journal.entries import entry_title, name_in
from rules.units.clock import format_clock

HEADER = ("Entry", "Game time", "Action", "Character", "Kind", "Working")
CHUNK = 2**16
Cell = str | int | None
# A formula, or what would be taken for a number, date or truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠]|[\t\r\n]|([\d\W_e]*\d[\d\W]*|true|false)$", re.I
)


def journal_csv(scene: queries.Scene) -> Iterator[str]:
    buffer = io.StringIO()
    # Without this mark, Excel does not read the file as UTF-8.
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    writer.writerow([*HEADER, *display_of(scene.rules).journal.columns])
    for row in _rows(scene):
        writer.writerow(map(_as_text, row))
        if buffer.tell() > CHUNK:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _rows(scene: queries.Scene) -> Iterator[tuple[Cell, ...]]:
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor, undone=False)
    keys = display_of(scene.rules).journal.columns.values()
    for entry, events in with_events(in_force.defer(*history.HEAVY_FIELDS)):
        title = entry_title(scene, entry)
        rules = queries.rules_at(entry.version_id)
        if not events:
            yield entry.number, format_clock(entry.started), title, "", "", "", *("" for _ in keys)
        for event in (row.typed for row in events):
            who = name_in(scene, event)
            words = plain(gm_phrase(rules, event))
            numbers = map(event.numbers.get, keys)
            when = format_clock(event.at)
            yield entry.number, when, title, who, event.kind, words, *numbers


def _as_text(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _NOT_READ_AS_TEXT.match(cell) else cell
