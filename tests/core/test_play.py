from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.core.commit import play
from campaigns.core.commit.transactions import RepeatError, Submission
from campaigns.models import Event
from rules.actions.roster import AddCharacter, SetOptions
from rules.actions.time import Wait
from rules.errors import RuleError
from tests.strategies import GAMES, RULES, fated
from tests.table import Table

pytestmark = pytest.mark.database


@pytest.mark.slow
@pytest.mark.parametrize("kind", GAMES)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_undo_and_redo_restore_each_state_exactly(gm, kind, data):
    key, options, stat_blocks, actions, seed = data.draw(GAMES[kind])
    with transaction.atomic():
        table, roller = Table(gm, RULES[key]), fated(seed)
        states, entries = [table.world], []
        for action in [
            SetOptions(options),
            *(AddCharacter(s.name, s) for s in stat_blocks),
            *actions,
        ]:
            with suppress(RuleError):
                entries.append(play.perform(Submission(table.id, roller=roller), action).pk)
                states.append(table.world)
        for entry, state in zip(entries[::-1], states[-2::-1], strict=True):
            play.undo(table.submission(), entry)
            assert table.world == state
        for entry, state in zip(entries, states[1:], strict=True):
            play.redo(table.submission(), entry)
            assert table.world == state
        transaction.set_rollback(True)


def test_a_new_action_clears_redo(ground_zero):
    entry = ground_zero.expose("Behzed", "moderate", 12, save=[13])
    play.undo(ground_zero.submission(), entry.pk)
    ground_zero.do(Wait(1))
    with pytest.raises(RuleError, match="moved on"):
        play.redo(ground_zero.submission(), entry.pk)
    assert not Event.objects.filter(kind="save").exists()


def test_a_key_counts_once_even_after_undo(ground_zero):
    submission = ground_zero.submission()
    play.undo(ground_zero.submission(), play.perform(submission, Wait(5)).pk)
    with pytest.raises(RepeatError):
        play.perform(submission, Wait(5))
    assert ground_zero.campaign.clock == 0


def test_undoing_a_characters_arrival_keeps_their_player_for_redo(ground_zero, player):
    ground_zero.add("Tam", player=player)
    entry = ground_zero.scene.last_entry.pk
    play.undo(ground_zero.submission(), entry)
    play.redo(ground_zero.submission(), entry)
    assert player.characters.filter(pk=ground_zero.ids["Tam"]).exists()
