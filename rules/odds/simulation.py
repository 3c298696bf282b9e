"""Odds by playing a plan many times through the real engine, for when it is too tangled."""

from collections import Counter, defaultdict
from collections.abc import Collection

from rules.actions import Action
from rules.dice.cup import Cup, Roller
from rules.engine.game import Game
from rules.engine.play import MECHANICS, run
from rules.engine.state import FATAL_EXHAUSTION, Character, World
from rules.engine.timeline import advance, settle
from rules.mechanics.disease.play import Disease
from rules.odds.base import Budget, Odds, TooTangledError
from rules.ruleset import Ruleset
from rules.units.clock import YEAR

FEWEST_PLAYS = 20
STEPS_AN_EVENT = 5


class _Nursed(Disease):
    """The odds' assumption in place of the plan's own rests: a point heals before each save."""

    def before_daily_save(self, character: Character) -> None:
        character.damage = max(0, character.damage - 1)

    def can_heal(self, character: Character) -> bool:
        return False


def simulate(
    world: World,
    rules: Ruleset,
    action: Action,
    who: Collection[str],
    roller: Roller,
    budget: Budget,
    most: int,
) -> dict[str, Odds]:
    """As many plays as the budget allows, up to `most`."""
    tallies: dict[str, list[tuple[bool, int, int, int]]] = defaultdict(list)
    for played in range(most):
        game = _play_once(world, rules, action, roller)
        for key in who:
            tallies[key].append(_result(game, world.characters[key]))
        try:
            budget.spend(STEPS_AN_EVENT * (len(game.events) + len(world.characters)))
        except TooTangledError:
            if played + 1 < FEWEST_PLAYS:
                raise
            break
    return {key: _odds(rules, world.characters[key], tallies[key]) for key in who}


def _play_once(world: World, rules: Ruleset, action: Action, roller: Roller) -> Game:
    mechanic = _Nursed() if rules.mechanic == "disease" else MECHANICS[rules.mechanic]
    game = Game(world.copy(), rules, mechanic, Cup({}, roller))
    game.unattended = True
    run(game, action)
    for character in game.active:
        settle(game, character)
    game.world.zones.clear()
    for character in game.world.everyone:
        character.stay, character.inside = None, []
    while any(character.sickness or character.pending for character in game.active):
        advance(game, game.clock + YEAR)
    return game


def _result(game: Game, start: Character) -> tuple[bool, int, int, int]:
    """Whether they failed, the value for the spread, and the Creep and drain gained."""
    end, events = game.character(start.id), [e for e in game.events if e.who == start.id]
    saves = (e.data for e in events if e.kind == "save")
    failed = any(save["result"] != "success" and not save["daily"] for save in saves)
    lowest = min([start.con, *(event.stats.con for event in events if event.stats)])
    value = lowest if game.rules.mechanic == "disease" else end.exhaustion
    return failed, value, end.creep - start.creep, end.drain - start.drain


def _odds(rules: Ruleset, start: Character, plays: list[tuple[bool, int, int, int]]) -> Odds:
    fails, values, creep, drain = zip(*plays, strict=True)
    counts, total, disease = Counter(values), len(plays), rules.mechanic == "disease"
    highest = start.stats.con if disease else FATAL_EXHAUSTION
    spread = tuple(counts[value] / total for value in range(highest + 1))
    death = spread[0 if disease else -1]
    return Odds(sum(fails) / total, spread, death, sum(creep) / total, sum(drain) / total, total)
