"""Keeps right-to-left names from reordering the words and numbers around them.

Names are put into sentences in too many places to mark each one, so finished text is marked
instead. Unicode's isolates do it, since they also work in a menu, a title and copied text.
"""

import html
import re

_OPEN = "\u2068"
_CLOSE = "\u2069"
# The blocks of right-to-left scripts, and the controls that turn text that way.
_LETTERS = (
    "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
    "\u200f\u202b\u202e"
)
_LETTER = re.compile(f"[{_LETTERS}]")
_WORD = re.compile(f"[{_LETTERS}]+")
_ENGLISH_WORD = re.compile("[A-Za-z]+")
_NUMBER = re.compile("[0-9]+")
# A name goes on over spaces, digits, hyphens and the marks of an abbreviation, but not a comma.
_NAME = re.compile(rf"{_WORD.pattern}(?:(?:[ \d'’\"\u200c\u200d-]+|\.){_WORD.pattern})*")
# Prose goes on over anything but the signs that Radsite puts between the parts of a heading.
_ASIDE = rf"\([^()]*{_LETTER.pattern}\)"
_PROSE = re.compile(rf"{_WORD.pattern}(?:(?:\([^()]*\)|[^·×→()])*(?:{_LETTER.pattern}|{_ASIDE}))?")
# So many right-to-left words outweigh one English word, or one number.
_ENGLISH_WEIGHT = 10
_NUMBER_WEIGHT = 3

_TAG = r'<[^">]*(?:"[^"]*"[^">]*)*>'
_HTML_PART = re.compile(
    rf"""
    (?P<kept>
        <textarea\b(?![^>]*\sreadonly).*?</textarea>
        | <div\ [^>]*dir="auto".*?</div>
    )
    | (?P<tag>{_TAG})
    | [^<]+
    """,
    re.VERBOSE | re.DOTALL,
)
_SHOWN_ATTRIBUTE = re.compile(r'(\s(?:title|aria-label)=")([^"]*)')


def isolated(text: str) -> str:
    """Returns the text with each right-to-left name between isolates."""
    return "\n".join(map(_isolated_line, without_isolates(text).split("\n")))


def without_isolates(text: str) -> str:
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def isolated_html(page: str) -> str:
    """Isolates the names in what a page shows, and leaves what its forms hold as it is.

    A `div` with `dir="auto"` holds a document of a user's own, which is left alone too.
    """
    return _HTML_PART.sub(_isolated_part, page) if _LETTER.search(page) else page


def _isolated_line(line: str) -> str:
    # A line with next to no English is a user's own prose, whose clauses must stay together.
    words, english, numbers = (len(one.findall(line)) for one in (_WORD, _ENGLISH_WORD, _NUMBER))
    is_prose = words >= _ENGLISH_WEIGHT * english + _NUMBER_WEIGHT * numbers
    return (_PROSE if is_prose else _NAME).sub(rf"{_OPEN}\g<0>{_CLOSE}", line)


def _isolated_part(part: re.Match[str]) -> str:
    if part["kept"] or not _LETTER.search(part[0]):
        return part[0]
    if part["tag"]:
        return _SHOWN_ATTRIBUTE.sub(lambda found: found[1] + _isolated_escaped(found[2]), part[0])
    return _isolated_escaped(part[0])


def _isolated_escaped(text: str) -> str:
    return html.escape(isolated(html.unescape(text)))
