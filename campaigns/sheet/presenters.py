"""The player's sheet."""

from dataclasses import dataclass
from itertools import dropwhile

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core import secrets
from campaigns.core.caching import digest
from campaigns.core.presenters import status
from campaigns.core.presenters.events import wording_of
from campaigns.core.presenters.figures import Chart, Gauge, step_chart
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.registry import display_of
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.exposure.meter import Meter, meter_of, others_meter
from campaigns.gear import presenters
from campaigns.journal import entries
from campaigns.journal.entries import history_lines
from campaigns.maps import drawing
from campaigns.requests import presenters as requests
from campaigns.requests.presenters import OwnRequest
from campaigns.requests.standing import standing_requests
from campaigns.sheet.rolls import Owing, owing_beside
from campaigns.spells import presenters as spells
from rules.engine.events import Died
from rules.engine.state import Character
from rules.units.clock import format_clock

LINES_SHOWN = 12


@dataclass(frozen=True)
class Carried:
    key: str
    name: str
    notes: str
    worn: bool | None
    """None unless it can be put on and stowed."""
    can_be_used: bool


@dataclass(frozen=True)
class Sheet:
    id: str
    name: str
    campaign: str
    clock: str
    state: str
    save: str
    gauge: Gauge | None
    effects: list[str]
    symptoms: tuple[str, str] | None
    looks_well: bool
    lines: list[Phrase]
    marks: list[tuple[str, str]]
    """Lasting harm: a name and what it does."""
    chart: Chart | None
    history: list[entries.Line]
    has_older: bool
    meter: Meter | None
    others_meter: Phrase
    """What a companion's counter says, for those who have none."""
    kit: list[Carried]
    patients: list[tuple[str, str]]
    running: list[Phrase]
    detection: spells.Detection | None
    known: list[tuple[str, str]]
    requests: list[OwnRequest]
    has_map: bool
    companions: list[tuple[str, str]]
    owed: list[str]
    """The entry and the id of each save to roll."""
    owing: list[Owing]

    @property
    def mark(self) -> str:
        """What a browser polls with. It changes only when what the player sees does."""
        return digest(self)


def sheet(scene: PlayersScene, row: models.Character) -> Sheet:
    character, dark = scene.world.characters[row.pk], row.in_the_dark
    display = display_of(scene.rules).status
    known = scene.history(row)
    events = history.read_with_versions(known[: history.RECENT_EVENTS])
    charted = [(event.kind, event.at, event.numbers) for _, event in events]
    earlier = known.values_list("kind", "at", "numbers")
    charted += earlier[history.RECENT_EVENTS : history.EVENTS_CHARTED]
    is_cut = len(events) == history.RECENT_EVENTS
    lines = history_lines(events, dark=dark, most=LINES_SHOWN + 1)
    # The oldest line may have lost its cause.
    whole_lines = lines[:-1] if is_cut else lines
    has_folded = not dark and any(wording_of(queries.rules_at(k), e).sums_up for k, e in events)
    meter, asked = meter_of(scene, character), requests.of_player(scene, row)
    kit = _kit(scene, character)
    return Sheet(
        id=character.id,
        name=character.name,
        campaign=scene.campaign.name,
        clock=format_clock(scene.clock),
        state="dead" if character.dead else character.presence,
        save=status.save_text(scene.rules, character),
        gauge=display.sheet_gauge(scene, character, dark=dark),
        effects=status.effects(scene, character),
        symptoms=display.symptoms(scene.rules, character, dark=dark),
        looks_well=display.looks(scene.rules, character) == "well",
        lines=[] if dark else _diagnosis(scene, character),
        marks=display.marks(scene.rules, character, dark=dark),
        chart=_chart(scene, character, charted, dark=dark),
        history=whole_lines[:LINES_SHOWN],
        has_older=is_cut or has_folded or len(lines) > LINES_SHOWN,
        meter=meter,
        others_meter=[] if meter else others_meter(scene),
        kit=kit,
        patients=_patients(scene, character) if any(item.can_be_used for item in kit) else [],
        running=spells.own_spells(scene, character),
        detection=spells.detection(scene, character, for_player=True),
        known=queries.known_spells(row) if character.active else [],
        requests=asked,
        has_map=bool(drawing.shared_maps(scene)),
        companions=secrets.as_they_look(
            scene.rules, [other for other in scene.world.party if other is not character]
        ),
        owed=[f"{scene.last_entry.pk} {a.id}" for a in scene.asks(row.pk) if scene.last_entry],
        owing=owing_beside(scene, row),
    )


def _diagnosis(scene: PlayersScene, character: Character) -> list[Phrase]:
    course = display_of(scene.rules).status.course_lines(scene, character)
    return course + status.exposure_lines(scene, character)


def _kit(scene: PlayersScene, character: Character) -> list[Carried]:
    asked = {request.topic for request in standing_requests(scene, character)}
    kit = []
    for item in character.gear:
        is_free = character.active and item.key not in asked
        notes = presenters.item_notes(scene, character, item, discreet=scene.campaign.hidden)
        worn = item.worn if is_free and item.can_be_worn else None
        kit.append(Carried(item.key, item.gear.name, notes, worn, is_free and item.can_be_used))
    return kit


def _patients(scene: PlayersScene, character: Character) -> list[tuple[str, str]]:
    return [(c.id, c.name) for c in scene.world.party if c.active and c is not character]


def _chart(
    scene: PlayersScene,
    character: Character,
    newest: list[tuple[str, int, dict[str, int]]],
    *,
    dark: bool,
) -> Chart | None:
    display = display_of(scene.rules).status
    end = scene.clock
    if character.dead and (until_death := list(dropwhile(lambda e: e[0] != Died.kind, newest))):
        newest, end = until_death, until_death[0][1]
    points = [*((at, numbers) for _, at, numbers in reversed(newest)), (end, character.numbers)]
    values = {
        label: [numbers[key] for _, numbers in points]
        for label, key in display.series(scene.rules, dark=dark).items()
    }
    if all(len(set(line)) == 1 for line in values.values()):
        return None
    top = display.gauge(scene.rules, character, dark=dark).full
    return step_chart([time for time, _ in points], values, top)
