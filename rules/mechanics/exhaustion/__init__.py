"""Radiation is exhaustion, with 5e's advantage, critical failures and poison damage."""

from collections.abc import Iterator

from rules.actions.health import Treat
from rules.dice.cup import Test
from rules.engine.character import StatBlock
from rules.engine.game import Game
from rules.engine.state import Options
from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.exhaustion import play
from rules.mechanics.exhaustion.book import ExhaustionBook
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.exhaustion.odds import ExhaustionOdds
from rules.mechanics.grid import GridMechanic
from rules.ruleset import Ruleset
from rules.space.walking import TRAVEL_HOURS


class Exhaustion(GridMechanic[ExhaustionCharacter]):
    key = "exhaustion"
    label = "Exhaustion: Constitution saves and radiation damage"
    character_type = ExhaustionCharacter
    harm = play.ExhaustionHarm()
    hits = play.PoisonDamage()
    odds = ExhaustionOdds()
    book = ExhaustionBook()

    tables = ("columns", "levels", "severities", "bands", "injuries")
    stat_fields = ("ac", "spell_dc", "spell_attack", "poison", "advantage", "tireless")
    gear_fields = ("levels", "any_cause")
    options = ("mixed_levels", "critical", "exhaustion", "lingering")
    takes_exhaustion = True
    march_penalty = "a level of exhaustion"

    spell_effects = (play.RemoveExhaustion(),)
    correctable_numbers = {
        "from_radiation": FATAL_EXHAUSTION,
        "other_exhaustion": FATAL_EXHAUSTION,
        "hp_lost": 9_999_999,
    }

    def is_spent(self, rules: Ruleset, character: ExhaustionCharacter) -> bool:
        return character.exhaustion >= FATAL_EXHAUSTION

    def treat(self, game: Game, character: ExhaustionCharacter, treatment: Treat) -> None:
        if treatment.levels:
            play.relieve(game, character, treatment.levels, any_cause=treatment.any_cause)

    def medicate(self, game: Game, character: ExhaustionCharacter, gear: Gear) -> None:
        if gear.levels:
            play.relieve(game, character, gear.levels, any_cause=gear.any_cause)

    def after_edit(
        self, game: Game, before: ExhaustionCharacter, character: ExhaustionCharacter
    ) -> None:
        if character.is_tireless and character.exhaustion > before.exhaustion:
            raise RuleError(
                f"{character.name} is immune to exhaustion, and gains no levels. "
                "Untick that under Edit first."
            )

    def new_character(
        self, key: str, order: int, stats: StatBlock, prior_harm: int = 0
    ) -> ExhaustionCharacter:
        levels = min(prior_harm, FATAL_EXHAUSTION)
        return ExhaustionCharacter(key, order, stats, other_exhaustion=levels)

    def oddities(self, rules: Ruleset) -> Iterator[str]:
        if not rules.bands:
            yield "There is no damage table, so radiation damage calls for no save."
        yield from super().oddities(rules)

    def speed(self, rules: Ruleset, options: Options, character: ExhaustionCharacter) -> int:
        full = character.full_speed
        if options.exhaustion == "2024":
            return max(0, full - 5 * character.exhaustion)
        if character.exhaustion >= 5:
            return 0
        return full // 2 if character.exhaustion >= 2 else full

    def march_dc(self, character: ExhaustionCharacter, hour: int) -> int | None:
        extra = hour - TRAVEL_HOURS
        return 10 + extra if extra > 0 and not character.is_tireless else None

    def fails_alike(self, rules: Ruleset, test: Test) -> bool:
        return False

    def d20_test(
        self, options: Options, character: ExhaustionCharacter, dc: int, bonus: int
    ) -> Test:
        return play.d20_test(options, character, dc, bonus)


MECHANIC = Exhaustion()
