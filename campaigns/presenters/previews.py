"""What an action would come to for each character, shown before the GM commits."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from campaigns.presenters.phrases import Phrase, listed, plain, severity_tag
from campaigns.presenters.status import totals_text
from campaigns.presenters.working import reading_phrase
from campaigns.queries import Scene
from rules.engine.damage import Blow, taken
from rules.engine.game import Event
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character
from rules.mechanics.disease.play import already_sick
from rules.mechanics.grid import exposure
from rules.mechanics.grid.exposure import Reading
from rules.units.clock import format_rough, format_span, plural

Totals = dict[str, int]
NEAR_MISS = 0.25
"""A total no further than this past a column, as a share of it, earns a warning."""


@dataclass(frozen=True)
class Row:
    who: str
    phrase: Phrase
    note: str


def exposure_preview(
    scene: Scene, rehearsal: Rehearsal, who: Collection[str] = (), typed: Totals | None = None
) -> list[Row]:
    """One row for all who fare alike: those named, and everyone else who is exposed.
    `typed` is the exposure that the form itself shows, which need not be said again."""
    settlings = defaultdict(list)
    for event in rehearsal.events:
        if event.kind == "exposure":
            settlings[event.who].append(event)
    alike: dict[tuple[str, str], tuple[Phrase, list[str]]] = {}
    for character in scene.world.everyone:
        if character.id in who or character.id in settlings:
            phrase, note = _fate(scene, character, settlings[character.id], rehearsal, typed)
            alike.setdefault((plain(phrase), note), (phrase, []))[1].append(character.name)
    return [Row(listed(names), phrase, note) for (_, note), (phrase, names) in alike.items()]


def blow_phrase(scene: Scene, character: Character, least: Blow, most: Blow) -> Phrase:
    """What a hit of between those two could come to."""
    rules, shielded = scene.rules, scene.around.shields.cover(character)
    low, high = (taken(character, blow, shielded=shielded) for blow in (least, most))
    other = ""
    if high.other > 0:
        other = f"{_between(low.other, high.other)} {high.other_type}".strip() + " damage and "
    if high.radiation <= 0:
        return [f"takes {other}no radiation damage"]
    text = f"takes {other}{_between(low.radiation, high.radiation)}"
    if other:
        text += " radiation"
    if rules.lacks_damage_table:
        return [f"{text} → no save: {rules.name} has no damage table"]
    worst = rules.band(high.radiation)
    text += " → " if low.radiation == high.radiation else " → at worst "
    return [text, severity_tag(rules, worst), f" → DC {rules.severity(worst).dc}" if worst else ""]


def _between(low: int, high: int) -> str:
    return str(high) if low == high else f"{max(0, low)} to {high}"


def _fate(
    scene: Scene,
    character: Character,
    settlings: list[Event],
    rehearsal: Rehearsal,
    typed: Totals | None,
) -> tuple[Phrase, str]:
    if not settlings:
        return ["immune" if character.stats.immune else "not exposed"], ""
    rules = scene.rules
    saves = [event for event in settlings if event.data["worse"]]
    worst = max(saves or settlings[::-1], key=lambda e: rules.rank(e.data["reading"].severity))
    reading: Reading = worst.data["reading"]
    phrase = [*reading_phrase(rules, reading), _save_text(scene, character, reading, len(saves))]
    notes = [
        *_totals_notes(scene, worst, rehearsal.exposure(character.id), typed),
        _jump_note(scene, reading) or _margin(scene, rehearsal, character),
    ]
    return phrase, " ".join(filter(None, notes))


def _save_text(scene: Scene, character: Character, reading: Reading, saves: int) -> str:
    if reading.severity is None:
        return " → no save"
    if not saves:
        return " → no new save: settled earlier today"
    if saves == 1 and already_sick(scene.rules, character, reading.severity):
        return " → no new save while already as sick"
    count = f", the worst of up to {plural(saves, 'save')}" * (saves > 1)
    return f" → DC {scene.rules.severity(reading.severity).dc}{count}"


def _totals_notes(
    scene: Scene, settling: Event, added: Totals, typed: Totals | None
) -> Iterator[str]:
    """Whatever the deciding cell leaves unsaid."""
    reading, totals = settling.data["reading"], settling.data["totals"]
    if added not in (typed, {reading.level: reading.rounds}):
        yield f"This adds {totals_text(scene.rules, added) or 'nothing'}."
        if others := {level: rounds for level, rounds in totals.items() if level not in added}:
            yield f"Earlier that day: {totals_text(scene.rules, others)}."
    elif len(totals) > 1:
        yield f"In all that day: {totals_text(scene.rules, totals)}."


def _jump_note(scene: Scene, reading: Reading) -> str:
    previous = max((column for column in scene.rules.columns if column < reading.rounds), default=0)
    if not previous or reading.rounds > previous * (1 + NEAR_MISS):
        return ""
    milder = exposure.look_up(scene.rules, reading.level, previous).severity
    if milder == reading.severity:
        return ""
    name = scene.rules.severity(milder).name if milder else "no sickness"
    return f"Just past a column: {format_span(reading.rounds - previous)} less would mean {name}."


def _margin(scene: Scene, rehearsal: Rehearsal, character: Character) -> str:
    state, day = rehearsal.world.campaign, rehearsal.world.characters[character.id].day
    mixed = state.options.mixed_levels
    worse = day and exposure.worse_in(scene.rules, mixed, day, day.totals, state.clock)
    if not worse:
        return ""
    return f"Another {format_rough(worse[0])} would make it {scene.rules.severity(worse[1]).name}."
