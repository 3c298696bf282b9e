"""The dose mechanic through the pages."""

import random
import re

import pytest
from msgspec.structs import replace

from campaigns import models
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import change_ruleset, save_ruleset
from rules.actions.correction import Correct, Replace
from rules.actions.time import Enter, Wait
from rules.errors import RuleError
from rules.homebrew.library import BUILT_IN
from rules.units.clock import DAY
from tests.archives import exported, imported
from tests.dose_rules import HOMEBREW, dose_ruleset
from tests.played import scene_of, undo_and_redo_all
from tests.table import HTMX, Phone, Table, soup_of, text_of

TEN_SAVES = [20, 2, 20, 20, 2, 20, 2, 20, 20, 20]


def table_of(gm, player, ruleset):
    table = Table(gm, ruleset)
    table.add("Ada", con=14, save=2, player=player)
    table.add("Brick", con=12, save=4)
    return table


@pytest.fixture
def wasteland(gm, player):
    return table_of(gm, player, "wasteland-rads")


@pytest.fixture
def pathfinder(gm, player):
    return table_of(gm, player, "pathfinder-1e")


def opened_run(table):
    link = soup_of(table.client.get(table.url("dashboard"))).select_one(".run a")
    return soup_of(table.client.get(link["hx-get"], headers=HTMX))


def test_a_run_of_ticks_is_one_line_that_opens_to_its_dice(pathfinder):
    pathfinder.expose("Ada", "medium", 10, save=TEN_SAVES, dose=[4, 1, 2])
    (line,) = pathfinder.shown(".run summary")
    assert line.startswith("Ada 10 saves, 3 failed: 7 Con drained")
    assert "1d4 Str damage, until two passes in a row. (×3)" in line
    assert "against DC" not in pathfinder.dashboard()
    ticks = opened_run(pathfinder).select("li")
    assert len(ticks) == 10
    assert "Failed: 4 against DC 17 → 4 Con drained" in ticks[1].text
    assert "10 saves, 3 failed" in Phone(pathfinder, "Ada").text()
    assert Phone(pathfinder, "Ada").text("history/").count("against DC 17") == 10


def test_a_die_inside_a_run_can_be_changed(wasteland):
    wasteland.expose("Ada", "warm", 30, dose=[1, 2, 3])
    form = soup_of(
        wasteland.client.get(opened_run(wasteland).select("a.die")[1]["hx-get"], headers=HTMX)
    )
    sent = {box["name"]: box.get("value", "") for box in form.select("form.tool input[name]")}
    wasteland.post("retype", **sent | {form.select_one(".face")["name"]: "6"})
    assert wasteland.shown(".run summary") == ["Ada 3 doses: 10 rads at Warm"]


def test_thousands_of_ticks_leave_everyone_one_line(wasteland):
    wasteland.add_crowd("Drover", 3)
    wasteland.post("expose", who=wasteland.who(), level="warm", time="1 hour")
    assert len(wasteland.shown("#journal .entry:first-of-type > ul > li")) == 2
    assert len(wasteland.shown("#journal .folded .run")) == 3
    assert "earlier event" not in wasteland.dashboard()


def test_the_verdict_and_the_odds_are_in_the_counters_word(wasteland, pathfinder):
    stay = {"who": wasteland.who("Ada"), "level": "hot", "time": "1 hour"}
    assert "About 630 rads → Burned" in wasteland.preview("expose", **stay)
    assert "0% die · 91% Burned · 9% Sick · about 630 rads in all" in wasteland.odds(
        "expose", **stay
    )
    stay = {"who": pathfinder.who("Ada"), "level": "medium", "time": "1 minute"}
    assert "10 saves · DC 17 · could kill" in pathfinder.preview("expose", **stay)


def test_a_dose_that_death_cuts_short_is_not_called_the_whole(wasteland):
    odds = wasteland.odds("expose", who=wasteland.who("Ada"), level="hot", time="3 hours")
    assert re.search(r"about 1,0\d\d rads by the time they die", odds)


def test_how_long_can_we_stay_short_of_a_stage(wasteland):
    answer = wasteland.odds("limit", who=wasteland.who("Ada"), level="hot", of="stage-2", risk=0)
    assert re.search(
        r"Ada 2\d minutes By then: 0% die · .*% Queasy · about \d+ rads in all", answer
    )


def test_routes_give_each_stage_and_the_dose(wasteland):
    wasteland.add_map()
    wasteland.add_zone("Pit", "core", centre=(500, 300), radius=90)
    wasteland.place((100, 300))
    routes = wasteland.odds("routes", who=wasteland.who("Ada"), path="900,300")
    assert re.search(r"% Sick.*% Queasy.*≈ 4\d\d rads.*≈ 0 rads", routes)


def test_coming_up_tells_when_the_next_stage_is_to_be_expected(wasteland):
    wasteland.do(Correct(wasteland.ids["Ada"], numbers={"dose": 260}))
    wasteland.do(Enter(wasteland.who("Ada"), "warm"))
    assert "≈ Ada: Sick in about 39 min" in wasteland.shown("#coming-up li")


def test_coming_up_tells_of_a_recovery(gm, player):
    table = table_of(gm, player, "starfinder-1e")
    table.post("hit", who=table.who("Ada"), damage=2)
    assert table.shown("#coming-up li") == ["2 days Ada: recovers 1 step"]
    assert "A dose of 2 steps" in table.dashboard()


def test_typed_dice_offer_to_roll_the_rest(pathfinder, middling_dice):
    pathfinder.configure(dice="gm")
    pathfinder.expose("Brick", "low", 100)
    pathfinder.answer("Brick", 2)
    assert "Roll the rest" in pathfinder.dashboard()
    ask = pathfinder.scene.owed[0]
    pathfinder.post(
        "answer", entry=pathfinder.scene.last_entry.pk, roll="rest", **{f"die-{ask.id}": ""}
    )
    assert "100 saves, 1 failed: 1 Con drained" in pathfinder.dashboard()


def test_a_new_stage_stops_time_with_its_symptoms(wasteland, middling_dice):
    wasteland.post("expose", who=wasteland.who("Ada"), level="hot", time="2 hours")
    assert re.search("Ada has reached “Queasy”. .?A taste of old coins", wasteland.dashboard())
    assert "Time has stopped" in wasteland.dashboard()


def test_special_dice_go_by_their_name(gm, player):
    table = table_of(gm, player, HOMEBREW["fixed"])
    table.configure(dice="gm", type_all=True)
    table.post("hit", who=table.who("Ada"), damage="2cd")
    assert "each die, whose sides count 1, 12, 0" in table.dashboard()
    (ask,) = table.scene.owed
    table.post("answer", entry=table.scene.last_entry.pk, **{f"die-{ask.id}": "2 1"})
    assert table["Ada"].dose == 13
    assert "A dose of 2cd rads" in table.dashboard()
    assert "d{" not in table.dashboard()


def test_treatment_and_corrections(wasteland):
    wasteland.post("correct", character=wasteland.ids["Ada"], dose="1,200")
    assert wasteland["Ada"].dead
    wasteland.post("correct", character=wasteland.ids["Ada"], dose=450)
    assert "is not a number, dice" in text_of(
        wasteland.post("treat", who=wasteland.who(), removes="lots")
    )
    wasteland.post("treat", who=wasteland.who("Ada"), removes="Half")
    assert "treatment removes 225 rads → Queasy" in wasteland.dashboard()


@pytest.mark.parametrize(
    ("fields", "dose"),
    [
        ({"effect": "shield", "radius": 10}, 0),
        ({"effect": "detect", "radius": 60}, 12),
        ({"effect": "suppress"}, 0),
        ({"effect": "zone", "radius": 20, "strength": 4}, 60),
    ],
)
def test_spells_can_be_written_for_it(wasteland, fields, dose, middling_dice):
    spell = models.Spell(
        name="Charm", mechanic="dose", duration="1 hour", range="60 feet", **fields
    )
    services.save_spell(spell, wasteland.gm)
    wasteland.add_map()
    source = wasteland.add_zone("Rod", "hot", "source", centre=(130, 100), radius=50)
    wasteland.place((100, 100))
    cast = {"spell": spell.pk, "caster": wasteland.ids["Ada"], "source": source, "at": "100,100"}
    assert wasteland.post("cast", **cast).status_code == 200
    wasteland.do(Wait(10))
    assert wasteland["Ada"].dose == dose
    assert ("A source: Hot" in Phone(wasteland, "Ada").text()) == (fields["effect"] == "detect")


def test_a_counter_warns_of_a_dose_level(wasteland):
    wasteland.add_map()
    wasteland.add_zone("Pit", "core", centre=(500, 100), radius=90)
    wasteland.place((100, 100))
    wasteland.give_counter("Ada")
    wasteland.post("walk", who=wasteland.who(), path="900,100")
    assert ("Just ahead" in Phone(wasteland, "Ada").text(), wasteland["Ada"].dose) == (True, 0)


def test_the_csv_and_an_archive_keep_every_tick(pathfinder, outsider):
    pathfinder.expose("Ada", "medium", 10, save=TEN_SAVES, dose=[4, 1, 2])
    csv = pathfinder.client.get(pathfinder.url("journal-csv")).getvalue().decode()
    assert (csv.splitlines()[0].endswith(",Dose"), csv.count(",save,")) == (True, 10)
    copy = scene_of(imported(exported(pathfinder.campaign), outsider))
    assert [event.kind for event in copy.last_events] == ["run"]


@pytest.mark.parametrize("key", BUILT_IN[2:])
def test_each_rules_page_says_what_is_left_to_the_table(gm, player, sign_in, key):
    table = table_of(gm, player, key)
    rules = table.scene.rules
    page = text_of(table.client.get(table.url("rules")))
    assert all(text in page for text in (*rules.left_to_table.splitlines(), rules.source))
    assert all(stage.text and stage.text in page for stage in rules.stages)
    table.configure(hidden=True)
    assert rules.left_to_table[:40] not in text_of(sign_in(player).get(table.url("rules")))


def test_a_new_campaign_explains_each_built_in_and_starts_on_the_first(gm, sign_in):
    page = soup_of(sign_in(gm).get("/"))
    assert len({line.text for line in page.select("#rulesets dd")}) == len(BUILT_IN)
    assert page.select_one("[name=ruleset] option").text == "Ground Zero"


def test_another_ruleset_is_refused_if_it_would_kill(wasteland):
    wasteland.do(Correct(wasteland.ids["Ada"], numbers={"dose": 300}))
    target = models.Ruleset.objects.get(built_in="starfinder-1e")
    with pytest.raises(RuleError, match="would be dead"):
        change_ruleset(wasteland.submission(), target, Replace({}, {}))
    assert wasteland.campaign.ruleset.built_in == "wasteland-rads"


@pytest.mark.parametrize("tool", ["expose", "split", "walk"])
@pytest.mark.parametrize("seed", range(6))
def test_a_preview_counts_the_ticks_that_are_then_taken(gm, player, tool, seed):
    """Every gain is fixed, so the preview's dose and that of the odds are also what is logged."""
    dice = random.Random(f"{tool} {seed}")
    levels = {
        name: {
            "every": dice.choice([1, 3, 10]),
            "gain": gain,
            "tick": dice.choice(["start", "end"]),
        }
        for name, gain in (("Low", 1), ("Middle", 7), ("High", 50))
    }
    table = table_of(gm, player, dose_ruleset(levels))
    table.add_map()
    for number, name in enumerate(levels):
        timing = dice.choice([{}, {"starts": dice.randint(1, 30)}, {"ends": dice.randint(1, 30)}])
        table.add_zone(name, name.lower(), centre=(150 * number, 100), radius=130, **timing)
    table.place((dice.randrange(400), 100))
    table.expose("Ada", "low", dice.randint(1, 9))
    ada, before = table.ids["Ada"], table["Ada"].dose
    data = {
        "expose": {"who": [ada], "level": "middle", "time": dice.choice([12, 95, 2 * DAY])},
        "split": {f"does-{ada}": "level:middle", f"time-{ada}": dice.randint(11, 60)},
        "walk": {"who": [ada], "path": "0,100 900,100"},
    }[tool]
    preview, odds = table.preview(tool, **data), table.odds(tool, **data)
    table.post(tool, **data)
    events = table.scene.last_entry.events.filter(character=ada, kind="gained")
    shown = re.search(r"Ada(?: and Brick)? ([\d,]+) doses? of .*? → ([\d,]+) rad", preview).groups()
    logged = sum(row.typed.ticks for row in events), table["Ada"].dose - before
    assert tuple(int(number.replace(",", "")) for number in shown) == logged
    assert f"about {table['Ada'].dose:,} rad" in odds


@pytest.mark.parametrize("key", HOMEBREW)
def test_an_archive_brings_its_homebrew_and_plays_on(gm, player, outsider, key):
    table = table_of(gm, player, HOMEBREW[key])
    table.give("dosimeter", "Ada")
    table.post("expose", who=table.who(), level="high", time=2)
    table.configure(dice="gm", type_all=True)
    table.post("hit", who=table.who("Ada"), damage="1d2")
    copy = imported(exported(table.campaign), outsider)
    assert (copy.ruleset.owner, scene_of(copy).rules) == (outsider, HOMEBREW[key])
    undo_and_redo_all(copy)


def test_an_archive_holds_any_count_that_play_can_reach(gm, player, outsider):
    table = table_of(gm, player, dose_ruleset({"Sun": {"every": 1, "gain": 9999}}))
    table.expose("Ada", "sun", 3650 * DAY)
    copy = scene_of(imported(exported(table.campaign), outsider))
    assert copy.world.party[0].dose == 9999 * 3650 * DAY


def test_a_paused_action_is_told_under_the_stages_that_it_began_with(gm, player):
    table = table_of(gm, player, HOMEBREW["rising"])
    table.do(Correct(table.ids["Ada"], numbers={"dose": 2}))
    table.configure(dice="gm")
    table.expose("Ada", "high", 1)
    save_ruleset(table.campaign.ruleset_id, replace(HOMEBREW["rising"], stages=()), gm)
    assert "Ada: failed, +1 level, Slow" in text_of(table.answer("Ada", 10))


def test_undo_leaves_a_ruleset_before_it_brings_back_a_count_that_is_fatal_there(wasteland):
    wasteland.post("hit", who=wasteland.who("Ada"), damage="300")
    wasteland.post("treat", who=wasteland.who("Ada"), removes="all")
    target = models.Ruleset.objects.get(built_in="starfinder-1e")
    change_ruleset(wasteland.submission(), target, Replace({}, {}))
    wasteland.undo()
    wasteland.undo()
    assert (wasteland["Ada"].dose, wasteland.campaign.ruleset.built_in) == (300, "wasteland-rads")


def test_going_on_with_someone_who_can_no_longer_walk_is_a_caution(gm, player):
    rules = dose_ruleset({"Hot": {"every": 1, "gain": 1}}, {"Limp": {"at": 3, "speed": 0}})
    table = table_of(gm, player, rules)
    table.add_map()
    table.add_zone("Pit", "hot", centre=(0, 100), radius=200)
    table.place((0, 100), "Ada")
    table.post("walk", who=table.who("Ada"), path="90000,100")
    assert "Ada would have to be carried, at speed 0" in table.dashboard()


def test_the_verdict_counts_the_rests_that_are_planned(gm, player):
    levels, recovery = {"Dust": {"every": 600, "gain": 1}}, {"amount": 20, "every": "rest"}
    table = table_of(gm, player, dose_ruleset(levels, {"Sick": {"at": 40}}, recovery=recovery))
    table.do(Enter(table.who(), "dust"))
    preview = table.preview("pass", who=table.who(), time="2 days", rest="night")
    assert "48 rads, less 40 recovered" in preview
    assert "Sick" not in preview


def test_no_stage_is_expected_from_a_zone_that_will_have_ended(wasteland):
    wasteland.add_map()
    wasteland.add_zone("Dust", "faint", centre=(0, 0), radius=90, ends=5)
    wasteland.place((0, 0))
    assert "Queasy in" not in wasteland.dashboard()


def test_lost_con_is_felt_and_told_once_a_day(pathfinder):
    pathfinder.configure(hidden=True)
    pathfinder.expose("Ada", "low", 6, save=[2] * 6)
    assert "Weakened. Pale and short of breath" in Phone(pathfinder, "Ada").text()
    assert pathfinder.recap().count("grew weaker") == 1


@pytest.mark.parametrize(
    ("counter", "one"), [("levels of exhaustion", "level of exhaustion"), ("injuries", "injury")]
)
def test_one_of_anything_is_singular_and_thousands_may_have_a_comma(gm, player, counter, one):
    table = table_of(gm, player, dose_ruleset({"Hot": {"every": 1, "gain": "1"}}, counter=counter))
    table.post("hit", who=table.who("Ada"), damage="1,001")
    table.post("treat", who=table.who("Ada"), removes="1,000")
    table.post("treat", who=table.who("Ada"), removes="all")
    assert f"treatment removes 1 {one} " in table.dashboard()


def test_a_run_still_opens_once_its_foe_is_dismissed(wasteland):
    spell = models.Spell(name="Flash", mechanic="dose", effect="area", radius=9, radiation="1")
    services.save_spell(spell, wasteland.gm)
    wasteland.post("cast", spell=spell.pk, caster="enemy", dc=1, foe_name="Ghoul", level="core")
    wasteland.do(Wait(2))
    wasteland.post("dismiss")
    assert len(opened_run(wasteland).select("li")) == 2


def test_a_runs_dice_stay_on_the_map_that_the_dashboard_chose(gm):
    table = Table(gm, "wasteland-rads")
    table.add("Ada")
    table.add_map()
    table.place((100, 100))
    table.expose("Ada", "warm", 30)
    page = soup_of(table.client.get(table.url("dashboard")))
    run = table.client.get(page.find("a", string="Show each one")["hx-get"], headers=HTMX)
    assert soup_of(run).select_one("a.die")["hx-get"].startswith(table.tool_url("retype"))
