"""A hit goes through resistance and concentration to the radiation save that it calls for."""

from rules.engine.damage import Blow, keep_concentration, no_damage_table
from rules.engine.game import Game
from rules.engine.state import Character
from rules.mechanics.exhaustion.character import ExhaustionCharacter
from rules.mechanics.exhaustion.events import Defence, HitTaken
from rules.mechanics.exhaustion.play import save_against
from rules.mechanics.protocol import Hits
from rules.ruleset import Ruleset

_HALVES_TAKEN = {"normal": 2, "resistant": 1, "immune": 0, "vulnerable": 4}


def after_resistance(character: Character, damage: int) -> int:
    return damage * _HALVES_TAKEN[character.stats.poison] // 2


def taken(character: Character, blow: Blow, *, shielded: bool) -> Blow:
    stopped = shielded or character.stats.immune
    poisonous = blow.other_type.casefold() == "poison"
    return Blow(
        0 if stopped else after_resistance(character, blow.radiation),
        after_resistance(character, blow.other) if poisonous else blow.other,
        blow.other_type,
    )


class PoisonDamage(Hits[ExhaustionCharacter]):
    def check(self, rules: Ruleset) -> None:
        if not rules.bands:
            raise no_damage_table(rules)

    def take(
        self, game: Game, character: ExhaustionCharacter, blow: Blow, *, shielded: bool
    ) -> None:
        left = taken(character, blow, shielded=shielded)
        severity = game.rules.band(left.radiation) if left.radiation else None
        total = left.radiation + left.other
        character.hp_lost += total
        own: Defence = "radiation-immune" if character.stats.immune else character.stats.poison
        is_spared = bool(severity) and character.is_tireless
        hit = HitTaken(
            blow.radiation,
            left.radiation,
            left.other,
            left.other_type,
            "shielded" if shielded else own,
            severity,
            is_spared,
        )
        game.record(hit, character, felt=total > 0)
        keep_concentration(game, character, total)
        if severity and not is_spared:
            save_against(game, character, game.rules.severity(severity))
