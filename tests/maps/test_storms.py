"""Storms, as the GM sends them and as the table meets them."""

import json
import random
import re

import pytest
from msgspec import structs

from campaigns.models import random_id
from rules.actions.maps import SaveMap
from rules.actions.time import SetClock, Wait
from rules.space.hazards import MILE
from rules.space.maps import FEET, Map
from rules.space.storms import speed_of
from rules.units.clock import DAY, HOUR, MINUTE, format_rough
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import Phone, Table, filled_in, soup_of, text_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]
MECHANICS = ["ground-zero", "d20-modern-5e", "wasteland-rads"]
STORM = {"level": "mild", "width": "6 mi", "speed": "10 mph", "wind": 90, "when": "in 6 hours"}
REACHED = 7 * HOUR + 36 * MINUTE
PASSED = REACHED + 36 * MINUTE


def add_valley(table):
    table.map = random_id()
    table.do(SaveMap(Map(table.map, "Valley", 30 * MILE, 20 * MILE, MILE, "mi", shared=True)))
    table.place((16 * MILE, 15 * MILE))
    return table


@pytest.fixture
def valley(ground_zero):
    return add_valley(ground_zero)


def send(table, **changes):
    table.post("storm", **STORM | changes)
    return storm_in(table).id


def storm_in(table):
    return next(zone for zone in table.world.zones.values() if zone.spread == "storm")


def edit(table, **changes):
    return table.post("storm", **filled_in(table.open("storm", zone=storm_in(table).id)) | changes)


def test_the_verdict_says_whom_it_reaches_when_and_for_how_long(valley):
    told = valley.preview("storm", **STORM)
    assert "It reaches Behzed and Mira in 7 h 36 min, for 36 min." in told
    assert "It enters the map in 6 h, and is gone in 9 h 36 min." in told
    assert "None of the party is in its path." in valley.preview("storm", **STORM, at="3,3")
    valley.add_zone("Cellar", None, "shelter", centre=(16 * MILE, 15 * MILE), radius=99)
    assert "Sheltered: Behzed and Mira." in valley.preview("storm", **STORM)


@pytest.mark.parametrize(
    ("width", "unit", "shown"),
    [
        (200, "ft", ["70 ft", "10 ft a round", "in 1 minute"]),
        (30 * MILE, "mi", ["10 mi", "10 mph", "in 6 hours"]),
        (400 * FEET["km"], "km", ["100 km", "15 km/h", "in 6 hours"]),
    ],
)
def test_the_form_can_be_sent_as_it_opens_on_a_map_of_any_scale(ground_zero, width, unit, shown):
    table = ground_zero
    table.map = random_id()
    table.do(SaveMap(Map(table.map, "Map", width, width * 0.7, width / 40, unit)))
    table.place((width / 3, width / 9))
    opened = table.open("storm")
    assert "It reaches Behzed and Mira in" in text_of(opened)
    values = filled_in(opened)
    assert [values[name] for name in ("width", "speed", "when")] == shown
    assert "Set up Rad storm" in text_of(table.post("storm", **values))
    assert "Behzed and Mira: reached by Rad storm" in " ".join(table.shown(".timers li"))


@pytest.mark.parametrize(
    ("when", "hours"),
    [
        ("now", 8),
        ("In 90 minutes", 9.5),
        ("2 hours", 10),
        ("6am", 30),
        ("at noon", 12),
        ("Day 3", 48),
    ],
)
def test_a_storm_comes_when_the_gm_says(valley, when, hours):
    valley.do(SetClock(8 * HOUR))
    send(valley, when=when)
    assert storm_in(valley).starts == hours * HOUR


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"when": "soon"}, "“soon” is not a time. Try “in 6 hours”"),
        ({"when": "13pm"}, "With am or pm, the hour is 1 to 12."),
        ({"when": "Day 1"}, "It would have gone by now"),
        ({"width": "3 ft"}, "too narrow for this map"),
        ({"speed": "0"}, "is not a speed above 0"),
        ({"speed": "1 ft a day"}, "over 10 years"),
        ({"at": "5,900"}, "The storm would miss the map."),
    ],
)
def test_a_storm_that_cannot_be_is_refused_with_the_cause(valley, fault, error):
    valley.do(SetClock(DAY))
    assert error in text_of(valley.post("storm", **STORM | fault))
    assert not valley.world.zones


def test_a_storm_is_foretold_stops_a_wait_and_passes(valley):
    send(valley, revealed="level")
    assert valley.shown(".timers li") == [
        "6 h Rad storm: enters Valley",
        "7 h 36 min Behzed and Mira: reached by Rad storm",
        "8 h 12 min Behzed and Mira: clear of Rad storm",
        "9 h 36 min Rad storm: leaves Valley",
    ]
    valley.post("wait", rounds=12 * HOUR)
    assert "Behzed and Mira have been caught in a storm" in valley.dashboard()
    assert valley.campaign.clock == REACHED
    valley.post("continue")
    assert valley["Mira"].day.totals == {"mild": PASSED - REACHED}
    assert "Rad storm Mild has passed" in text_of(valley.open("zones"))
    assert "spent 36 minutes in Rad storm" in valley.recap()


def test_a_storm_is_not_told_as_a_place_that_a_journey_left(valley):
    send(valley, revealed="level", when="now", width="40 mi")
    valley.do(Wait(2 * HOUR))
    valley.walk([(16 * MILE, 15 * MILE), (16 * MILE, 14 * MILE)])
    (journey,) = valley.scene.last_entry.ledger["journeys"]
    assert "Rad storm" not in json.dumps(journey)


def test_those_in_shelter_are_told_only_when_they_can_come_out(valley):
    valley.add_zone("Cellar", None, "shelter", centre=(16 * MILE, 15 * MILE), radius=99)
    send(valley)
    told = " ".join(valley.shown(".timers li"))
    assert "8 h 12 min Behzed and Mira: clear of Rad storm" in told
    assert "reached" not in told
    valley.post("wait", rounds=12 * HOUR)
    assert (valley.campaign.clock, valley["Mira"].day) == (12 * HOUR, None)


@pytest.mark.parametrize("knowing", ["", "counter", "revealed"])
def test_a_hidden_campaign_stops_for_a_storm_only_if_they_could_know(valley, knowing):
    valley.configure(hidden=True)
    if knowing == "counter":
        valley.give_counter("Mira")
    send(valley, revealed="outline" if knowing == "revealed" else "")
    valley.post("wait", rounds=12 * HOUR)
    assert valley.campaign.clock == (REACHED if knowing else 12 * HOUR)


def test_players_see_a_revealed_storm_only_where_it_is_now(valley):
    def spans():
        shapes = Phone(valley, "Behzed").drawing()["shapes"]
        xs = [[x / MILE for x, _ in shape["corners"]] for shape in shapes]
        return [(round(min(one)), round(max(one))) for one in xs]

    send(valley, revealed="level", at="0,3")
    assert spans() == []
    valley.do(Wait(7 * HOUR))
    assert spans() == [(4, 10)]
    edit(valley, revealed="")
    assert spans() == []
    edit(valley, revealed="outline")
    valley.do(Wait(3 * HOUR))
    assert spans() == []


def test_the_slider_follows_even_a_narrow_storm_to_its_end(valley):
    def styles(rounds):
        shown = valley.client.get(valley.url("map-later", valley.map), {"rounds": rounds}).json()
        return ["idle" in shape["style"] for shape in shown["shapes"]]

    send(valley, width="0.1 mi")
    page = soup_of(valley.client.get(valley.url("map", valley.map)))
    stops = json.loads(page.select_one("#drawing")["data-drawing"])["later"]
    during = [stop for stop in stops if stop > 6 * HOUR]
    assert (len(during) > 30, stops[-1]) == (True, storm_in(valley).ends)
    assert [styles(n) for n in (HOUR, during[9], stops[-1])] == [[True], [True, False], []]


def test_an_edit_changes_only_what_was_typed(valley):
    send(valley, wind=77)
    valley.do(Wait(7 * HOUR))
    valley.do(SetClock(0))
    old = storm_in(valley)
    assert "Nothing was changed" in text_of(edit(valley))
    edit(valley, name="The Howler")
    new = storm_in(valley)
    assert (new.name, new.corners, new.starts, new.ends) == (
        "The Howler",
        old.corners,
        -HOUR,
        old.ends,
    )
    edit(valley, when="in 1 hour")
    assert (storm_in(valley).corners, storm_in(valley).ends) == (old.corners, old.ends + 2 * HOUR)
    edit(valley, at="16,3")
    assert speed_of(storm_in(valley)) == pytest.approx(speed_of(old), rel=1e-3)
    assert "reached" not in " ".join(valley.shown(".timers li"))
    assert "form of its own" in text_of(valley.open("zone", zone=old.id))
    valley.post("delete-zone", zone=old.id)
    assert "no longer in this campaign" in text_of(valley.open("storm", zone=old.id))


def test_a_storm_under_way_comes_through_an_archive(valley, outsider):
    send(valley, wind=77)
    valley.post("wait", rounds=DAY)
    valley.post("drop")
    valley.do(SetClock(0))
    (copied,) = scene_of(imported(exported(valley.campaign), outsider)).world.zones.values()
    storm = storm_in(valley)
    assert storm.starts < 0
    assert structs.replace(copied, id=storm.id, map=storm.map) == storm


def test_routes_offers_to_wait_in_a_shelter_until_the_storm_has_gone_by(valley):
    valley.add_zone("Cellar", None, "shelter", centre=(16 * MILE, 15.5 * MILE), radius=300)
    send(valley, level="high", width="16 mi", when="now", speed="20 mph")
    trip = {"who": valley.who(), "path": "16,2"}
    page = soup_of(valley.open("routes", key="k", part="odds", **trip))
    assert page.select("thead th")[-1].text[1:] == "Wait first"
    assert re.match(r"Wait 1 h \d0 min in Cellar: ", page.select_one(".advice").text)
    valley.post("routes", route=page.select("[name=route]")[-1]["value"], **trip)
    assert valley["Mira"].spot.at == pytest.approx((16 * MILE, 2 * MILE))
    assert valley["Mira"].day is None


@pytest.mark.parametrize("width", ["1 mi", "4 mi"])
def test_routes_finds_a_clean_way_past_an_oncoming_storm(valley, width):
    send(valley, level="high", width=width, when="now", speed="5 mph")
    trip = {"who": valley.who(), "path": "2,15"}
    page = soup_of(valley.open("routes", key="k", part="odds", **trip))
    names = [name.text[1:] for name in page.select("thead th")]
    valley.post("routes", route=page.select("[name=route]")[names.index("Clean")]["value"], **trip)
    assert valley["Mira"].spot.at == pytest.approx((2 * MILE, 15 * MILE))
    assert valley["Mira"].day is None
    assert valley.campaign.clock < 4.6 * HOUR


@pytest.mark.parametrize("ruleset", MECHANICS)
@pytest.mark.parametrize("seed", range(4))
def test_what_a_storm_and_a_walk_under_it_foretell_is_what_is_logged(
    gm, monkeypatch, ruleset, seed
):
    def spot():
        return dice.randrange(300, 700), dice.randrange(200, 400)

    def logged():
        while table.world.campaign.until:
            table.post("continue")
        stints = [
            one for entry in table.campaign.entries.all() for one in entry.ledger.get("stints", ())
        ]
        return {
            name: sum(one["rounds"] for one in stints if key in one["who"])
            for name, key in table.ids.items()
        }

    monkeypatch.setattr("secrets.randbelow", lambda sides: sides - 1)
    dice = random.Random(seed)
    table = Table(gm, ruleset)
    table.add_map()
    for name in ("Ada", "Brick", "Cy"):
        table.add(name, con=25, save=50)
        table.place(spot(), name)
    table.add_zone("Hut", None, "shelter", centre=spot(), radius=60)
    level = table.scene.rules.area_level(1).key
    storm = {"level": level, "width": dice.randint(60, 300), "wind": dice.randrange(360)}
    storm |= {"speed": f"{dice.randint(6, 20)} ft a round", "when": "in 2 rounds"}
    told = table.preview("storm", **storm)
    table.post("storm", **storm)
    table.do(Wait(HOUR))
    stays = {name: format_rough(rounds) for name, rounds in logged().items() if rounds}
    foretold = re.findall(r"It reaches (.*?) in .*?, for (.*?)\.", told)
    assert stays == {name: stay for who, stay in foretold for name in re.split(", | and ", who)}
    before = logged()
    edit(table, when="now")
    walk = {"who": table.who("Ada"), "path": " ".join("{},{}".format(*spot()) for _ in range(20))}
    form = table.open("walk", key="preview", **walk).context["form"]
    rehearsed = {name: form.rehearsal.rounds_exposed(key) for name, key in table.ids.items()}
    table.post("walk", **walk)
    assert {name: rounds - before[name] for name, rounds in logged().items()} == rehearsed


@pytest.mark.parametrize("ruleset", MECHANICS)
def test_a_storm_that_they_cannot_know_of_passes_over_them_unseen(twins, ruleset):
    both = twins(ruleset)
    for table in (both.plain, both.secret):
        table.post("edit", character=table.ids["Behzed"], save=30, shown='{"save": "2"}')
        table.add_map()
        table.share_map()
        table.place((100, 100))
    level = both.secret.scene.rules.area_level(1).key
    send(both.secret, level=level, width="600 ft", speed="1 ft a round", when="in 1 minute")
    both.alike()
    for table in (both.plain, both.secret):
        table.post("wait", rounds=20 * MINUTE)
    assert both.secret.scene.around.levels(both.secret["Behzed"]) == {level}
    both.alike()
    for table in (both.plain, both.secret):
        table.post("walk", who=table.who("Behzed"), path="400,120")
        table.post("wait", rounds=3 * HOUR)
    assert both.secret["Behzed"].totals or both.secret["Behzed"].dose
    both.alike()
