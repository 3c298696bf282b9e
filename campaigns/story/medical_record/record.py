"""Puts a medical record together, and writes it as Markdown to be copied or posted."""

from django.utils.functional import cached_property

from campaigns import models
from campaigns.core.presenters.graphics import Chart, step_chart
from campaigns.core.presenters.phrases import plain
from campaigns.core.registry import display_of, player_phrase
from campaigns.core.scene import Scene, rules_at
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.journal.chronicle import of_selection
from campaigns.journal.entries import Line
from campaigns.story.chapters import clocks_after
from campaigns.story.discord.text import escaped
from campaigns.story.known_names import KnownNames
from campaigns.story.medical_record.exposure import Exposure, exposure_by_origin
from campaigns.story.medical_record.sicknesses import sicknesses_in, standing
from rules.engine.events import Corrected, Edited, Joined
from rules.units.clock import format_clock


class MedicalRecord:
    """A record reads the journal up to entry number `last`, and looks at nothing later."""

    def __init__(self, scene: Scene, who: str, last: int, names: KnownNames | None = None) -> None:
        entries = scene.campaign.entries.filter(number__lte=last)
        rows = history.events_of([who], entry__number__lte=last)
        chronicle = of_selection(scene, entries, rows, names.redact if names else None, about=who)
        self.rules = scene.rules
        self.clock = clocks_after(scene, {last})[last]
        self.read_on = format_clock(self.clock)
        self.since = format_clock(chronicle.start) if chronicle.is_cut else ""
        self.events = events = chronicle.events_of(who)
        self.standing = standing(self.rules, events[-1].what.numbers) if events else ""
        # A death in an entry in which the GM set their numbers has no known cause.
        self.by_hand = {f.number for f in events if isinstance(f.what, Corrected | Edited | Joined)}
        self.sicknesses = sicknesses_in(events, self.by_hand)
        self.origins = exposure_by_origin(chronicle)
        self.total = Exposure(self.rules)
        for origin in self.origins:
            self.total.rounds += origin.rounds
            self.total.toll += origin.toll

    @property
    def certificate(self) -> list[tuple[str, str]]:
        """Returns the lines of a certificate of death, each with a heading."""
        death = self.events.death
        if not death:
            return []
        lines = [("Died", format_clock(death.at))]
        if death.number in self.by_hand:
            return [*lines, ("Cause", "Not given")]
        fatal = next((one.showing for one in self.sicknesses if one.end is death), None)
        is_named = fatal and not display_of(self.rules).medical_record.measures_everything
        lines.append(("Cause", f"Radiation: {fatal.text}" if fatal and is_named else "Radiation"))
        if self.origins:
            worst = self.origins[0]
            spans = [] if worst.origin_name else _spans(worst)
            lines.append(("Greatest exposure", spans[0] if spans else worst.name))
        return [*lines, ("At the end", standing(self.rules, death.what.numbers))]

    @cached_property
    def chart(self) -> Chart | None:
        death = self.events.death
        points = [fact.what for fact in self.events if not death or fact.order <= death.order]
        values = {
            label: [one.numbers[key] for one in points + points[-1:]]
            for label, key in display_of(self.rules).status.series(self.rules, dark=False).items()
        }
        if all(len(set(line)) <= 1 for line in values.values()):
            return None
        times = [*(one.at for one in points), death.at if death else self.clock]
        return step_chart(times, values, 1)


def players_record(scene: PlayersScene, row: models.Character) -> MedicalRecord | None:
    """Returns what their player may read, or None if the GM has yet to develop it."""
    last = scene.campaign.cursor
    if scene.campaign.hidden:
        if row.developed is None:
            return None
        last = min(row.developed, last)
    return MedicalRecord(scene, row.pk, last, KnownNames(scene, last))


def lasting_changes(scene: PlayersScene, row: models.Character) -> list[Line]:
    """Tells each as its bearer lived it, with no dice and no count. Their sheet shows as much, so
    these never wait for the GM to show the record."""
    kinds = [event.kind for event in display_of(scene.rules).medical_record.lasting]
    events = scene.history(row, in_full=True).filter(kind__in=kinds)
    return [
        Line("", format_clock(event.at), player_phrase(rules_at(version_id), event))
        for version_id, event in reversed(history.read_with_versions(events))
    ]


def as_markdown(record: MedicalRecord, row: models.Character, changes: list[Line]) -> str:
    since = f" It covers the time from {record.since}." if record.since else ""
    blocks = [
        f"# Medical record: {escaped(str(row))}",
        escaped(f"{row.campaign.name}, as of {record.read_on}. {record.standing}.{since}"),
    ]
    if certificate := [f"- **{name}:** {escaped(text)}" for name, text in record.certificate]:
        blocks += ["## Certificate of death", "\n".join(certificate)]
    blocks += ["## Exposure", "\n".join(map(_origin_line, record.origins)) or "None."]
    if changes:
        blocks += ["## Lasting changes", _as_list(changes)]
    for sickness in record.sicknesses:
        blocks += [f"## {escaped(sickness.name.text)}", escaped(sickness.outcome)]
        blocks.append(_as_list(sickness.lines))
    return "\n\n".join(blocks) + "\n"


def _as_list(lines: list[Line]) -> str:
    told = (": ".join(filter(None, [line.when, plain(line.phrase)])) for line in lines)
    return "\n".join(f"- {escaped(line)}" for line in told)


def _origin_line(origin: Exposure) -> str:
    kind = f" ({origin.kind})" if origin.kind else ""
    text = ", ".join(filter(None, [*_spans(origin), origin.amount]))
    return f"- **{escaped(origin.name)}**{kind}: {escaped(text)}"


def _spans(origin: Exposure) -> list[str]:
    return [f"{span} at {level.text}" for level, span in origin.times]
