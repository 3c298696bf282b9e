"""Finds a ruleset's tables in a file of any kind."""

import re
from collections.abc import Mapping, Set, Sized
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from rules.errors import RuleError
from rules.homebrew.layout import rows_of
from rules.homebrew.library import read_export
from rules.homebrew.validation import LONGEST_NAME, problems
from rules.importing.files.cells import folded, tidy
from rules.importing.files.grids import MOST_LINES, Document
from rules.importing.files.reading import MARKUP, SPACES, try_separators
from rules.importing.files.spreadsheets import read_workbook
from rules.importing.files.text import as_text, check_size, formats_of, unfenced
from rules.importing.rulesets.exposure import fit, put_mildest_first, read_exposure
from rules.importing.rulesets.finder import Table, at, check_count, check_rows, tables_in
from rules.importing.rulesets.found import (
    OPTIONAL_TABLES,
    Found,
    Tables,
    link_severities,
    unused_parts,
)
from rules.importing.rulesets.lookups import read_lookup
from rules.importing.rulesets.reading import Reading, footnotes_in
from rules.importing.rulesets.sickness import likeliest_mechanic, read_severities
from rules.mechanics.registry import all_mechanics, mechanic_named

MOST_COLUMNS = 24
_NO_TABLE = (
    "No exposure table was found, and no table of levels or thresholds. Radsite looked in "
    "Markdown, HTML and spreadsheet cells for a table with times along one side (“1 round”, "
    "“1 hour”), radiation levels along the other, and a severity in each cell; then for levels "
    "with a DC, an interval or a rate (“1d6 per hour”), and for thresholds with their effects."
)
UNTITLED = "Imported ruleset"


def read_tables(data: bytes | str, filename: str = "") -> Found:
    """The kind of file is judged by its content. `filename` only suggests a name."""
    check_size(data)
    formats = formats_of(data)
    if ".xls" in formats:
        raise RuleError("This is an old or password-protected Office file. Save it as xlsx or CSV.")
    if isinstance(data, bytes) and ".zip" in formats:
        found = _read_document(read_workbook(data), filename)
    else:
        found = _read_text(as_text(data), filename)
    if found is None:
        raise RuleError(_NO_TABLE)
    return found


def _read_text(text: str, filename: str) -> Found | None:
    if not text.strip():
        raise RuleError("There is nothing to import: the file or paste is empty.")
    bare = unfenced(text)
    if re.match(r'\s*+(\[\s*+)?\{\s*+"', bare):
        return _read_export(bare)
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise RuleError(f"The file has over {MOST_LINES:,} lines.")
    separators = (MARKUP, "\t", ";", ",", SPACES)
    results = try_separators(text, separators, partial(_read_document, filename=filename))
    return next(filter(None, results), None)


def _read_export(text: str) -> Found:
    export = read_export(text)
    rules = export.ruleset
    settings, tables = rows_of(rules)
    _check_size(tables)
    # The editor has no place to show a cell that is missing or left over.
    if any(len(level.cells) != len(rules.columns) for level in rules.levels):
        raise RuleError(" ".join(problems(rules)))
    spells, gear = list(export.spells), list(export.gear)
    return Found(
        rules.name, rules.source, rules.mechanic, tables, [], spells, gear, settings=settings
    )


def _read_document(document: Document, filename: str) -> Found | None:
    tables = [table for grid in document.grids for table in tables_in(grid)]
    check_count(len(tables))
    chosen = _choose(tables)
    reading = Reading(footnotes_in(document), verbatim=bool(chosen["about"]))
    name, source, stated = _about(chosen["about"], document, filename, reading)
    gridless = [mechanic for mechanic in all_mechanics() if mechanic.layout]
    if not chosen["exposure"] or any(mechanic.key == stated for mechanic in gridless):
        return _read_gridless(document, name, source, reading)
    for table in (table for group in chosen.values() for table in group):
        _check_size({table.header.kind: table.records})
    mechanic = _grid_mechanic(chosen["sickness"], stated, reading)
    parts = _read_parts(chosen, mechanic, reading)
    reading.notes += [note for group in chosen.values() for t in group for note in t.notes]
    reading.notes += [
        table.skipped_note
        for table in tables
        if not any(table is used for used in chosen[table.header.kind]) and not reading.verbatim
    ]
    notes = list(dict.fromkeys(document.notes + reading.notes))
    return Found(name or UNTITLED, source, mechanic, parts, notes, is_untitled=not name)


def _read_gridless(document: Document, name: str, source: str, reading: Reading) -> Found | None:
    for mechanic in all_mechanics():
        if mechanic.layout and (rows := mechanic.layout.read(document, reading)):
            _check_size(rows.tables)
            notes = list(dict.fromkeys(document.notes + reading.notes))
            found = Found(name or UNTITLED, source, mechanic.key, rows.tables, notes)
            return replace(found, is_untitled=not name, settings=rows.settings, may_be_partial=True)
    return None


def _choose(tables: list[Table]) -> dict[str, list[Table]]:
    """A whole book has many tables with a DC. The one meant names the exposure table's cells."""
    kinds = ("about", "exposure", "sickness", "bands", "stages", "injuries")
    offered = {kind: [table for table in tables if table.header.kind == kind] for kind in kinds}
    chosen = {kind: group[:1] for kind, group in offered.items()}
    exposures = offered["exposure"]
    if chosen["about"]:
        return chosen
    words = {folded(cell) for table in exposures for row in table.records for cell in row}
    best = max(offered["sickness"], key=lambda table: len(_names(table) & words), default=None)
    names = _names(best) if best else set()
    if not any(fit(table, names) > 0.01 for table in exposures):
        best, names = None, set()
    chosen["sickness"] = [best] if best else []
    chosen["exposure"] = _exposure_tables(exposures, names)
    chosen["bands"] = [
        table
        for table in offered["bands"]
        if any(folded(table.cell(row, "severity")) in (names or words) for row in table.records)
    ][:1]
    return chosen


def _names(table: Table) -> set[str]:
    place = table.name_column
    return {folded(at(row, place)) for row in table.records}


def _exposure_tables(tables: list[Table], severities: Set[str]) -> list[Table]:
    least = 0.01 if severities else 0.5
    fitting = [table for table in tables if fit(table, severities) > least]
    fitting = [table for table in fitting if severities or len(table.header.times) > 1]
    good = [table for table in fitting if fit(table, severities) > 0.5]
    joined: list[Table] = []
    seen: set[str] = set()
    for table in good or fitting:
        if not joined or (
            table.header.times == joined[0].header.times and not seen & _names(table)
        ):
            joined.append(table)
            seen |= _names(table)
    return joined


def _about(
    tables: list[Table], document: Document, filename: str, reading: Reading
) -> tuple[str, str, str]:
    """The name, the source, and any mechanic that is stated."""
    for about in tables:
        name, source, stated = (
            about.cell(about.records[0], role) for role in ("name", "source", "mechanic")
        )
        return name, source, folded(stated)
    name = _name(document, filename)
    reading.notes.append(
        f"Named the ruleset “{name}”, going by the file’s title or name."
        if name
        else "It has no title, so give it a name."
    )
    return name, "", ""


def _grid_mechanic(sickness: list[Table], stated: str, reading: Reading) -> str | None:
    if not sickness:
        reading.notes.append("No sickness table, with a DC for these severities, was found.")
        return None
    if any(mechanic.book and mechanic.key == stated for mechanic in all_mechanics()):
        return stated
    return likeliest_mechanic(sickness[0], reading)


def _name(document: Document, filename: str) -> str:
    stem = re.sub(r"[-_]+", " ", PurePath(filename).stem).strip()
    title = tidy(document.title) if len(document.title) <= LONGEST_NAME else ""
    return title or (stem[:1].upper() + stem[1:])[:LONGEST_NAME]


def _read_parts(chosen: dict[str, list[Table]], mechanic: str | None, reading: Reading) -> Tables:
    severities = read_severities(chosen["sickness"][0], mechanic, reading) if mechanic else []
    names = {row["name"].casefold() for row in severities}
    parts = read_exposure(chosen["exposure"], names, reading) | {"severities": severities}
    if len(chosen["exposure"]) > 1:
        reading.notes.append("Joined the exposure tables that have the same times.")
    for kind in ("bands", "stages", "injuries"):
        parts[kind] = read_lookup(chosen[kind][0], reading) if chosen[kind] else []
    _check_size(parts)
    if mechanic is None:
        return {kind: rows for kind, rows in parts.items() if rows}
    parts = link_severities(parts)
    if not reading.verbatim:
        put_mildest_first(parts, reading)
    reading.notes += unused_parts(parts, mechanic)
    reading.notes += [
        f"Found no {noun}, so the ruleset has none."
        for kind, noun in OPTIONAL_TABLES.items()
        if kind in mechanic_named(mechanic).tables and not parts[kind]
    ]
    return {kind: parts[kind] for kind in mechanic_named(mechanic).tables}


def _check_size(tables: Mapping[str, Sized]) -> None:
    if len(tables.get("columns", ())) > MOST_COLUMNS:
        raise RuleError(f"The exposure table has over {MOST_COLUMNS} time columns.")
    check_rows(tables)
