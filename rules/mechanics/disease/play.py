"""This plays Creep, the first save, and a sickness from its onset to its end or its cure."""

from collections.abc import Sequence

from msgspec import structs

from rules.actions import Action
from rules.dice.cup import Rolled, Test
from rules.dice.expressions import Dice, parse_dice
from rules.engine.character import RestKind
from rules.engine.events import Save
from rules.engine.game import Game
from rules.errors import RuleError
from rules.gear import with_gear
from rules.mechanics.disease import creep, events
from rules.mechanics.disease.character import DiseaseCharacter, PendingDamage, Sickness
from rules.mechanics.grid.character import ExposureDay
from rules.mechanics.grid.harm import GridHarm
from rules.mechanics.protocol import Step
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY

PASSES_TO_RECOVER = 2
HEALING: dict[RestKind, int] = {"night": 1, "bed": 2, "care": 3}
TREAT_INJURY_DC = 15


def save_test(character: DiseaseCharacter, severity: Severity, care: int = 0) -> Test:
    modifiers = [("", character.stats.save)]
    if character.modifier_lost:
        modifiers.append(("lost Con", -character.modifier_lost))
    if care:
        modifiers.append(("Treat Injury", care))
    return Test(severity.dc, tuple(modifiers), severity=severity.key)


def passes(face: int, total: int, dc: int) -> bool:
    return face == 20 or (face != 1 and total >= dc)


def in_danger(rules: Ruleset, character: DiseaseCharacter) -> bool:
    """Returns whether the sickness's next failure, or its onset, could kill."""
    if not character.sickness:
        return False
    return parse_dice(rules.severity(character.sickness.severity).fail_damage).high >= character.con


def already_sick(rules: Ruleset, character: DiseaseCharacter, severity: str) -> bool:
    sickness = character.sickness
    return sickness is not None and rules.rank(sickness.severity) >= rules.rank(severity)


class DiseaseHarm(GridHarm[DiseaseCharacter]):
    @property
    def steps(self) -> Sequence[Step[DiseaseCharacter]]:
        return cure_if_due, self.run_timers, self.close_day

    def contaminate(self, game: Game, character: DiseaseCharacter, day: ExposureDay) -> None:
        level = day.highest_level(game.rules)
        if game.rules.level_rank(level) <= game.rules.level_rank(day.peak):
            return
        rolled = game.cup.roll(character.id, "creep", parse_dice(game.rules.level(level).creep))
        gained = max(0, rolled.total - day.given)
        before = structs.replace(character)
        character.creep += gained
        if gained or rolled.faces:
            game.record(events.CreepGained(rolled, gained, day.given), character)
        stage = creep.creep_stage(game.rules, game.options, character)
        if stage and stage != creep.creep_stage(game.rules, game.options, before):
            game.record(events.StageReached(stage.multiple), character)
            record_mutations_due(game, before, character)
        day.peak = level
        day.given += gained

    def afflict(
        self, game: Game, character: DiseaseCharacter, severity: Severity, day: ExposureDay
    ) -> None:
        if already_sick(game.rules, character, severity.key):
            game.record(events.AlreadySick(), character)
            return
        passed = _save(game, character, severity, daily=False)
        rank = game.rules.rank
        character.pending = [p for p in character.pending if rank(p.severity) >= rank(severity.key)]
        if not passed:
            _fall_ill(game, character, severity)
        elif parse_dice(severity.pass_damage) != Dice():
            rolled, due = _incubate(game, character, severity)
            character.pending.append(PendingDamage(severity.key, due))
            game.record(events.DamageDelayed(rolled, severity.key, due), character)

    def run_timers(self, game: Game, character: DiseaseCharacter) -> None:
        for pending in [p for p in character.pending if p.due <= game.clock]:
            if not character.dead:
                _take_damage(game, character, game.rules.severity(pending.severity), failed=False)
        character.pending = [p for p in character.pending if p.due > game.clock]
        if character.sickness and character.sickness.due <= game.clock:
            if not character.sickness.incubating:
                self.before_daily_save(character)
            _run_course(game, character, character.sickness)

    def foreseen_save(self, game: Game, character: DiseaseCharacter) -> tuple[int, Test] | None:
        """Returns their next daily save. In the dark they expect it while they feel sick, though
        a worse sickness or a cure that they know nothing of may take its place."""
        sickness = character.sickness
        if not sickness or not character.symptoms:
            return None
        is_cured_first = character.cure_at is not None and character.cure_at <= sickness.due
        if (sickness.incubating or is_cured_first) and not game.stops.discreet:
            return None
        test = save_test(character, game.rules.severity(character.symptoms), character.care)
        return sickness.due, with_gear(test, game.gear_of(character))

    def before_daily_save(self, character: DiseaseCharacter) -> None:
        """Does nothing in play. A forecast stands in for the night's rest here."""

    def can_heal(self, character: DiseaseCharacter) -> bool:
        return character.damage > 0

    def heal(self, game: Game, character: DiseaseCharacter, rest: RestKind) -> None:
        healed = min(character.damage, HEALING[rest])
        character.damage -= healed
        game.record(events.Healed(rest, healed), character)


def record_mutations_due(game: Game, before: DiseaseCharacter, character: DiseaseCharacter) -> None:
    """Records any that are due now, and were not before."""
    earlier = creep.mutations_due(game.rules, game.options, before)
    now = creep.mutations_due(game.rules, game.options, character)
    if grades := tuple(due.grade for due in now if due not in earlier):
        game.record(events.MutationsDue(grades), character)


def _save(game: Game, character: DiseaseCharacter, severity: Severity, *, daily: bool) -> bool:
    test = save_test(character, severity, character.care if daily else 0)
    check = game.cup.check(character.id, "save", with_gear(test, game.gear_of(character)))
    if daily:
        character.care = 0
    passed = passes(check.kept, check.total, severity.dc)
    game.record(Save(check, "success" if passed else "failure", daily), character)
    return passed


def _incubate(game: Game, character: DiseaseCharacter, severity: Severity) -> tuple[Rolled, int]:
    rolled = game.cup.roll(character.id, "incubation", parse_dice(severity.incubation))
    return rolled, game.clock + max(1, rolled.total * severity.incubation_unit)


def _fall_ill(game: Game, character: DiseaseCharacter, severity: Severity) -> None:
    rolled, due = _incubate(game, character, severity)
    if character.sickness:
        due = min(due, character.sickness.due)
    else:
        character.warned = False
    character.sickness = Sickness(severity.key, due)
    game.record(events.Incubating(rolled, severity.key, due), character)
    _warn_of_danger(game, character)


def _run_course(game: Game, character: DiseaseCharacter, sickness: Sickness) -> None:
    severity = game.rules.severity(sickness.severity)
    if sickness.incubating:
        passed = sickness.incubating = False
        felt = character.symptoms
        if not felt:
            game.alarms.append((character, "sick"))
        is_worse = felt is not None and game.rules.rank(severity.key) > game.rules.rank(felt)
        character.symptoms = severity.key
        game.record(events.Onset(severity.key, is_worse), character)
    else:
        passed = _save(game, character, severity, daily=True)
    sickness.passes = sickness.passes + 1 if passed else 0
    sickness.due += DAY
    _take_damage(game, character, severity, failed=not passed)
    if sickness.passes >= PASSES_TO_RECOVER and not character.dead:
        character.sickness = character.symptoms = None
        game.record(events.Recovered(), character)
    _warn_of_danger(game, character)


def _take_damage(
    game: Game, character: DiseaseCharacter, severity: Severity, *, failed: bool
) -> None:
    dice = parse_dice(severity.fail_damage if failed else severity.pass_damage)
    if dice == Dice():
        return
    rolled = game.cup.roll(character.id, "damage", dice)
    points = max(0, rolled.total)
    drained = 1 if failed and severity.drain and points > 0 else 0
    character.damage += points - drained
    character.drain += drained
    game.record(events.ConDamaged(rolled, points, drained), character, felt=points > 0)
    game.check_death(character)
    if not failed and points:
        _warn_of_danger(game, character)


def _warn_of_danger(game: Game, character: DiseaseCharacter) -> None:
    if in_danger(game.rules, character):
        game.alarms.append((character, "danger"))


class TreatInjury(Action, tag="treat-injury", frozen=True):
    """Makes a healer's check, and keeps their bonus and ranks on their sheet."""

    patient: str
    healer: str | None
    bonus: int
    ranks: int

    def run(self, game: Game) -> None:
        game.able([self.patient, self.healer or self.patient])
        patient = game.character(self.patient)
        if not isinstance(patient, DiseaseCharacter) or not patient.sickness:
            raise RuleError(f"{patient.name} has no sickness, and so no daily save.", "patient")
        healer = game.character(self.healer) if self.healer else None
        if healer:
            skill = {"treat_bonus": self.bonus, "treat_ranks": self.ranks}
            healer.stats = healer.stats.with_values(skill)
        test = Test(TREAT_INJURY_DC, (("", self.bonus),))
        check = game.cup.check(self.healer or "", "treat-injury", test)
        passed = check.total >= TREAT_INJURY_DC
        game.record(events.TreatInjuryChecked(check, "success" if passed else "failure"), healer)
        if passed:
            patient.care = max(patient.care, self.ranks)
            game.record(events.Tended(patient.care), patient)


def cure_if_due(game: Game, character: DiseaseCharacter) -> None:
    if character.cure_at is not None and character.cure_at <= game.clock:
        cure(game, character)


def cure(game: Game, character: DiseaseCharacter) -> None:
    ill = bool(character.sickness or character.pending)
    game.record(events.Cured(ill), character, felt=ill and character.symptoms is not None)
    character.sickness = character.symptoms = character.cure_at = None
    character.pending = []
    character.care = 0
