"""Foes are creatures who are not of the party."""

from itertools import count

from msgspec import Struct, field, structs

from rules.actions import Action
from rules.actions.places import add_zone
from rules.actions.roster import unused_names
from rules.engine.game import Game
from rules.engine.state import Character, StatBlock
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.hazards import placed

MOST_FOES = 100


class Foes(Struct, frozen=True, forbid_unknown_fields=True):
    """These creatures come into being together, and are all alike."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")


class DismissFoes(Action, tag="dismiss-foes", frozen=True, omit_defaults=True):
    who: tuple[str, ...]
    name: str = ""
    """The name is given if there is only one."""

    def run(self, game: Game) -> None:
        """Removes the foes. An artifact that one of them held on a map is left lying there."""
        world = game.world
        gone = {foe.id for foe in map(game.character, self.who) if foe.foe}
        for spell in [s for s in world.campaign.spells if gone & {s.caster, s.target}]:
            game.end_spell(spell, "foe-dismissed")
        for zone in [zone for zone in world.zones.values() if zone.carrier in gone]:
            lying = placed(zone, world)
            if zone.artifact and lying.drawn:
                add_zone(game, lying)
            else:
                game.remove_zone(zone.id)
        for key in gone:
            del world.characters[key]
        settle_the_clear(game)


def add_foes(game: Game, foes: Foes) -> list[Character]:
    everyone = game.world.everyone
    if sum(other.foe for other in everyone) + len(foes.ids) > MOST_FOES:
        raise RuleError(f"A campaign holds at most {MOST_FOES} foes. Dismiss some.", "foe_count")
    stem = foes.stats.name
    numbered = (f"{stem} {n}" if n > 1 or len(foes.ids) > 1 else stem for n in count(1))
    orders = count(everyone[-1].order + 1 if everyone else 0)
    for key, name, order in zip(foes.ids, unused_names(game, numbered), orders, strict=False):
        foe = game.mechanic.new_character(key, order, structs.replace(foes.stats, name=name))
        foe.foe = True
        game.world.characters[key] = foe
    return [game.character(key) for key in foes.ids]
