"""Paces, slow ground, routes and the odds of those who do not walk."""

import json

import pytest

from rules.actions.correction import Correct
from rules.actions.maps import RevealZone
from rules.actions.time import Group, Spend
from rules.space.maps import March
from rules.units.clock import DAY, HOUR
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.table import filled_in, question_in, soup_of, text_of

MILE = 5280


@pytest.fixture
def table(fifth):
    fifth.add_map()
    fifth.place((0, 100))
    return fifth


def walk(table, feet, **data):
    return table.post("walk", who=table.who(), path=f"{feet},100", **data)


@pytest.mark.parametrize(("pace", "miles"), [(2, 18), (3, 24), (4, 30)])
def test_a_pace_covers_the_srds_miles_in_eight_hours_a_day(table, pace, miles):
    walk(table, 2 * miles * MILE, pace=pace)
    assert table.campaign.clock == DAY + 8 * HOUR


def test_a_pace_slows_with_the_walker_who_has_lost_most_speed(table):
    table.do(Correct(table.ids["Ada"], numbers={"other_exhaustion": 2}))
    walk(table, 36 * MILE, pace=3, hours=24)
    assert table.campaign.clock == DAY


def test_dropping_the_slowest_walker_speeds_the_rest_up(table):
    table.add("Tam", speed=10)
    table.place((0, 100))
    walk(table, 300)
    form = filled_in(table.open("regroup", entry=table.scene.last_entry.pk))
    table.post("regroup", **form | {"group-0": table.who("Steven", "Ada")})
    assert table.campaign.clock == 10


@pytest.mark.parametrize(("timing", "rounds"), [({"starts": 5}, 35), ({"ends": 10}, 25)])
def test_slow_ground_is_judged_when_they_are_on_it(table, timing, rounds):
    table.add_zone("Bog", None, "slow", centre=(300, 100), radius=400, **timing)
    walk(table, 600)
    assert table.campaign.clock == rounds


def test_slow_ground_switched_during_a_stop_changes_the_rest_of_the_walk(table):
    bog = table.add_zone("Bog", None, "slow", centre=(300, 100), radius=400)
    walk(table, 600, hold="on")
    table.post("wait", rounds=10)
    table.post("switch", zone=bog)
    table.post("continue")
    assert (table.campaign.clock, table["Ada"].spot.at) == (25, (600, 100))


def test_a_route_warns_of_whom_it_would_place_and_the_journal_says_so(table):
    table.place((600, 100), "Ada")
    goal = {"who": table.who(), "path": "0,400"}
    warning = "Ada will first be placed at the start, 600 ft away."
    assert warning in table.preview("routes", **goal)
    from_tap = goal | {"path": "0,500 0,400", "from_tap": "on"}
    assert "Steven will first be placed" in table.preview("routes", **from_tap)
    asked = table.tap("routes", route="0,100 0,400", **goal)
    assert question_in(asked) == warning
    assert "Ada placed at the start of the walk, 600 ft away" in text_of(table.go_on(asked))


def test_a_route_warns_of_camping_in_a_zone(table):
    table.add_zone("Waste", "lightly-irradiated", centre=(0, 0), radius=99 * MILE)
    odds = table.odds("routes", who=table.who(), path=f"{30 * MILE},100", pace=3)
    assert "They would camp in Waste." in odds


def test_a_token_or_a_path_off_the_map_warns(table):
    assert "off the edge" in question_in(table.tap("drag", who=table.who(), at="-40,100"))
    assert "off the edge" in table.preview("walk", who=table.who(), path="1200,100")
    assert "off the edge" not in table.preview("walk", who=table.who(), path="1000,100")


def test_a_preview_gives_every_level_and_its_rounds(ground_zero):
    ground_zero.add_map()
    ground_zero.place((0, 100))
    for level, left, right in (("moderate", 35, 385), ("high", 605, 865)):
        corners = ((left, 0), (right, 0), (right, 200), (left, 200))
        ground_zero.add_zone(level, level, corners=corners)
    text = ground_zero.preview("walk", who=ground_zero.who(), path="990,100")
    assert "12 rounds Moderate, 9 rounds High" in text


def test_odds_are_given_for_bystanders_and_held_groups(table):
    table.add("Brick")
    table.place((300, 110), "Ada")
    table.place((0, 500), "Brick")
    table.add_zone("Idol", "severely-radioactive", "source", carrier=table.ids["Steven"], radius=60)
    table.add_zone("Pit", "severely-irradiated", centre=(300, 500), radius=99)
    march = March(table.map, ((0, 500), (600, 500)), 30)
    table.do(Spend((Group(table.who("Brick"), march=march),), hold=True))
    for tool in ("walk", "routes"):
        odds = table.odds(tool, who=table.who("Steven"), path="600,100")
        assert ("Ada" in odds, "Brick" in odds) == (True, True)


def test_the_longest_stay_counts_all_that_reaches_them(ground_zero):
    def limit():
        stay = {"who": ground_zero.who("Mira"), "level": "moderate"}
        return ground_zero.odds("limit", of="death", risk=5, **stay)

    assert "Mira 1 hour" in limit()
    ground_zero.add_zone("Rod", "severe", "source", carrier=ground_zero.ids["Mira"], starts=30)
    assert "Mira 3 minutes" in limit()


def test_only_revealed_zones_shows_exactly_the_players_map(table, sign_in, player):
    table.share_map()
    level, where = "heavily-irradiated", {"centre": (300, 100), "radius": 200}
    table.add_zone("Secret", level, **where)
    table.do(RevealZone(table.add_zone("Later", level, starts=5, **where), "", "level"))
    table.do(RevealZone(table.add_zone("Dim", level, centre=(900, 500), radius=9), "", "outline"))
    asked = {"who": table.who(), "path": "600,100", "revealed_only": "on"}
    preview = soup_of(table.open("routes", key="k", **asked)).select_one(".preview")
    theirs = sign_in(player).get(table.sheet_url("Steven") + "map/").context["drawing"]
    assert json.loads(preview["data-drawing"])["shapes"] == json.loads(theirs)["shapes"]
    odds = table.open("routes", key="k", part="odds", **asked).context["odds"]
    assert [route.name for route in odds["comparison"].columns] == ["Fastest, clean"]


def test_giving_a_polygon_a_carrier_does_not_drop_its_shape(table):
    corners = ((0, 0), (90, 0), (0, 90))
    key = table.add_zone("Spill", "lightly-irradiated", corners=corners)
    form = filled_in(table.open("zone", zone=key)) | {"carrier": table.ids["Ada"]}
    assert "Give it a radius" in text_of(table.post("zone", **form))
    assert "outline gives way" in question_in(table.post("zone", **form | {"radius": "10 yd"}))
    assert table.world.zones[key].corners == corners


def test_adding_a_slow_walker_warns_of_the_camp_that_it_brings(table):
    table.add("Tam", speed=5)
    table.place((0, 100))
    table.add_zone("Waste", "lightly-irradiated", centre=(24_000, 100), radius=99)
    table.post("walk", who=table.who("Ada"), path="30000,100")
    form = filled_in(table.open("regroup", entry=table.scene.last_entry.pk))
    asked = table.post("regroup", **form | {"group-0": table.who("Ada", "Tam")})
    assert question_in(asked) == "They would camp in Waste."


def test_a_zone_is_revealed_and_a_map_shared_while_a_walk_waits_on_dice(table, outsider):
    pit = table.add_zone("Pit", "heavily-irradiated", centre=(300, 100), radius=99)
    table.configure(dice="gm")
    walk(table, 600)
    table.answer("Ada", 17)
    form = filled_in(table.open("zone", zone=pit)) | {"revealed": "level"}
    assert table.post("zone", **form).status_code == 200
    table.share_map()
    assert scene_of(imported(exported(table.campaign), outsider)).owed
    assert "rolled 17" in text_of(table.answer("Steven", 19))
    assert (table.world.zones[pit].revealed, table.world.maps[table.map].shared) == ("level", True)
    undo_and_redo_all(table.campaign)


def test_a_metric_map_offers_km_an_hour_and_a_vehicle_goes_at_its_typed_speed(ground_zero):
    ground_zero.add_map()
    ground_zero.post("map", name="Region", across=100, down=60, square="1 km")
    assert "Normal, 4.8 km/h" in text_of(ground_zero.open("walk"))
    ground_zero.place((0, 0))
    ground_zero.post("walk", who=ground_zero.who(), path="90,0", speed="60 km/h")
    assert ground_zero.campaign.clock == pytest.approx(1.5 * HOUR, abs=1)
