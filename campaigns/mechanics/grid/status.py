from collections.abc import Iterator

from django.utils.text import capfirst

from campaigns.mechanics.protocol import StatusDisplay
from campaigns.presenters.phrases import Phrase, Tag, Working, severity_tag
from campaigns.queries import Scene
from rules.engine.timers import Timer
from rules.mechanics.grid import exposure
from rules.mechanics.grid.character import GridCharacter
from rules.mechanics.grid.harm import G
from rules.ruleset import Ruleset
from rules.units.clock import format_rough, format_span


def folk_name(rules: Ruleset, severity: str) -> str:
    return rules.severity(severity).folk_name or "a strange sickness"


class GridStatus(StatusDisplay[G]):
    def symptoms(self, rules: Ruleset, character: G, *, dark: bool) -> tuple[str, str] | None:
        if not character.symptoms:
            return None
        return folk_name(rules, character.symptoms), rules.severity(character.symptoms).symptoms

    def condition(self, rules: Ruleset, character: G) -> Phrase:
        if not character.symptoms:
            return super().condition(rules, character)
        return [Tag(capfirst(folk_name(rules, character.symptoms)), rules.tone(character.symptoms))]

    def is_sick(self, rules: Ruleset, character: G) -> bool:
        return character.symptoms is not None

    def ahead(self, scene: Scene, character: G) -> Iterator[tuple[int, str]]:
        if scene.around.levels(character) and (rounds := _worse_in(scene, character)):
            yield scene.clock + rounds, "worse"

    def exposure_lines(self, scene: Scene, character: G) -> list[Phrase]:
        """What the day comes to, and then a line for each level."""
        day, rules = character.day, scene.rules
        if not day:
            return []
        mixed = scene.world.campaign.options.mixed_levels
        notes = []
        if day.unsettled:
            is_exposed = scene.around.levels(character)
            notes.append("settled when they get clear" if is_exposed else "not yet settled")
        if rounds := _worse_in(scene, character):
            notes.append(f"worse in {format_rough(rounds)}")
        tag = severity_tag(rules, exposure.read(rules, mixed, day).severity)
        lines: list[Phrase] = [
            ["Today’s exposure: ", tag, f" ({'; '.join(notes)})" if notes else ""]
        ]
        for key in sorted(day.totals, key=rules.level_rank):
            lines.append([Working([f"{format_span(day.totals[key])} at {rules.level(key).name}"])])
        return lines

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        return "exposure day ends" if timer.kind == "day" else ""


def _worse_in(scene: Scene, character: GridCharacter) -> int | None:
    """The rounds of more exposure that would raise the day's severity."""
    day, mixed = character.day, scene.world.campaign.options.mixed_levels
    if not day:
        return None
    levels = scene.around.levels(character) or day.totals
    worse = exposure.worse_in(scene.rules, mixed, day, levels, character.now(scene.clock))
    return worse[0] if worse else None
