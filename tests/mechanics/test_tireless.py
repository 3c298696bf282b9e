"""A creature that is immune to exhaustion is hurt by radiation, but makes no save against it."""

import pytest

from campaigns import models
from rules.actions.correction import Correct
from rules.actions.health import Hit
from rules.actions.time import Group, Spend, Wait
from rules.engine.events import Save
from rules.units.clock import DAY, HOUR
from tests.archives import exported, imported
from tests.played import undo_and_redo_all
from tests.table import Phone, filled_in, soup_of, text_of, values_of

pytestmark = pytest.mark.usefixtures("middling_dice")
SEVERE = "severely-irradiated"


@pytest.fixture
def table(fifth, outsider):
    fifth.add("Rattle", con=15, save=-5, tireless=True, player=outsider)
    return fifth


def saves(table):
    return table.campaign.entries.filter(events__kind=Save.kind).count()


def edit(table, name, **changes):
    form = filled_in(table.open("edit", character=table.ids[name]))
    return table.post("edit", **form | {"character": table.ids[name]} | changes)


@pytest.mark.slow
def test_a_stay_is_recorded_and_calls_for_no_save(table):
    table.configure(dice="players")
    table.expose("Rattle", SEVERE, HOUR)
    rattle = table["Rattle"]
    assert (saves(table), rattle.exhaustion, rattle.totals) == (0, 0, {SEVERE: HOUR})
    assert not table.scene.owed
    assert "No save: immune to exhaustion" in table.dashboard()
    assert "Today’s exposure calls for no save" in Phone(table, "Rattle").text()
    assert [span for _, span in table.badge("Rattle")["record"].total.times] == ["1 h"]


def test_a_hit_costs_hit_points_and_no_save(table):
    table.do(Hit(table.who("Rattle"), "60"))
    assert (saves(table), table["Rattle"].hp_lost, table["Rattle"].exhaustion) == (0, 60, 0)
    assert "60 radiation damage, with no save: immune to exhaustion" in table.dashboard()


def test_nothing_foretells_a_save_while_they_stand_in_radiation(table):
    table.add_map()
    table.add_zone("Pit", SEVERE, centre=(100, 100), radius=50)
    table.place((100, 100), "Rattle")
    table.do(Wait(5))
    page = table.dashboard()
    assert "Immune to exhaustion" in page
    assert "worse in" not in page
    assert "get clear" not in page
    assert "Save now" not in page


def test_previews_and_odds_promise_no_save(table):
    stay = {"who": table.who("Rattle"), "level": SEVERE, "time": "1 hour"}
    preview = table.preview("expose", **stay)
    assert "No save: immune to exhaustion" in preview
    assert "DC" not in preview
    assert "fail" not in table.odds("expose", **stay)
    hit = {"who": table.who("Rattle"), "damage": "20d6"}
    assert "takes 20 to 120 → no save: immune to exhaustion" in table.preview("hit", **hit)
    assert "fail" not in table.odds("hit", **hit)
    limit = table.odds("limit", who=table.who("Rattle"), level=SEVERE, of="fail", risk=0)
    assert "Rattle no limit: immune to exhaustion" in limit


def test_the_verdict_is_for_whoever_must_save(table):
    preview = table.preview("expose", who=table.who("Ada", "Rattle"), level=SEVERE, time="1 hour")
    assert "for Ada" in preview


def test_a_route_costs_them_nothing(table):
    table.add_map()
    table.add_zone("Pit", SEVERE, centre=(500, 300), radius=200)
    text = table.odds("routes", who=table.who("Rattle"), path="0,300 1000,300")
    assert text.count("0% die0% fail0.0 levels") >= 2
    assert "There are no saves for Rattle: immune to exhaustion." in text


def test_levels_that_they_had_stay_until_they_are_removed(fifth, outsider):
    fifth.do(Correct(fifth.ids["Ada"], numbers={"from_radiation": 5}))
    assert "immune to exhaustion no to yes" in text_of(edit(fifth, "Ada", tireless="on"))
    fifth.expose("Ada", SEVERE, DAY)
    assert (fifth["Ada"].exhaustion, fifth["Ada"].dead) == (5, False)
    fifth.do(Spend((Group(fifth.who("Ada"), 8 * HOUR, rest="night"),)))
    assert fifth["Ada"].exhaustion == 4
    undo_and_redo_all(imported(exported(fifth.campaign), outsider))


def test_a_correction_gives_them_no_levels(table):
    key = table.ids["Rattle"]
    form = filled_in(table.open("correct", character=key)) | {"character": key}
    answer = table.post("correct", **form | {"other_exhaustion": 6})
    assert "Rattle is immune to exhaustion, and gains no levels." in text_of(answer)
    assert table["Rattle"].exhaustion == 0


def test_a_crowd_a_monster_and_a_quick_foe_can_be_immune(fifth):
    fifth.post("add", name="Skeleton", con=15, save=2, count=3, tireless="on")
    monster = {"name": "Golem", "aura": "heavily-radioactive", "tireless": "on"}
    assert "will harm it" not in fifth.preview("monster", **monster)
    fifth.post("monster", **monster)
    foe = {"foe_name": "Husk", "foe_ac": 1, "foe_tireless": "on"}
    fifth.cast("rutherfords-withering-beam", "Ada", attack=5, **foe)
    tireless = [one for one in fifth.world.everyone if one.is_tireless]
    assert [one.name[:4] for one in tireless] == ["Skel"] * 3 + ["Gole", "Husk"]
    assert tireless[-1].hp_lost > 0
    assert saves(fifth) == 0


def test_a_player_can_ask_to_be_immune(fifth):
    phone = Phone(fifth, "Steven")
    sent = values_of(soup_of(phone.get("numbers/")).select_one("#numbers"))
    assert sent["own-tireless"] == ""
    phone.client.post(f"{phone.url}numbers/", sent | {"own-tireless": "yes"})
    assert "immune to exhaustion no to yes" in fifth.dashboard()
    assert not fifth["Steven"].is_tireless


def test_a_player_in_the_dark_is_not_told(table):
    assert "Radiation calls for no save." in Phone(table, "Rattle").text()
    table.configure(hidden=True)
    table.expose("Rattle", SEVERE, HOUR)
    assert "mmune" not in Phone(table, "Rattle").text()


def test_other_rules_do_not_offer_it(ground_zero):
    spell = models.Spell.objects.get(built_in="rutherfords-withering-beam")
    for tool in ("add", "monster", "cast"):
        assert "exhaustion" not in text_of(ground_zero.open(tool, spell=spell.pk))
