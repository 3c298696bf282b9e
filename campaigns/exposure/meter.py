"""Draws a Geiger counter as a dial. The browser makes its clicks from the rate that it is given."""

import math
from dataclasses import dataclass
from textwrap import wrap

from campaigns.core.presenters.phrases import Phrase, Tag, level_tag
from campaigns.core.presenters.status import in_company
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.ruleset import Ruleset
from rules.space.maps import Walk

SWEEP_DEGREES = 132
RADIUS = 158
MOST_LABELLED = 8
# These are clicks a second: when it is quiet, at the mildest level and at the worst.
BACKGROUND_RATE = 0.4
SLOWEST_RATE = 2.5
FASTEST_RATE = 80


@dataclass(frozen=True)
class Needle:
    level: Tag | None
    heat: int
    angle: str
    rate: str


@dataclass(frozen=True)
class Meter:
    holder: str
    bands: list[dict[str, object]]
    needle: Needle
    ahead: bool = False
    dead: bool = False
    peak: Needle | None = None
    """It is what was read when time last passed, if that was more than it reads now."""
    clock: int = 0

    @property
    def phrase(self) -> Phrase:
        """Tells its reading to those who do not hold it."""
        counter = f"{self.holder}’s Geiger counter"
        level = self.needle.level
        if level and self.ahead:
            return [f"{counter} warns of ", level, " just ahead."]
        now: Phrase = ["reads ", level] if level else ["is dead" if self.dead else "is quiet"]
        if self.peak and self.peak.level:
            now += [", after a peak of ", self.peak.level]
        return [f"{counter} ", *now, "."]


def meter_of(scene: Scene, character: Character) -> Meter | None:
    """Returns None unless they have a counter in use."""
    if not character.active or not any(i.gear.geiger and i.in_effect for i in character.gear):
        return None
    rules = scene.rules
    if not scene.around.has_counter(character):
        at_rest = Needle(None, 0, _angle(rules, 0), "0")
        return Meter(character.name, _bands(rules), at_rest, dead=True)
    level = scene.around.reading(character)
    peak = character.peak_reading
    return Meter(
        character.name,
        _bands(rules),
        _needle(rules, level),
        ahead=bool(level) and character.is_warned(scene.clock),
        peak=_needle(rules, peak) if rules.heat(peak) > rules.heat(level) else None,
        clock=scene.clock,
    )


def party_meter(scene: Scene) -> Meter | None:
    """Returns the counter that has the most to say."""

    def urgency(meter: Meter) -> tuple[bool, int, int, bool]:
        return meter.ahead, meter.needle.heat, (meter.peak or meter.needle).heat, not meter.dead

    meters = (meter_of(scene, character) for character in in_company(scene))
    return max(filter(None, meters), key=urgency, default=None)


def others_meter(scene: Scene) -> Phrase:
    """Words the party's reading, which is known even to those who hold no counter."""
    meter = party_meter(scene)
    return meter.phrase if meter else []


def warnings(scene: Scene) -> list[Phrase]:
    """Tells what has stopped each walk that stands at an edge."""
    walks: list[Walk] = []
    told = []
    for holder in scene.world.party:
        if holder.walk and not any(map(holder.walk.is_shared_with, walks)):
            meter = meter_of(scene, holder)
            if meter and meter.ahead:
                walks.append(holder.walk)
                told.append(meter.phrase)
    return told


def _needle(rules: Ruleset, level: str | None) -> Needle:
    heat = rules.heat(level)
    if not level:
        return Needle(None, heat, _angle(rules, 0.4), str(BACKGROUND_RATE))
    share = (heat - 1) / max(1, len(rules.dial) - 1)
    rate = SLOWEST_RATE * (FASTEST_RATE / SLOWEST_RATE) ** share
    return Needle(level_tag(rules, level), heat, _angle(rules, heat + 0.5), f"{rate:.2f}")


def _bands(rules: Ruleset) -> list[dict[str, object]]:
    """Returns each level's part of the dial."""
    bands = []
    for heat, tag in enumerate([Tag("Quiet", 0), *(level_tag(rules, key) for key in rules.dial)]):
        start, end = (_on_rim(_degrees(rules, heat + edge)) for edge in (0.03, 0.97))
        lines = wrap(tag.text, 11, max_lines=2, placeholder="…")
        band = {
            "arc": f"M{start}A{RADIUS} {RADIUS} 0 0 1 {end}",
            "angle": _angle(rules, heat + 0.5),
            "tone": tag.tone,
            "lines_outwards": lines[::-1] if len(rules.dial) <= MOST_LABELLED else [],
            "text_width": min(56, 350 // (len(rules.dial) + 1)),
        }
        bands.append(band)
    return bands


def _degrees(rules: Ruleset, bands: float) -> float:
    """Returns the angle, clockwise from straight up, at so many bands along the dial."""
    return SWEEP_DEGREES * (bands / (len(rules.dial) + 1) - 0.5)


def _angle(rules: Ruleset, bands: float) -> str:
    return f"{_degrees(rules, bands):.1f}"


def _on_rim(degrees: float) -> str:
    turn = math.radians(degrees)
    return f"{RADIUS * math.sin(turn):.1f} {-RADIUS * math.cos(turn):.1f}"
