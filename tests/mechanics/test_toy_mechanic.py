"""A mechanic that only the tests know is played and drawn as itself, on every page."""

import logging
import re

import pytest

from campaigns.homebrew.rulesets.services import create_ruleset
from rules.actions.roster import SetPresence
from rules.actions.time import Group, SetClock, Spend, Wait
from rules.units.clock import DAY, HOUR, MINUTE, NIGHT
from tests import toy_mechanic
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import Table, text_of

OTHERS_WORDS = re.compile("xhaustion|Fortitude|Constitution|Creep|Lowest Con|sickness")


@pytest.fixture
def table(gm, player, monkeypatch, caplog):
    # A failed forecast or preview is only logged.
    monkeypatch.setattr(logging.getLogger("campaigns"), "propagate", True)
    with toy_mechanic.registered():
        table = Table(gm, create_ruleset(toy_mechanic.GLOW, gm))
        table.add("Ada", player=player)
        yield table
    assert not [record for record in caplog.get_records("call") if record.name == "campaigns"]


def test_it_ticks_as_exposure_accrues_and_keeps_its_counts(table):
    table.expose("Ada", "dim", 25, save=[1, 20])
    assert (table["Ada"].glow, table["Ada"].counts) == (1, {"dim": 25})
    entry = table.expose("Ada", "dim", 5, save=[1])
    assert [(row.at, row.kind) for row in entry.events.all()] == [(30, "save"), (30, "brightened")]


def test_it_is_undone_and_redone(table):
    before = table.world
    entry = table.expose("Ada", "bright", 1, save=[1], glow=[3])
    after = table.world
    table.undo()
    assert (table.world, after.party[0].glow) == (before, 3)
    table.post("redo", entry=entry.pk)
    assert table.world == after


def test_its_dice_are_typed(table):
    table.configure(dice="gm", type_all=True)
    assert "Grit DC 16 Bright" in text_of(
        table.post("expose", who=table.who(), level="bright", span=1)
    )
    table.answer("Ada", 2)
    table.answer("Ada", 4)
    assert (table["Ada"].glow, table.scene.owed) == (4, [])


def test_one_list_of_timers_serves_coming_up_absence_the_clock_and_death(table):
    table.expose("Ada", "dim", 5)
    assert "counts start afresh" in table.dashboard()
    ada = table.ids["Ada"]
    for action in (SetPresence(ada, "absent"), Wait(HOUR), SetPresence(ada, "present")):
        table.do(action)
    table.do(SetClock(table.scene.clock + MINUTE))
    assert table["Ada"].afresh_at == 5 + DAY + HOUR + MINUTE
    table.do(Wait(DAY))
    assert table["Ada"].counts == {}
    table.expose("Ada", "bright", 9, save=[1] * 3, glow=[4] * 3)
    assert (table["Ada"].dead, table["Ada"].afresh_at) == (True, None)


def test_it_takes_hits_treatment_rest_and_corrections(table):
    table.post("hit", who=table.who(), damage="6")
    table.post("treat", who=table.who(), points=2)
    table.do(Spend((Group(table.who(), NIGHT, rest="night"),)))
    assert table["Ada"].glow == 3
    table.post("correct", character=table.ids["Ada"], glow=8)
    assert "corrected by hand: Glow 3 to 8" in table.dashboard()


def test_it_is_drawn_for_the_gm_and_the_player(table, player, sign_in):
    table.add_map()
    table.expose("Ada", "bright", 1, save=[1], glow=[3])
    table.post("expose", who=table.who(), level="dim", span="open")
    pages = {
        "dashboard": table.dashboard(),
        "sheet": text_of(sign_in(player).get(table.sheet_url("Ada"))),
        "map": text_of(table.client.get(table.url("map", table.map))),
        **{
            name: text_of(table.client.get(table.url(name)))
            for name in ("rules", "recap", "settings", "catalogue")
        },
        **{tool: text_of(table.open(tool)) for tool in ("expose", "treat", "split", "gear")},
    }
    for name in ("dashboard", "sheet"):
        assert "Grit save +0" in pages[name]
        assert re.search(r"Failed: \d+ against DC 16 → glow \+3", pages[name])
    assert "next tick" in pages["dashboard"]
    assert "Bright1 round1d4" in pages["rules"]
    assert [name for name, text in pages.items() if OTHERS_WORDS.search(text)] == []


def test_a_player_in_the_dark_gets_only_its_felt_wording(table, player, sign_in):
    table.configure(hidden=True)
    table.expose("Ada", "bright", 1, save=[1], glow=[3])
    sheet = text_of(sign_in(player).get(table.sheet_url("Ada")))
    assert ("tingles" in sheet, "glow +3" in sheet, "DC 16" in sheet) == (True, False, False)


def test_its_odds_are_simulated(table):
    asked = {"who": table.who(), "level": "dim", "time": "2 min"}
    assert "2 minutes Dim" in table.preview("expose", **asked)
    odds = table.odds("expose", **asked)
    assert "simulated 1,000 times" in odds
    # Two saves, each failed half of the time.
    assert int(re.search(r"(\d+)% fail", odds)[1]) == pytest.approx(75, abs=4)
    limit = table.odds("limit", who=table.who(), level="dim", of="fail", risk=60)
    assert "19 rounds (simulated" in limit


def test_it_goes_through_an_archive_and_a_spreadsheet(table, gm):
    table.expose("Ada", "bright", 1, save=[1], glow=[3])
    copy = scene_of(imported(exported(table.campaign), gm))
    assert (copy.rules.levels, copy.world.party[0].glow) == (toy_mechanic.GLOW.levels, 3)
    lines = table.client.get(table.url("journal-csv")).getvalue().decode().splitlines()
    assert (lines[0].endswith("Working,Glow"), lines[-1].endswith(",3")) == (True, True)
