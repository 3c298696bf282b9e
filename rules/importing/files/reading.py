"""Cuts text into cells, when nothing says what separates them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from rules.errors import RuleError
from rules.importing.files.markdown import read_markup
from rules.importing.files.spreadsheets import read_separated
from rules.importing.files.text import unfenced
from rules.importing.files.worksheets import Cells, ParsedFile

Result = TypeVar("Result")

MARKUP = "Markdown or HTML"
SPACES = "columns lined up with spaces"
LINES_ABOVE_HEADER = 30


def try_separators(
    text: str, separators: Iterable[str], find: Callable[[ParsedFile], Result]
) -> Iterator[Result]:
    """Yields what `find` makes of the text under each separator in turn.

    A wrong separator can make a row too wide, so a limit refuses only text with nothing found.
    """
    refusals = []
    is_found = False
    for separator in separators:
        try:
            file = _split(text, separator)
        except RuleError as error:
            refusals.append(error)
            continue
        result = find(file)
        is_found = is_found or bool(result)
        yield result
    if refusals and not is_found:
        raise refusals[0]


def _split(text: str, separator: str) -> ParsedFile:
    if separator == MARKUP:
        return read_markup(text)
    if separator == SPACES:
        return read_separated(re.sub(" {2,}", "\t", unfenced(text)), "\t")
    return read_separated(unfenced(text), separator)


def rows_from_header(
    text: str, separators: str, is_header: Callable[[Cells], bool]
) -> Iterator[tuple[int, Cells]]:
    """Yields the header and each row below it, with line numbers. It suits a list of any length."""
    lines = io.StringIO(text)
    for number, line in enumerate(islice(lines, LINES_ABOVE_HEADER), start=1):
        for separator in separators:
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            if is_header(header):
                yield number, header
                yield from _numbered_rows(lines, separator, number)
                return


def _numbered_rows(lines: io.StringIO, separator: str, above: int) -> Iterator[tuple[int, Cells]]:
    # Strict, or one stray quotation mark would swallow the rows below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise RuleError(
            f"The row at line {line} has a stray quotation mark or too long a cell ({error})."
        ) from error
