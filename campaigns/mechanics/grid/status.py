from campaigns.mechanics.protocol import StatusDisplay
from campaigns.presenters.phrases import Phrase, severity_tag
from campaigns.presenters.status import totals_text
from campaigns.queries import Scene
from rules.engine.timers import Timer
from rules.mechanics.grid import exposure
from rules.mechanics.grid.harm import G
from rules.ruleset import Ruleset
from rules.units.clock import format_rough


def folk_name(rules: Ruleset, severity: str) -> str:
    return rules.severity(severity).folk_name or "a strange sickness"


class GridStatus(StatusDisplay[G]):
    def symptoms(self, rules: Ruleset, character: G) -> tuple[str, str] | None:
        if not character.symptoms:
            return None
        return folk_name(rules, character.symptoms), rules.severity(character.symptoms).symptoms

    def exposure_lines(self, scene: Scene, character: G) -> list[Phrase]:
        day = character.day
        if not day:
            return []
        rules, mixed = scene.rules, scene.world.campaign.options.mixed_levels
        levels, now = scene.around.levels(character), character.now(scene.clock)
        notes = []
        if day.unsettled:
            notes.append("settled when they get clear" if levels else "not yet settled")
        if worse := exposure.worse_in(rules, mixed, day, levels or day.totals, now):
            notes.append(f"worse in {format_rough(worse[0])}")
        tag = severity_tag(rules, exposure.read(rules, mixed, day).severity)
        ending = f" ({'; '.join(notes)})" if notes else ""
        return [[f"Today: {totals_text(rules, day.totals)} → ", tag, ending]]

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        return "exposure day ends" if timer.kind == "day" else ""
