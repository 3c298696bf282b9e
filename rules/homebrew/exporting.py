"""Writes a ruleset as files that can be imported again."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from rules.gear import Gear
from rules.homebrew.layout import Line
from rules.homebrew.library import Export
from rules.mechanics.registry import mechanic_of
from rules.ruleset import GRADES, Ruleset
from rules.spells.spell import Spell
from rules.units.clock import format_span, plural
from rules.units.words import ordinal, ranges_from

COLUMN_LINES = 54
LINE_LETTERS = 58
WIDEST_COLUMN = 60
_MUTATIONS = "Mutations"
_MUTATION_LETTERS = 36
"""About this many fit on a line of the Look column, or of the Effect column."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_json(rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear]) -> bytes:
    export = Export(ruleset=rules, spells=tuple(spells), gear=tuple(gear))
    return msgspec.json.format(msgspec.json.encode(export)) + b"\n"


def to_markdown(rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear]) -> str:
    """Writes pages for Homebrewery V3."""
    tables = [
        _table(title, part)
        for title, lines in _book_tables(rules).items()
        for part in (_page_by_page(lines) if title == _MUTATIONS else [lines])
    ]
    pages = list(_pages([f"# {_text(rules.name)}", *tables], COLUMN_LINES, 2 * LINE_LETTERS))
    entries = _section("Spells", [spell_entry(spell) for spell in spells])
    entries += _section("Gear", [_gear(item) for item in gear])
    pages += _pages(entries, 2 * COLUMN_LINES, LINE_LETTERS)
    return "\n\n\\page\n\n".join(pages) + "\n"


def _section(title: str, entries: list[str]) -> list[str]:
    return [f"## {title}\n\n{entries[0]}", *entries[1:]] if entries else []


def _pages(blocks: list[str], most_lines: int, letters: int) -> Iterator[str]:
    """Breaks pages by a rough count of lines, since Homebrewery cuts off what overflows."""
    page: list[str] = []
    used = 0
    for block in blocks:
        lines = 2 + sum(len(line) // letters + 1 for line in block.split("\n"))
        if page and used + lines > most_lines:
            yield "\n\n".join(page)
            page = []
            used = 0
        page.append(block)
        used += lines
    if page:
        yield "\n\n".join(page)


def _page_by_page(mutations: list[Line]) -> Iterator[list[Line]]:
    """Splits the mutations into tables that each fit a page and have the header."""
    header, *rows = mutations
    part = [header]
    used = 0
    for row in rows:
        lines = max(len(str(cell)) for cell in row) // _MUTATION_LETTERS + 1
        if used and (used + lines > COLUMN_LINES or row[0] != part[-1][0]):
            yield part
            part = [header]
            used = 0
        part.append(row)
        used += lines
    yield part


def _table(title: str, lines: list[Line]) -> str:
    header, *rows = ("| " + " | ".join(_text(str(cell)) for cell in line) + " |" for line in lines)
    rule = "|:---" * len(lines[0]) + "|"
    return "\n".join(["{{wide", f"##### {title}", header, rule, *rows, "}}"])


def spell_entry(spell: Spell) -> str:
    school = _text(spell.school.lower())
    kind = f"{school.capitalize()} cantrip"
    if spell.level:
        kind = f"{ordinal(spell.level)}-level {school}"
    duration = spell.duration
    if spell.concentration and "concentration" not in duration.casefold():
        duration = f"Concentration, {duration}".rstrip(", ")
    fields = {
        "Casting Time": spell.casting_time,
        "Range": spell.range,
        "Components": spell.components,
        "Duration": duration,
    }
    ritual = " (ritual)" if spell.ritual else ""
    lines = [f"#### {_text(spell.name)}", f"*{kind.strip()}{ritual}*", ""]
    lines += [_field(label, value) for label, value in fields.items()]
    return "\n".join([*lines, "", _prose(spell.description)]).rstrip()


def _gear(gear: Gear) -> str:
    cause = "any cause" if gear.any_cause else "radiation"
    fields = {
        "Doses": gear.doses and str(gear.doses),
        "Lasts": gear.lasts,
        "Worn": gear.suit and "in place of any other suit",
        "Power": gear.cells and "radioactive cells",
        "Bonus to radiation saves": gear.save_bonus and f"{gear.save_bonus:+}",
        "Radiation saves": gear.advantage and "advantage",
        "Shuts out": gear.immunity and f"the mildest {plural(gear.immunity, 'level')}",
        "Takes off each gain": gear.reduction and str(gear.reduction),
        "Resistance": gear.resistance and f"{gear.resistance}%",
        "Detects": gear.geiger and "radiation levels",
        "Measures": gear.dosimeter and "its wearer’s dose",
        "Takes off the dose": gear.removes,
        "Removes": gear.levels and f"{plural(gear.levels, 'level')} of exhaustion from {cause}",
        "Cures sickness": gear.cures
        and (f"after {gear.cure_delay}" if gear.cure_delay else "at once"),
        "Heals Con damage": gear.heals_damage,
        "Heals Con drain": gear.heals_drain,
        "Removes Creep": gear.heals_creep,
        "Purges": gear.purges and "whatever has been taken in",
        "Radioactive": gear.strength and f"source level {gear.strength}, from the mildest",
        "Reaches": gear.is_artifact and (f"{gear.radius:,} feet" if gear.radius else "its holder"),
        "Taken in": gear.taken_in,
    }
    lines = [_field(label, str(value)) for label, value in fields.items() if value]
    parts = (f"#### {_text(gear.name)}", "\n".join(lines), _prose(gear.description))
    return "\n\n".join(filter(None, parts)).rstrip()


def _field(label: str, value: str) -> str:
    """Returns a line of V3's definition list."""
    return f"**{label}:** :: {_text(value)}".rstrip()


def _text(words: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]{}|~^#$]|(?<=:):", r"\\\g<0>", words)
    return re.sub(r"\r\n?|\n", "<br>", escaped.replace("&", "&amp;").replace("<", "&lt;"))


def _prose(markdown: str) -> str:
    """Escapes HTML and Homebrewery's blocks in a description, which is Markdown already."""
    return markdown.replace("<", "&lt;").replace("{", "&#123;").replace("}", "&#125;")


def to_xlsx(rules: Ruleset) -> bytes:
    from openpyxl import Workbook  # noqa: PLC0415 (large, and seldom needed)

    book = Workbook()
    book.remove(book.active)
    for title, lines in _book_tables(rules).items():
        _fill(book.create_sheet(title), lines)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(sheet: Any, lines: list[Line]) -> None:
    from openpyxl.styles import Alignment, Font  # noqa: PLC0415

    for line in lines:
        sheet.append([_NOT_IN_XML.sub(" ", v) if isinstance(v, str) else v for v in line])
    for column in sheet.columns:
        longest = max(len(str(cell.value)) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(longest + 3, WIDEST_COLUMN)
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
            if isinstance(cell.value, str):
                # Text stays text, even if it starts with “=” or is edited to look like a date.
                cell.data_type = "s"
                cell.number_format = "@"
    sheet.freeze_panes = "B2"


def _book_tables(rules: Ruleset) -> dict[str, list[Line]]:
    """Returns each table that has rows by its title, under headings that the importer knows."""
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
            *zip(bands, (rules.severity(band.severity).name for band in rules.bands), strict=True),
        ],
        "Creep stages": [
            ["× threshold", "Stage", "Effect"],
            *((stage.multiple, stage.name, stage.text) for stage in rules.stages),
        ],
        _MUTATIONS: _mutations(rules),
        "Lingering injuries": [
            ["d20", "Injury", "Effect"],
            *([n, each.name, each.text] for n, each in zip(faces, rules.injuries, strict=True)),
        ],
    }


def _mutations(rules: Ruleset) -> list[Line]:
    lines: list[Line] = [["Grade", "Roll", "Mutation", "Kind", "Look", "Effect"]]
    for grade in GRADES:
        for face, row in enumerate(rules.mutations_of(grade), start=1):
            kind = row.kind.capitalize()
            lines.append([grade.capitalize(), face, row.name, kind, row.look, row.effect])
    return lines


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
