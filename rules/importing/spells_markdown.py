"""Spells in a Homebrewery or GM Binder document, among whatever else it holds."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.importing import spells_levels as levels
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
    r"|\{\{[^\s{}]*|\}\}|^\\(?:page|column)\w*.*|^:+$|^\{[^{}]*\}$",
    re.I,
)
_RULE = re.compile(r"[-_*= ]{3,}")
_STYLE = re.compile(r"(?::root|[.@#][a-z])[^{]*\{.*", re.I)
_LABEL = (
    r"casting time|cast time|range(?: ?/ ?area)?|components?|duration|school|ritual"
    r"|(?:spell )?level(?: ?(?:/|&|and) ?school)?|lvl"
    r"|concentration|classes|class|spell lists?|source|materials?|attack/save|damage/effect"
)
_FIELD = re.compile(
    rf"(?:[-+*•] +|\| *)?(?:[*_]{{0,3}}({_LABEL})[*_]{{0,3}} *[:|]"
    rf"|[*_]{{2,3}}({_LABEL})\.?[*_]{{2,3}})"
    r"[*_:| ]*(.*)",
    re.I,
)
_NEXT_FIELD = re.compile(
    rf"(?:(?<=[^-+*_ ])|(?<=[\w)][*_])) {{1,9}}(?=\*\*(?:{_LABEL})(?::\*\*|\*\*:))", re.I
)
_OTHER_FIELD = re.compile(r"(?:[-+*•] +)?\*\*[\w /]{1,30}(?::\*\*|\*\*:)")
_BOLD = re.compile(r"\*\*[^*]+\*\*")


class Line(NamedTuple):
    number: int
    text: str
    depth: int
    """Of a heading. It is 0 for any other line."""
    quoted: bool


class Head(NamedTuple):
    start: int
    end: int
    title: Line
    fields: dict[str, str]
    others: list[str]
    """Labelled lines among the fields, such as a saving throw, which belong in the description."""


def markdown_records(text: str, notes: list[str]) -> Iterator[Record]:
    lines = list(_lines(text))
    sections = _sections(lines)
    head = _next_head(lines, 0)
    while head:
        following = _next_head(lines, head.end)
        body = lines[head.end : following.start if following else None]
        title = head.title._replace(quoted=lines[head.end - 1].quoted)
        prose = "\n".join(["\n\n".join(head.others), "", *_description(title, body)])
        fields = head.fields | {"description": re.sub(r"\n{3,}", "\n\n", prose).strip()}
        if "level" not in fields and (section := sections.get(title.number)):
            fields["level"] = section
            notes.append(f"Took the level of “{fields['name']:.80}” from the heading “{section}”.")
        yield Record(f"line {title.number}", fields)
        head = following


def _sections(lines: list[Line]) -> dict[int, str]:
    """By line number, the heading such as “2nd-Level Spells” that the line comes under."""
    found, depth, heading = {}, 0, ""
    for line in lines:
        if line.depth and levels.is_section(_plain(line.text)):
            depth, heading = line.depth, _plain(line.text)
        elif 0 < line.depth <= depth:
            depth = 0
        elif depth:
            found[line.number] = heading
    return found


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
    # A mark after a backslash is part of the text.
    return re.sub(r"\\([^\w\s\\]|_)|[*_`\\]", r"\1", unlinked).strip("#|: ")


def _words(line: Line) -> str:
    return _plain(line.text).strip("-. ")


def _is_subtitle(line: Line) -> bool:
    return levels.is_level_line(_words(line))


def _next_head(lines: list[Line], start: int) -> Head | None:
    for index in range(start, len(lines)):
        line = lines[index]
        if not 0 < len(line.text) <= LONGEST_TITLE or _FIELD.match(line.text):
            continue
        head = _head(lines, index)
        if not head.fields and not line.depth:
            continue
        if "level" not in head.fields:
            head = _with_level_from_title(head) or _with_level_above(head, lines, start) or head
        if _is_spell(head) and not _took_the_next_ones_level(head, lines):
            return head._replace(fields={"name": _plain(line.text)} | head.fields)
    return None


def _head(lines: list[Line], start: int) -> Head:
    """The fields below this line, taking it for a spell's name."""
    title, end, asides = lines[start], start + 1, 0
    fields: dict[str, str] = {}
    others: dict[int, str] = {}
    for index, line in enumerate(lines[end : end + TALLEST_HEAD], start=end):
        if not line.text.strip("|-: "):
            continue
        if field := _field(title, line, fields):
            fields.setdefault(*field)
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
    if labelled := _FIELD.match(line.text):
        return field_for(labelled[1] or labelled[2]) or "", _plain(labelled[3])
    if "level" in found or not _may_follow(title, line):
        return None
    if _is_subtitle(line):
        return "level", _words(line)
    return ("school", _words(line)) if levels.is_school_line(_words(line)) else None


def _with_level_from_title(head: Head) -> Head | None:
    # In “**Mist** *2nd-level illusion*”, only the change of type parts the two.
    name, level = levels.name_and_level(
        _plain(re.sub(r"(?<=[*_]) (?=[*_]\w)", " - ", head.title.text))
    )
    return head._replace(fields=head.fields | {"name": name, "level": level}) if level else None


def _with_level_above(head: Head, lines: list[Line], first: int) -> Head | None:
    above = [at for at in range(max(first, head.start - 2), head.start) if lines[at].text]
    if not head.fields or not above or lines[above[-1]].depth or not _is_subtitle(lines[above[-1]]):
        return None
    return head._replace(start=above[-1], fields=head.fields | {"level": _words(lines[above[-1]])})


def _took_the_next_ones_level(head: Head, lines: list[Line]) -> bool:
    """Whether its one field is a level line that stands above the name of the spell below."""
    below = [at for at in range(head.end, min(head.end + 2, len(lines))) if lines[at].text]
    if list(head.fields) != ["level"] or not below or not lines[below[0]].depth:
        return False
    following = _head(lines, below[0]).fields
    return "casting_time" in following and "level" not in following


def _is_spell(head: Head) -> bool:
    fields, title = head.fields, head.title
    has_casting_time = "casting_time" in fields
    has_more = bool(fields.keys() - {"name", "level"})
    level = fields.get("level", "")
    is_marked = levels.marks_a_spell(level) or (has_more and bool(SCHOOL.search(level)))
    if not (has_casting_time or is_marked) or levels.is_section(_plain(title.text)):
        return False
    return bool(title.depth or (has_more and (level or _BOLD.fullmatch(title.text))))


def _may_follow(title: Line, subtitle: Line) -> bool:
    """A lesser heading can be a level line, unless it opens a list or names a spell of its own."""
    if not subtitle.depth:
        return True
    words = _words(subtitle)
    is_lesser = 0 < title.depth < subtitle.depth
    return is_lesser and levels.marks_a_spell(words) and not levels.name_and_level(words)[1]


def _starts_bare_spell(heading: Line, lines: list[Line], index: int) -> bool:
    """Whether this line is a name that is no heading, so that the heading above is no name."""
    line = lines[index]
    below = [one for one in lines[index + 1 : index + 3] if one.text]
    if line.text.endswith(".") or not below:
        return False
    if _is_subtitle(below[0]):
        return True
    heads_a_list = bool(re.search(r"\bspells\b", heading.text, re.I))
    return heads_a_list and bool(_FIELD.match(below[0].text))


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
