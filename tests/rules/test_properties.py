from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.actions.time import Continue, Enter, Wait
from rules.dice.answers import read_answer
from rules.dice.cup import Cup
from rules.dice.expressions import parse_dice
from rules.engine.play import play
from rules.errors import RuleError
from tests.rules.playing import play_out, world_of
from tests.strategies import GAMES, NAMES, RULES, fated, spans, stays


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


@pytest.mark.parametrize("kind", GAMES)
@given(data=st.data())
def test_a_long_wait_equals_many_short_ones(kind, data):
    game = data.draw(GAMES[kind])
    rules, start = RULES[game[0]], played(game)
    level = data.draw(st.sampled_from(rules.levels)).key
    with suppress(RuleError):
        start = play_out(start, rules, Enter(NAMES[:1], level), fated(0))
    assert_waits_add_up(
        start, rules, data.draw(st.lists(stays(rules, level), min_size=2, max_size=6))
    )


@given(GAMES["dose"], st.lists(spans, min_size=2, max_size=6))
def test_a_long_time_in_the_clear_equals_many_short_ones(game, waits):
    assert_waits_add_up(played(game), RULES[game[0]], waits)


def assert_waits_add_up(start, rules, waits):
    stepped, roller = start, fated(1)
    for rounds in waits:
        stepped = play_out(stepped, rules, Wait(rounds), roller)
    at_once = play_out(start, rules, Wait(sum(waits)), fated(1))
    # What the GM has been shown depends on where time stopped.
    for character in (*stepped.everyone, *at_once.everyone):
        character.warned = False
    assert stepped == at_once


@pytest.mark.parametrize("kind", GAMES)
@given(data=st.data())
def test_typed_and_app_rolled_dice_give_the_same_state(kind, data):
    game = data.draw(GAMES[kind])
    assert played(game, type_out) == played(game)
