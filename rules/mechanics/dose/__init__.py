"""Radiation is a running count, which rises at each tick of a level and is read against stages."""

import math
from collections.abc import Iterator

from rules.actions.health import Treat
from rules.dice.cup import Test
from rules.dice.styles import Style
from rules.engine.game import Game
from rules.engine.state import Options
from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.dose import count, play
from rules.mechanics.dose.character import DoseCharacter
from rules.mechanics.dose.events import fold_runs, read_dosimeters
from rules.mechanics.dose.layout import DoseLayout
from rules.mechanics.dose.odds import DoseOdds
from rules.mechanics.dose.ruleset import DoseRuleset, dose_rules, exactly
from rules.mechanics.dose.schedule import RestRecorder
from rules.mechanics.dose.ticks import modifier_lost
from rules.mechanics.dose.validation import oddities, problems
from rules.mechanics.protocol import Mechanic
from rules.ruleset import Ruleset


class Dose(Mechanic[DoseCharacter]):
    key = "dose"
    label = "Dose: a count that rises at intervals, with stages"
    character_type = DoseCharacter
    ruleset_type = DoseRuleset
    harm = play.DoseHarm()
    harmless = RestRecorder()
    hits = count.OneOffDose()
    odds = DoseOdds()
    layout = DoseLayout()

    tables = ("levels", "stages")
    stat_fields = (
        "limit", "reduction", "resistance", "ac", "spell_dc", "spell_attack", "advantage",
    )  # fmt: skip
    gear_fields = ("reduction", "resistance", "dosimeter", "removes")

    correctable_numbers = {"dose": 999_999_999, "rises": 999_999}
    highest_in_play = {"dose": 10**18, "rises": 10**12}

    def is_spent(self, rules: Ruleset, character: DoseCharacter) -> bool:
        return dose_rules(rules).kills(character.stats, character.dose)

    def treat(self, game: Game, character: DoseCharacter, treatment: Treat) -> None:
        if treatment.cure or treatment.removes:
            count.remove(game, character, count.ALL if treatment.cure else treatment.removes)
        elif treatment.levels:
            count.shed(game, character, treatment.levels, "medicine")

    def medicate(self, game: Game, character: DoseCharacter, gear: Gear) -> None:
        if gear.removes:
            count.remove(game, character, gear.removes)

    def gear_problems(self, gear: Gear) -> Iterator[RuleError]:
        try:
            if gear.removes:
                count.read_removal(gear.removes)
        except RuleError as error:
            yield RuleError(str(error), "removes")

    def after_edit(self, game: Game, before: DoseCharacter, character: DoseCharacter) -> None:
        # Whoever is brought back comes to their stage anew.
        standing = (0, 0) if before.dead else count.standing_of(dose_rules(game.rules), before)
        count.notice(game, character, standing)

    def sum_up(self, game: Game) -> None:
        read_dosimeters(game)
        fold_runs(game)

    def problems(self, rules: Ruleset) -> Iterator[str]:
        return problems(dose_rules(rules))

    def oddities(self, rules: Ruleset) -> Iterator[str]:
        return oddities(dose_rules(rules))

    def speed(self, rules: Ruleset, options: Options, character: DoseCharacter) -> int:
        stage = dose_rules(rules).stage_of(character.stats, character.dose)
        return math.floor(character.full_speed * exactly(stage.speed if stage else 1))

    def stats_read(self, rules: Ruleset) -> tuple[str, ...]:
        rules = dose_rules(rules)
        read = tuple(name for name in self.stat_fields if name != "limit" or rules.has_shares)
        return (*read, "poison") if rules.is_poison else read

    def reads_con(self, rules: Ruleset) -> bool:
        # A blank limit falls back on Con.
        return self.lowers_con(rules) or dose_rules(rules).has_shares

    def lowers_con(self, rules: Ruleset) -> bool:
        return dose_rules(rules).drains_con

    def has_saves(self, rules: Ruleset) -> bool:
        return dose_rules(rules).has_saves

    def save_style(self, rules: Ruleset) -> Style:
        return dose_rules(rules).style

    def fails_alike(self, rules: Ruleset, test: Test) -> bool:
        return dose_rules(rules).level(test.severity or "").bad_miss is None

    def save_bonus(self, rules: Ruleset, character: DoseCharacter) -> int:
        if dose_rules(rules).save_style != "over":
            # Their number is a target, a die or a pool, and no bonus.
            return 0
        stats = character.stats
        return stats.save - modifier_lost(dose_rules(rules), stats, character.dose)


MECHANIC = Dose()
