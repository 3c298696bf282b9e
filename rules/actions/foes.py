"""Quick foes: creatures who exist to be a spell's targets."""

from itertools import count

from msgspec import Struct, field, structs

from rules.actions.base import Action
from rules.engine.game import Game
from rules.engine.state import Character, StatBlock
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError

MOST_FOES = 100


class Foes(Struct, frozen=True, forbid_unknown_fields=True):
    """Creatures who come into being as a spell's targets."""

    ids: tuple[str, ...]
    stats: StatBlock = field(name="sheet")


class DismissFoes(Action, tag="dismiss-foes", frozen=True):
    who: tuple[str, ...]

    def run(self, game: Game) -> None:
        world = game.world
        gone = {foe.id for foe in map(game.character, self.who) if foe.foe}
        for spell in [s for s in world.campaign.spells if gone & {s.caster, s.target}]:
            game.end_spell(spell, "foe-dismissed")
        for zone in [zone for zone in world.zones.values() if zone.carrier in gone]:
            game.remove_zone(zone.id)
        for key in gone:
            del world.characters[key]
        settle_the_clear(game)


def summon(game: Game, foes: Foes) -> list[Character]:
    everyone = game.world.everyone
    if sum(other.foe for other in everyone) + len(foes.ids) > MOST_FOES:
        raise RuleError(f"A campaign holds at most {MOST_FOES} foes. Dismiss some.", "foe_count")
    taken, stem = {other.name.casefold() for other in everyone}, foes.stats.name
    numbered = (f"{stem} {n}" if n > 1 or len(foes.ids) > 1 else stem for n in count(1))
    names = (name for name in numbered if name.casefold() not in taken)
    orders = count(everyone[-1].order + 1 if everyone else 0)
    made = [
        game.mechanic.new_character(key, order, structs.replace(foes.stats, name=name))
        for key, name, order in zip(foes.ids, names, orders, strict=False)
    ]
    for foe in made:
        foe.foe = True
        game.world.characters[foe.id] = foe
    return made
