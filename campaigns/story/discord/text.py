"""Escapes Markdown so that Discord shows it as it was meant, and splits it into messages."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

MOST_UNITS = 2000
MOST_PARTS = 20

_ACTIVE = re.compile(
    r"""
    [\\`*_\[\]<>\#|~&@]
    | ^[-+=]                         # a list, a rule, or the underline of a heading
    | :(?=//)                        # a bare link
    | (?<=discord)\.(?=gg/|com/)     # an invitation, which needs no scheme to be a link
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_CALL_TO_ALL = re.compile(r"@(?=everyone|here)")
_ZERO_WIDTH_SPACE = "\u200b"

# Where a message may end, best first: after a paragraph, a line, a sentence, a word, a character.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n[^\S\n]*\n\s*", r"\n\s*", r"[.!?…][)\"”’]?\s+", r"\s+", r"\S(?=\S)")
]
_ESCAPE = re.compile(r"\\\S")
_HEADING = re.compile(r"^#{1,6} .*\s*", re.MULTILINE)
# Escapes are matched too, so that an escaped asterisk opens no span.
_ESCAPE_OR_BOLD = re.compile(r"\\.|\*\*(?:\\.|[^\\\n])+?\*\*")
_MARKER_WITHIN_A_LINE = re.compile(r"(?<=.)(?=(?:[-+*>]|\d{1,9}[.)]|#{1,6}) )")
# Accents, variation selectors, skin tones and joiners belong to the character before them.
_JOINED = re.compile(r"(?=[\u0300-\u036f\ufe0f\u200d\U0001f3fb-\U0001f3ff])|(?<=\u200d)")


# A rule allows a cut after each of its breaks, but at none of its barred offsets.
_CutRule = tuple[re.Pattern[str], set[int]]


def escaped(text: str) -> str:
    """Returns the text on one line, with nothing left that Discord or CommonMark would act on."""
    line = _ACTIVE.sub(r"\\\g<0>", " ".join(text.split()))
    line = _LIST_NUMBER.sub(r"\1\\\2", line)
    # A backslash changes only how @everyone looks. Pasted into Discord, it could still ping.
    return _CALL_TO_ALL.sub("@" + _ZERO_WIDTH_SPACE, line)


def units(text: str) -> int:
    """Returns the length in UTF-16 units, the strictest reading of Discord's "characters"."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split(text: str) -> list[str]:
    """Returns the fewest messages that cut no paragraph, line or sentence that would fit in one."""
    text = text.strip()
    if not text:
        return []
    cuts = list(_cuts(text, 0, len(text), _cut_rules(text)))
    parts = []
    start = 0
    while start < len(text):
        end = _furthest_cut(text, start, cuts)
        parts.append(text[start:end].rstrip())
        start = end
    return parts


def _cut_rules(text: str) -> list[_CutRule]:
    """Returns the rules for cutting, best first. Each keeps less whole, but none cuts an escape."""
    escapes = {escape.start() + 1 for escape in _ESCAPE.finditer(text)}
    headings: set[int] = set()
    for heading in _HEADING.finditer(text):
        headings.update(range(heading.start() + 1, heading.end() + 1))
    unsightly: set[int] = set()
    for span in _ESCAPE_OR_BOLD.finditer(text):
        unsightly.update(range(span.start() + 1, span.end()))
    for pattern in (_MARKER_WITHIN_A_LINE, _JOINED):
        unsightly.update(place.start() for place in pattern.finditer(text))
    stages = (escapes | headings | unsightly, escapes | headings, escapes)
    return [(breaks, barred) for barred in stages for breaks in _BREAKS]


def _cuts(text: str, start: int, end: int, rules: Sequence[_CutRule]) -> Iterator[int]:
    """Yields the ends of the largest pieces of this stretch that each fit a message."""
    if units(text[start:end].rstrip()) <= MOST_UNITS:
        yield end
        return
    breaks, barred = rules[0]
    offsets = (found.end() for found in breaks.finditer(text, start, end))
    allowed = [offset for offset in offsets if offset < end and offset not in barred]
    for cut in [*allowed, end]:
        yield from _cuts(text, start, cut, rules[1:])
        start = cut


def _furthest_cut(text: str, start: int, cuts: Sequence[int]) -> int:
    first = bisect_right(cuts, start)
    near = cuts[first : first + MOST_UNITS]
    fitting = bisect_right(near, MOST_UNITS, key=lambda cut: units(text[start:cut].rstrip()))
    return near[fitting - 1]
