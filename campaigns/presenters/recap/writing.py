"""A recap from its title to its end."""

from django.db.models import Max, Min

from campaigns import models
from campaigns.chapters import WHOLE, clock_after
from campaigns.discord.text import escaped
from campaigns.presenters.recap import for_player, for_table
from campaigns.presenters.recap.scope import Span
from campaigns.presenters.secrets import PlayersScene
from rules.units.clock import format_clock


def recap(scene: PlayersScene, span: Span, reader: models.Character | None) -> str:
    """For one `reader`, what their sheet tells. For the whole table, what all of them may know."""
    chapter = span.chapter
    parts = [f"# {escaped(scene.campaign.name)}" + (f": {escaped(str(reader))}" if reader else "")]
    if chapter.id != WHOLE:
        parts.append(f"## {escaped(chapter.title)}")
    start, end = _times(scene, span)
    parts.append(f"*From {format_clock(start)} to {format_clock(end)}.*")
    told = (
        for_player.paragraphs(scene, span, reader) if reader else for_table.paragraphs(scene, span)
    )
    parts += list(told) or ["Nothing to tell."]
    if not chapter.next_heading and (not span.times or span.times[1] >= scene.clock):
        parts.append(for_table.as_they_stand(scene))
    return "\n\n".join(filter(None, parts)) + "\n"


def _times(scene: PlayersScene, span: Span) -> tuple[int, int]:
    """The earliest and the latest, since the clock can be set back."""
    chapter = span.chapter
    # The last entry may be paused at a secret time, so the players' clock stands for it.
    earlier = chapter.entries(scene).filter(number__lt=scene.campaign.cursor)
    # A campaign that opens by setting its clock begins at that time.
    is_set = scene.campaign.entries.filter(number=1, undone=False, action__do="set-clock").exists()
    times = [
        clock_after(scene, chapter.after or int(is_set)),
        clock_after(scene, chapter.last(scene)),
    ]
    times += earlier.aggregate(
        least=Min("ended", default=times[0]), most=Max("ended", default=times[0])
    ).values()
    if not span.times:
        return min(times), max(times)
    start = max(min(times), span.times[0])
    return start, max(start, min(max(times), span.times[1]))
