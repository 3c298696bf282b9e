"""Finds a spell's head among lines of Markdown: its name, its level and its fields."""

import re
from typing import NamedTuple

from rules.importing.spells import levels
from rules.importing.spells.fields import SCHOOL, field_for
from rules.importing.spells.lines import FIELD, Line, plain

LONGEST_TITLE = 200
TALLEST_HEAD = 40
"""This counts the lines from a spell's name to its last field."""
_MAY_WRAP = ("casting_time", "range", "components")
_OTHER_FIELD = re.compile(r"(?:[-+*•] +)?\*\*[\w /]{1,30}(?::\*\*|\*\*:)")
_ITALIC = re.compile(r"\*[^*]+\*|_[^_]+_")
_BOLD = re.compile(r"\*\*[^*]+\*\*")


class Head(NamedTuple):
    start: int
    end: int
    title: Line
    fields: dict[str, str]
    others: list[str]
    """Other labelled lines among the fields, such as a saving throw, go in the description."""


def next_head(lines: list[Line], start: int, *, look_above: bool) -> Head | None:
    for index in range(start, len(lines)):
        line = lines[index]
        if not 0 < len(line.text) <= LONGEST_TITLE or FIELD.match(line.text):
            continue
        head = _head(lines, index)
        if not head.fields and not line.depth:
            continue
        if "level" not in head.fields and head.fields:
            above = _with_level_above(head, lines, start) if look_above else None
            head = _with_level_from_title(head) or above or head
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
        if field := _field(title, line, fields):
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


def _field(title: Line, line: Line, found: dict[str, str]) -> tuple[str, str] | None:
    if labelled := FIELD.match(line.text):
        return field_for(labelled[1] or labelled[2]) or "", plain(labelled[3])
    if "level" in found or not _may_follow(title, line):
        return None
    if _is_subtitle(line):
        return "level", _words(line)
    return ("school", _words(line)) if levels.SCHOOL_LINE.fullmatch(_words(line)) else None


def _with_level_from_title(head: Head) -> Head | None:
    name, level = _name_and_level(head.title)
    return head._replace(fields=head.fields | {"name": name, "level": level}) if level else None


def _with_level_above(head: Head, lines: list[Line], first: int) -> Head | None:
    above = [at for at in range(max(first, head.start - 2), head.start) if lines[at].text]
    if not above or lines[above[-1]].depth or not _is_subtitle(lines[above[-1]]):
        return None
    if not levels.marks_a_spell(_words(lines[above[-1]])):
        return None
    return head._replace(start=above[-1], fields=head.fields | {"level": _words(lines[above[-1]])})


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
    is_marked = levels.marks_a_spell(level) or (has_more and bool(SCHOOL.search(level)))
    if not (has_casting_time or is_marked) or levels.SECTION.fullmatch(plain(head.title.text)):
        return False
    return bool(head.title.depth or (has_more and (level or _BOLD.fullmatch(head.title.text))))


def _may_follow(title: Line, subtitle: Line) -> bool:
    """A lesser heading can be a level line, unless it opens a list or names a spell of its own."""
    if not subtitle.depth:
        return True
    return 0 < title.depth < subtitle.depth and levels.marks_a_spell(_words(subtitle))


def _starts_bare_spell(heading: Line, lines: list[Line], index: int) -> bool:
    """Tells whether this plain line is a spell's name, so that the heading above is not."""
    line = lines[index]
    below = [one for one in lines[index + 1 : index + 3] if one.text]
    if _has_name_and_level(line):
        return True
    is_aside = _ITALIC.fullmatch(line.text) or re.match(r"by ", line.text, re.I)
    is_class_list = levels.CLASS_LIST.fullmatch(_words(line))
    if line.text.endswith(".") or is_aside or is_class_list or not below:
        return False
    if _is_subtitle(below[0]):
        return True
    heads_a_list = bool(re.search(r"\bspells\b", heading.text, re.I))
    return heads_a_list and bool(FIELD.match(below[0].text))


def _words(line: Line) -> str:
    return plain(line.text).strip("-. ")


def _is_subtitle(line: Line) -> bool:
    return bool(levels.LEVEL_LINE.match(_words(line))) and not _has_name_and_level(line)


def _name_and_level(line: Line) -> tuple[str, str]:
    # In “**Mist** *2nd-level illusion*”, only the change of type parts the two.
    return levels.name_and_level(_name(re.sub(r"(?<=[*_]) (?=[*_]\w)", " - ", line.text)))


def _has_name_and_level(line: Line) -> bool:
    """In “Chronomancy (2nd level)” the first word is more likely a school than a name."""
    if len(line.text) > LONGEST_TITLE or _ITALIC.fullmatch(line.text):
        return False
    level = _name_and_level(line)[1]
    return bool(level and (line.depth or line.text.startswith("**") or SCHOOL.search(level)))


def _name(text: str) -> str:
    """Returns the text without a list's bullet or number, a callout's mark or a label."""
    return re.sub(r"^(?:[-+•] |\d+\. |\[!\w+\][-+]? |name: )", "", plain(text), flags=re.I).strip()
