"""A recap from its title to its end."""

from campaigns import models
from campaigns.core.secrets import PlayersScene
from campaigns.story.chapters import WHOLE
from campaigns.story.discord.text import escaped
from campaigns.story.recap import for_player, for_table
from campaigns.story.recap.scope import Span
from rules.units.clock import format_clock


def recap(scene: PlayersScene, span: Span, reader: models.Character | None) -> str:
    """For one `reader`, what their sheet tells. For the whole table, what all of them may know."""
    chapter = span.chapter
    parts = [f"# {escaped(scene.campaign.name)}" + (f": {escaped(str(reader))}" if reader else "")]
    if chapter.id != WHOLE:
        parts.append(f"## {escaped(chapter.title)}")
    start, end = span.covered(scene)
    parts.append(f"*From {format_clock(start)} to {format_clock(end)}.*")
    told = (
        for_player.paragraphs(scene, span, reader) if reader else for_table.paragraphs(scene, span)
    )
    parts += list(told) or ["Nothing to tell."]
    if not chapter.next_heading and (not span.times or span.times[1] >= scene.clock):
        parts.append(for_table.as_they_stand(scene))
    return "\n\n".join(filter(None, parts)) + "\n"
