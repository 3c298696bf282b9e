"""A badge as it reads, up to some entry of the journal. It looks at nothing later."""

from collections import Counter
from dataclasses import dataclass, field

from campaigns import models
from campaigns.core.presenters.figures import Chart, step_chart
from campaigns.core.presenters.phrases import Tag
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.journal.chronicle.fortunes import Fortune
from campaigns.journal.chronicle.names import KnownNames
from campaigns.journal.chronicle.reading import of_selection
from campaigns.journal.chronicle.shares import Share, shares_of
from campaigns.story.badge.courses import Course, course_of, standing
from campaigns.story.chapters import clock_after
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, format_past

_NAMELESS = {"stay": "No place recorded", "hit": "Sudden doses"}
_KINDS = {"intake": "inside them", "stay": "", "hit": ""}
Times = list[tuple[Tag, str]]
"""How long at each level, the hottest first."""


@dataclass(frozen=True)
class OriginRow:
    name: str
    kind: str
    times: Times
    amount: str


@dataclass(frozen=True)
class Badge:
    name: str
    campaign: str
    read_on: str = ""
    """A badge that has not been developed has no such time, and nothing else."""
    since: str = ""
    """Where it starts, if there was too much to read it all."""
    standing: str = ""
    times: Times = field(default_factory=list)
    amount: str = ""
    origins: list[OriginRow] = field(default_factory=list)
    sicknesses: list[Course] = field(default_factory=list)
    certificate: list[tuple[str, str]] = field(default_factory=list)
    chart: Chart | None = None


def players_badge(scene: PlayersScene, row: models.Character) -> Badge:
    last = scene.campaign.cursor
    if scene.campaign.hidden:
        if row.developed is None:
            return Badge(str(row), scene.campaign.name)
        last = min(row.developed, last)
    return _badge(scene, row, last, KnownNames(scene, last))


def private_badge(scene: Scene, row: models.Character) -> Badge:
    return _badge(scene, row, scene.campaign.cursor, names=None)


def _badge(scene: Scene, row: models.Character, last: int, names: KnownNames | None) -> Badge:
    """`last` is the number of the last entry that it shows."""
    entries = scene.campaign.entries.filter(number__lte=last)
    events = history.events_of([row.pk], entry__number__lte=last)
    chronicle = of_selection(scene, entries, events, names, about=row.pk)
    rules, clock = scene.rules, clock_after(scene, last)
    fortune, shares = chronicle.fortune_of(row.pk), shares_of(chronicle)
    return Badge(
        name=str(row),
        campaign=scene.campaign.name,
        read_on=format_clock(clock),
        since=format_clock(chronicle.start) if chronicle.is_cut else "",
        standing=standing(rules, fortune.events[-1].what.numbers) if fortune.events else "",
        times=_times(sum((share.rounds for share in shares), Counter())),
        amount=_amount(rules, sum(share.amount for share in shares)),
        origins=[_row(rules, share) for share in shares],
        sicknesses=[course_of(sickness) for sickness in fortune.sicknesses],
        certificate=_certificate(rules, fortune, shares),
        chart=_chart(rules, fortune, clock),
    )


def _row(rules: Ruleset, share: Share) -> OriginRow:
    name, kind = share.name or _NAMELESS[share.kind], _KINDS.get(share.kind, share.kind)
    return OriginRow(name, kind, _times(share.rounds), _amount(rules, share.amount))


def _amount(rules: Ruleset, amount: int) -> str:
    return display_of(rules).badge.amount_text(rules, amount) if amount else ""


def _times(rounds: Counter[Tag]) -> Times:
    hottest_first = sorted(rounds, key=lambda tag: -tag.tone)
    return [(tag, format_past(rounds[tag])) for tag in hottest_first]


def _certificate(rules: Ruleset, fortune: Fortune, shares: list[Share]) -> list[tuple[str, str]]:
    """Returns its lines, each with a heading. The living have none."""
    death = fortune.death
    if not death:
        return []
    lines = [("Died", format_clock(death.at))]
    if death.number in fortune.by_hand:
        return [*lines, ("Cause", "Not given")]
    fatal = next((one.showing for one in fortune.sicknesses if one.end is death), None)
    is_named = fatal and not display_of(rules).badge.measures_everything
    lines.append(("Cause", f"Radiation: {fatal.text}" if fatal and is_named else "Radiation"))
    if shares:
        lines.append(("Greatest exposure", _described(rules, shares[0])))
    return [*lines, ("At the end", standing(rules, death.what.numbers))]


def _described(rules: Ruleset, share: Share) -> str:
    row = _row(rules, share)
    if share.name or not row.times:
        return row.name
    level, span = row.times[0]
    return f"{span} at {level.text}"


def _chart(rules: Ruleset, fortune: Fortune, clock: int) -> Chart | None:
    death = fortune.death
    points = [fact.what for fact in fortune.events if not death or fact.place <= death.place]
    values = {
        label: [one.numbers[key] for one in points + points[-1:]]
        for label, key in display_of(rules).status.series(rules, dark=False).items()
    }
    if all(len(set(line)) <= 1 for line in values.values()):
        return None
    return step_chart([*(one.at for one in points), death.at if death else clock], values, 1)
