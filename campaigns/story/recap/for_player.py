"""One player's recap: what their sheet tells, line by line."""

from collections.abc import Iterator
from itertools import groupby

from campaigns import models
from campaigns.core.presenters.phrases import plain
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.journal.entries import history_lines
from campaigns.story.discord.text import escaped
from campaigns.story.recap.scope import Span

MOST_LINES = 1000
EVENTS_A_LINE = 8


def paragraphs(scene: PlayersScene, span: Span, row: models.Character) -> Iterator[str]:
    newest = span.events(scene, scene.history(row))[: EVENTS_A_LINE * MOST_LINES]
    lines = history_lines(history.read_with_versions(newest), dark=row.in_the_dark)[::-1]
    if len(lines) > MOST_LINES:
        yield f"Only the last {MOST_LINES:,} lines are given."
    for day, group in groupby(lines[-MOST_LINES:], key=lambda line: line.when.split(", ")[0]):
        yield f"## {day}"
        yield "\n".join(
            f"- {line.when.split(', ')[1]} **{escaped(str(row))}**: {escaped(plain(line.phrase))}"
            for line in group
        )
