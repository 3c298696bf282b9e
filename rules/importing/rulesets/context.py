"""The readers of one file's tables share its footnotes, and one list of notes."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from rules.importing.files.cells import MARK, ParsedFile, filled, marks_in, tidy

Value = TypeVar("Value")


@dataclass
class ImportContext:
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
    """Keeps a cell that cannot be read as it was written, for the editor to mark."""
    return cell if value is None else value


def footnotes_in(file: ParsedFile) -> dict[str, str]:
    lone = [cells[0] for g in file.worksheets for row in g.rows if len(cells := filled(row)) == 1]
    found: dict[str, str] = {}
    for text in (part for line in lone + file.prose for part in line.splitlines()):
        line = re.sub(r"<sup>(\w+)</sup>", r"[^\1]", text[:300]).replace("\\", "").lstrip("_ ")
        if mark := MARK.match(line):
            label = marks_in(mark[0]).pop()
            words = line[mark.end() :].strip(":*_ ")
            # A star also starts bullets and italics, so a line about the damage wins.
            if _relevance(words) > _relevance(found.get(label, "")) or (
                "*" not in label and label not in found
            ):
                found[label] = words
    return found


def _relevance(words: str) -> tuple[bool, bool]:
    return "minimum" in words.casefold(), "drain" in words.casefold()
