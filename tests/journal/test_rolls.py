import re

import pytest

from rules.actions.time import Group, Spend
from rules.units.clock import DAY
from tests.table import filled_in, text_of

pytestmark = pytest.mark.database


@pytest.fixture
def paused(fifth):
    fifth.configure(dice="gm")
    fifth.do(Spend((Group(fifth.who(), 3 * DAY, "lightly-irradiated"),)))
    return fifth


def answer(table, name, roll="", **boxes):
    ask = next(ask for ask in table.scene.owed if ask.who == table.ids[name])
    data = {f"{box}-{ask.id}": value for box, value in ({"die": ""} | boxes).items()}
    return table.post("answer", entry=table.scene.last_entry.pk, roll=roll and ask.id, **data)


def retype(table, name, **boxes):
    entry, roll = table.scene.last_entry.pk, f"{table.ids[name]}.save.1"
    was = re.search(
        r'name="was" value="([^"]*)"', table.open("retype", entry=entry, roll=roll).text
    )[1]
    data = {f"{box}-{roll}": value for box, value in boxes.items()}
    return lambda: table.post("retype", entry=entry, roll=roll, was=was, **data)


def test_the_clock_stops_at_each_save_and_asks_for_all_at_once(paused):
    assert (paused.campaign.clock, len(paused.scene.owed)) == (DAY, 2)
    answer(paused, "Steven", die="15")
    assert (paused.campaign.clock, len(paused.scene.owed)) == (DAY, 1)
    answer(paused, "Ada", die="15")
    assert (paused.campaign.clock, len(paused.scene.owed)) == (2 * DAY, 2)


def test_nothing_else_happens_while_dice_are_owed(paused):
    assert "Dice are still owed" in text_of(paused.post("wait", rounds=1))
    assert paused.campaign.clock == DAY


def test_stop_here_keeps_the_time_left_for_later(paused):
    paused.post("stop", entry=paused.scene.last_entry.pk)
    answer(paused, "Steven", die="15")
    assert "Time has stopped with 2 days to go" in text_of(answer(paused, "Ada", die="15"))
    paused.post("continue")
    assert paused.campaign.clock == 2 * DAY


def test_a_save_takes_a_bonus_and_advantage(paused):
    text = text_of(answer(paused, "Steven", die="2", second="6", edge="advantage", bonus="3"))
    assert "Passed: 10 against DC 10" in text
    assert "rolled 6 (of 2 and 6, advantage) + 1 + 3 (bonus)" in text


def test_the_app_rolls_an_owed_save_on_request(paused):
    answer(paused, "Steven", roll=True)
    assert [ask.who for ask in paused.scene.owed] == [paused.ids["Ada"]]


def test_a_d20_of_21_is_kept_and_explained(paused):
    response = answer(paused, "Steven", die="21")
    assert "A d20 shows 1 to 20, not 21" in text_of(response)
    assert 'value="21"' in response.text
    assert len(paused.scene.owed) == 2


def test_a_second_answer_to_the_same_roll_is_told_so(paused):
    late = {"entry": paused.scene.last_entry.pk, f"die-{paused.scene.owed[0].id}": "1"}
    answer(paused, "Steven", die="15")
    assert "somebody answered first" in text_of(paused.post("answer", **late))
    assert paused["Steven"].exhaustion == 0


def test_the_gm_can_type_every_other_die(ground_zero):
    ground_zero.configure(dice="gm", type_all=True)
    ground_zero.expose("Behzed", "high", 1)
    for die in ("2", "3", "11"):
        answer(ground_zero, "Behzed", die=die)
    assert (ground_zero["Behzed"].creep, ground_zero["Behzed"].sickness.due) == (2, 1 + 11 * 600)


def test_a_late_bonus_changes_one_result_while_the_others_dice_stand(fifth):
    fifth.do(Spend((Group(fifth.who(), 12, "moderately-irradiated"),)), save=[7, 2])
    stale = retype(fifth, "Steven", die="1")
    retype(fifth, "Steven", die="7", bonus="2")()
    assert (fifth["Steven"].exhaustion, fifth["Ada"].exhaustion) == (0, 1)
    assert "has been changed since" in text_of(stale())


def test_a_character_can_be_taken_out_of_the_last_action_and_put_back(fifth):
    entry = fifth.do(Spend((Group(fifth.who(), 12, "moderately-irradiated"),)), save=[1, 2])
    whole = fifth.world
    fifth.post("regroup", entry=entry.pk, **{"group-0": fifth.who("Ada")})
    assert (fifth["Steven"].day, fifth["Ada"].exhaustion) == (None, 1)
    fifth.post("regroup", entry=entry.pk, **{"group-0": fifth.who()})
    assert fifth.world == whole


@pytest.mark.parametrize(
    ("changes", "faces"),
    [({"edge": ""}, [17]), ({"edge": "", "die": ""}, [9]), ({"die": ""}, [2, 9])],
)
def test_retyping_reads_only_the_boxes_on_show(fifth, monkeypatch, changes, faces):
    monkeypatch.setattr("secrets.randbelow", lambda sides: 8)
    fifth.configure(dice="gm")
    entry = fifth.expose("Ada", "heavily-irradiated", 100)
    roll = f"{fifth.ids['Ada']}.save.1"
    boxes = {f"die-{roll}": 17, f"second-{roll}": 2, f"edge-{roll}": "advantage"}
    fifth.post("answer", entry=entry.pk, **boxes)
    form = filled_in(fifth.open("retype", entry=entry.pk, roll=roll))
    fifth.post("retype", **form | {f"{box}-{roll}": value for box, value in changes.items()})
    assert entry.events.get(kind="save").data["check"]["faces"] == faces
