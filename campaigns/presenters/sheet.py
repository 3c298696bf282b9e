"""The player's sheet."""

from dataclasses import dataclass

from campaigns import models, queries
from campaigns.presenters import journal, status
from campaigns.presenters.chart import Chart, step_chart
from campaigns.presenters.phrases import Phrase
from campaigns.queries import Scene
from rules.clock import format_clock
from rules.state import Character
from rules.surroundings import Surroundings

EVENTS_CHARTED = 200
LINES_SHOWN = 12


@dataclass(frozen=True)
class Sheet:
    id: str
    name: str
    campaign: str
    clock: str
    state: str
    save: str
    gauge: status.Gauge
    effects: list[str]
    symptoms: tuple[str, str] | None
    lines: list[Phrase]
    marks: list[tuple[str, str]]
    """Lasting harm: a name and what it does."""
    chart: Chart | None
    history: list[journal.Line]
    has_older: bool


def sheet(scene: Scene, character_id: str) -> Sheet:
    character = scene.world.characters[character_id]
    events = list(queries.history(character_id)[:EVENTS_CHARTED])[::-1]
    lines = history_lines(events)
    around = Surroundings(scene.world)
    return Sheet(
        id=character.id,
        name=character.name,
        campaign=scene.campaign.name,
        clock=format_clock(scene.campaign.clock),
        state="dead" if character.dead else character.presence,
        save=status.save_text(scene.rules, character),
        gauge=status.gauge(scene.rules, character),
        effects=status.effects(scene.world.table.options, character),
        symptoms=_symptoms(scene, character),
        lines=status.sickness_lines(scene, character)
        + status.exposure_lines(scene, character, around),
        marks=_marks(scene, character),
        chart=_chart(scene, character, events),
        history=lines[:LINES_SHOWN],
        has_older=len(lines) > LINES_SHOWN,
    )


def history_lines(events: list[models.Event]) -> list[journal.Line]:
    """Newest first, from events that come oldest first."""
    return [
        journal.Line(
            "",
            format_clock(run[0].at),
            journal.working(queries.rules_at(run[0].entry.version_id), run),
        )
        for run in journal.runs(event for event in events if event.kind != "halted")[::-1]
    ]


def _symptoms(scene: Scene, character: Character) -> tuple[str, str] | None:
    if not character.symptoms:
        return None
    severity = scene.rules.severity(character.symptoms)
    return severity.folk_name or "Unwell", severity.symptoms


def _marks(scene: Scene, character: Character) -> list[tuple[str, str]]:
    rules, marks = scene.rules, []
    if rules.mechanic == "disease":
        stage = rules.stage(character.creep, character.sheet.creep_threshold)
        marks.append((status.creep_text(rules, character), stage.text if stage else ""))
    if character.drain:
        marks.append((f"{character.drain} Con drained", "Rest will not bring it back."))
    if character.hp_lost:
        marks.append(
            (f"{character.hp_lost} hit points lost", "The total from radiation and spells.")
        )
    texts = {injury.name: injury.text for injury in rules.injuries}
    return marks + [(name, texts.get(name, "")) for name in character.injuries]


def _chart(scene: Scene, character: Character, events: list[models.Event]) -> Chart | None:
    names = ("con", "creep") if scene.rules.mechanic == "disease" else ("exhaustion",)
    values = {
        name.title(): [*(getattr(event, name) for event in events), getattr(character, name)]
        for name in names
    }
    if all(len(set(numbers)) == 1 for numbers in values.values()):
        return None
    times = [*(event.at for event in events), scene.campaign.clock]
    return step_chart(times, values, status.gauge(scene.rules, character).full)
