"""A badge as Markdown, to be copied or posted."""

from collections.abc import Iterator

from campaigns.core.presenters.phrases import plain
from campaigns.story.badge.reading import Badge, OriginRow
from campaigns.story.discord.text import escaped


def as_markdown(badge: Badge) -> str:
    return "\n\n".join(_blocks(badge)) + "\n"


def _blocks(badge: Badge) -> Iterator[str]:
    yield f"# Film badge: {escaped(badge.name)}"
    since = f" It covers the time from {badge.since}." if badge.since else ""
    yield escaped(f"{badge.campaign}, read on {badge.read_on}. {badge.standing}.{since}")
    if badge.certificate:
        yield "## Certificate of death"
        yield "\n".join(f"- **{heading}:** {escaped(text)}" for heading, text in badge.certificate)
    yield "## Exposure"
    yield "\n".join(map(_origin, badge.origins)) or "None."
    for sickness in badge.sicknesses:
        yield f"## {escaped(sickness.name.text)}"
        yield escaped(sickness.outcome)
        told = (": ".join(filter(None, [line.when, plain(line.phrase)])) for line in sickness.lines)
        yield "\n".join(f"- {escaped(line)}" for line in told)


def _origin(row: OriginRow) -> str:
    kind = f" ({row.kind})" if row.kind else ""
    parts = [*(f"{span} at {tag.text}" for tag, span in row.times), row.amount]
    return f"- **{escaped(row.name)}**{kind}: {escaped(', '.join(filter(None, parts)))}"
