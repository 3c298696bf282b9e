"""Two hidden campaigns that differ only in secrets must look the same to a player."""

import re

import pytest

from rules.actions.correction import Correct
from rules.actions.health import Hit
from rules.actions.time import Group, Spend, Wait
from rules.mechanics.disease.play import in_danger
from rules.units.clock import DAY, HOUR
from tests.table import HTMX, text_of


def answer(table, name, face):
    die = {f"die-{table.ids[name]}.save.1": face}
    assert table.post("answer", entry=table.scene.last_entry.pk, **die).status_code == 200


def test_exposure_incubation_creep_and_notes_leave_no_trace(twins):
    both = twins("ground-zero")
    plain, secret = both.plain, both.secret
    plain.do(Wait(12))
    secret.do(Spend((Group(secret.who(), 12, "moderate"),)), save=[2, 2], incubation=[6] * 6)
    assert secret["Behzed"].sickness.incubating
    assert both.alike()["sheet changed"]
    secret.do(Correct(secret.ids["Behzed"], "It is in the water", numbers={"creep": 9}))
    assert both.alike()["sheet poll"][0] == 204
    secret.post("notes", character=secret.ids["Behzed"], notes="Doomed")
    secret.post("undo", entry=secret.scene.last_entry.pk)
    assert both.alike()["sheet poll"][0] == 204
    for table in (plain, secret):
        table.do(Wait(10 * HOUR))
    both.alike()


@pytest.mark.slow
def test_the_same_harm_from_different_causes_reads_the_same(twins):
    both = twins("ground-zero")
    both.plain.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 1, 1])
    both.secret.expose("Behzed", "moderate", 12, save=[11], incubation=[1, 1, 1])
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"creep": 7}))
    for table in (both.plain, both.secret):
        table.do(Wait(DAY), damage=[5])
    sheet = both.alike()["sheet"][2]
    assert "Rad fever" in sheet
    assert "loses 3 Con" in sheet


def test_a_deadly_incubation_does_not_stop_the_clock(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.do(Correct(table.ids["Mira"], numbers={"damage": 8}))
    both.plain.do(Wait(1))
    both.plain.do(Wait(2 * HOUR))
    both.secret.do(Correct(both.secret.ids["Mira"], numbers={"creep": 1}))
    stay = Spend(
        (
            Group(both.secret.who("Mira"), 1, "lethal"),
            Group(both.secret.who("Behzed"), 2 * HOUR + 1),
        )
    )
    both.secret.do(stay, save=[2], creep=[3], incubation=[6])
    assert in_danger(both.secret.scene.rules, both.secret["Mira"])
    assert both.secret.campaign.clock == 2 * HOUR + 1
    both.alike()


def test_a_pause_for_the_gms_dice_is_not_seen(twins):
    both = twins("d20-modern-5e", dice="gm")
    groups = (
        Group(both.secret.who("Behzed"), 50, "lightly-irradiated"),
        Group(both.secret.who("Mira"), HOUR),
    )
    both.secret.do(Spend(groups))
    assert both.secret.campaign.clock == 50
    both.alike()
    answer(both.secret, "Behzed", 19)
    both.plain.do(Wait(HOUR))
    both.alike()


@pytest.mark.slow
def test_a_secret_roll_asks_nobody(twins):
    both = twins("d20-modern-5e", dice="players")
    both.secret.post("secret", on=1)
    both.secret.expose("Behzed", "heavily-irradiated", 50, save=[19])
    both.plain.do(Wait(50))
    both.alike()


@pytest.mark.slow
def test_a_players_own_roll_tells_neither_dc_nor_outcome(twins):
    both = twins("ground-zero", dice="players")
    both.plain.expose("Behzed", "moderate", 10)
    both.secret.expose("Behzed", "severe", 10)
    assert "Your roll" in both.alike()["sheet"][2]
    for table in (both.plain, both.secret):
        answer(table, "Behzed", 12)
    assert (both.plain["Behzed"].sickness, both.secret["Behzed"].sickness.severity) == (
        None,
        "moderate",
    )
    assert "Fortitude save: 14" in both.alike()["sheet"][2]


@pytest.mark.slow
def test_a_crowds_secrets_and_a_new_stage_of_creep_leave_no_trace(twins):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.add_crowd("Drover", 3, con=11, save=1)
        table.add_map()
        table.share_map()
        table.place((100, 100))
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"creep": 13}))
    both.plain.do(Wait(12))
    exposure = Spend((Group(both.secret.who(), 12, "moderate"),))
    both.secret.do(exposure, save=[2] * 5, incubation=[6] * 15)
    assert "Behzed has reached the Stained stage of Creep" in both.secret.dashboard()
    assert "Drover × 3" in both.alike()["sheet"][2]


def test_the_twins_do_differ_once_diagnosed(twins):
    both = twins("ground-zero")
    both.plain.do(Wait(12))
    both.secret.expose("Behzed", "moderate", 12, save=[2], incubation=[6] * 3)
    for table in (both.plain, both.secret):
        table.post("diagnose", character=table.ids["Behzed"], on=1)
    with pytest.raises(AssertionError):
        both.alike()


def test_players_see_only_each_others_name_and_look(fifth, player, sign_in):
    fifth.do(Hit(fifth.who("Ada"), "17"), save=[2])
    fifth.post("notes", character=fifth.ids["Steven"], notes="A traitor")
    text = text_of(sign_in(player).get(fifth.sheet_url("Steven")))
    assert "Ada looks unwell" in text
    assert not re.search("17 |Moderate|traitor", text)
    assert "A traitor" in fifth.dashboard()


def test_the_gm_views_the_very_sheet_that_the_player_has(ground_zero, player, sign_in):
    ground_zero.configure(hidden=True)
    ground_zero.expose("Behzed", "high", 12, save=[2], creep=[1], incubation=[1, 1])
    url = ground_zero.sheet_url("Behzed")
    gm, own = (client.get(url, headers=HTMX) for client in (ground_zero.client, sign_in(player)))
    assert gm.content == own.content


def test_a_recap_tells_each_reader_only_what_they_may_know(ground_zero):
    ground_zero.configure(hidden=True, name="*Ash* <b>")
    ground_zero.expose("Behzed", "moderate", 12, save=[2], incubation=[1, 1, 1])
    ground_zero.do(Wait(4 * HOUR), damage=[5])

    def recap(**query):
        return ground_zero.client.get(ground_zero.url("recap"), query).context["text"]

    assert recap().startswith("# \\*Ash\\* \\<b\\>\n")
    assert "Behzed fell ill with rad fever." in recap()
    assert not re.search("DC|Con|Creep|Low|Moderate", recap())
    assert "loses 3 Con" in recap(reader=ground_zero.ids["Behzed"])
    assert "DC" not in recap(reader=ground_zero.ids["Behzed"])
    assert "fell ill" not in recap(end="Day 1, 03:00")
    assert recap(start="Day 2", end="Day 1") == ""


def test_hidden_zones_and_maps_leave_no_trace(twins):
    both = twins("ground-zero")
    lab = {"kind": "area", "on": 1, "shape": "100,0 440,0 440,200", "revealed": "outline"}
    for table, name, level in ((both.plain, "Pond", "mild"), (both.secret, "Dump", "low")):
        table.add_map()
        table.share_map()
        table.post("zone", name=name, level=level, **lab)
        table.post("place", who=table.who(), at="0,100")
    assert "corners" in both.alike()["map"][2]
    both.secret.post(
        "zone", name="Rod", kind="source", level="low", on=1, shape="5,100", radius="90"
    )
    assert both.alike()["map poll"][0] == 204
    for table in (both.plain, both.secret):
        table.post("walk", who=table.who(), path="600,100")
    assert both.alike()["map changed"]
    assert both.secret["Behzed"].day.totals != both.plain["Behzed"].day.totals
    both.secret.add_map()
    assert both.alike()["map poll"][0] == 204


@pytest.mark.slow
def test_only_the_caster_learns_what_a_spell_detects(twins):
    both = twins("d20-modern-5e")
    both.secret.post("zone", name="Idol", kind="source", level="lightly-radioactive", on=1)
    both.secret.post("zones", who=both.secret.who("Mira"), zone=next(iter(both.secret.world.zones)))
    for table in (both.plain, both.secret):
        table.cast("detect-radiation", "Mira")
        table.cast("detect-radiation", "Behzed")
    assert "Senses no radiation" in both.alike()["sheet"][2]
    assert "A source: Lightly" in text_of(both.secret.client.get(both.secret.sheet_url("Mira")))
    both.secret.cast("oppenheimers-scorched-earth", "enemy", dc=15, foe_name="Ghoul")
    assert both.alike()["sheet poll"][0] == 204
