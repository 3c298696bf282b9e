"""Saves in each style, as the GM and a player roll, type and read them."""

import pytest
from msgspec.structs import replace

from campaigns.core.scene import rules_at
from tests.archives import exported, imported
from tests.dose_rules import STYLED, USUAL_NUMBERS
from tests.played import scene_of
from tests.table import Phone, Table, soup_of, text_of, values_of

pytestmark = pytest.mark.slow


@pytest.fixture
def styled(gm, player):
    def make(style, dice="app", **stats):
        table = Table(gm, STYLED[style])
        table.add("Ada", player=player, **{"save": USUAL_NUMBERS[style]} | stats)
        table.configure(dice=dice)
        return table

    return make


def key_of(table, number=1):
    return f"{table.ids['Ada']}.save.{number}"


def answer(table, **data):
    return table.post("answer", entry=table.scene.last_entry.pk, **data)


@pytest.mark.parametrize(
    ("style", "level", "faces", "line", "working"),
    [
        ("over", "low", [3, 4], "Passed: 8 against 8", "rolled 7 (3, 4) + 1"),
        ("under", "low", [45], "Passed: 45, had to roll 45 or under", "rolled 45"),
        ("under", "high", [26], "Failed: 26, had to roll 25 or under", "is 45 − 20 (penalty)"),
        ("wild", "high", [8, 1, 6, 2], "Passed: 9 against 6", "(d8: 8 + 1, wild die: 6 + 2)"),
        ("pool", "low", [5, 1, 2], "Failed: no sixes, had to roll at least 1 six", "(5, 1, 2)"),
    ],
)
def test_the_journal_tells_the_apps_dice_as_the_game_would(
    styled, style, level, faces, line, working
):
    table = styled(style)
    table.expose("Ada", level, 1, save=faces)
    assert line in table.dashboard()
    assert working in table.dashboard()
    assert line in Phone(table, "Ada").text()


@pytest.mark.parametrize(
    ("style", "asked", "wrong", "cause", "fails", "passes"),
    [
        ("over", "Endurance against 8", 13, "2d6 comes to 2 to 12, not 13", 6, 7),
        ("under", "Stamina: roll 45 or under", 0, "d100 shows 1 to 100, not 0", 46, 45),
        ("wild", "Vigor against 4", 0, "comes to 1 to 200", 3, 11),
        ("pool", "Strength: roll at least 1 six", 4, "3 dice cannot show 4 sixes", 0, 2),
    ],
)
def test_a_result_is_typed_retyped_and_undone(styled, style, asked, wrong, cause, fails, passes):
    table = styled(style, "gm")
    table.expose("Ada", "low", 1)
    assert asked in table.dashboard()
    assert cause in text_of(table.answer("Ada", wrong))
    table.answer("Ada", fails)
    assert table["Ada"].dose == 1
    table.retype(key_of(table), **{f"die-{key_of(table)}": passes})
    assert table["Ada"].dose == 0
    table.retype(key_of(table), failed=key_of(table))
    assert table["Ada"].dose == 1
    table.undo()
    assert (table["Ada"].dose, table.scene.clock) == (0, 0)


@pytest.mark.parametrize(("style", "total", "dose"), [("over", 8, 0), ("wild", 3, 1)])
def test_a_total_counts_as_it_is(styled, style, total, dose):
    table = styled(style, "gm")
    table.expose("Ada", "low", 1)
    answer(table, **{f"die-{key_of(table)}": "", f"total-{key_of(table)}": total})
    assert (table.scene.owed, table["Ada"].dose) == ([], dose)


def test_two_noughts_on_percentile_dice_are_a_hundred(styled):
    table = styled("under", "gm")
    table.expose("Ada", "low", 1)
    assert "Failed: 100," in text_of(table.answer("Ada", "00"))


def test_advantage_takes_two_throws_and_keeps_the_better(styled):
    table = styled("under", "gm", advantage=True)
    table.expose("Ada", "low", 1)
    assert "takes two throws" in text_of(table.answer("Ada", 80))
    assert "Passed: 12," in text_of(table.answer("Ada", 80, 12))


def test_an_extra_die_joins_the_pool_that_the_app_rolled(styled, middling_dice):
    table = styled("pool")
    table.expose("Ada", "low", 1, save=[5, 1, 2])
    table.retype(key_of(table), **{f"bonus-{key_of(table)}": 1})
    assert "no sixes (5, 1, 2, 4); the pool is 3 + 1 (bonus)" in table.dashboard()


@pytest.mark.parametrize("style", STYLED)
def test_a_roll_call_asks_for_every_save_and_the_phone_rolls_them(styled, style):
    table = styled(style, "players")
    table.expose("Ada", "low", 30)
    phone = Phone(table, "Ada")
    form = values_of(soup_of(phone.get()).select_one("#owed"))
    last = table.scene.owed[-1].id
    assert len(table.scene.owed) == 3
    assert "It is kept for your save." in text_of(phone.post("do/answer/", **form, roll=last))
    assert "Rolled ahead for a later save" in phone.text()
    for _ in range(3):
        if owed := soup_of(phone.get()).select_one("#owed"):
            phone.post("do/answer/", **values_of(owed), roll="all")
    assert (table.scene.owed, table.scene.clock) == ([], 30)


def test_sixes_that_were_typed_ahead_are_asked_again_if_the_pool_shrinks(styled):
    table = styled("pool", "gm")
    table.expose("Ada", "low", 20)
    now, later = table.scene.owed
    answer(table, **{f"die-{now.id}": 0, f"die-{later.id}": 3})
    assert "sixes in 2d6" in table.dashboard()
    assert "(again, since the save has changed)" in table.dashboard()
    table.answer("Ada", 1)
    assert (table.scene.owed, table["Ada"].dose) == ([], 1)


@pytest.mark.parametrize("style", STYLED)
def test_a_paused_campaign_is_exported_and_answered(styled, style, outsider):
    table = styled(style, "gm")
    table.expose("Ada", "low", 30)
    answer(table, passed=key_of(table), **{f"die-{key_of(table)}": ""})
    copy = imported(exported(table.campaign), outsider)
    assert rules_at(copy.ruleset.version_id) == STYLED[style]
    assert [ask.test for ask in scene_of(copy).owed] == [ask.test for ask in table.scene.owed]


@pytest.mark.parametrize(("style", "reading"), [("over", "sum of the dice"), ("under", "roll")])
def test_several_dice_are_asked_for_as_their_sum(styled, style, reading):
    table = styled(style, "players")
    table.expose("Ada", "low", 1)
    assert f"Rolled elsewhere? Type the {reading}" in Phone(table, "Ada").text()
    assert f"for each throw: the {reading}." in text_of(table.answer("Ada", "3 4"))


def test_the_last_save_on_a_sheet_may_be_one_that_the_app_rolled(styled):
    table = styled("over", "players")
    table.expose("Ada", "high", 1)
    table.answer("Ada", 12)
    table.configure(dice="app")
    table.expose("Ada", "high", 1, save=[3, 4])
    table.configure(dice="players")
    phone = Phone(table, "Ada")
    assert "Your last save came to 8: failed." in phone.text()
    table.configure(hidden=True)
    assert "Your last save came to 13." in phone.text()


def test_a_rising_penalty_is_not_called_a_dc(gm):
    table = Table(gm, replace(STYLED["under"], dc_rise=5))
    table.add("Ada", save=45)
    form = text_of(table.open("correct", character=table.ids["Ada"]))
    assert "Rises in difficulty" in form
    assert "DC" not in form


def test_the_example_of_extra_dice_does_not_look_like_a_typed_number(styled):
    table = styled("pool", "players")
    table.expose("Ada", "low", 1)
    box = soup_of(Phone(table, "Ada").get()).select_one("[name^=bonus]")
    assert box["placeholder"] == "2 or -1"
    answer(table, **{box["name"]: "-1", f"die-{key_of(table)}": 1})
    assert "the pool is 3 − 1" in table.dashboard()
