"""Finds the spells in a Homebrewery or GM Binder document, among whatever else it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.importing.spells.fields import SCHOOL, Record, field_for
from rules.importing.spells.lines import (
    CLASS_LIST,
    FIELD,
    LEVEL_LINE,
    SCHOOL_LINE,
    SECTION,
    Line,
    marks_a_spell,
    name_and_level,
    plain,
    shown_lines,
)

MINOR_HEADING = 5
_STYLE = re.compile(r"(?::root|[.@#][a-z])[^{]*\{.*", re.I)
_PART_OF_A_SPELL = re.compile(r"higher[- ]level|cantrip upgrade|^#+ description$", re.I)

LONGEST_TITLE = 200
TALLEST_HEAD = 40
"""This counts the lines from a spell's name to its last field."""
_MAY_WRAP = ("casting_time", "range", "components")
_OTHER_FIELD = re.compile(r"(?:[-+*•] +)?\*\*[\w /]{1,30}(?::\*\*|\*\*:)")
_ITALIC = re.compile(r"\*[^*]+\*|_[^_]+_")
_BOLD = re.compile(r"\*\*[^*]+\*\*")


def markdown_records(text: str, notes: list[str]) -> Iterator[Record]:
    lines = shown_lines(text)
    sections = _sections(lines)
    head = _next_head(lines, 0, look_above=True)
    while head:
        # A level line between two spells is the second's only if that is the author's habit.
        following = _next_head(lines, head.end, look_above=lines[head.start] != head.title)
        body = lines[head.end : following.start if following else None]
        title = head.title._replace(quoted=lines[head.end - 1].quoted)
        fields = dict(head.fields)
        prose = list(_description(title, body))
        last = next(filter(None, reversed(prose)), "")
        if "level" not in fields and marks_a_spell(plain(last)):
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
        if line.depth and SECTION.fullmatch(plain(line.text)):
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
        # A minor heading, such as a table's, is part of the spell above it.
        is_major = 0 < line.depth <= max(title.depth, MINOR_HEADING - 1)
        is_end = is_major and not inset and not _PART_OF_A_SPELL.search(line.text)
        if is_end or _STYLE.fullmatch(line.text):
            return
        yield f"> {line.text}" if inset else line.text


class Head(NamedTuple):
    start: int
    end: int
    title: Line
    fields: dict[str, str]
    others: list[str]
    """Other labelled lines among the fields, such as a saving throw, go in the description."""


def _next_head(lines: list[Line], start: int, *, look_above: bool) -> Head | None:
    for index in range(start, len(lines)):
        line = lines[index]
        if not 0 < len(line.text) <= LONGEST_TITLE or FIELD.match(line.text):
            continue
        head = _head(lines, index)
        if not head.fields and not line.depth:
            continue
        if "level" not in head.fields and head.fields:
            name, level = _name_and_level(head.title)
            if level:
                head.fields.update(name=name, level=level)
            elif look_above:
                head = _with_level_above(head, lines, start)
        if _is_spell(head) and not _took_the_next_ones_level(head, lines):
            return head._replace(fields={"name": _name(line.text)} | head.fields)
    return None


def _head(lines: list[Line], start: int) -> Head:
    """Reads the fields below this line, taking it for a spell's name."""
    title = lines[start]
    end = start + 1
    asides = 0
    last = ""
    fields: dict[str, str] = {}
    others: dict[int, str] = {}
    for index, line in enumerate(lines[end : end + TALLEST_HEAD], start=end):
        if not line.text.strip("|-: "):
            continue
        if field := _field_in(title, line, fields):
            fields.setdefault(*field)
            end = index + 1
            last = field[0]
        elif (
            index == end
            and last in _MAY_WRAP
            and "duration" not in fields
            and line.text[0].islower()
        ):
            fields[last] += f" {plain(line.text)}"
            end = index + 1
        elif line.depth or "duration" in fields or asides == 2 or not (fields or title.depth):
            break
        elif fields and _OTHER_FIELD.match(line.text):
            others[index] = line.text
        elif not fields and _starts_bare_spell(title, lines, index):
            break
        else:
            # A note or a line of flavour may come before the last field.
            asides += 1
    return Head(start, end, title, fields, [text for at, text in others.items() if at < end])


def _field_in(title: Line, line: Line, found: dict[str, str]) -> tuple[str, str] | None:
    if labelled := FIELD.match(line.text):
        return field_for(labelled[1] or labelled[2]) or "", plain(labelled[3])
    # A lesser heading can be a level line, unless it opens a list or names a spell of its own.
    is_lesser = 0 < title.depth < line.depth
    if "level" in found or (line.depth and not (is_lesser and marks_a_spell(_words(line)))):
        return None
    if _is_subtitle(line):
        return "level", _words(line)
    return ("school", _words(line)) if SCHOOL_LINE.fullmatch(_words(line)) else None


def _with_level_above(head: Head, lines: list[Line], first: int) -> Head:
    above = [at for at in range(max(first, head.start - 2), head.start) if lines[at].text]
    if not above or lines[above[-1]].depth or not _is_subtitle(lines[above[-1]]):
        return head
    level = _words(lines[above[-1]])
    if not marks_a_spell(level):
        return head
    return head._replace(start=above[-1], fields=head.fields | {"level": level})


def _took_the_next_ones_level(head: Head, lines: list[Line]) -> bool:
    """Tells whether its one field is a level line above the name of the spell below."""
    below = [at for at in range(head.end, min(head.end + 2, len(lines))) if lines[at].text]
    if list(head.fields) != ["level"] or not below or not lines[below[0]].depth:
        return False
    following = _head(lines, below[0]).fields
    return "casting_time" in following and "level" not in following


def _is_spell(head: Head) -> bool:
    has_casting_time = "casting_time" in head.fields
    has_more = bool(head.fields.keys() - {"name", "level"})
    level = head.fields.get("level", "")
    is_marked = marks_a_spell(level) or (has_more and bool(SCHOOL.search(level)))
    if not (has_casting_time or is_marked) or SECTION.fullmatch(plain(head.title.text)):
        return False
    return bool(head.title.depth or (has_more and (level or _BOLD.fullmatch(head.title.text))))


def _starts_bare_spell(heading: Line, lines: list[Line], index: int) -> bool:
    """Tells whether this plain line is a spell's name, so that the heading above is not."""
    line = lines[index]
    below = [one for one in lines[index + 1 : index + 3] if one.text]
    if _has_name_and_level(line):
        return True
    is_aside = _ITALIC.fullmatch(line.text) or re.match(r"by ", line.text, re.I)
    is_class_list = CLASS_LIST.fullmatch(_words(line))
    if line.text.endswith(".") or is_aside or is_class_list or not below:
        return False
    if _is_subtitle(below[0]):
        return True
    heads_a_list = bool(re.search(r"\bspells\b", heading.text, re.I))
    return heads_a_list and bool(FIELD.match(below[0].text))


def _words(line: Line) -> str:
    return plain(line.text).strip("-. ")


def _is_subtitle(line: Line) -> bool:
    return bool(LEVEL_LINE.match(_words(line))) and not _has_name_and_level(line)


def _name_and_level(line: Line) -> tuple[str, str]:
    # In “**Mist** *2nd-level illusion*”, only the change of type parts the two.
    return name_and_level(_name(re.sub(r"(?<=[*_]) (?=[*_]\w)", " - ", line.text)))


def _has_name_and_level(line: Line) -> bool:
    """In “Chronomancy (2nd level)” the first word is more likely a school than a name."""
    if len(line.text) > LONGEST_TITLE or _ITALIC.fullmatch(line.text):
        return False
    level = _name_and_level(line)[1]
    return bool(level and (line.depth or line.text.startswith("**") or SCHOOL.search(level)))


def _name(text: str) -> str:
    """Returns the text without a list's bullet or number, a callout's mark or a label."""
    return re.sub(r"^(?:[-+•] |\d+\. |\[!\w+\][-+]? |name: )", "", plain(text), flags=re.I).strip()
