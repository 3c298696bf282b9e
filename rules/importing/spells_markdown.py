"""Spells in a Homebrewery or GM Binder document, among whatever else it holds."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.importing.spells_fields import SCHOOL, Record, field_for

LONGEST_TITLE = 200
TALLEST_HEAD = 40
"""In lines, from a spell's name to its last field."""
MINOR_HEADING = 5
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|script)\b.*?(?:</\1>|\Z)", re.S | re.I)
_LAYOUT = re.compile(
    r"</?(?:div|span|img|p|a|b|i|em|strong|section|center|hr)\b[^<>]{0,500}>"
    r"|!\[[^\[\]]{0,200}\]\([^()]{0,500}\)(?: ?\{[^{}]{0,300}\})?"
    r"|\{\{(?:footnote|pageNumber|artist)[^{}]{0,300}\}\}"
    r"|\{\{[^\s{}]*|\}\}|^\\(?:page|column)\w*.*|^```\w*$|^:+$|^\{[^{}]*\}$",
    re.I,
)
_RULE = re.compile(r"[-_*= ]{3,}")
_STYLE = re.compile(r"(?::root|[.@#][a-z])[^{]*\{.*", re.I)
_LABEL = (
    r"casting time|cast time|range(?: ?/ ?area)?|components?|duration|level|school|ritual"
    r"|concentration|classes|class|spell lists?|source|materials?|attack/save|damage/effect"
)
_FIELD = re.compile(
    rf"(?:[-+*•] +|\| *)?(?:[*_]{{0,3}}({_LABEL})[*_]{{0,3}} *[:|]"
    rf"|[*_]{{2,3}}({_LABEL})\.?[*_]{{2,3}})"
    r"[*_:| ]*(.*)",
    re.I,
)
_NEXT_FIELD = re.compile(rf"(?<=[^-+*_ ]) {{1,9}}(?=\*\*(?:{_LABEL})(?::\*\*|\*\*:))", re.I)
_ORDINAL = r"\d+ ?(?:st|nd|rd|th)?|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_LEVEL = rf"(?:{_ORDINAL})[-–‑ ]+level|level \d+|cantrip"
_SUBTITLE = re.compile(
    rf"(?:[\w-]+,? ){{0,2}}\(?(?:{_LEVEL})\)?(?:,? [\w-]+){{0,3}} ?(?:[(\[].*)?", re.I
)


class Line(NamedTuple):
    number: int
    text: str
    depth: int
    """Of a heading. It is 0 for any other line."""
    quoted: bool


class Head(NamedTuple):
    start: int
    end: int
    fields: dict[str, str]


def markdown_records(text: str) -> Iterator[Record]:
    lines = list(_lines(text))
    head = _next_head(lines, 0)
    while head:
        following = _next_head(lines, head.end)
        title, body = lines[head.start], lines[head.end : following.start if following else None]
        title = title._replace(quoted=lines[head.end - 1].quoted)
        description = re.sub(r"\n{3,}", "\n\n", "\n".join(_description(title, body))).strip()
        yield Record(f"line {title.number}", head.fields | {"description": description})
        head = following


def _lines(text: str) -> Iterator[Line]:
    shown = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    was_blank = False
    for number, raw in enumerate(shown.split("\n"), start=1):
        bare = " ".join(raw.split())
        content = _LAYOUT.sub("", bare.lstrip("> "))
        if "&" in content:
            content = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), content)
        breaks = " " if content.startswith("|") else "\n"
        content = _NEXT_FIELD.sub(breaks, re.sub(r"(?i)<br ?/?>", breaks, content))
        for part in map(_unruled, content.split("\n")):
            if part or not was_blank:
                yield Line(number, part, len(part) - len(part.lstrip("#")), bare.startswith(">"))
            was_blank = not part


def _unruled(text: str) -> str:
    return "" if _RULE.fullmatch(text) else text.strip()


def _plain(text: str) -> str:
    unlinked = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|\{[^{}]*\}$", r"\1", text[:2000])
    return re.sub(r"[*_`\\]", "", unlinked).strip("#|: ")


def _is_subtitle(line: Line) -> bool:
    return len(line.text) <= LONGEST_TITLE and bool(
        _SUBTITLE.fullmatch(_plain(line.text).strip("-. "))
    )


def _next_head(lines: list[Line], start: int) -> Head | None:
    for index in range(start, len(lines)):
        line = lines[index]
        if not 0 < len(line.text) <= LONGEST_TITLE or _FIELD.match(line.text):
            continue
        if head := _head(lines, index):
            return head
    return None


def _head(lines: list[Line], start: int) -> Head | None:
    """The name, level and fields of a spell, if one starts at this line."""
    title, end, asides = lines[start], start + 1, 0
    fields: dict[str, str] = {}
    for index, line in enumerate(lines[end : end + TALLEST_HEAD], start=end):
        if not line.text.strip("|-: "):
            continue
        if field := _FIELD.match(line.text):
            fields.setdefault(field_for(field[1] or field[2]) or "", _plain(field[3]))
        elif "level" not in fields and _is_subtitle(line) and _may_follow(title, line):
            fields["level"] = _plain(line.text)
        elif line.depth or "duration" in fields or asides == 2:
            break
        elif fields or title.depth:
            # A note or a line of flavour may come before the last field.
            asides += 1
            if not fields and _starts_bare_spell(lines, index):
                break
            continue
        else:
            break
        end = index + 1
    is_spell = "casting_time" in fields or SCHOOL.search(fields.get("level", ""))
    if is_spell and (title.depth or ("level" in fields and len(fields) > 1)):
        return Head(start, end, fields | {"name": _plain(title.text)})
    return None


def _may_follow(title: Line, subtitle: Line) -> bool:
    """A heading such as “1st Level” opens a list of spells, unless it names a school."""
    return not subtitle.depth or (
        subtitle.depth > title.depth and bool(SCHOOL.search(subtitle.text))
    )


def _starts_bare_spell(lines: list[Line], index: int) -> bool:
    """Whether this is a name that is no heading, with its level below it."""
    below = [line for line in lines[index + 1 : index + 3] if line.text]
    return not lines[index].text.endswith(".") and bool(below) and _is_subtitle(below[0])


def _description(title: Line, body: list[Line]) -> Iterator[str]:
    for line in body:
        inset = line.quoted and not title.quoted
        if _STYLE.fullmatch(line.text) or (line.depth and not inset and _ends(title, line)):
            return
        yield f"> {line.text}" if inset else line.text


def _ends(title: Line, heading: Line) -> bool:
    """A minor heading, such as a table's, is part of the spell above it."""
    is_minor = heading.depth >= MINOR_HEADING and heading.depth > title.depth
    return not is_minor and "higher level" not in heading.text.lower().replace("-", " ")
