from collections.abc import Iterator, Mapping
from typing import Any

from campaigns.core.displays import Looks
from campaigns.core.presenters.figures import Gauge, segments_of
from campaigns.core.presenters.phrases import Phrase, Verdict, Working, severity_tag, signed
from campaigns.core.scene import Scene
from campaigns.mechanics.disease.prognosis import prognosis
from campaigns.mechanics.grid.status import GridStatus
from rules.engine.state import Options
from rules.engine.timers import Timer
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.play import PASSES_TO_RECOVER, creep_stage, in_danger
from rules.odds.base import Budget
from rules.ruleset import Ruleset
from rules.units.clock import format_rough, plural

_TIMER_WORDS = {"onset": "onset", "daily-save": "save", "lesser-damage": "damage", "cure": "cure"}


class DiseaseStatus(GridStatus[DiseaseCharacter]):
    def save_name(self, rules: Ruleset) -> str:
        return "Fortitude"

    def gauge(self, rules: Ruleset, character: DiseaseCharacter, *, dark: bool) -> Gauge:
        full = character.stats.con
        # In the dark, drain looks like damage.
        drain = 0 if dark else min(character.drain, full)
        parts = {"sound": character.con, "damage": full - drain - character.con, "drain": drain}
        return Gauge("Con", character.con, full, segments_of(parts, full))

    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        return {"Con": "con"} if dark else {"Con": "con", "Creep": "creep"}

    def looks(self, rules: Ruleset, character: DiseaseCharacter) -> Looks:
        if character.con * 2 <= character.stats.con:
            return "very ill"
        return "unwell" if character.symptoms or character.con < character.stats.con else "well"

    def effects(self, rules: Ruleset, options: Options, character: DiseaseCharacter) -> list[str]:
        lost, level = character.modifier_lost, character.stats.level
        if not lost:
            return []
        points = f"{plural(lost * (level or 1), 'hit point')} lost{'' if level else ' per level'}"
        return [f"{signed(-lost)} on Fortitude saves and Con checks", points]

    def condition(self, rules: Ruleset, character: DiseaseCharacter) -> Phrase:
        if character.symptoms:
            return super().condition(rules, character)
        if character.sickness:
            return ["Incubating ", severity_tag(rules, character.sickness.severity)]
        return ["Weakened" if character.con < character.stats.con else "Well"]

    def in_danger(self, scene: Scene, character: DiseaseCharacter) -> bool:
        return in_danger(scene.rules, character)

    def ahead(self, scene: Scene, character: DiseaseCharacter) -> Iterator[tuple[int, str]]:
        yield from super().ahead(scene, character)
        for timer in character.harm_timers():
            if timer.kind in _TIMER_WORDS and timer.due is not None:
                yield timer.due, _TIMER_WORDS[timer.kind]

    def lasting_lines(self, rules: Ruleset, character: DiseaseCharacter) -> list[Phrase]:
        if not character.creep:
            return []
        stage = creep_stage(rules, character)
        effects: Phrase = [Working([stage.text])] if stage and stage.text else []
        return [[_creep_text(rules, character), *effects]]

    def facts(self, rules: Ruleset, character: DiseaseCharacter) -> Iterator[str]:
        if character.drain:
            yield f"{character.drain} drained"

    def course_lines(self, scene: Scene, character: DiseaseCharacter) -> list[Phrase]:
        rules, now = scene.rules, character.now(scene.clock)
        lines: list[Phrase] = []
        if sickness := character.sickness:
            left = format_rough(max(0, sickness.due - now))
            passed = (
                f" ({sickness.passes} of {PASSES_TO_RECOVER} passed)" if sickness.passes else ""
            )
            course = (
                f"incubating for {left} more" if sickness.incubating else f"next save in {left}"
            )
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

    def prognosis(self, scene: Scene, character: DiseaseCharacter, budget: Budget) -> Phrase:
        return prognosis(scene, character, budget)

    def marks(
        self, rules: Ruleset, character: DiseaseCharacter, *, dark: bool
    ) -> list[tuple[str, str]]:
        if dark:
            return []
        stage = creep_stage(rules, character)
        marks = []
        if character.creep:
            marks.append((_creep_text(rules, character), stage.text if stage else ""))
        if character.drain:
            marks.append((f"{character.drain} Con drained", "Rest will not bring it back."))
        return marks

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        match timer.kind:
            case "onset":
                return f"{rules.severity(timer.about).name} sickness sets in"
            case "daily-save":
                return f"daily save, DC {rules.severity(timer.about).dc}"
            case "lesser-damage":
                return "damage from a passed save"
            case "cure":
                return "medicine takes effect"
        return super().timer_text(rules, timer)

    def report(self, rules: Ruleset, character: DiseaseCharacter) -> dict[str, Any]:
        sickness = character.sickness
        return {
            "con": character.con,
            "damage": character.damage,
            "drain": character.drain,
            "creep": character.creep,
            "sickness": sickness
            and {
                "severity": sickness.severity,
                "incubating": sickness.incubating,
                "due": sickness.due,
            },
        }


def _creep_text(rules: Ruleset, character: DiseaseCharacter) -> str:
    stage = creep_stage(rules, character)
    return f"Creep {character.creep}" + (f", {stage.name} stage" if stage else "")
