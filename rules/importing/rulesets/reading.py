"""What the readers of one file's tables share."""

import re
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TypeVar

from rules.importing.files.cells import MARK, marks_in, tidy
from rules.importing.files.grids import Document, filled
from rules.importing.rulesets.found import Row, slug

Value = TypeVar("Value")


@dataclass
class Reading:
    footnotes: dict[str, str]
    verbatim: bool = False
    """Our own exports have no footnote marks, so their names are taken letter for letter."""
    notes: list[str] = field(default_factory=list)

    def name(self, cell: str) -> str:
        return cell if self.verbatim else tidy(cell)

    def note_marks(self, cell: str) -> None:
        for mark in () if self.verbatim else sorted(marks_in(cell)):
            self.note_mark(mark)

    def note_mark(self, mark: str) -> None:
        said = f" (“{self.footnotes[mark]}”)" if mark in self.footnotes else ""
        self.notes.append(f"The footnote {mark}{said} changed no number.")


def or_raw(value: Value | None, cell: str) -> Value | str:
    """What cannot be read stays as it was written, for the editor to mark."""
    return cell if value is None else value


def with_keys(rows: list[Row], noun: str) -> list[Row]:
    taken: set[str] = set()
    for row in rows:
        stem = slug(row["name"]) or noun
        keys = chain([stem], (f"{stem}-{number}" for number in count(2)))
        row["key"] = next(key for key in keys if key not in taken)
        taken.add(row["key"])
    return rows


def footnotes_in(document: Document) -> dict[str, str]:
    lone = [cells[0] for g in document.grids for row in g.rows if len(cells := filled(row)) == 1]
    found: dict[str, str] = {}
    for text in (part for line in lone + document.prose for part in line.splitlines()):
        line = re.sub(r"<sup>(\w+)</sup>", r"[^\1]", text[:300]).replace("\\", "").lstrip("_ ")
        if mark := MARK.match(line):
            label, words = marks_in(mark[0]).pop(), line[mark.end() :].strip(":*_ ")
            # A star also starts bullets and italics, so a line about the damage wins.
            if _relevance(words) > _relevance(found.get(label, "")) or (
                "*" not in label and label not in found
            ):
                found[label] = words
    return found


def _relevance(words: str) -> tuple[bool, bool]:
    return "minimum" in words.casefold(), "drain" in words.casefold()
