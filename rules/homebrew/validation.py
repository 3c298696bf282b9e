"""Checks that a ruleset is playable."""

from collections import Counter
from collections.abc import Iterator

from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

MOST_LEVELS = 30
MOST_COLUMNS = 12
MOST_SEVERITIES = 12
MOST_ROWS = 20
HIGHEST_DC = 60
MOST_CON_DAMAGE = 200
LONGEST_NAME = 80
LONGEST_TEXT = 1000


def problems(rules: Ruleset) -> list[str]:
    """Returns every reason why the engine could not play this ruleset."""
    return [*_common_problems(rules), *mechanic_of(rules).problems(rules)]


def oddities(rules: Ruleset) -> Iterator[str]:
    """Yields what is playable but seldom meant, such as more radiation doing less harm."""
    return mechanic_of(rules).oddities(rules)


def _common_problems(rules: Ruleset) -> Iterator[str]:
    if not 1 <= len(rules.levels) <= MOST_LEVELS:
        yield f"A ruleset has 1 to {MOST_LEVELS} levels; this has {len(rules.levels)}."
    for noun, rows in (("levels", rules.levels), ("severities", rules.severities)):
        for labels in ([row.name.casefold() for row in rows], [row.key for row in rows]):
            for label, count in Counter(labels).items():
                if count > 1:
                    yield f"Two {noun} are called “{label}”."
            if not all(labels):
                yield f"All {noun} need a name."
    tables = (rules.levels, rules.severities, rules.stages, rules.injuries)
    names = [rules.name, *(row.name for table in tables for row in table)]
    if any(len(name) > LONGEST_NAME for name in names):
        yield f"A name can be at most {LONGEST_NAME} characters long."
    texts = [rules.source, *(s.text for s in rules.stages), *(i.text for i in rules.injuries)]
    texts += [text for row in rules.severities for text in (row.folk_name, row.symptoms)]
    if any(len(text) > LONGEST_TEXT for text in texts):
        yield f"A description can be at most {LONGEST_TEXT:,} characters long."
