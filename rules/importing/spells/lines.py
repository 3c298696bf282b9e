"""Splits a Markdown document into lines, and recognises those that give a field or a level."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.errors import RuleError
from rules.importing.spells.fields import SCHOOL

# This is Markdown, so only these tags are markup. An HTML parser would also swallow “<target>”,
# “<https://…>” and all that follows “HP <half”, and would lose the line numbers.
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|script)\b.*?(?:</\1>|\Z)", re.S | re.I)
_LAYOUT = re.compile(
    r"</?(?:div|span|img|p|a|b|i|em|strong|section|center|hr|sup)\b[^<>]{0,500}>"
    r"|!\[[^\[\]]{0,200}\]\([^()]{0,500}\)(?: ?\{[^{}]{0,300}\})?"
    r"|\{\{(?:footnote|pageNumber|artist)[^{}]{0,300}\}\}"
    r"|\{\{[^\s{}]*|\}\}|^\\(?:page|column)\w*.*|^:+$|^\{[^{}]*\}$",
    re.I,
)
_RULE = re.compile(r"[-_*= ]{3,}")
_LABEL = (
    r"casting time|cast time|range(?: ?/ ?area)?|components?|duration|school|ritual"
    r"|(?:spell )?level(?: ?(?:/|&|and) ?school)?|lvl"
    r"|concentration|classes|class|spell lists?|source|materials?|attack/save|damage/effect"
)
FIELD = re.compile(
    rf"(?:[-+*•] +|\| *)?(?:[*_]{{0,3}}({_LABEL})[*_]{{0,3}} *(?:[:|]|(?<= )[-–—] )"
    rf"|[*_]{{2,3}}({_LABEL})\.?[*_]{{2,3}})"
    r"[*_:| ]*(.*)",
    re.I,
)
_NEXT_FIELD = re.compile(
    rf"(?:(?<=[^-+*_ ])|(?<=[\w)][*_])) {{1,9}}(?=\*\*(?:{_LABEL})(?::\*\*|\*\*:))", re.I
)
_BARE_LABEL = re.compile(rf"(?:[-+*•] +)?[*_]{{0,3}}({_LABEL})[*_:. ]*", re.I)
_DEFINITION = re.compile(r"(?:::|: ) *(.+)")
MOST_WORDS = 100_000
LONGEST_TERM = 200
LONGEST_PLAIN_VALUE = 100

_ORDINAL = r"\d+ ?(?:st|nd|rd|th)?|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_LEVEL = (
    rf"(?:(?:{_ORDINAL})[-–‑ ]+(?:level|lvl)|(?:level|lvl|lv)[-.: ]*\d+|cantrip"
    rf"|(?:{SCHOOL.pattern}),? \(?\d(?:st|nd|rd|th)?)\b"
)
_CLASS = "artificer|bard|cleric|druid|paladin|ranger|sorcerer|warlock|wizard"
CLASS_LIST = re.compile(rf"(?:(?:{_CLASS})s?\b[-–—,;/|& ]*(?:and )?)+", re.I)
_GAP = r"(?: spell)?(?:,| ?[-–—|•·/:;])? "
# “At 3rd level, you…” opens a class feature.
_NOT_PROSE = (
    r"(?!(?:at|when|once|starting|beginning|from|by|you|this|if|prerequisites?|requires)\b"
    r"|.*\b(?:feature|slots?|at will|level of the)\b)"
)
# It opens with a level, perhaps after a school. Anything may follow.
LEVEL_LINE = re.compile(
    rf"{_NOT_PROSE}\(?(?:{CLASS_LIST.pattern})?(?:[\w-]+{_GAP}){{0,2}}[(\[]?{_LEVEL}", re.I
)
_SHORT_LINE = re.compile(
    rf"{LEVEL_LINE.pattern}\)?(?:,? [\w-]+){{0,3}} ?(?:[(\[].*|\)| [-–—|] .*)?", re.I
)
_AFTER_NAME = re.compile(rf"(?:(?:{SCHOOL.pattern}){_GAP})?{_LEVEL}", re.I)
_BEFORE_NAME = re.compile(rf"({_LEVEL}(?: (?:{SCHOOL.pattern}))?)(?::| [-–—|]) (.+)", re.I)
# A heading such as “2nd-Level Spells” stands above all the spells of that level.
SECTION = re.compile(rf"(?:{_LEVEL}|cantrips)(?: spells?)?(?: ?\(.*\))?", re.I)
SCHOOL_LINE = re.compile(rf"\(?(?:{SCHOOL.pattern})(?: spell)?\)?(?: ?[(\[].*)?", re.I)


class Line(NamedTuple):
    number: int
    text: str
    depth: int
    """This is a heading's rank, and 0 for any other line."""
    quoted: bool


def shown_lines(text: str) -> list[Line]:
    """Returns the lines, with any value that stands under its label moved up beside it."""
    lines: list[Line] = []
    for line in _bare_lines(text):
        above = -2 if len(lines) > 1 and not lines[-1].text else -1
        if lines and (joined := _joined(lines[above], line, is_adjacent=above == -1)):
            lines[above:] = [lines[above]._replace(text=joined)]
        else:
            lines.append(line)
    return lines


def _joined(term: Line, line: Line, *, is_adjacent: bool) -> str:
    if term.depth or not 0 < len(term.text) <= LONGEST_TERM:
        return ""
    label = _BARE_LABEL.fullmatch(term.text)
    definition = _DEFINITION.fullmatch(line.text)
    if label and definition:
        return f"**{label[1]}:** {definition[1]}"
    if definition:
        # A term may have several definitions.
        return f"{term.text}{',' if FIELD.match(term.text) else ''} {definition[1]}"
    if label and is_adjacent and FIELD.match(term.text) and _is_plain_value(line):
        return f"**{label[1]}:** {line.text}"
    return ""


def _is_plain_value(line: Line) -> bool:
    """Tells whether it is a few words, and neither a sentence nor another label."""
    is_short = 0 < len(line.text) <= LONGEST_PLAIN_VALUE and line.text[0].isalnum()
    is_sentence = line.text.endswith((".", "!", ":")) and not line.text.endswith(("ft.", "min."))
    is_label = FIELD.match(line.text) or _BARE_LABEL.fullmatch(line.text)
    return is_short and not is_sentence and not is_label


def _bare_lines(text: str) -> Iterator[Line]:
    shown = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    was_blank = False
    for number, raw in enumerate(shown.split("\n"), start=1):
        words = raw.split(maxsplit=MOST_WORDS)
        if len(words) > MOST_WORDS:
            raise RuleError(f"Line {number:,} has over {MOST_WORDS:,} words, which no spell has.")
        bare = " ".join(words)
        content = _LAYOUT.sub("", bare.lstrip("> "))
        content = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), content)
        breaks = " " if content.startswith("|") else "\n"
        content = _NEXT_FIELD.sub(breaks, re.sub(r"(?i)<br ?/?>", breaks, content))
        for piece in content.split("\n"):
            part = "" if _RULE.fullmatch(piece) else piece.strip()
            if part or not was_blank:
                yield Line(number, part, len(part) - len(part.lstrip("#")), bare.startswith(">"))
            was_blank = not part


def plain(text: str) -> str:
    unlinked = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|\{[^{}]*\}$", r"\1", text[:2000])
    unlinked = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]", r"\1", unlinked)
    # A mark after a backslash is part of the text.
    return re.sub(r"\\([^\w\s\\]|_)|[*_`\\]", r"\1", unlinked).strip("#|: ")


def marks_a_spell(level_line: str) -> bool:
    """Tells whether it could only be a spell's, so that no casting time need follow."""
    return bool(_SHORT_LINE.fullmatch(level_line) and SCHOOL.search(level_line))


def name_and_level(title: str) -> tuple[str, str]:
    """Splits “Mist (2nd-level illusion)” or “Level 2: Mist”. The level may be blank."""
    if _AFTER_NAME.match(title):
        prefixed = _BEFORE_NAME.fullmatch(title)
        return (prefixed[2], prefixed[1]) if prefixed else (title, "")
    for mark in re.finditer(r" ?[(\[]| [-–—|] |[,:] ", title):
        rest = title[mark.end() :]
        is_bracketed = mark[0].endswith(("(", "["))
        if (
            mark.start()
            and not CLASS_LIST.fullmatch(title[: mark.start()])
            and (LEVEL_LINE if is_bracketed else _AFTER_NAME).match(rest)
        ):
            return title[: mark.start()], rest
    return title, ""
