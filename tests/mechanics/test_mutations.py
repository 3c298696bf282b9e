"""The pace of Creep, and the mutations that its stages bring."""

import msgspec
import pytest
from msgspec import structs

from campaigns import models
from campaigns.homebrew.rulesets.services import create_ruleset
from campaigns.journal.entries import result_line
from campaigns.playtest.format import Scenario
from campaigns.playtest.runner import Playtest
from rules.actions.correction import Correct
from rules.actions.roster import EditStats, SetOptions
from rules.actions.time import Group, Spend
from rules.engine.state import Options
from rules.homebrew.library import built_in
from rules.mechanics.disease.creep import creep_threshold, mutations_due
from rules.mechanics.disease.mutating import RollMutation
from rules.ruleset import Mutation
from tests.archives import exported, imported
from tests.table import Phone, Table, filled_in, soup_of, text_of, values_of
from tests.twins import Twin

pytestmark = pytest.mark.slow

GILLS = Mutation("Gills", "minor", "Slits flutter on the neck.", "They breathe water.", False)
RUST = Mutation("Rust", "minor", "Their sweat is orange.", "Iron rots in their hands.")
MOTHS = Mutation("Moths", "minor", "Moths follow them.", "−2 on Hide checks.")
HOLLOW = Mutation("Hollow", "medium", "They ring when struck.", "They weigh half as much.")
RULES = structs.replace(
    built_in("ground-zero"), name="Four mutations", mutations=(GILLS, RUST, MOTHS, HOLLOW)
)


@pytest.fixture
def table(gm):
    table = Table(gm, RULES)
    table.add("Behzed", con=14, save=2, player=models.User.objects.create_user("bea"))
    return table


def set_creep(table, creep, name="Behzed"):
    return table.post("correct", **correction(table, name) | {"creep": creep})


def correction(table, name="Behzed"):
    return filled_in(table.open("correct", character=table.ids[name]))


def due(table, name="Behzed"):
    found = mutations_due(table.scene.rules, table.world.campaign.options, table[name])
    return [one.stage.multiple for one in found]


def opened(table, tool="mutation", name="Behzed"):
    return filled_in(table.open(tool, character=table.ids[name]))


def decide(table, name="Behzed", **button):
    return text_of(table.post("mutation", **opened(table, name=name), **button))


@pytest.mark.parametrize(("pace", "threshold"), [("long", 13), ("short", 7), ("one-shot", 4)])
def test_the_pace_scales_only_a_threshold_that_the_gm_did_not_set(table, pace, threshold):
    table.add("Mira", con=13)
    table.add("Tam", con=13, creep_threshold=9)
    page = soup_of(table.client.get(table.url("settings")))
    sent = values_of(page.select_one("form:has([name=creep_pace])"))
    table.client.post(table.url("settings"), sent | {"creep_pace": pace})
    options = table.world.campaign.options
    assert creep_threshold(options, table["Mira"]) == threshold
    assert creep_threshold(options, table["Tam"]) == 9
    assert "Pace of Creep" in text_of(table.client.get(table.url("rules")))


def test_two_stages_at_once_make_two_due_and_the_clock_runs_on(table):
    table.do(SetOptions(Options(creep_pace="one-shot")))
    set_creep(table, 3)
    table.expose("Behzed", "lethal", 1, creep=[6], save=[20], incubation=[1])
    assert due(table) == [1, 2]
    assert "Behzed: passed, 2 mutations due" in result_line(table.scene)
    table.post("wait", rounds=1)
    assert (due(table), table.scene.owed) == ([1, 2], [])
    assert "due" not in result_line(table.scene)


def test_the_summary_of_a_wait_says_that_one_is_due(table):
    set_creep(table, 13)
    table.expose("Behzed", "moderate", 700, save=[20], incubation=[1] * 9, damage=[1])
    assert "a minor mutation due" in table.shown("#summary")[0]


def test_what_is_due_follows_corrections_con_and_the_pace(table):
    assert "a minor mutation due" in text_of(set_creep(table, 14))
    set_creep(table, 7)
    assert due(table) == []
    table.do(SetOptions(Options(creep_pace="short")))
    assert due(table) == [1]
    table.do(EditStats(table.ids["Behzed"], structs.replace(table["Behzed"].stats, con=6)))
    assert due(table) == [1, 2]
    table.do(Correct(table.ids["Behzed"], dead=True))
    assert due(table) == []


def test_drawing_creep_out_leaves_what_is_borne_or_due_and_no_stage_gives_twice(table):
    set_creep(table, 28)
    decide(table, pick="Rust")
    table.post("use", **table.give("restoration-disease", "Behzed"), patient=table.ids["Behzed"])
    assert table["Behzed"].creep < 28
    assert (table["Behzed"].mutations, due(table)) == ([RUST], [2])
    decide(table, choice="waive")
    set_creep(table, 0)
    set_creep(table, 28)
    assert (table["Behzed"].mutations, due(table)) == ([RUST], [])


def test_a_roll_of_one_that_is_borne_takes_the_next_row(table):
    set_creep(table, 28)
    decide(table, pick="Moths")
    table.do(RollMutation(table.ids["Behzed"], 2), mutation=[3])
    assert table["Behzed"].mutations == [MOTHS, GILLS]
    assert "“Gills” (1d3: 3), the next row that they did not have" in table.dashboard()


def test_the_die_can_be_typed_retyped_and_undone(table):
    set_creep(table, 14)
    table.configure(dice="gm", type_all=True)
    table.post("roll-mutation", character=table.ids["Behzed"], stage=1)
    table.answer("Behzed", 2)
    assert table["Behzed"].mutations == [RUST]
    roll = f"{table.ids['Behzed']}.mutation.1"
    form = filled_in(table.open("retype", entry=table.scene.last_entry.pk, roll=roll))
    table.post("retype", **form | {f"die-{roll}": 1})
    assert table["Behzed"].mutations == [GILLS]
    table.undo()
    assert (table["Behzed"].mutations, due(table)) == ([], [1])


def test_a_stale_tab_does_not_decide_the_next_one(table):
    set_creep(table, 28)
    stale = opened(table)
    decide(table, choice="waive")
    assert "has already been decided" in text_of(table.post("mutation", **stale))
    assert due(table) == [2]


def test_the_gm_writes_one_and_takes_it_off_again(table):
    set_creep(table, 28)
    decide(table, pick="Rust")
    form = opened(table, "own-mutation") | {"look": "<b>Teeth</b> in\r\nthe palm."}
    refused = table.post("own-mutation", **form | {"name": "rust"})
    assert "Behzed already has “rust”" in text_of(refused)
    assert "<b>Teeth</b>" in filled_in(refused)["look"]
    table.post("own-mutation", **form | {"name": "Maw"})
    assert table["Behzed"].mutations[1] == Mutation("Maw", "minor", "<b>Teeth</b> in the palm.")
    page = soup_of(table.open("correct", character=table.ids["Behzed"]))
    box = page.select_one("label:-soup-contains('“Rust”') input")["name"]
    answer = table.post("correct", **correction(table), **{box: "on"})
    assert "loses the mutation “Rust”" in text_of(answer)
    assert ([one.name for one in table["Behzed"].mutations], due(table)) == (["Maw"], [])


def test_a_grade_with_no_rows_cannot_be_rolled_but_another_can_be_picked(table):
    set_creep(table, 70)
    for _ in range(4):
        decide(table, choice="waive")
    answer = table.post("roll-mutation", character=table.ids["Behzed"], stage=5)
    assert "The table has no major mutation left for Behzed" in text_of(answer)
    decide(table, pick="Hollow")
    assert (table["Behzed"].mutations, due(table)) == ([HOLLOW], [])


@pytest.mark.parametrize(("choice", "borne"), [("roll-crowd", 1), ("waive-crowd", 0)])
def test_a_crowds_are_decided_at_one_tap(table, choice, borne):
    keys = table.add_crowd("Diggers", 3, creep_threshold=1)
    table.do(Spend((Group(keys, 1, level="moderate"),)))
    assert "3 with a minor mutation due" in result_line(table.scene)
    decide(table, "Diggers 2", choice=choice)
    for name in ("Diggers 1", "Diggers 2", "Diggers 3"):
        assert (len(table[name].mutations), due(table, name)) == (borne, [])


def test_a_mutation_is_told_everywhere(table):
    set_creep(table, 14)
    assert "Behzed: gains the mutation “Gills”" in decide(table, pick="Gills")
    told = f"{GILLS.look} {GILLS.effect}"
    assert table.shown("#news p") == [f"Behzed has gained the mutation “Gills”. {told}"]
    assert "gained the mutation “Gills”" in table.recap()
    assert GILLS.look in table.badge("Behzed")["text"]
    phone = Phone(table, "Behzed")
    assert all(told in phone.text(page) for page in ("history/", "badge/"))


def test_the_recap_tells_several_in_one_breath(table):
    set_creep(table, 28)
    decide(table, pick="Gills")
    decide(table, pick="Rust")
    assert "gained the mutations “Gills” and “Rust”" in table.recap()


def test_a_player_in_the_dark_learns_of_the_mutation_and_of_nothing_else(gm, sign_in):
    ruleset = create_ruleset(RULES, gm)
    twins = [Twin(gm, ruleset, sign_in, "app", True) for _ in range(2)]
    low, high = (twin.table for twin in twins)
    set_creep(low, 3)
    set_creep(high, 60)
    assert twins[0].seen() == twins[1].seen()
    decide(high, choice="waive")
    decide(high, choice="waive")
    assert twins[0].seen() == twins[1].seen()
    set_creep(low, 14)
    low.do(RollMutation(low.ids["Behzed"], 1), mutation=[2])
    decide(high, pick="Rust")
    seen = twins[0].seen()
    assert seen == twins[1].seen()
    assert "gained the mutation “Rust”" in seen["recap"]
    assert RUST.look in seen["history"][2]


def test_an_archive_keeps_mutations_and_their_undo(table, gm):
    set_creep(table, 56)
    table.do(RollMutation(table.ids["Behzed"], 1), mutation=[2])
    decide(table, choice="waive")
    decide(table, pick="Hollow")
    before = table["Behzed"]
    table.id = imported(exported(table.campaign), gm).pk
    (after,) = table.world.party
    table.ids["Behzed"] = after.id
    assert (after, due(table)) == (structs.replace(before, id=after.id), [4])
    table.undo()
    assert (table["Behzed"].mutations, due(table)) == ([RUST], [3, 4])


def test_a_scenario_sets_the_pace_and_reports_what_is_due(db, tmp_path):
    scenario = {
        "ruleset": "ground-zero",
        "options": {"creep_pace": "one-shot"},
        "characters": [{"name": "Ada", "con": 4}, {"name": "Bea", "con": 4, "creep_threshold": 2}],
        "steps": [{"do": "expose", "level": "moderate", "rounds": 1}],
    }
    report = Playtest(msgspec.convert(scenario, Scenario), tmp_path).run()["characters"]
    assert [one.get("waiting") for one in report.values()] == ["a minor mutation due", None]
