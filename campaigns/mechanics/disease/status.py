"""Shows how a character stands under the disease mechanic, and what is likely to come of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import structs

from campaigns.core.displays import Looks
from campaigns.core.presenters.graphics import Cell, Gauge, segments_of
from campaigns.core.presenters.odds import forecasting, percent
from campaigns.core.presenters.phrases import Phrase, Verdict, Working, named, severity_tag, signed
from campaigns.core.scene import Scene, rules_at
from campaigns.mechanics.grid.odds import GridOddsDisplay
from campaigns.mechanics.grid.status import GridStatus
from rules.engine.state import Character, Options
from rules.engine.timers import Timer
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.odds import Patient
from rules.mechanics.disease.play import PASSES_TO_RECOVER, already_sick, creep_stage, in_danger
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.ruleset import Ruleset
from rules.units.clock import format_rough, plural

_TIMER_WORDS = {"onset": "onset", "daily-save": "save", "lesser-damage": "damage", "cure": "cure"}
STEPS_EACH = 5000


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
        lost = character.modifier_lost
        level = character.stats.level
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
        rules = scene.rules
        now = character.now(scene.clock)
        lines: list[Phrase] = []
        if sickness := character.sickness:
            left = format_rough(max(0, sickness.due - now))
            if sickness.passes >= PASSES_TO_RECOVER:
                course = "over once its last damage is rolled"
            elif sickness.incubating:
                course = "setting in now" if sickness.due <= now else f"incubating for {left} more"
            else:
                course = "save due now" if sickness.due <= now else f"next save in {left}"
            if sickness.passes:
                course += f" ({sickness.passes} of {PASSES_TO_RECOVER} passed)"
            lines.append([severity_tag(rules, sickness.severity), f" sickness, {course}"])
        if in_danger(rules, character):
            threat = "The onset" if sickness and sickness.incubating else "The next failure"
            lines.append([Verdict(f"{threat} could kill", good=False)])
        if character.cure_at:
            lines.append([f"Medicine takes effect in {format_rough(character.cure_at - now)}"])
        if character.care:
            lines.append([f"Treat Injury: +{character.care} on the next daily save"])
        for pending in character.pending:
            left = format_rough(max(0, pending.due - now))
            tag = severity_tag(rules, pending.severity)
            lines.append([f"Lesser damage in {left}, from passing ", tag])
        return lines

    def prognosis(self, scene: Scene, character: DiseaseCharacter, budget: Budget) -> Phrase:
        is_mid_step = any(ask.who == character.id and not ask.test for ask in scene.owed)
        if not character.sickness or is_mid_step or budget.left < STEPS_EACH:
            return []
        with forecasting():
            odds, steps = _odds(scene.version_id, _all_that_matters(character))
            budget.spend(steps)
            return _prognosis_phrase(odds, character) if odds else []
        return ["With rest alone: no odds"]

    def lasting_harm(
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
        told = ("severity", "incubating", "due")
        return {
            "con": character.con,
            "damage": character.damage,
            "drain": character.drain,
            "creep": character.creep,
            "sickness": sickness and {name: getattr(sickness, name) for name in told},
        }


def _creep_text(rules: Ruleset, character: DiseaseCharacter) -> str:
    stage = creep_stage(rules, character)
    return f"Creep {character.creep}" + (f", {stage.name} stage" if stage else "")


def _all_that_matters(character: DiseaseCharacter) -> bytes:
    """Encodes only what bears on a sickness, so that the same case is worked out once."""
    bare = structs.replace(
        character, day=None, stay=None, rest=None, walk=None, place=None, inside=[], warned=False
    )
    bare = structs.replace(bare, creep=0, last_rest=None, symptoms=None)
    # When a save is due matters only if something else is to happen before or after it.
    is_timed = bare.pending or bare.cure_at is not None or any(item.until for item in bare.gear)
    if bare.sickness and not is_timed:
        bare.sickness = structs.replace(bare.sickness, due=0)
    return msgspec.msgpack.encode(bare)


@lru_cache(maxsize=256)
def _odds(version_id: str, encoded: bytes) -> tuple[Odds | None, int]:
    """Returns the steps taken as well, so that a page is the same whatever is cached."""
    character = msgspec.msgpack.decode(encoded, type=DiseaseCharacter)
    budget = Budget(STEPS_EACH)
    try:
        odds = Patient(rules_at(version_id), character, budget).odds([])
    except OverBudgetError:
        return None, STEPS_EACH
    return odds, STEPS_EACH - budget.left


def _prognosis_phrase(odds: Odds, character: DiseaseCharacter) -> Phrase:
    death = f"{percent(odds.death)} chance of death"
    phrase: Phrase = [
        "With rest alone, this stay aside: " if character.unsettled else "With rest alone: ",
        Verdict(death, good=False) if odds.death >= 0.1 else death,
    ]
    if odds.mean >= 1:
        phrase.append(f", Con down to about {odds.mean:.0f}")
    return phrase


class DiseaseOddsDisplay(GridOddsDisplay):
    caption = "Lowest Con"
    higher_is_better = True
    assumptions = "To the sickness’s end, untreated, healing 1 Con before each daily save."
    gain_names = {"creep": "Creep", "drain": "drain"}
    heat_measure = "The chance of death, untreated, with 1 Con healed before each daily save."

    def heat_cell(self, odds: Odds) -> Cell:
        passed = [edge for edge in (0.005, 0.05, 0.25, 0.5, 0.9) if odds.death >= edge]
        return Cell(percent(odds.death), len(passed))

    def is_spared(self, rules: Ruleset, character: Character, severity: str) -> bool:
        return isinstance(character, DiseaseCharacter) and already_sick(rules, character, severity)

    def route_cost(self, odds: Odds) -> str:
        return f"Creep +{odds.gain('creep'):z.1f}"

    def route_notes(self, party: Sequence[DiseaseCharacter]) -> Iterator[str]:
        if sick := [character for character in party if character.sickness]:
            yield f"The odds count the sickness already in {named(sick)}."
        yield from super().route_notes(party)
