"""A hit, through resistance and concentration to the radiation save that it calls for."""

from msgspec import Struct

from rules.engine.game import Game
from rules.engine.state import Character
from rules.mechanics.exhaustion.play import after_resistance, d20_test, save_against

EASIEST_CONCENTRATION = 10
HARDEST_CONCENTRATION_2024 = 30


class Blow(Struct, frozen=True):
    radiation: int
    other: int = 0
    other_type: str = ""

    def halved(self) -> "Blow":
        return Blow(self.radiation // 2, self.other // 2, self.other_type)


def taken(character: Character, blow: Blow, *, shielded: bool) -> Blow:
    stopped = shielded or character.stats.immune
    poisonous = blow.other_type.casefold() == "poison"
    return Blow(
        0 if stopped else after_resistance(character, blow.radiation),
        after_resistance(character, blow.other) if poisonous else blow.other,
        blow.other_type,
    )


def take_hit(game: Game, character: Character, blow: Blow, *, shielded: bool) -> None:
    left = taken(character, blow, shielded=shielded)
    severity = game.rules.band(left.radiation) if left.radiation else None
    total = left.radiation + left.other
    character.hp_lost += total
    defence = "immune to radiation" if character.stats.immune else character.stats.poison
    game.record(
        "hit",
        character,
        felt=total > 0,
        dealt=blow.radiation,
        taken=left.radiation,
        other=left.other,
        other_type=left.other_type,
        defence="shielded" if shielded else defence,
        severity=severity,
    )
    keep_concentration(game, character, total)
    if severity:
        save_against(game, character, game.rules.severity(severity))


def keep_concentration(game: Game, character: Character, damage: int) -> None:
    spell = game.world.concentration(character.id)
    if not spell or damage < 1:
        return
    dc = max(EASIEST_CONCENTRATION, damage // 2)
    if game.options.exhaustion == "2024":
        dc = min(dc, HARDEST_CONCENTRATION_2024)
    if not plain_save(game, character, "concentration", dc):
        game.end_spell(spell, "concentration is lost")


def plain_save(game: Game, character: Character, purpose: str, dc: int) -> bool:
    """A Constitution save that is not against radiation: no poison advantage, no critical."""
    bonus = character.stats.save - character.modifier_lost
    check = game.cup.check(character.id, purpose, d20_test(game.options, character, dc, bonus))
    passed = check.total >= dc
    game.record(purpose, character, check=check, result="success" if passed else "failure")
    return passed
