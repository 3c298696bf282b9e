"""A ruleset as the tables of a book. The importer knows their headings."""

from rules.homebrew.layout import Line
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.clock import format_span
from rules.units.words import ranges_from


def book_tables(rules: Ruleset) -> dict[str, list[Line]]:
    """Each table by its title, with its header first. Empty ones are left out."""
    layout = mechanic_of(rules).layout
    tables = layout.write(rules) if layout else _grid_tables(rules)
    tables["About"] = [
        ["Radsite ruleset", "Mechanic", "Source and credits"],
        [rules.name, rules.mechanic.capitalize(), rules.source],
    ]
    return {title: lines for title, lines in tables.items() if len(lines) > 1}


def _grid_tables(rules: Ruleset) -> dict[str, list[Line]]:
    bands = ranges_from([band.start for band in rules.bands])
    faces = ranges_from([injury.start for injury in rules.injuries], highest=20)
    return {
        "Exposure": _exposure(rules),
        "Sickness": _sickness(rules),
        "Radiation damage": [
            ["Damage", "Severity"],
            *(
                [n, rules.severity(b.severity).name]
                for n, b in zip(bands, rules.bands, strict=True)
            ),
        ],
        "Creep stages": [
            ["× threshold", "Stage", "Effect"],
            *((stage.multiple, stage.name, stage.text) for stage in rules.stages),
        ],
        "Lingering injuries": [
            ["d20", "Injury", "Effect"],
            *([n, each.name, each.text] for n, each in zip(faces, rules.injuries, strict=True)),
        ],
    }


def _exposure(rules: Ruleset) -> list[Line]:
    names: dict[str | None, str] = {each.key: each.name for each in rules.severities}
    names[None] = "" if "—" in names.values() else "—"
    own = mechanic_of(rules).level_fields
    lines: list[Line] = [
        ["Level", *map(format_span, rules.columns), *map(str.capitalize, own), "Kind"]
    ]
    for level in rules.levels:
        cells = [names[cell] for cell in level.cells] + [getattr(level, name) for name in own]
        lines.append([level.name, *cells, "Source" if level.source else "Area"])
    return lines


def _sickness(rules: Ruleset) -> list[Line]:
    book = mechanic_of(rules).book
    if not book:
        return []
    lines: list[Line] = [["Severity", *book.headings, "Folk name", "Symptoms"]]
    for row in rules.severities:
        lines.append([row.name, row.dc, *book.write(row), row.folk_name, row.symptoms])
    return lines
