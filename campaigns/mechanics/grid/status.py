"""Shows a character's symptoms, and what the day's exposure comes to."""

import math
from collections.abc import Iterator

from django.utils.text import capfirst

from campaigns.core.displays import StatusDisplay
from campaigns.core.presenters.phrases import Phrase, Tag, Working, severity_tag, time_text
from campaigns.core.presenters.status import totals_text
from campaigns.core.scene import Scene
from rules.engine.timers import Timer
from rules.mechanics.grid.character import DecidingCell, ExposureDay, GridCharacter
from rules.mechanics.grid.harm import G
from rules.ruleset import Ruleset
from rules.space.surroundings import exposed_until
from rules.units.clock import format_rough, roughly

IMMUNE = "immune to exhaustion"


def folk_name(rules: Ruleset, severity: str) -> str:
    return rules.severity(severity).folk_name or "a strange sickness"


def day_text(rules: Ruleset, day: ExposureDay) -> str:
    """Returns the day's time in radiation, with each round told once."""
    if day.times:
        return totals_text(rules, day.times)
    worst = rules.worst_level(day.totals)
    whole = time_text(rules, day.rounds)
    level = rules.level(worst).name
    if day.totals[worst] == day.rounds:
        return f"{whole} at {level}"
    return f"{whole} in all, {time_text(rules, day.totals[worst])} of it at {level}"


class GridStatus(StatusDisplay[G]):
    def symptoms(self, rules: Ruleset, character: G, *, dark: bool) -> tuple[str, str] | None:
        if not character.symptoms:
            return None
        return folk_name(rules, character.symptoms), rules.severity(character.symptoms).symptoms

    def condition(self, scene: Scene, character: G) -> Phrase:
        if not character.symptoms:
            return super().condition(scene, character)
        rules = scene.rules
        return [Tag(capfirst(folk_name(rules, character.symptoms)), rules.tone(character.symptoms))]

    def is_sick(self, rules: Ruleset, character: G) -> bool:
        return character.symptoms is not None

    def is_spared(self, rules: Ruleset, character: G, severity: str) -> bool:
        """Returns whether they are already so sick that it would call for no save."""
        return False

    def ahead(self, scene: Scene, character: G) -> Iterator[tuple[int, str]]:
        if rounds := _worse_in(scene, character):
            yield scene.clock + rounds, "worse"

    def exposure_lines(self, scene: Scene, character: G) -> list[Phrase]:
        """Returns what the day comes to, and then a line for each level."""
        day = character.day
        if not day:
            return []
        reading = day.deciding_cell(scene.rules, scene.world.campaign.options.mixed_levels)
        times: list[Phrase] = [[Working([text])] for text in _times(scene.rules, day, reading)]
        if character.is_tireless:
            return [[f"Today’s exposure calls for no save: {IMMUNE}"], *times]
        notes = []
        if self._has_save_ahead(scene.rules, character, day, reading.severity):
            is_exposed = scene.around.levels(character)
            notes.append("saves when they get clear" if is_exposed else "save still to come")
        if rounds := _worse_in(scene, character):
            notes.append(f"worse in {format_rough(rounds)}")
        tag = severity_tag(scene.rules, reading.severity)
        return [["Today’s exposure: ", tag, f" ({'; '.join(notes)})" if notes else ""], *times]

    def _has_save_ahead(
        self, rules: Ruleset, character: G, day: ExposureDay, severity: str | None
    ) -> bool:
        if not (day.unsettled and severity) or self.is_spared(rules, character, severity):
            return False
        return rules.rank(severity) > rules.rank(day.severity)

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        return "exposure day ends, with a save" if timer.kind == "day" else ""


def _times(rules: Ruleset, day: ExposureDay, reading: DecidingCell) -> Iterator[str]:
    """Yields the time at each level, and then the total that decides if it is none of those."""
    times = day.times
    if not times:
        yield day_text(rules, day)
        return
    for key in sorted(times, key=rules.level_rank):
        yield f"{time_text(rules, times[key])} at {rules.level(key).name}"
    if reading.severity and reading.rounds != times.get(reading.level):
        level = rules.level(reading.level).name
        yield f"The table counts {time_text(rules, reading.rounds)} of that as {level}"


def _worse_in(scene: Scene, character: GridCharacter) -> int | None:
    """Returns the rounds after which what reaches them will have raised the day's severity."""
    if not character.day or character.is_tireless:
        return None
    ends = exposed_until(scene.around, character)
    mixed = scene.world.campaign.options.mixed_levels
    worse = character.day.worse_in(scene.rules, mixed, ends, scene.clock)
    return roughly(worse[0], math.ceil) if worse else None
