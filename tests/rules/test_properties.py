from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from rules.actions.time import Continue, Enter, Wait
from rules.dice.answers import read_answer
from rules.dice.cup import Cup
from rules.dice.expressions import parse_dice
from rules.engine.play import play
from rules.errors import RuleError
from tests.rules.playing import play_out, world_of
from tests.strategies import NAMES, RULES, fated, games, spans


def played(game, player=play_out):
    key, options, stat_blocks, actions, seed = game
    world, roller = world_of(RULES[key], *stat_blocks, options=options), fated(seed)
    for action in actions:
        with suppress(RuleError):
            world = player(world, RULES[key], action, roller)
    return world


def type_out(world, rules, action, roller):
    """As `play_out`, but every die is asked for and typed."""
    record = {}
    while (outcome := play(world, rules, action, Cup(record, None, "all"))).owed:
        for ask in outcome.owed:
            sides = [20, 20] if ask.test and ask.test.lean() else parse_dice(ask.dice).sides
            typed = " ".join(str(roller(ask.who, ask.purpose, size)) for size in sides)
            record[ask.id] = read_answer(ask, typed)
    if outcome.world.campaign.until is None:
        return outcome.world
    return type_out(outcome.world, rules, Continue(), roller)


@given(games, st.lists(spans, min_size=2, max_size=6), st.integers(0, 5))
def test_a_long_wait_equals_many_short_ones(game, waits, level):
    rules, start = RULES[game[0]], played(game)
    with suppress(RuleError):
        start = play_out(start, rules, Enter(NAMES[:1], rules.levels[level].key), fated(0))
    stepped, roller = start, fated(1)
    for rounds in waits:
        stepped = play_out(stepped, rules, Wait(rounds), roller)
    assert stepped == play_out(start, rules, Wait(sum(waits)), fated(1))


@given(games)
def test_typed_and_app_rolled_dice_give_the_same_state(game):
    assert played(game, type_out) == played(game)
