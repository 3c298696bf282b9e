"""The player's sheet."""

from dataclasses import dataclass

from campaigns import history, models, queries
from campaigns.presenters import journal, magic, maps, secrets, status
from campaigns.presenters.chart import Chart, step_chart
from campaigns.presenters.digests import digest
from campaigns.presenters.phrases import Phrase
from campaigns.presenters.secrets import PlayersScene
from rules.engine.state import Character
from rules.units.clock import format_clock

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
    kit: list[Phrase]
    detection: magic.Detection | None
    known: list[tuple[str, str]]
    request: str
    declined: bool
    has_map: bool
    companions: list[tuple[str, str]]
    owed: list[str]
    """The entry and the id of each save to roll."""

    @property
    def mark(self) -> str:
        """What a browser polls with. It changes only when what the player sees does."""
        return digest(self)


def sheet(scene: PlayersScene, row: models.Character) -> Sheet:
    character, dark = scene.world.characters[row.pk], row.in_the_dark
    events = scene.recent(row)
    is_cut = len(events) == history.RECENT_EVENTS
    lines = history_lines(events[::-1], dark=dark, most=LINES_SHOWN + 1)
    return Sheet(
        id=character.id,
        name=character.name,
        campaign=scene.campaign.name,
        clock=format_clock(scene.clock),
        state="dead" if character.dead else character.presence,
        save=status.save_text(scene.rules, character),
        gauge=status.gauge(scene.rules, character, causes=not dark),
        effects=status.effects(scene.world.campaign.options, character),
        symptoms=_symptoms(scene, character),
        lines=[] if dark else _diagnosis(scene, character),
        marks=([] if dark else _hidden_marks(scene, character)) + _felt_marks(scene, character),
        chart=_chart(scene, character, scene.charted(row), dark=dark),
        history=lines[: min(LINES_SHOWN, len(lines) - is_cut)],
        has_older=is_cut or len(lines) > LINES_SHOWN,
        kit=_kit(scene, character),
        detection=magic.detection(scene, character),
        known=queries.known_spells(row) if character.active else [],
        request=row.request["name"] if row.request else "",
        declined=bool(row.request and row.request.get("declined")),
        has_map=bool(maps.shared_maps(scene)),
        companions=[
            (other.name, secrets.visible_condition(other))
            for other in scene.world.party
            if other is not character and other.presence != "archived"
        ],
        owed=[f"{scene.last_entry.pk} {a.id}" for a in scene.asks(row.pk) if scene.last_entry],
    )


def history_lines(
    events: list[models.Event], *, dark: bool, most: int | None = None
) -> list[journal.Line]:
    """Newest first, from events that come oldest first."""
    runs = [[event] for event in events] if dark else journal.runs(events)
    return [
        journal.Line(
            "",
            format_clock(run[0].at),
            secrets.felt_phrase(run[0])
            if dark
            else journal.working(queries.rules_at(run[0].version_id), run),
        )
        for run in runs[::-1][:most]
    ]


def _diagnosis(scene: PlayersScene, character: Character) -> list[Phrase]:
    return status.sickness_lines(scene, character) + status.exposure_lines(scene, character)


def _kit(scene: PlayersScene, character: Character) -> list[Phrase]:
    items: list[Phrase] = [[magic.item_text(scene, character, item)] for item in character.gear]
    lines = [magic.geiger_reading(scene, character), *items, *magic.own_spells(scene, character)]
    return [line for line in lines if line]


def _symptoms(scene: PlayersScene, character: Character) -> tuple[str, str] | None:
    if not character.symptoms:
        return None
    severity = scene.rules.severity(character.symptoms)
    return secrets.folk_name(scene.rules, severity.key), severity.symptoms


def _hidden_marks(scene: PlayersScene, character: Character) -> list[tuple[str, str]]:
    rules, marks = scene.rules, []
    if rules.mechanic == "disease":
        stage = rules.stage(character.creep, character.stats.creep_threshold)
        marks.append((status.creep_text(rules, character), stage.text if stage else ""))
    if character.drain:
        marks.append((f"{character.drain} Con drained", "Rest will not bring it back."))
    return marks


def _felt_marks(scene: PlayersScene, character: Character) -> list[tuple[str, str]]:
    lost = [(f"{character.hp_lost} hit points lost", "In all, so far.")]
    texts = {injury.name: injury.text for injury in scene.rules.injuries}
    return lost * bool(character.hp_lost) + [(n, texts.get(n, "")) for n in character.injuries]


def _chart(
    scene: PlayersScene, character: Character, newest: list[tuple[int, ...]], *, dark: bool
) -> Chart | None:
    now = scene.clock, character.con, character.creep, character.exhaustion
    times, con, creep, exhaustion = map(list, zip(*newest[::-1], now, strict=True))
    values = {"Con": con} | ({} if dark else {"Creep": creep})
    if scene.rules.mechanic == "exhaustion":
        values = {"Exhaustion": exhaustion}
    if all(len(set(numbers)) == 1 for numbers in values.values()):
        return None
    return step_chart(times, values, status.gauge(scene.rules, character).full)
