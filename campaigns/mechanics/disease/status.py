"""Shows how a character stands under the disease mechanic, and what is likely to come of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import structs

from campaigns.core.displays import Decision, Looks
from campaigns.core.presenters.graphics import Cell, Gauge, Progress, segments_of
from campaigns.core.presenters.health import (
    UNDIAGNOSED,
    Figure,
    Look,
    OwnSave,
    lost_con,
    radiation_save,
)
from campaigns.core.presenters.odds import forecasting, percent
from campaigns.core.presenters.phrases import Phrase, Verdict, named, severity_tag, signed
from campaigns.core.scene import Scene, rules_at
from campaigns.mechanics.grid.odds import GridOddsDisplay
from campaigns.mechanics.grid.status import GridStatus
from rules.engine.timers import Timer
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.creep import creep_stage, creep_threshold, mutations_due, next_stage
from rules.mechanics.disease.mutating import can_roll
from rules.mechanics.disease.odds import Patient
from rules.mechanics.disease.play import (
    HEALING,
    PASSES_TO_RECOVER,
    already_sick,
    in_danger,
    save_test,
)
from rules.odds.base import Budget, Odds, OverBudgetError
from rules.odds.likeness import anonymous
from rules.ruleset import CreepStage, Ruleset
from rules.units.clock import format_rough, plural
from rules.units.words import listed

_TIMER_WORDS = {"onset": "onset", "daily-save": "save", "lesser-damage": "damage", "cure": "cure"}
_REST_HEALS = (
    f"Rest heals Con damage: {HEALING['night']} a night, {HEALING['bed']} for a day in bed, "
    f"{HEALING['care']} with long-term care."
)
_MUTATIONS_STAY = "A mutation stays for good."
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

    def looks_changed(self, scene: Scene, character: DiseaseCharacter) -> bool:
        # In a hidden campaign, a stage would tell the count.
        shows_stage = not scene.campaign.hidden and _costly_stage(scene, character) is not None
        return bool(character.mutations) or shows_stage

    def condition(self, scene: Scene, character: DiseaseCharacter) -> Phrase:
        if character.symptoms:
            return super().condition(scene, character)
        if character.sickness:
            return ["Incubating ", severity_tag(scene.rules, character.sickness.severity)]
        words = ["Weakened"] if character.con < character.stats.con else []
        return [" · ".join(words + _marks(scene, character)) or "Well"]

    def marks(self, scene: Scene, character: DiseaseCharacter) -> list[str]:
        return _marks(scene, character) if character.symptoms or character.sickness else []

    def saves(self, scene: Scene, character: DiseaseCharacter, *, dark: bool) -> Iterator[OwnSave]:
        # The severity sets only the DC.
        severity = scene.rules.severities[0]
        yield radiation_save(scene, character, save_test(character, severity))
        # A healer's help is used up by a save that a player in the dark may not know of.
        if character.care and not dark:
            helped = radiation_save(
                scene, character, save_test(character, severity, character.care)
            )
            yield OwnSave("Next daily save", helped.test, ["a healer’s help"])

    def skills(self, character: DiseaseCharacter) -> Iterator[Figure]:
        stats = character.stats
        ranks = "" if stats.treat_ranks is None else f"({plural(stats.treat_ranks, 'rank')})"
        if stats.treat_bonus is not None:
            yield Figure(f"Treat Injury {signed(stats.treat_bonus)}", ranks, "plain")
        elif ranks:
            yield Figure("Treat Injury", ranks, "plain")

    def changes(self, scene: Scene, character: DiseaseCharacter, *, dark: bool) -> Iterator[Figure]:
        yield from lost_con(character, character.modifier_lost)
        stage = creep_stage(scene.rules, scene.world.campaign.options, character)
        if stage and not dark:
            yield Figure(f"{stage.name} (Creep).", stage.text, "mark" if stage.grade else "plain")
        for mutation in character.mutations:
            look = Look(mutation.name, mutation.look) if mutation.look else None
            yield Figure(f"{mutation.name} (mutation).", mutation.effect, "mark", look)

    def outlook(self, scene: Scene, character: DiseaseCharacter, *, dark: bool) -> Iterator[Phrase]:
        if dark:
            yield from _outlook_in_the_dark(character)
            return
        yield from _course(scene, character)
        if character.damage:
            yield [_REST_HEALS]
        lasting = [f"the {character.drain} Con drained"] if character.drain else []
        if character.creep:
            lasting.append("Creep")
        if lasting:
            yield [f"Rest never heals {listed(lasting, 'or')}, but some medicine can."]
        if character.mutations:
            yield [_MUTATIONS_STAY]

    def progress(self, scene: Scene, character: DiseaseCharacter) -> Progress | None:
        if not character.creep:
            return None
        options = scene.world.campaign.options
        count = f"Creep {character.creep:,}"
        ahead = next_stage(scene.rules, options, character)
        if not ahead:
            return Progress(count, "the last stage" if scene.rules.stages else "", "100%")
        stage, end = ahead
        present = creep_stage(scene.rules, options, character)
        start = present.multiple * creep_threshold(options, character) if present else 0
        share = (character.creep - start) / (end - start)
        return Progress(count, f"next: {stage.name} at {end:,}", f"{share:.1%}")

    def decisions(self, scene: Scene, character: DiseaseCharacter) -> list[Decision]:
        return [
            Decision(
                text=f"{due.grade} mutation due",
                character=character.id,
                stage=due.stage.multiple,
                command="roll-mutation" if can_roll(scene.rules, character, due.grade) else "",
                tool="mutation",
            )
            for due in mutations_due(scene.rules, scene.world.campaign.options, character)
        ]

    def is_spared(self, rules: Ruleset, character: DiseaseCharacter, severity: str) -> bool:
        return already_sick(rules, character, severity)

    def in_danger(self, scene: Scene, character: DiseaseCharacter) -> bool:
        return in_danger(scene.rules, character)

    def ahead(self, scene: Scene, character: DiseaseCharacter) -> Iterator[tuple[int, str]]:
        yield from super().ahead(scene, character)
        for timer in character.harm_timers():
            if timer.kind in _TIMER_WORDS and timer.due is not None:
                yield timer.due, _TIMER_WORDS[timer.kind]

    def prognosis(self, scene: Scene, character: DiseaseCharacter, budget: Budget) -> Phrase:
        is_mid_step = any(ask.who == character.id and not ask.test for ask in scene.owed)
        if not character.sickness or is_mid_step or budget.left < STEPS_EACH:
            return []
        with forecasting():
            odds, steps = _odds(scene.version_id, _all_that_matters(character))
            budget.spend(steps)
            return _prognosis_phrase(odds, character) if odds else []
        return ["With rest alone: no odds"]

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


def _costly_stage(scene: Scene, character: DiseaseCharacter) -> CreepStage | None:
    """Returns their stage of Creep, if they have reached their threshold."""
    stage = creep_stage(scene.rules, scene.world.campaign.options, character)
    return stage if stage and stage.grade else None


def _marks(scene: Scene, character: DiseaseCharacter) -> list[str]:
    stage = _costly_stage(scene, character)
    words = [stage.name] if stage else []
    return [*words, "Mutated"] if character.mutations else words


def _outlook_in_the_dark(character: DiseaseCharacter) -> Iterator[Phrase]:
    """Reads only what is felt, so drain is not told apart from damage."""
    if character.symptoms:
        yield [UNDIAGNOSED]
    if character.con < character.stats.con:
        yield ["Rest may bring back lost Con."]
    if character.mutations:
        yield [_MUTATIONS_STAY]


def _course(scene: Scene, character: DiseaseCharacter) -> Iterator[Phrase]:
    rules = scene.rules
    now = character.now(scene.clock)

    def when(due: int) -> str:
        if due <= now:
            return "now"
        unbroken = format_rough(due - now).replace(" ", "\N{NO-BREAK SPACE}")
        return f"in {unbroken}"

    if sickness := character.sickness:
        tag = severity_tag(rules, sickness.severity)
        ends = f"ends after {PASSES_TO_RECOVER} daily saves passed in a row"
        if sickness.passes >= PASSES_TO_RECOVER:
            yield [tag, " sickness is over once its last damage is rolled."]
        elif sickness.incubating:
            yield [tag, f" sickness sets in {_after(sickness.due - now)}. It {ends}."]
        else:
            so_far = f"{sickness.passes or 'none'} so far"
            dc = rules.severity(sickness.severity).dc
            yield [tag, f" sickness {ends} ({so_far}). Next save {when(sickness.due)}, DC {dc}."]
        if in_danger(rules, character) and sickness.passes < PASSES_TO_RECOVER:
            threat = "The onset" if sickness.incubating else "The next failure"
            yield [Verdict(f"{threat} could kill.", good=False)]
    if character.cure_at:
        yield [f"Medicine takes effect {when(character.cure_at)}."]
    for pending in character.pending:
        tag = severity_tag(rules, pending.severity)
        yield ["The save passed against ", tag, f" still brings damage {when(pending.due)}."]


def _after(rounds: int) -> str:
    return f"{format_rough(rounds)} from now" if rounds > 0 else "now"


def _all_that_matters(character: DiseaseCharacter) -> bytes:
    """Encodes only what bears on a sickness, so that the same case is worked out once."""
    bare = structs.replace(
        character, day=None, stay=None, rest=None, walk=None, spot=None, inside=[], warned=False
    )
    bare = structs.replace(bare, creep=0, last_rest=None, symptoms=None)
    bare = structs.replace(bare, mutations=[], decided=[], treated_stage=0)
    # When a save is due matters only if something else is to happen before or after it.
    is_timed = bare.pending or bare.cure_at is not None or any(item.until for item in bare.gear)
    if bare.sickness and not is_timed:
        bare.sickness = structs.replace(bare.sickness, due=0)
    return msgspec.msgpack.encode(anonymous(bare))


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

    def route_cost(self, odds: Odds) -> str:
        return f"Creep +{odds.gain('creep'):z.1f}"

    def route_notes(self, party: Sequence[DiseaseCharacter]) -> Iterator[str]:
        if sick := [character for character in party if character.sickness]:
            yield f"The odds count the sickness already in {named(sick)}."
        yield from super().route_notes(party)
