"""Radiation as a disease: Fortitude saves, incubation, Con damage and Creep."""

from collections.abc import Collection

from rules.dice.cup import Rolled, Test
from rules.dice.expressions import Dice, parse_dice
from rules.engine.game import Game
from rules.engine.state import Character, ExposureDay, PendingDamage, RestKind, Sickness
from rules.gear import with_gear
from rules.mechanics.grid.exposure import highest_level
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY

PASSES_TO_RECOVER = 2
HEALING: dict[RestKind, int] = {"night": 1, "bed": 2, "care": 3}


def save_test(character: Character, severity: Severity, care: int = 0) -> Test:
    modifiers = [("", character.stats.save)]
    if character.modifier_lost:
        modifiers.append(("lost Con", -character.modifier_lost))
    if care:
        modifiers.append(("Treat Injury", care))
    return Test(severity.dc, tuple(modifiers), severity=severity.key)


def passes(face: int, total: int, dc: int) -> bool:
    return face == 20 or (face != 1 and total >= dc)


def in_danger(rules: Ruleset, character: Character) -> bool:
    """Whether the sickness's next failure, or its onset, could kill."""
    if not character.sickness:
        return False
    return parse_dice(rules.severity(character.sickness.severity).fail_damage).high >= character.con


def already_sick(rules: Ruleset, character: Character, severity: str) -> bool:
    sickness = character.sickness
    return sickness is not None and rules.rank(sickness.severity) >= rules.rank(severity)


class Disease:
    def expose(
        self, game: Game, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        """Exposure does nothing until it is settled."""

    def contaminate(self, game: Game, character: Character, day: ExposureDay) -> None:
        level = highest_level(game.rules, day)
        if game.rules.level_rank(level) <= game.rules.level_rank(day.peak):
            return
        rolled = game.cup.roll(character.id, "creep", parse_dice(game.rules.level(level).creep))
        gained = max(0, rolled.total - day.given)
        character.creep += gained
        if gained or rolled.faces:
            game.record("creep", character, rolled=rolled, gained=gained, earlier=day.given)
        day.peak, day.given = level, day.given + gained

    def afflict(
        self, game: Game, character: Character, severity: Severity, day: ExposureDay
    ) -> None:
        if already_sick(game.rules, character, severity.key):
            game.record("already-sick", character)
            return
        passed = _save(game, character, severity, daily=False)
        rank = game.rules.rank
        character.pending = [p for p in character.pending if rank(p.severity) >= rank(severity.key)]
        if not passed:
            _fall_ill(game, character, severity)
        elif parse_dice(severity.pass_damage) != Dice():
            rolled, due = _incubate(game, character, severity)
            character.pending.append(PendingDamage(severity.key, due))
            game.record("delayed", character, rolled=rolled, severity=severity.key, due=due)

    def run_timers(self, game: Game, character: Character) -> None:
        for pending in [p for p in character.pending if p.due <= game.clock]:
            if not character.dead:
                _take_damage(game, character, game.rules.severity(pending.severity), failed=False)
        character.pending = [p for p in character.pending if p.due > game.clock]
        if character.sickness and character.sickness.due <= game.clock:
            if not character.sickness.incubating:
                self.before_daily_save(character)
            _run_course(game, character, character.sickness)

    def before_daily_save(self, character: Character) -> None:
        """Nothing, in play. A forecast stands in for the night's rest here."""

    def can_heal(self, character: Character) -> bool:
        return character.damage > 0

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        healed = min(character.damage, HEALING[rest])
        character.damage -= healed
        game.record("healed", character, felt=True, rest=rest, points=healed)


def _save(game: Game, character: Character, severity: Severity, *, daily: bool) -> bool:
    test = with_gear(
        save_test(character, severity, character.care * daily), game.gear_of(character)
    )
    check = game.cup.check(character.id, "save", test)
    character.care *= not daily
    passed = passes(check.kept, check.total, severity.dc)
    result = "success" if passed else "failure"
    game.record("save", character, check=check, result=result, daily=daily)
    return passed


def _incubate(game: Game, character: Character, severity: Severity) -> tuple[Rolled, int]:
    rolled = game.cup.roll(character.id, "incubation", parse_dice(severity.incubation))
    return rolled, game.clock + max(1, rolled.total * severity.incubation_unit)


def _fall_ill(game: Game, character: Character, severity: Severity) -> None:
    rolled, due = _incubate(game, character, severity)
    if character.sickness:
        due = min(due, character.sickness.due)
    character.sickness = Sickness(severity.key, due)
    game.record("incubating", character, rolled=rolled, severity=severity.key, due=due)
    _warn_of_danger(game, character)


def _run_course(game: Game, character: Character, sickness: Sickness) -> None:
    severity = game.rules.severity(sickness.severity)
    if sickness.incubating:
        passed = sickness.incubating = False
        character.symptoms = severity.key
        game.record("onset", character, felt=True, severity=severity.key)
        game.alarms.append((character, "sick"))
    else:
        passed = _save(game, character, severity, daily=True)
    sickness.passes = sickness.passes + 1 if passed else 0
    sickness.due += DAY
    _take_damage(game, character, severity, failed=not passed)
    if sickness.passes >= PASSES_TO_RECOVER and not character.dead:
        character.sickness = character.symptoms = None
        game.record("recovered", character, felt=True)
    _warn_of_danger(game, character)


def _take_damage(game: Game, character: Character, severity: Severity, *, failed: bool) -> None:
    dice = parse_dice(severity.fail_damage if failed else severity.pass_damage)
    if dice == Dice():
        return
    rolled = game.cup.roll(character.id, "damage", dice)
    points = max(0, rolled.total)
    drained = int(failed and severity.drain and points > 0)
    character.damage += points - drained
    character.drain += drained
    game.record("damage", character, felt=points > 0, rolled=rolled, points=points, drain=drained)
    game.check_death(character)
    if not failed and points:
        _warn_of_danger(game, character)


def _warn_of_danger(game: Game, character: Character) -> None:
    if in_danger(game.rules, character):
        game.alarms.append((character, "danger"))
