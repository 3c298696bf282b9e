"""How a character stands, for the GM's card and the player's sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.presenters.phrases import Phrase, Verdict, save_name, severity_tag, signed
from campaigns.presenters.working import RESTS
from campaigns.queries import Scene
from rules.engine.state import FATAL_EXHAUSTION, Character, Options
from rules.mechanics.disease.play import PASSES_TO_RECOVER, in_danger
from rules.mechanics.exhaustion.play import speed
from rules.mechanics.grid import exposure
from rules.ruleset import Ruleset
from rules.units.clock import format_rough, format_span, plural

_EFFECTS_2014 = (
    "disadvantage on ability checks",
    "speed halved",
    "disadvantage on attacks and saves",
    "hit point maximum halved",
    "speed 0",
)


class Segment(NamedTuple):
    kind: str
    start: str
    width: str


@dataclass(frozen=True)
class Gauge:
    label: str
    value: int
    full: int
    segments: list[Segment]


def gauge(rules: Ruleset, character: Character, *, causes: bool = True) -> Gauge:
    """Without `causes`, drain looks like damage, and all exhaustion alike."""
    if rules.mechanic == "disease":
        full, drain = character.stats.con, min(character.drain, character.stats.con) * causes
        parts = {"sound": character.con, "damage": full - drain - character.con, "drain": drain}
        return Gauge("Con", character.con, full, _segments(parts, full))
    other = character.other_exhaustion * causes
    segments = _segments({"other": other, "damage": character.exhaustion - other}, FATAL_EXHAUSTION)
    return Gauge("Exhaustion", character.exhaustion, FATAL_EXHAUSTION, segments)


def _segments(parts: dict[str, int], full: int) -> list[Segment]:
    segments, start = [], 0
    for kind, size in parts.items():
        if size:
            segments.append(Segment(kind, f"{start / full:.1%}", f"{size / full:.1%}"))
        start += size
    return segments


def effects(options: Options, character: Character) -> list[str]:
    """What lost Con or exhaustion does to the character now."""
    if character.dead:
        return []
    if lost := character.modifier_lost:
        level = character.stats.level
        points = plural(lost * (level or 1), "hit point") + ("" if level else " a level")
        return [f"{signed(-lost)} on Fortitude saves and Con checks", f"{points} lost"]
    if options.exhaustion == "2024" and character.exhaustion:
        penalty = signed(-2 * character.exhaustion)
        return [f"{penalty} on d20 rolls", f"speed {speed(options, character)} feet"]
    return list(_EFFECTS_2014[: character.exhaustion])


def save_text(rules: Ruleset, character: Character) -> str:
    return f"{save_name(rules)} save {signed(character.stats.save - character.modifier_lost)}"


def creep_text(rules: Ruleset, character: Character) -> str:
    stage = rules.stage(character.creep, character.stats.creep_threshold)
    return f"Creep {character.creep}" + (f", {stage.name} stage" if stage else "")


def sickness_lines(scene: Scene, character: Character) -> list[Phrase]:
    rules, now = scene.rules, character.now(scene.clock)
    lines: list[Phrase] = []
    if sickness := character.sickness:
        left = format_rough(max(0, sickness.due - now))
        passed = f" ({sickness.passes} of {PASSES_TO_RECOVER} passed)" * bool(sickness.passes)
        course = f"incubating for {left} more" if sickness.incubating else f"next save in {left}"
        if sickness.due <= now:
            course = "setting in now" if sickness.incubating else "save due now"
        if sickness.passes >= PASSES_TO_RECOVER:
            course = "over once its last damage is rolled"
        lines.append([severity_tag(rules, sickness.severity), f" sickness, {course}{passed}"])
    if in_danger(rules, character):
        threat = "The onset" if sickness and sickness.incubating else "The next failure"
        lines.append([Verdict(f"{threat} could kill", good=False)])
    if character.cure_at:
        lines.append([f"Medicine takes effect in {format_rough(character.cure_at - now)}"])
    if character.care:
        lines.append([f"Treat Injury: +{character.care} on the next daily save"])
    for pending in character.pending:
        left = format_rough(max(0, pending.due - now))
        lines.append(
            [f"Lesser damage in {left}, from passing ", severity_tag(rules, pending.severity)]
        )
    return lines


def totals_text(
    rules: Ruleset, totals: dict[str, int], span: Callable[[int], str] = format_span
) -> str:
    """In the table's order, since PostgreSQL does not keep that of a JSON object."""
    keys = sorted(totals, key=rules.level_rank)
    return ", ".join(f"{span(totals[key])} {rules.level(key).name}" for key in keys)


def exposure_lines(scene: Scene, character: Character) -> list[Phrase]:
    rules, now = scene.rules, character.now(scene.clock)
    lines: list[Phrase] = []
    if stay := character.stay:
        until = f"for {format_rough(stay.ends - now)} more" if stay.ends else "until they leave"
        lines.append([f"At {rules.level(stay.level).name} {until}"])
    if walk := character.walk:
        lines.append([f"Walking, {format_rough(walk.ends - now)} to go"])
    elif rest := character.rest:
        lines.append([f"Taking {RESTS[rest.kind]}, {format_rough(rest.ends - now)} to go"])
    if day := character.day:
        mixed = scene.world.campaign.options.mixed_levels
        totals = totals_text(rules, day.totals)
        tag = severity_tag(rules, exposure.read(rules, mixed, day).severity)
        levels = scene.around.levels(character)
        worse = exposure.worse_in(rules, mixed, day, levels or day.totals, now)
        outlook = f"worse in {format_rough(worse[0])}" if worse else ""
        unsettled = "settled when they get clear" if levels else "not yet settled"
        notes = "; ".join(filter(None, [unsettled * day.unsettled, outlook]))
        lines.append([f"Today: {totals} → ", tag, f" ({notes})" * bool(notes)])
    return lines
