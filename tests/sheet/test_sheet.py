from campaigns.core.commit import play
from rules.actions.health import Hit
from rules.actions.roster import SetOptions
from rules.actions.time import Wait
from rules.engine.state import Options
from tests.table import text_of


def test_the_sheet_shows_sickness_and_what_lost_con_does(ground_zero, player, sign_in):
    ground_zero.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 1, 1])
    ground_zero.do(Wait(1800), damage=[5])
    response = sign_in(player).get(ground_zero.sheet_url("Behzed"))
    for fact in (
        "Con 11/14",
        "Maximum hit points −2 per level",
        "Rad fever",
        "Next save in 1 day",
        "Creep 1",
    ):
        assert fact in text_of(response)
    assert "Con is 11, and has ranged from 11 to 14" in response.text


def test_the_sheet_shows_exhaustion_and_injuries(fifth, player, sign_in):
    fifth.do(SetOptions(Options(lingering=True)))
    fifth.do(Hit(fifth.who("Steven"), "31"), save=[5], injury=[6])
    text = text_of(sign_in(player).get(fifth.sheet_url("Steven")))
    for fact in ("Exhaustion 3/6", "Disadvantage on attacks", "Tremor (injury). Disadvantage"):
        assert fact in text


def test_what_was_undone_leaves_the_history(fifth, player, sign_in):
    play.undo(fifth.submission(), fifth.do(Hit(fifth.who("Steven"), "31"), save=[5]).pk)
    text = text_of(sign_in(player).get(fifth.sheet_url("Steven") + "history/"))
    assert "joins the party" in text
    assert "damage" not in text
