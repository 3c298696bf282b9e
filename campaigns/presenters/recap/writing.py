"""A recap from its title to its end."""

from campaigns import models
from campaigns.chapters import WHOLE, clock_after
from campaigns.discord.text import escaped
from campaigns.presenters.recap import for_player, for_table
from campaigns.presenters.recap.facts import Span
from campaigns.presenters.secrets import PlayersScene
from rules.units.clock import format_clock


def recap(scene: PlayersScene, span: Span, reader: models.Character | None) -> str:
    """For one `reader`, what their sheet tells. For the whole table, what all of them may know."""
    chapter = span.chapter
    parts = [f"# {escaped(scene.campaign.name)}" + (f": {escaped(str(reader))}" if reader else "")]
    if chapter.id != WHOLE:
        parts.append(f"## {escaped(chapter.title)}")
    start, end = clock_after(scene, chapter.after), clock_after(scene, chapter.last(scene))
    if span.times:
        start, end = max(start, span.times[0]), min(end, span.times[1])
    parts.append(f"*From {format_clock(start)} to {format_clock(max(start, end))}.*")
    told = (
        for_player.paragraphs(scene, span, reader) if reader else for_table.paragraphs(scene, span)
    )
    parts += list(told) or ["Nothing to tell."]
    if chapter.last(scene) == scene.campaign.cursor and end >= scene.clock:
        parts.append(for_table.as_they_stand(scene))
    return "\n\n".join(filter(None, parts)) + "\n"
