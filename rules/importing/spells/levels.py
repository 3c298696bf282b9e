"""Recognises the ways in which authors write a spell's level, in text with no markup."""

import re

from rules.importing.spells.fields import SCHOOL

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
