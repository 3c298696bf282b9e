"""The sheet says how they feel, what they roll, what else is changed and what ends it."""

import re

import pytest

from campaigns.core.presenters.phrases import signed
from rules.actions.correction import Correct, Course
from rules.actions.roster import SetOptions
from rules.actions.time import Wait
from rules.engine.events import Save
from rules.engine.state import Options
from rules.mechanics.disease.play import TreatInjury
from rules.units.clock import DAY, HOUR
from tests.table import Phone, Table, soup_of
from tests.twins import Twin

pytestmark = pytest.mark.slow


def said(table, selector, page=""):
    found = soup_of(Phone(table, "Ada").get(page)).select(selector)
    return [" ".join(part.text.split()) for part in found]


def correct(table, name="Ada", course=None, **numbers):
    table.do(Correct(table.ids[name], numbers=numbers, course=course))


def last_save(table):
    return [event for event in table.scene.last_events if isinstance(event, Save)][-1].check.test


@pytest.fixture
def table_of(gm, player, middling_dice):
    def make(ruleset, **stats):
        table = Table(gm, ruleset)
        table.add("Ada", player=player, **{"con": 14, "save": 5} | stats)
        return table

    return make


def test_the_four_answers_come_in_order_with_each_number_once(table_of):
    table = table_of("ground-zero", level=5)
    correct(table, damage=3, drain=1, course=Course("high", 2 * HOUR, incubating=False, passes=1))
    assert said(table, "#condition h2") == [
        "How you feel",
        "What you roll now",
        "What else is changed",
        "What ends it",
    ]
    assert said(table, "#condition .figures li") == [
        "Fortitude save +3 (normally +5)",
        "Con checks −2",
        "Maximum hit points −10",
    ]
    course, rest, never = said(table, "#outlook li")
    assert course.startswith("High sickness ends after 2 daily saves passed in a row (1 so far).")
    assert "Next save in 2 h" in course
    assert rest == "Rest heals Con damage: 1 a night, 2 for a day in bed, 3 with long-term care."
    assert never == "Rest never heals the 1 Con drained, but some medicine can."


def test_the_next_daily_save_is_the_one_that_the_engine_makes(table_of):
    table = table_of("ground-zero", treat_bonus=7, treat_ranks=4)
    correct(table, damage=4, course=Course("low", HOUR, incubating=False))
    table.give("sealed-suit", "Ada")
    table.do(TreatInjury(table.ids["Ada"], None, 20, 4), treat_injury=[15])
    assert said(table, "#rolls li") == [
        "Fortitude save +3 (normally +5)",
        "Against radiation +13 counting Sealed suit",
        "Next daily save +17 counting a healer’s help",
        "Treat Injury +7 (4 ranks)",
    ]
    table.do(Wait(HOUR))
    assert last_save(table).bonus == 17


@pytest.mark.parametrize("edition", ["2014", "2024"])
@pytest.mark.parametrize("advantage", [False, True])
@pytest.mark.parametrize("levels", [0, 3])
def test_the_last_roll_listed_is_the_engines_under_exhaustion(table_of, edition, advantage, levels):
    table = table_of("d20-modern-5e", advantage=advantage)
    table.do(SetOptions(Options(exhaustion=edition)))
    correct(table, other_exhaustion=levels)
    shown = said(table, "#rolls b")[-1]
    table.expose("Ada", "lightly-irradiated", 1)
    test = last_save(table)
    edge = {1: " with advantage", 0: "", -1: " with disadvantage"}[test.lean()]
    assert shown.endswith(signed(test.bonus) + edge)


@pytest.mark.parametrize(
    ("ruleset", "dose", "suit"),
    [("pathfinder-1e", 4, "hazard-suit"), ("starfinder-1e", 1, "ordinary-armour")],
)
def test_the_last_roll_listed_is_the_engines_under_a_dose(table_of, ruleset, dose, suit):
    table = table_of(ruleset)
    correct(table, dose=dose)
    table.give(suit, "Ada")
    assert said(table, "#rolls b")[-1] == "Against radiation +7"
    assert "Safe from the mildest level of radiation" in said(table, "#changes b")
    table.expose("Ada", "medium", 1, save=[20])
    assert last_save(table).bonus == 7


def test_exhaustion_tells_each_effect_once_and_no_total_of_hits(table_of):
    table = table_of("d20-modern-5e", speed=25)
    correct(table, from_radiation=4, other_exhaustion=1, hp_lost=37)
    assert said(table, "#changes li") == [
        "Disadvantage on attacks, ability checks and other saves",
        "Speed 0 feet (normally 25)",
        "Maximum hit points halved",
    ]
    assert not re.search(r"\b37\b", said(table, "#condition")[0] + table.shown(".row")[0])
    assert not soup_of(table.open("correct", character=table.ids["Ada"])).select("[name=hp_lost]")


@pytest.mark.parametrize(
    ("ruleset", "ending"),
    [
        ("wasteland-rads", "Each rest removes 5 rads."),
        ("starfinder-1e", "Every 2 days clear of radiation removes 1 step, next in 2 days."),
        ("cepheus", "Rest and time never lower rads. Only treatment does."),
    ],
)
def test_what_ends_a_dose_is_the_rulesets_own_recovery(table_of, ruleset, ending):
    table = table_of(ruleset)
    correct(table, dose=1)
    assert said(table, "#outlook li")[0] == ending


def test_nobody_feels_fine_above_the_cost_of_creep(table_of):
    table = table_of("ground-zero")
    second, third = table.scene.rules.stages[1:3]
    correct(table, creep=7)
    assert said(table, "#feeling p") == ["You feel fine."]
    assert said(table, ".progress") == [f"Creep 7 · next: {second.name} at 14"]
    assert said(table, ".progress") == table.shown(".progress")
    correct(table, creep=21)
    assert said(table, "#feeling p") == ["You do not feel sick, but you are not as you were."]
    assert said(table, "#changes li") == [f"{second.name} (Creep). {second.text}"]
    assert said(table, ".progress") == [f"Creep 21 · next: {third.name} at 28"]
    assert soup_of(Phone(table, "Ada").get()).select_one(".progress rect")["width"] == "50.0%"
    assert table.shown(".now") == [second.name]
    assert "looks changed" in table.client.get(table.screen_url()).text


def test_a_sickness_that_gear_makes_up_for_is_still_told(table_of):
    table = table_of("starfinder-1e")
    correct(table, dose=2)
    table.give("ordinary-armour", "Ada")
    assert said(table, "#rolls li")[1].startswith("Against radiation +5 counting sickness and")


def test_a_mutation_waits_on_the_row_and_then_shows_even_in_the_dark(table_of):
    table = table_of("ground-zero")
    table.configure(hidden=True)
    correct(table, creep=14)
    assert table.shown(".due p")[0] == "Minor mutation due"
    assert said(table, "#feeling p") == ["You feel fine."]
    assert "looks well" in table.client.get(table.screen_url()).text
    table.press("Roll")
    (mutation,) = table["Ada"].mutations
    assert table.shown(".due") == []
    assert table.shown(".now")[0].endswith("Mutated")
    assert said(table, "#changes li") == [f"{mutation.name} (mutation). {mutation.effect}"]
    assert said(table, "#looks li") == [f"{mutation.name}. {mutation.look}"]
    assert "Creep" not in said(table, "#vitals")[0] + said(table, "#condition")[0]
    assert "looks changed" in table.client.get(table.screen_url()).text


def test_a_crowds_row_offers_its_members_mutations_in_turn(table_of):
    table = table_of("ground-zero")
    table.add_crowd("Drover", 3, con=10)
    correct(table, "Drover 2", creep=10)
    correct(table, "Drover 3", creep=10)
    assert table.shown(".crowd > .due p") == ["Drover 2: minor mutation due and 1 more"]
    table.press("Roll")
    assert table.shown(".crowd > .due p") == ["Drover 3: minor mutation due"]
    assert table.shown(".crowd > .now") == ["Nobody sick, 2 changed"]


def test_the_dark_hides_drain_creep_passes_and_a_healers_help(gm, sign_in):
    plain, secret = (Twin(gm, "ground-zero", sign_in, "app", hidden=True) for _ in range(2))
    correct(plain.table, "Behzed", Course("high", HOUR, incubating=False), damage=4)
    sicker = Course("high", DAY, incubating=False, passes=1)
    correct(secret.table, "Behzed", sicker, damage=2, drain=2, creep=30)
    correct(secret.table, "Mira", creep=30)
    secret.table.do(TreatInjury(secret.table.ids["Behzed"], None, 20, 4), treat_injury=[15])
    seen = plain.seen()
    assert "It would take a diagnosis." in seen["sheet"][2]
    assert seen == secret.seen()


@pytest.mark.parametrize("hidden", [False, True])
def test_repeated_peaks_are_one_line_but_for_the_whole_history(table_of, hidden):
    table = table_of("ground-zero")
    table.configure(hidden=hidden)
    table.give_counter("Ada")
    for _ in range(3):
        table.expose("Ada", "low", 1)
    (line,) = (line for line in said(table, ".history li") if "peaks" in line)
    assert "peaks at Low, 3 times since Day 1" in line
    assert sum("peaks" in line for line in said(table, ".history li", "history/")) == 3
