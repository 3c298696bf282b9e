"""A badge as it reads, up to some entry of the journal. It looks at nothing later."""

from collections import Counter
from dataclasses import dataclass, field

from campaigns import history, models
from campaigns.chapters import clock_after
from campaigns.history import Recorded
from campaigns.mechanics.registry import display_of
from campaigns.presenters.badge.origins import UNPLACED, Origins, Share
from campaigns.presenters.badge.sicknesses import Sickness, entries_by_hand, sicknesses, standing
from campaigns.presenters.chart import Chart, step_chart
from campaigns.presenters.phrases import Tag
from campaigns.presenters.secrets import PlayersScene
from campaigns.queries import Scene
from rules.engine.events import Corrected, Died
from rules.units.clock import format_clock, format_rough

MOST_EVENTS = 20_000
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
    sicknesses: list[Sickness] = field(default_factory=list)
    certificate: list[tuple[str, str]] = field(default_factory=list)
    chart: Chart | None = None


def players_badge(scene: PlayersScene, row: models.Character) -> Badge:
    if not scene.campaign.hidden:
        return badge(scene, row, scene.campaign.cursor)
    if row.developed is None:
        return Badge(str(row), scene.campaign.name)
    return badge(scene, row, min(row.developed, scene.campaign.cursor))


def badge(scene: Scene, row: models.Character, last: int) -> Badge:
    """`last` is the number of the last entry that it shows."""
    display = display_of(scene.rules).badge
    newest = history.events_of([row.pk], entry__number__lte=last)[:MOST_EVENTS]
    events = history.read_with_entries(newest)[::-1]
    is_cut = len(events) == MOST_EVENTS
    entries = scene.campaign.entries.filter(number__range=(events[0].number if is_cut else 0, last))
    origins = Origins(row.pk, entries, events, display)
    shares = origins.shares()
    courses, clock = sicknesses(events, display), clock_after(scene, last)

    def amount_text(amount: int) -> str:
        return display.amount_text(scene.rules, amount) if amount else ""

    return Badge(
        name=str(row),
        campaign=scene.campaign.name,
        read_on=format_clock(clock),
        since=format_clock(events[0].event.at) if is_cut else "",
        standing=standing(scene.rules, events[-1].event.numbers) if events else "",
        times=_times(origins.totals),
        amount=amount_text(sum(share.amount for share in shares)),
        origins=[
            OriginRow(s.name, s.kind, _times(s.rounds), amount_text(s.amount)) for s in shares
        ],
        sicknesses=courses,
        certificate=_certificate(scene, events, courses, shares),
        chart=_chart(scene, events, clock),
    )


def _times(rounds: Counter[Tag]) -> Times:
    hottest_first = sorted(rounds, key=lambda tag: -tag.tone)
    return [(tag, format_rough(rounds[tag])) for tag in hottest_first]


def _certificate(
    scene: Scene, events: list[Recorded], courses: list[Sickness], shares: list[Share]
) -> list[tuple[str, str]]:
    """Its lines, each with a heading. The living have none."""
    death = _death(events)
    if not death:
        return []
    lines = [("Died", format_clock(death.event.at))]
    if death.number in entries_by_hand(events):
        return [*lines, ("Cause", "Not given")]
    fatal = [one for one in courses if one.ending == "death" and one.ended == death.event.at]
    lines.append(("Cause", f"Radiation: {fatal[-1].name.text}" if fatal else "Radiation"))
    if shares and (shares[0].name, shares[0].kind) != UNPLACED:
        lines.append(("Greatest exposure", shares[0].name))
    return [*lines, ("At the end", standing(scene.rules, death.event.numbers))]


def _death(events: list[Recorded]) -> Recorded | None:
    for one in reversed(events):
        if isinstance(one.event, Died):
            return one
        if isinstance(one.event, Corrected) and one.event.revived:
            break
    return None


def _chart(scene: Scene, events: list[Recorded], clock: int) -> Chart | None:
    series = display_of(scene.rules).status.series(scene.rules, dark=False)
    points = [one.event for one in events]
    values = {
        label: [one.numbers[key] for one in points + points[-1:]] for label, key in series.items()
    }
    if all(len(set(line)) <= 1 for line in values.values()):
        return None
    end = points[-1].at if isinstance(points[-1], Died) else clock
    return step_chart([*(one.at for one in points), end], values, 1)
