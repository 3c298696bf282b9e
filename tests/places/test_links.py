import pytest

from campaigns import models
from rules.actions.correction import Correct
from rules.actions.maps import DeleteMap, Put, SaveMap
from rules.actions.places import DeletePlace
from rules.actions.roster import SetPresence
from rules.actions.time import Enter, SetClock, Wait
from rules.errors import RuleError
from rules.space.maps import Map, Spot
from rules.units.clock import DAY, HOUR
from tests.archives import exported, imported
from tests.places.linked import add_cellar, irradiate, party_on, poll, relink, take
from tests.table import HTMX, Phone, Table, filled_in, question_in, soup_of, text_of

pytestmark = pytest.mark.slow


@pytest.fixture
def stairs(ground_zero):
    return add_cellar(ground_zero, shared_on_arrival=True)


@pytest.fixture
def road(ground_zero):
    return add_cellar(ground_zero, 2 * DAY + HOUR, shared_on_arrival=True)


@pytest.fixture
def on_the_way(road, middling_dice):
    """Time has stopped after 3 hours, as Behzed fell sick."""
    road.sicken("Behzed", "mild", after=3 * HOUR)
    road.started = road.scene.clock
    take(road)
    assert road.scene.clock == road.started + 3 * HOUR
    return road


def maps_of(table):
    return {character.map for character in table.world.party}


def shown_on(response):
    return soup_of(response).select_one("#board")["data-url"]


def test_one_tap_moves_the_ticked_and_the_page_follows_there_and_back(stairs):
    answer = take(stairs)
    assert {one.spot for one in stairs.world.party} == {Spot(stairs.cellar, (20, 20))}
    assert stairs.world.places[stairs.foot].visited
    assert shown_on(answer) == stairs.url("map", stairs.cellar)
    assert "Go from Stairs to Landing (Cellar)" in text_of(answer)
    shown = party_on(stairs, stairs.cellar)
    sent = {"key": "k", "entry": stairs.scene.last_entry.pk, "party_on": shown}
    answer = stairs.client.post(stairs.url("map-tool", stairs.cellar, "undo"), sent, headers=HTMX)
    assert shown_on(answer) == stairs.url("map", stairs.map)
    assert not stairs.world.maps[stairs.cellar].shared


def test_another_tab_follows_only_once_its_map_has_none_of_the_living(stairs):
    stairs.add("Tam")
    stairs.place((500, 300), "Tam")
    stairs.do(Correct(stairs.ids["Tam"], dead=True))
    shown = party_on(stairs)
    take(stairs, "Mira")
    assert "HX-Redirect" not in poll(stairs, stairs.map, shown)
    shown = party_on(stairs)
    take(stairs, "Behzed")
    assert poll(stairs, stairs.map, shown)["HX-Redirect"] == stairs.url("map", stairs.cellar)
    assert "HX-Redirect" not in poll(stairs, stairs.map, party_on(stairs))
    assert stairs["Tam"].map == stairs.map


def test_a_tab_that_prepares_another_map_stays_there(stairs):
    attic = models.random_id()
    stairs.do(SaveMap(Map(attic, "Attic", 100, 100, 5)))
    shown = party_on(stairs, attic)
    take(stairs)
    assert "HX-Redirect" not in poll(stairs, attic, shown)
    assert "HX-Redirect" not in poll(stairs, attic, "x:y :: ²:² z:99999999999")


def test_the_screen_follows_the_players_and_not_a_crowd_that_stays(stairs):
    stairs.do(Put(stairs.add_crowd("Settler", 5), Spot(stairs.map, (500, 300))))
    take(stairs, "Behzed", "Mira")
    assert "Ashfall · Cellar" in text_of(stairs.client.get(stairs.screen_url()))


def test_a_phone_follows_its_character_from_a_map_that_it_chose(stairs):
    phone = Phone(stairs, "Behzed")
    page = soup_of(phone.get("map/", map=stairs.map))
    view = {box["name"]: box["value"] for box in page.select("#view input")}
    take(stairs, "Mira")
    assert soup_of(phone.get("map/poll/", **view)).h1.text == "Field"
    take(stairs, "Behzed")
    assert soup_of(phone.get("map/poll/", **view)).h1.text == "Cellar"
    assert soup_of(phone.get("map/", map=stairs.map)).h1.text == "Field"


def test_those_who_are_elsewhere_are_asked_about(stairs):
    stairs.place((100, 300))
    assert question_in(take(stairs)) == (
        "Behzed and Mira are 400 ft from Stairs. Whoever is ticked goes."
    )
    stairs.do(Put(stairs.who("Mira"), None))
    stairs.do(Put(stairs.who("Behzed"), Spot(stairs.cellar, (90, 90))))
    asked = take(stairs)
    assert question_in(asked) == (
        "Behzed is on the map “Cellar”, but Stairs is on “Field”. Mira is not on any map."
        " Whoever is ticked goes."
    )
    assert stairs["Mira"].spot is None
    stairs.go_on(asked)
    assert maps_of(stairs) == {stairs.cellar}


def test_with_nobody_ticked_or_no_link_nothing_happens(stairs):
    assert "Choose at least one" in text_of(stairs.tap("take-link", place=stairs.top, ticks=""))
    relink(stairs, stairs.top, None)
    assert "Stairs no longer leads anywhere." in text_of(take(stairs))
    assert maps_of(stairs) == {stairs.map}


def test_without_javascript_it_offers_to_take_those_who_are_there(stairs):
    stairs.place((100, 300), "Mira")
    sent = {"key": "k", "heard": "", "party_on": party_on(stairs)}
    asked = stairs.client.post(f"{stairs.tool_url('take-link')}?place={stairs.top}", sent)
    assert question_in(asked) == "This takes Behzed."
    form = soup_of(asked).select_one("#question")
    sent = {box["name"]: box["value"] for box in form.select("input")}
    assert stairs.client.post(form["action"], sent).url == stairs.url("map", stairs.cellar)
    assert (stairs["Behzed"].map, stairs["Mira"].map) == (stairs.cellar, stairs.map)


def test_without_javascript_it_offers_the_whole_party_if_nobody_is_there(stairs):
    stairs.place((100, 300))
    assert question_in(stairs.tap("take-link", place=stairs.top)) == (
        "This takes Behzed and Mira. Behzed and Mira are 400 ft from Stairs."
    )


@pytest.mark.parametrize("goal", [(500, 300), (900, 300)])
def test_a_walk_that_stopped_at_the_place_ends_there_unasked(stairs, goal):
    stairs.undo()
    stairs.place((100, 300))
    stairs.walk([goal])
    assert stairs.world.campaign.left
    assert not question_in(take(stairs))
    assert (maps_of(stairs), stairs.world.campaign.left) == ({stairs.cellar}, 0)


@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "wasteland-rads"])
def test_neither_map_exposes_those_on_the_way(gm, ruleset):
    table = Table(gm, ruleset)
    table.add("Ada")
    add_cellar(table, 5 * HOUR)
    irradiate(table, table.top)
    irradiate(table, table.foot)
    started = table.scene.clock
    answer = take(table)
    assert (table.scene.clock, maps_of(table)) == (started + 5 * HOUR, {table.cellar})
    assert not table.scene.last_entry.ledger.get("stints")
    assert table.scene.around.levels(table["Ada"])
    assert "The phones do not show Cellar" in text_of(answer)


def test_those_who_would_be_left_in_radiation_are_asked_about(road):
    irradiate(road, road.top)
    assert "Mira would be left in radiation" in question_in(take(road, "Behzed"))


def test_those_who_would_travel_in_radiation_are_asked_about(road):
    road.do(Enter(road.who("Mira"), "low"))
    assert "Mira would travel in radiation" in question_in(take(road))


def test_a_stop_on_the_way_is_told_truly_and_continue_arrives(on_the_way):
    table = on_the_way
    assert maps_of(table) == {None}
    assert "Behzed and Mira: journey ends" in " ".join(table.shown("#coming-up li"))
    assert "arrives in 1 day 22 h" in table.shown("#party .now")[1]
    phone = Phone(table, "Behzed")
    assert "On a journey, 1 day 22 h to go" in phone.text()
    assert "Behzed is on a journey, with 1 day 22 h to go." in phone.text("map/")
    assert "Behzed and Mira are on a journey" in text_of(table.client.get(table.screen_url()))
    assert not any(name in phone.text() + phone.text("map/") for name in ("Cellar", "Landing"))
    assert "already on the way to Landing" in text_of(take(table))
    while table.world.campaign.left:
        table.post("continue")
    assert (table.scene.clock, maps_of(table)) == (table.started + 2 * DAY + HOUR, {table.cellar})
    assert table.world.maps[table.cellar].shared


def test_ending_it_on_the_way_takes_them_back(on_the_way):
    asked = on_the_way.tap("drop")
    assert "Behzed and Mira would be back at Stairs" in question_in(asked)
    on_the_way.go_on(asked)
    assert (maps_of(on_the_way), on_the_way.world.campaign.left) == ({on_the_way.map}, 0)
    assert not any(one.crossing or one.rest for one in on_the_way.world.party)


def test_something_else_on_the_way_takes_only_its_own_time(on_the_way):
    left = on_the_way.world.campaign.left
    on_the_way.expose("Mira", "low", 10)
    assert on_the_way.world.campaign.left == left - 10
    on_the_way.do(SetClock(9 * DAY))
    assert on_the_way["Mira"].crossing.ends == 9 * DAY + left - 10


def test_the_dead_and_the_absent_arrive_with_the_rest(on_the_way):
    on_the_way.do(Correct(on_the_way.ids["Behzed"], dead=True))
    on_the_way.do(SetPresence(on_the_way.ids["Mira"], "absent"))
    on_the_way.post("continue")
    assert maps_of(on_the_way) == {on_the_way.cellar}
    assert not on_the_way.world.maps[on_the_way.cellar].shared


def test_placing_or_walking_their_tokens_ends_the_journey(on_the_way):
    on_the_way.place((10, 10), "Mira")
    assert not on_the_way["Mira"].crossing
    assert on_the_way.world.campaign.left
    on_the_way.post("walk", who=on_the_way.who("Behzed"), path="10,10 40,10")
    assert (on_the_way["Behzed"].crossing, on_the_way.world.campaign.left) == (None, 0)


def test_neither_end_can_be_deleted_under_them(on_the_way):
    for action in (DeleteMap(on_the_way.cellar, "Cellar"), DeletePlace(on_the_way.top, "Stairs")):
        with pytest.raises(RuleError, match="Behzed is on the way from Stairs to Landing"):
            on_the_way.do(action)


def test_dice_can_be_owed_on_the_way(road):
    road.sicken("Behzed", "mild", after=1)
    road.post("wait", rounds=1)
    road.configure(dice="gm")
    take(road)
    assert road.scene.owed
    assert maps_of(road) == {None}
    while road.scene.owed:
        road.answer("Behzed", 20)
    assert maps_of(road) == {road.cellar}
    road.undo()
    assert maps_of(road) == {road.map}


def test_a_journey_outlasts_an_archive(on_the_way, outsider):
    copy = Table.__new__(Table)
    copy.id = imported(exported(on_the_way.campaign), outsider).pk
    world = copy.world
    assert {world.places[one.crossing.target].name for one in world.party} == {"Landing"}


def test_sharing_a_map_waits_for_a_player_character(ground_zero):
    table = ground_zero
    table.add("Doc", gms_own=True)
    table.add_map()
    answer = table.post("map", **filled_in(table.open("map")), shared="on")
    assert "Players will see it when one of the party first stands on it." in text_of(answer)
    table.place((10, 10), "Doc")
    table.post("map", **filled_in(table.open("map")) | {"name": "Moor"})
    assert not table.world.maps[table.map].shared
    table.post("walk", who=table.who("Mira"), path="10,10 40,10")
    assert table.world.maps[table.map].shared
    table.post("map", **filled_in(table.open("map")) | {"shared": ""})
    table.place((10, 10))
    assert not table.world.maps[table.map].shared


def test_a_waiting_map_can_be_shown_now(ground_zero):
    ground_zero.add_map()
    ground_zero.post("share-map", map=ground_zero.map)
    assert ground_zero.world.maps[ground_zero.map].shared_on_arrival
    ground_zero.post("map", **filled_in(ground_zero.open("map")), now="on")
    assert "Field" in Phone(ground_zero, "Behzed").text("map/")


@pytest.mark.parametrize("hidden", [True, False])
def test_nothing_of_a_waiting_map_reaches_a_player(twins, hidden, middling_dice):
    pair = twins("ground-zero", hidden=hidden)
    add_cellar(pair.plain, DAY)
    add_cellar(pair.secret, DAY, "Vault", shared_on_arrival=True)
    models.Map.objects.filter(pk=pair.secret.cellar).update(picture="vault.webp", aspect=0.5)
    pair.alike()
    for table in (pair.plain, pair.secret):
        table.sicken("Behzed", "mild", after=3 * HOUR)
        take(table)
        assert table["Behzed"].crossing
    pair.alike()
    phone = Phone(pair.secret, "Behzed")
    assert pair.secret.cellar not in phone.get("map/").text + phone.get().text
    assert "Vault" not in phone.text("map/", map=pair.secret.cellar)
    pair.secret.post("continue")
    assert "Vault" in phone.text("map/")


@pytest.mark.parametrize("mode", ["wall", "door", "window"])
def test_the_walls_tool_keeps_what_it_draws(ground_zero, mode):
    ground_zero.add_map()
    answer = ground_zero.post("walls", mode=mode, path="0,0 50,0", name="Hatch")
    after = filled_in(answer)
    assert (after["mode"], after["path"], after["name"]) == (mode, "", "")
    assert ("Tap its two ends" in soup_of(answer).select_one(".verdict").text) == (mode != "wall")
    sent = {"key": "k", "mode": mode, "path": "0,100 50,100"}
    plain = ground_zero.client.post(ground_zero.tool_url("walls"), sent, follow=True)
    assert filled_in(plain)["mode"] == mode


def edit(table, place_id, **typed):
    sent = filled_in(table.open("pin", place=place_id)) | typed
    return table.post("pin", **sent)


def links_of(table):
    places = table.world.places
    linked = (place for place in places.values() if place.link)
    return {place.name: (places[place.link.target].name, place.link.rounds) for place in linked}


def test_the_form_makes_changes_and_takes_away_the_way_back(stairs):
    edit(stairs, stairs.top, link_time="2 hours")
    assert links_of(stairs) == {"Stairs": ("Landing", 2 * HOUR), "Landing": ("Stairs", 2 * HOUR)}
    edit(stairs, stairs.top, one_way="on", link_time="")
    edit(stairs, stairs.top, notes="Slippery")
    assert links_of(stairs) == {"Stairs": ("Landing", 0)}
    edit(stairs, stairs.top, one_way="")
    assert links_of(stairs) == {"Stairs": ("Landing", 0), "Landing": ("Stairs", 0)}
    edit(stairs, stairs.top, link="")
    assert links_of(stairs) == {}
    stairs.post("pin", name="Hatch", at="10,10", reach="5", link=stairs.foot)
    assert links_of(stairs) == {"Hatch": ("Landing", 0), "Landing": ("Hatch", 0)}


def test_a_place_that_leads_somewhere_keeps_its_own_way(stairs):
    stairs.post("pin", name="Chute", at="10,10", reach="5", link=stairs.foot, link_time="1")
    assert links_of(stairs)["Chute"] == ("Landing", 10)
    assert links_of(stairs)["Landing"] == ("Stairs", 0)


def test_a_bad_time_or_target_is_refused(stairs):
    before = stairs.world
    assert "is not a length of time" in text_of(edit(stairs, stairs.top, link_time="ages"))
    assert "no longer on offer" in text_of(edit(stairs, stairs.top, link=stairs.top))
    assert stairs.world == before


def test_the_card_says_that_the_phones_will_not_show_a_hidden_map(ground_zero):
    table = add_cellar(ground_zero)
    assert "The phones will not show that map." in text_of(table.open("at-place", place=table.top))
    table.press("Share it")
    assert table.world.maps[table.cellar].shared_on_arrival
    assert "The phones will not" not in text_of(table.open("at-place", place=table.top))


def test_a_roll_call_on_the_way_asks_for_no_save_at_the_other_end(ground_zero, middling_dice):
    table = add_cellar(ground_zero, 30 * HOUR)
    irradiate(table, table.foot, ends=table.scene.clock + 31 * HOUR)
    table.sicken("Mira", "mild", after=3 * HOUR)
    take(table)
    table.configure(dice="players")
    table.do(Wait(3 * DAY))
    assert [ask.who for ask in table.scene.owed] == [table.ids["Mira"]]
