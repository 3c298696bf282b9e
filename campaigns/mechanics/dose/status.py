"""Shows how a character stands under the dose mechanic, and when their count will next move."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import capfirst

from campaigns.core.displays import Looks, StatusDisplay
from campaigns.core.presenters.graphics import Gauge, segments_of
from campaigns.core.presenters.health import UNDIAGNOSED, Figure, OwnSave, lost_con, lost_speed
from campaigns.core.presenters.phrases import Phrase, Verdict, Working, level_tag
from campaigns.core.presenters.wording import Narration
from campaigns.core.scene import Scene
from campaigns.mechanics.dose import words
from rules.engine.timers import Timer
from rules.mechanics.dose import ticks
from rules.mechanics.dose.character import DoseCharacter, Protection, protection_at, protection_of
from rules.mechanics.dose.count import standing_of
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, dose_rules
from rules.odds.base import Budget
from rules.ruleset import Ruleset
from rules.space.surroundings import exposed_until
from rules.units.clock import YEAR, format_rough, format_span

MOST_NOTCHES = 30
DRAINED = "Pale and short of breath, with a tiredness that goes to the bone."


class DoseStatus(StatusDisplay[DoseCharacter]):
    advantage = "against radiation"
    halts = {"sick": "has reached a new stage", "danger": "could die of the next dose"}
    save_key = "level"

    def save_name(self, rules: Ruleset) -> str:
        return dose_rules(rules).save_name

    def gauge(self, rules: Ruleset, character: DoseCharacter, *, dark: bool) -> Gauge:
        rules = dose_rules(rules)
        label = capfirst(rules.counter)
        thresholds = rules.thresholds(character.stats)
        # The thresholds are the GM's secret.
        full = 0 if dark else max([0, *thresholds])
        if not full:
            return Gauge(label, character.dose, 0, [])
        marks = tuple(f"{at / full:.1%}" for at in thresholds if at > 0 and full > MOST_NOTCHES)
        segments = segments_of({"damage": min(character.dose, full)}, full)
        return Gauge(label, character.dose, full, segments, marks)

    def sheet_gauge(self, scene: Scene, character: DoseCharacter, *, dark: bool) -> Gauge | None:
        if dark and not any(gear.dosimeter for gear in scene.around.working_gear(character)):
            return None
        return self.gauge(scene.rules, character, dark=dark)

    def series(self, rules: Ruleset, *, dark: bool) -> Mapping[str, str]:
        return {} if dark else {capfirst(dose_rules(rules).counter): "dose"}

    def looks(self, rules: Ruleset, character: DoseCharacter) -> Looks:
        rules = dose_rules(rules)
        stage, lost = standing_of(rules, character)
        is_far_along = stage > 1 and 2 * stage > rules.living_stages
        if is_far_along or (lost and 4 * lost >= character.stats.con):
            return "very ill"
        return "unwell" if stage or lost else "well"

    def saves(self, scene: Scene, character: DoseCharacter, *, dark: bool) -> Iterator[OwnSave]:
        rules = dose_rules(scene.rules)
        stage = rules.stage_of(character.stats, character.dose)
        lost = ticks.modifier_lost(rules, character.stats, character.dose)
        protection = _protection(scene, character, dark=dark)
        test = ticks.save_test(rules, rules.levels[0], 0, character.stats, stage, lost, protection)
        causes = ["sickness"] if stage and (stage.save or stage.disadvantage) else []
        causes += [name for name, _ in protection.modifiers]
        causes += protection.advantages
        yield OwnSave("Against radiation", test, list(dict.fromkeys(causes)))

    def changes(self, scene: Scene, character: DoseCharacter, *, dark: bool) -> Iterator[Figure]:
        rules = dose_rules(scene.rules)
        number, lost = standing_of(rules, character)
        yield from lost_con(character, lost)
        if stage := rules.stage_numbered(number):
            share = {0: "0", 0.5: "halved"}.get(stage.speed, f"{stage.speed:.0%} of normal")
            yield from lost_speed(scene, character, share)
            if stage.save < 0 or stage.disadvantage:
                yield Figure(
                    "Other rolls may suffer too.",
                    "Radsite counts sickness only in saves against radiation.",
                )
            if stage.hurts:
                yield Figure("Every radiation save costs hit points")
        protection = _protection(scene, character, dark=dark)
        if protection.reduction:
            yield Figure(f"Every dose is cut by {protection.reduction:,}", kind="better")
        if protection.resistance:
            yield Figure(f"Radiation resistance {protection.resistance}%", kind="better")

    def outlook(self, scene: Scene, character: DoseCharacter, *, dark: bool) -> Iterator[Phrase]:
        rules = dose_rules(scene.rules)
        if dark:
            if any(standing_of(rules, character)):
                yield [UNDIAGNOSED]
            return
        if character.dose:
            yield [_recovery_text(scene, character)]
        target = rules.next_threshold(character.stats, character.dose)
        if target and character.dose:
            tag = words.stage_tag(rules, rules.stage_number(character.stats, target))
            yield ["Next stage: ", tag, f" at {words.amount_text(rules, target)}."]
        if character.rises and rules.dc_rise:
            risen = character.rises * rules.dc_rise
            yield [f"The {words.dc_name(rules.style)} has risen by {risen}."]

    def symptoms(
        self, rules: Ruleset, character: DoseCharacter, *, dark: bool
    ) -> tuple[str, str] | None:
        rules = dose_rules(rules)
        number, lost = standing_of(rules, character)
        stage = rules.stage_numbered(number)
        if not stage:
            return ("weakened", DRAINED) if lost and not character.dead else None
        # In the dark, a stage's name would tell the count.
        name = "dead" if character.dead else self.looks(rules, character)
        return name if dark else stage.name, stage.text

    def narration(self, rules: Ruleset, character: DoseCharacter) -> Narration | None:
        stage = dose_rules(rules).stage_of(character.stats, character.dose)
        return words.stage_narration(stage) if stage else None

    def condition(self, scene: Scene, character: DoseCharacter) -> Phrase:
        rules = dose_rules(scene.rules)
        if number := rules.stage_number(character.stats, character.dose):
            return [words.stage_tag(rules, number)]
        return ["Weakened" if rules.drains_con and character.dose else words.NO_STAGE]

    def in_danger(self, scene: Scene, character: DoseCharacter) -> bool:
        exposure = _exposure(scene, character)
        return bool(exposure and ticks.could_kill(*exposure))

    def ahead(self, scene: Scene, character: DoseCharacter) -> Iterator[tuple[int, str]]:
        if exposure := _exposure(scene, character):
            level = exposure[1]
            if character.instant_dose(level):
                yield scene.clock + 1, "instant dose"
            due = scene.clock + character.rounds_to_tick(level)
            if due <= _ends(scene, character, level):
                yield due, "dose" if level.dc is None else "save"

    def estimate(self, scene: Scene, character: DoseCharacter) -> tuple[int, str] | None:
        """Returns when they would reach the next stage, if every tick gave what is expected."""
        exposure = _exposure(scene, character)
        if not exposure or character.walk:
            return None
        rules, level, _, _ = exposure
        target = rules.next_threshold(character.stats, character.dose)
        if target is None:
            return None
        rounds = _rounds_to_reach(target, *exposure)
        if rounds is None or rounds > YEAR or scene.clock + rounds > _ends(scene, character, level):
            return None
        tag = words.stage_tag(rules, rules.stage_number(character.stats, target))
        return scene.clock + rounds, tag.text

    def facts(self, rules: Ruleset, character: DoseCharacter) -> Iterator[str]:
        stats = character.stats
        if dose_rules(rules).drains_con and character.dose:
            yield f"Con {max(0, stats.con - character.dose)} of {stats.con}"
        if stats.limit:
            yield f"Limit {stats.limit:,}"

    def prognosis(self, scene: Scene, character: DoseCharacter, budget: Budget) -> Phrase:
        is_in_danger = self.in_danger(scene, character)
        return [Verdict("The next dose could kill", good=False)] if is_in_danger else []

    def exposure_lines(self, scene: Scene, character: DoseCharacter) -> list[Phrase]:
        rules = dose_rules(scene.rules)
        if exposure := _exposure(scene, character):
            level = exposure[1]
            rounds = character.rounds_to_tick(level)
            when = f" in {format_rough(rounds)}"
            if scene.clock + rounds > _ends(scene, character, level):
                when = f" after another {format_rough(rounds)} at that level"
            sentence = words.level_sentence(level, rules)
            tag = level_tag(rules, level.key)
            if character.instant_dose(level):
                return [["Instant dose of ", tag, " in 1 round", Working([sentence])]]
            lead = "Next dose at " if level.dc is None else "Next save at "
            return [[lead, tag, when, Working([sentence])]]
        return []

    def timer_text(self, rules: Ruleset, timer: Timer) -> str:
        rules = dose_rules(rules)
        if timer.kind == "tick":
            level = rules.level(timer.about)
            return f"next {'dose' if level.dc is None else 'save'} at {level.name}"
        if timer.kind == "instant":
            return f"instant dose at {rules.level(timer.about).name}"
        if timer.kind == "recovery" and rules.recovery:
            return f"recovers {words.amount_text(rules, rules.recovery.amount)}"
        if timer.kind == "afresh" and rules.dc_rise and rules.rise_on == "save":
            return f"a day clear, so the {words.dc_name(rules.style)} resets"
        return ""

    def report(self, rules: Ruleset, character: DoseCharacter) -> dict[str, Any]:
        stage = dose_rules(rules).stage_of(character.stats, character.dose)
        return {"dose": character.dose, "stage": stage and stage.name}


def _exposure(
    scene: Scene, character: DoseCharacter
) -> tuple[DoseRuleset, DoseLevel, DoseCharacter, Protection] | None:
    """Returns what decides their next tick, if anything reaches them."""
    levels = scene.around.levels(character) if character.active else ()
    if not levels:
        return None
    rules = dose_rules(scene.rules)
    level = rules.worst(levels)
    return rules, level, character, protection_at(character, scene.clock, level)


def _protection(scene: Scene, character: DoseCharacter, *, dark: bool) -> Protection:
    """Returns what their next tick would count. What is worn is no help against what is inside
    them, which a player in the dark may not know of."""
    if not dark and (exposure := _exposure(scene, character)):
        return exposure[3]
    return protection_of(character.stats, scene.around.working_gear(character))


def _recovery_text(scene: Scene, character: DoseCharacter) -> str:
    rules = dose_rules(scene.rules)
    if not rules.recovery:
        return f"Rest and time never lower {rules.counter}. Only treatment does."
    amount = words.amount_text(rules, rules.recovery.amount)
    if not rules.recovery_interval:
        return f"Each rest removes {amount}."
    text = f"Every {format_span(rules.recovery_interval)} clear of radiation removes {amount}"
    is_clear = not _exposure(scene, character)
    left = character.rounds_to_recovery(rules, character.now(scene.clock)) if is_clear else None
    return f"{text}, next in {format_rough(left)}." if left else f"{text}."


def _rounds_to_reach(
    target: int,
    rules: DoseRuleset,
    level: DoseLevel,
    character: DoseCharacter,
    protection: Protection,
) -> int | None:
    """Returns how long the count takes to get there, if every gain is as expected."""
    left = float(target - character.dose)
    if instant := character.instant_dose(level):
        left -= ticks.Gain(rules.read_dice(instant.gain)).mean(protection)
        if round(left, 9) <= 0:
            return 1
    amounts = [
        (amount, chance * share)
        for gain, chance in ticks.next_gains(rules, level, character, protection)
        for amount, share in gain.amounts(protection)
    ]
    if level.at_least:
        progress = sum(chance for amount, chance in amounts if amount >= target)
    else:
        progress = sum(amount * chance for amount, chance in amounts) / left
    if not progress:
        return None
    later_ticks = max(1, math.ceil(round(1 / progress, 9))) - 1
    return character.rounds_to_tick(level) + later_ticks * level.every


def _ends(scene: Scene, character: DoseCharacter, level: DoseLevel) -> float:
    return exposed_until(scene.around, character)[level.key]
