"""Finds the spells in a Homebrewery or GM Binder document, among whatever else it holds."""

import re
from collections.abc import Iterator

from rules.importing.spells import levels
from rules.importing.spells.fields import Record
from rules.importing.spells.heads import next_head
from rules.importing.spells.lines import Line, plain, shown_lines

MINOR_HEADING = 5
_STYLE = re.compile(r"(?::root|[.@#][a-z])[^{]*\{.*", re.I)
_PART_OF_A_SPELL = re.compile(r"higher[- ]level|cantrip upgrade|^#+ description$", re.I)


def markdown_records(text: str, notes: list[str]) -> Iterator[Record]:
    lines = shown_lines(text)
    sections = _sections(lines)
    head = next_head(lines, 0, look_above=True)
    while head:
        # A level line between two spells is the second's only if that is the author's habit.
        following = next_head(lines, head.end, look_above=lines[head.start] != head.title)
        body = lines[head.end : following.start if following else None]
        title = head.title._replace(quoted=lines[head.end - 1].quoted)
        fields = dict(head.fields)
        prose = list(_description(title, body))
        last = next(filter(None, reversed(prose)), "")
        if "level" not in fields and levels.marks_a_spell(plain(last)):
            fields["level"] = plain(last)
            prose.remove(last)
        text = "\n".join(["\n\n".join(head.others), "", *prose])
        fields["description"] = re.sub(r"\n{3,}", "\n\n", text).strip()
        if "level" not in fields and (section := sections.get(title.number)):
            fields["level"] = section
            notes.append(f"Took the level of “{fields['name']:.80}” from the heading “{section}”.")
        yield Record(f"line {title.number}", fields)
        head = following


def _sections(lines: list[Line]) -> dict[int, str]:
    """Returns the heading, such as “2nd-Level Spells”, that each line number comes under."""
    found = {}
    depth = 0
    heading = ""
    for line in lines:
        if line.depth and levels.SECTION.fullmatch(plain(line.text)):
            depth = line.depth
            heading = plain(line.text)
        elif 0 < line.depth <= depth:
            depth = 0
        elif depth:
            found[line.number] = heading
    return found


def _description(title: Line, body: list[Line]) -> Iterator[str]:
    for line in body:
        inset = line.quoted and not title.quoted
        if _STYLE.fullmatch(line.text) or (line.depth and not inset and _ends(title, line)):
            return
        yield f"> {line.text}" if inset else line.text


def _ends(title: Line, heading: Line) -> bool:
    """A minor heading, such as a table's, is part of the spell above it."""
    is_minor = heading.depth >= MINOR_HEADING and heading.depth > title.depth
    return not is_minor and not _PART_OF_A_SPELL.search(heading.text)
