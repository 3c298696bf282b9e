"""Finds a ruleset's tables in a file of any kind."""

import re
from collections.abc import Mapping, Set, Sized
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import PurePath

from rules.errors import RuleError
from rules.homebrew.layout import Row, Tables, rows_of
from rules.homebrew.library import read_export
from rules.importing.files.cells import ParsedFile, cell_at, folded, is_nothing, range_in, tidy
from rules.importing.files.markup import check_lines
from rules.importing.files.reading import (
    MARKUP,
    SPACES,
    as_text,
    check_json,
    check_size,
    formats_of,
    read_workbook,
    try_separators,
    unfenced,
)
from rules.importing.rulesets.context import ImportContext, footnotes_in
from rules.importing.rulesets.grid import (
    fit,
    likeliest_mechanic,
    put_mildest_first,
    read_exposure,
    read_severities,
)
from rules.importing.rulesets.imported import (
    OPTIONAL_TABLES,
    ImportedRuleset,
    link_severities,
    unused_parts,
)
from rules.importing.rulesets.mutations import mutation_tables, read_mutations
from rules.importing.rulesets.tables import Table, check_count, check_rows, tables_in
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.ruleset import LONGEST_NAME, problems

MOST_COLUMNS = 24
_NO_TABLE = (
    "No exposure table was found, and no table of levels or thresholds. Radsite looked in "
    "Markdown, HTML and spreadsheet cells for a table with times along one side (“1 round”, "
    "“1 hour”), radiation levels along the other, and a severity in each cell; then for levels "
    "with a DC, an interval or a rate (“1d6 per hour”), and for thresholds with their effects."
)
_ONLY_MUTATIONS = (
    "It has mutations, but no exposure table. To add them to a ruleset, export that as xlsx, "
    "paste them into a sheet of the workbook, and import it."
)
UNTITLED = "Imported ruleset"


def read_tables(data: bytes | str, filename: str = "") -> ImportedRuleset:
    """Judges the kind of file by its content. `filename` only suggests a name."""
    check_size(data)
    formats = formats_of(data)
    if ".xls" in formats:
        raise RuleError("This is an old or password-protected Office file. Save it as xlsx or CSV.")
    if isinstance(data, bytes) and ".zip" in formats:
        found = _read_file(read_workbook(data), filename)
    else:
        found = _read_text(as_text(data), filename)
    if found is None:
        raise RuleError(_NO_TABLE)
    return found


def _read_text(text: str, filename: str) -> ImportedRuleset | None:
    if not text.strip():
        raise RuleError("There is nothing to import: the file or paste is empty.")
    bare = unfenced(text)
    if re.match(r'\s*+(\[\s*+)?\{\s*+"', bare):
        return _read_export(bare)
    check_lines(text)
    separators = (MARKUP, "\t", ";", ",", SPACES)
    results = try_separators(text, separators, partial(_read_file, filename=filename))
    return next(filter(None, results), None)


def _read_export(text: str) -> ImportedRuleset:
    check_json(text)
    # JSON spells a NUL as an escape. An escaped backslash is matched only to step over it.
    export = read_export(re.sub(r"(\\\\)|\\u0000", r"\1", text))
    rules = export.ruleset
    settings, tables = rows_of(rules)
    _check_size(tables)
    # The editor has no place to show a cell that is missing or left over.
    if any(len(level.cells) != len(rules.columns) for level in rules.levels):
        raise RuleError(" ".join(problems(rules)))
    found = ImportedRuleset(rules.name, rules.source, rules.mechanic, tables, settings=settings)
    return replace(found, spells=list(export.spells), gear=list(export.gear))


def _read_file(file: ParsedFile, filename: str) -> ImportedRuleset | None:
    tables = [table for sheet in file.worksheets for table in tables_in(sheet)]
    check_count(len(tables))
    chosen = _choose(tables)
    context = ImportContext(footnotes_in(file), verbatim=bool(chosen["about"]))
    context.notes += file.notes
    name, source, stated = _about(chosen["about"], file, filename, context)
    found = ImportedRuleset(name or UNTITLED, source, None, {}, is_untitled=not name)
    if not chosen["exposure"] or any(one.layout and one.key == stated for one in all_mechanics()):
        gridless = _read_gridless(file, found, context)
        if chosen["mutations"] and not gridless:
            raise RuleError(_ONLY_MUTATIONS)
        return gridless
    for table in (table for group in chosen.values() for table in group):
        _check_size({table.header.kind: table.records})
    mechanic = None
    if not chosen["sickness"]:
        context.notes.append("No sickness table, with a DC for these severities, was found.")
    elif any(one.book and one.key == stated for one in all_mechanics()):
        mechanic = stated
    else:
        mechanic = likeliest_mechanic(chosen["sickness"][0], context)
    parts = _read_parts(chosen, mechanic, context)
    context.notes += [note for group in chosen.values() for t in group for note in t.notes]
    context.notes += [
        table.skipped_note
        for table in tables
        if not any(table is used for used in chosen[table.header.kind]) and not context.verbatim
    ]
    return replace(found, mechanic=mechanic, tables=parts, notes=list(dict.fromkeys(context.notes)))


def _read_gridless(
    file: ParsedFile, found: ImportedRuleset, context: ImportContext
) -> ImportedRuleset | None:
    for mechanic in all_mechanics():
        if mechanic.layout and (rows := mechanic.layout.read(file, context)):
            _check_size(rows.tables)
            found.settings, found.tables = rows
            notes = list(dict.fromkeys(context.notes))
            return replace(found, mechanic=mechanic.key, notes=notes, may_be_partial=True)
    return None


def _choose(tables: list[Table]) -> dict[str, list[Table]]:
    """Chooses tables of each kind. Of many with a DC, one names the exposure table's cells."""
    kinds = ("about", "exposure", "sickness", "bands", "stages", "injuries", "mutations")
    offered = {kind: [table for table in tables if table.header.kind == kind] for kind in kinds}
    chosen = {kind: group[:1] for kind, group in offered.items()}
    chosen["mutations"] = mutation_tables(offered["mutations"])
    exposures = offered["exposure"]
    if chosen["about"]:
        return chosen
    words = {folded(cell) for table in exposures for row in table.records for cell in row}
    best = max(offered["sickness"], key=lambda table: len(_names(table) & words), default=None)
    names = _names(best) if best else set()
    if not any(fit(table, names) > 0.01 for table in exposures):
        best = None
        names = set()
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
    return {folded(cell_at(row, place)) for row in table.records}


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
    tables: list[Table], file: ParsedFile, filename: str, context: ImportContext
) -> tuple[str, str, str]:
    """Returns the name, the source, and any mechanic that is stated."""
    if tables:
        cell = partial(tables[0].cell, tables[0].records[0])
        return cell("name"), cell("source"), folded(cell("mechanic"))
    stem = re.sub(r"[-_]+", " ", PurePath(filename).stem).strip()
    title = tidy(file.title) if len(file.title) <= LONGEST_NAME else ""
    name = title or (stem[:1].upper() + stem[1:])[:LONGEST_NAME]
    context.notes.append(
        f"Named the ruleset “{name}”, going by the file’s title or name."
        if name
        else "It has no title, so give it a name."
    )
    return name, "", ""


def _read_parts(
    chosen: dict[str, list[Table]], mechanic: str | None, context: ImportContext
) -> Tables:
    severities = read_severities(chosen["sickness"][0], mechanic, context) if mechanic else []
    names = {row["name"].casefold() for row in severities}
    parts = read_exposure(chosen["exposure"], names, context) | {"severities": severities}
    if len(chosen["exposure"]) > 1:
        context.notes.append("Joined the exposure tables that have the same times.")
    for kind in ("bands", "stages", "injuries"):
        parts[kind] = _read_lookup(chosen[kind][0], context) if chosen[kind] else []
    parts["mutations"] = read_mutations(chosen["mutations"], context)
    _check_size(parts)
    if mechanic is None:
        return {kind: rows for kind, rows in parts.items() if rows}
    parts = link_severities(parts)
    if not context.verbatim:
        put_mildest_first(parts, context)
    context.notes += unused_parts(parts, mechanic)
    context.notes += [
        # A ruleset that the import replaces keeps its mutations.
        f"Found no {noun}." if kind == "mutations" else f"Found no {noun}, so the ruleset has none."
        for kind, noun in OPTIONAL_TABLES.items()
        if kind in mechanic_named(mechanic).tables and not parts[kind]
    ]
    return {kind: parts[kind] for kind in mechanic_named(mechanic).tables}


def _check_size(tables: Mapping[str, Sized]) -> None:
    if len(tables.get("columns", ())) > MOST_COLUMNS:
        raise RuleError(f"The exposure table has over {MOST_COLUMNS} time columns.")
    check_rows(tables)


def _read_lookup(table: Table, context: ImportContext) -> list[Row]:
    """Reads a table that is looked up by a number: damage bands, Creep stages or injuries."""
    kind = table.header.kind
    context.notes += table.skipped_columns(set(table.header.roles.values()))
    rows: list[Row] = []
    ranges = []
    for place, record in enumerate(table.records):
        cell = table.cell(record, "start")
        severity = table.cell(record, "severity")
        if kind == "bands" and not rows and is_nothing(severity) and not context.verbatim:
            context.notes.append(f"Skipped the damage band “{cell:.80}”, which does no harm.")
            continue
        span = range_in(cell)
        if span:
            ranges.append(span)
        row: Row = {"key": str(place)}
        row["multiple" if kind == "stages" else "start"] = span[0] if span else cell
        if kind == "bands":
            row["severity"] = context.name(severity)
        else:
            row["name"] = context.name(table.cell(record, "name"))
            row["text"] = table.cell(record, "text")
        rows.append(row)
    for (start, end), (following, _) in pairwise(sorted(ranges, key=lambda span: span[0])):
        if end is not None and end + 1 != following:
            context.notes.append(f"Read {start}–{end} as ending where the next row starts.")
    return rows
