"""A ruleset as the tables of a book. The importer knows their headings."""

from collections.abc import Sequence

from rules.ruleset import Ruleset, Severity
from rules.units.clock import UNIT_NAMES, format_span, plural

Line = Sequence[str | int]


def book_tables(rules: Ruleset) -> dict[str, list[Line]]:
    """Each table by its title, with its header first. Empty ones are left out."""
    bands = _ranges([band.start for band in rules.bands])
    faces = _ranges([injury.start for injury in rules.injuries], highest=20)
    tables: dict[str, list[Line]] = {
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
        "About": [
            ["Radsite ruleset", "Mechanic", "Source and credits"],
            [rules.name, rules.mechanic.capitalize(), rules.source],
        ],
    }
    return {title: lines for title, lines in tables.items() if len(lines) > 1}


def _exposure(rules: Ruleset) -> list[Line]:
    names: dict[str | None, str] = {each.key: each.name for each in rules.severities}
    names[None] = "" if "—" in names.values() else "—"
    has_creep = rules.mechanic == "disease"
    lines: list[Line] = [
        ["Level", *map(format_span, rules.columns), *["Creep"] * has_creep, "Kind"]
    ]
    for level in rules.levels:
        kind = "Source" if level.source else "Area"
        lines.append(
            [level.name, *(names[c] for c in level.cells), *[level.creep] * has_creep, kind]
        )
    return lines


def _sickness(rules: Ruleset) -> list[Line]:
    if rules.mechanic == "disease":
        headings = ["Fort DC", "Incubation", "Con damage on a pass", "On a failure", "Drain"]
        results = _disease
    else:
        headings = ["Con DC", "Exhaustion on a pass", "On a failure", "On a critical failure"]
        results = _exhaustion
    return [
        ["Severity", *headings, "Folk name", "Symptoms"],
        *([s.name, s.dc, *results(s), s.folk_name, s.symptoms] for s in rules.severities),
    ]


def _disease(severity: Severity) -> Line:
    unit = UNIT_NAMES.get(severity.incubation_unit)
    if unit is None:
        unit = f"× {format_span(severity.incubation_unit)}"
    elif severity.incubation != "1":
        unit += "s"
    drain = "Yes" if severity.drain else "No"
    return [f"{severity.incubation} {unit}", severity.pass_damage, severity.fail_damage, drain]


def _exhaustion(severity: Severity) -> Line:
    counts = (severity.pass_levels, severity.fail_levels, severity.critical_levels)
    return [plural(count, "level") if count else "—" for count in counts]


def _ranges(starts: Sequence[int], highest: int | None = None) -> list[str]:
    ends = [*(start - 1 for start in starts[1:]), highest]
    return [
        f"{start}+" if end is None else str(start) if end == start else f"{start}–{end}"
        for start, end in zip(starts, ends, strict=False)
    ]
