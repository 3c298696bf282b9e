"""Holds a file as worksheets of cells, and reads a cell. What is not understood gives None."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import zip_longest

from rules.dice.expressions import bare_dice, parse_dice
from rules.errors import RuleError
from rules.units.clock import ROUND, UNITS, parse_span

LONGEST_VALUE = 200
MARK = re.compile(r"\[\^\w{1,9}\]|\[\d\]|\*+|[†‡§¶]+|[¹²³⁴⁵⁶⁷⁸⁹]+")
DRAIN = re.compile(
    r"(?:[,;+&(]|and|plus|\s)*\b(?:1|one) "
    r"(?:point |con |permanent(?:ly)? |of |is )*drain(?:ed)?\)?"
)
_NOTHING = re.compile(r"[-.·/_ ]*|0|no|none|nil|n/?a|safe|nothing|no (effects?|damage|save)")
_DASHES = str.maketrans("−–—‐‑‒―", "-------", "\u200b\ufeff\u00ad")
_NUMBERS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBERS)})\b")
_UP_TO = re.compile(r"^(up to|under|within|at most|less than|<=?|≤|\d+ ?(-|to)(?= ?\d)) ?")
_OR_MORE = re.compile(r"\+|\b(or|and) (more|less|longer|over|up|above|higher)\b")

MOST_CELLS = 100_000
WIDEST = 200

Cells = list[str]


def tidy(cell: str) -> str:
    """Returns a name without footnote marks, a closing colon or odd spaces."""
    words = unicodedata.normalize("NFC", MARK.sub("", starless(cell))).replace("\u200b", "")
    return " ".join(words.split()).rstrip(": ")


def folded(cell: str) -> str:
    """Returns the form in which words are compared."""
    return tidy(cell[:LONGEST_VALUE]).casefold().translate(_DASHES).removeprefix("'")


def is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(folded(cell).removesuffix(".")))


def time_in(cell: str, unit: str = "") -> int | None:
    """Returns the longest stay that a heading covers. A bare number needs a `unit`."""
    words = _OR_MORE.sub("", _UP_TO.sub("", with_digits(cell)))
    words = re.sub(r"\(s\)|(?<=\d)-(?=[a-z])| \(.*\)$", "", words).strip()
    # A lone “A” is a name, such as that of a zone.
    if words in ("a", "an"):
        return None
    if not re.search("[a-z]", words):
        if not unit:
            return None
        words = f"{words} {unit}"
    try:
        return parse_span(f"1 {words}" if words in ("round", "minute", "hour", "day") else words)
    except RuleError:
        return None


def unit_in(heading: str) -> str:
    """Returns the unit that a heading such as “Onset (hours)” gives to bare numbers."""
    found = re.search(r"\b(round|min(?:ute)?|hour|hr|day)s?\b", folded(heading))
    return found[1] if found else ""


def dc_in(cell: str) -> int | None:
    return _whole(
        re.sub(r"\b(dc|fort(itude)?|con(stitution)?|save)(?![a-z])|[:()]", "", folded(cell))
    )


def levels_in(cell: str) -> int | None:
    if is_nothing(cell):
        return 0
    fillers = r"\b(gains?|levels?|lvls?|of|exhaustion|exh)\b|\(s\)|^\+|\.$"
    return _whole(re.sub(fillers, "", re.sub(r"\ba level", "1", with_digits(cell))))


def dice_in(cell: str) -> str | None:
    if is_nothing(cell):
        return "0"
    fillers = r"\b(con(stitution)?|damage|dmg|points?|pts?|of|creep)\b\.?|\(min(imum|\.)? 0\)"
    words = re.sub(fillers, "", DRAIN.sub("", folded(cell))).strip()
    words = re.sub(r"^(\d+)[.,]0+$", r"\1", bare_dice(words))
    try:
        parse_dice(words)
    except RuleError:
        return None
    return words


def incubation_in(cell: str, unit: str = "") -> tuple[str, int] | None:
    """Returns the dice, and the rounds that each point counts for."""
    words = with_digits(cell).removesuffix(".").replace("(s)", "")
    if words[-1:].isdigit():
        words = f"{words} {unit}"
    amount, times, span = words.replace(" x ", "×").rpartition("×")
    if times:
        size = time_in(span)
    else:
        amount = words.rstrip("abcdefghijklmnopqrstuvwxyz")
        size = int(UNITS.get(words[len(amount) :], 0))
    if size and amount and (dice := dice_in(amount)):
        return dice, size
    rounds = None if re.search(r"-| to ", words) else time_in(words)
    return (str(rounds), ROUND) if rounds else None


def range_in(cell: str) -> tuple[int, int | None] | None:
    """Returns the start and end of “6–15”, “51+” or “up to 5”."""
    words = re.sub(r"\b(damage|dmg|points?|hp)\b|[×x]", "", folded(cell)).strip()
    if found := re.fullmatch(r"(\d+) ?(?:-+|to) ?(\d+)", words):
        return int(found[1]), int(found[2])
    if found := re.fullmatch(r"(?:up to|≤|<=) ?(\d+)|(\d+) or (?:less|lower|fewer)", words):
        return 1, int(found[1] or found[2])
    if found := re.fullmatch(r"(?:over|above|more than|>) ?(\d+)", words):
        return int(found[1]) + 1, None
    start = _whole(re.sub("^(≥|>=|from)", "", _OR_MORE.sub("", words)))
    return None if start is None else (start, None)


def flag_in(cell: str) -> bool | None:
    words = folded(cell)
    if words in ("yes", "y", "true", "1", "1 con", "x", "✓", "✔"):
        return True
    return False if words in ("n", "false") or is_nothing(cell) else None


def marks_in(cell: str) -> set[str]:
    return {
        unicodedata.normalize("NFKC", mark).strip("[^]") for mark in MARK.findall(starless(cell))
    }


def starless(cell: str) -> str:
    """Writes the star of “2d6*10” as “×”, so that it is not taken for a footnote mark."""
    return re.sub(r"(?:(?<=[\d)])|(?<=\d[dD])) ?\* ?(?=\d)", "×", cell)


def with_digits(cell: str) -> str:
    return _NUMBER_WORD.sub(lambda word: str(_NUMBERS.index(word[0])), folded(cell))


def _whole(words: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,9})(?:[.,]0{1,2})?", words.strip())
    return int(found[1]) if found else None


@dataclass
class Worksheet:
    """A worksheet may hold several tables, with titles and blank rows among them."""

    rows: list[Cells]
    caption: str = ""


@dataclass
class ParsedFile:
    worksheets: list[Worksheet] = field(default_factory=list)
    title: str = ""
    prose: list[str] = field(default_factory=list)
    """These are the lines outside the worksheets, where footnotes may be."""
    notes: list[str] = field(default_factory=list)
    size: int = 0

    def count(self, cells: int) -> None:
        """Counts cells as they are read, so that a huge file is refused early."""
        self.size += cells
        if self.size > MOST_CELLS:
            raise RuleError(
                f"The file has over {MOST_CELLS:,} cells. Copy out only the tables you want."
            )


def trimmed(cells: Cells) -> Cells:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > WIDEST:
        raise RuleError(f"A row has over {WIDEST} cells. Copy out only the tables you want.")
    return cells


def filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell]


def transposed(rows: list[Cells]) -> list[Cells]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def is_descending(numbers: list[int] | list[float]) -> bool:
    """Tells whether the numbers fall and never rise, as in a table that is printed worst first."""
    return numbers != sorted(numbers) and numbers == sorted(numbers, reverse=True)


def cell_at(row: Cells, place: int) -> str:
    return row[place] if place < len(row) else ""
