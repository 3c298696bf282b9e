"""Routes by what the players know are the same in two campaigns that differ only in secrets."""

import pytest
from msgspec import structs

from rules.actions.correction import Correct
from rules.actions.health import TakeIn
from rules.actions.maps import SaveZones
from rules.actions.walls import EditWalls, SetDoor, ShowWalls
from rules.space.hazards import fading_from
from rules.space.walls import Door
from tests.table import Phone, Table, question_in, soup_of, text_of
from tests.tiers import first_quick
from tests.twins import RANDOM

RULESETS = ["ground-zero", "d20-modern-5e", "wasteland-rads"]
WALL = ((500, 100), (500, 500))


def field(gm, player, ruleset="ground-zero", *, hidden=False):
    """A shared map, with a pit on the way whose level the players have been told."""
    table = Table(gm, ruleset)
    table.add("Behzed", con=14, save=2, player=player)
    table.configure(hidden=hidden)
    table.add_map()
    table.share_map()
    table.place((10, 300))
    table.add_zone("Pit", level(table, 2), centre=(800, 300), radius=60, revealed="level")
    return table


def level(table, strength):
    return table.scene.rules.area_level(strength).key


def asked(table, **more):
    return {"who": table.who(), "path": "990,300", "revealed_only": "on"} | more


def answer(table, **more):
    return table.open("routes", key="k", part="odds", **asked(table, **more))


def names(table):
    return [name.text[1:] for name in soup_of(answer(table)).select("thead th")]


def edit(table, key, **fields):
    table.do(SaveZones((structs.replace(table.world.zones[key], **fields),)))


def an_outlines_level(table, secret):
    key = table.add_zone("Dim", level(table, 1), centre=(400, 300), radius=90, revealed="outline")
    if secret:
        edit(table, key, name="Core", level=level(table, 4), spread="crater")


def an_outlines_kind(table, secret):
    corners = (300, 200), (400, 200), (400, 400), (300, 400)
    for kind, down in (("wall", 0), ("slow", -190), ("shelter", 190)):
        moved = tuple((x, y + down) for x, y in corners)
        what = (None, kind) if secret else (level(table, 3), "area")
        table.add_zone("Dim", *what, corners=moved, revealed="outline")


def unrevealed_zones(table, secret):
    if secret:
        table.add_zone("Mire", None, "slow", centre=(200, 300), radius=90)
        table.add_zone("Cliff", None, "wall", centre=(990, 300), radius=9)
        table.add_zone("Core", level(table, 4), centre=(500, 300), radius=90)


def unshown_walls(table, secret):
    table.add_zone("Rod", level(table, 3), "source", centre=(490, 300), radius=99, revealed="level")
    if secret:
        table.do(EditWalls(table.map, (WALL,)))


def a_lock(table, secret):
    table.do(EditWalls(table.map, doors=(Door("Hatch", WALL),)))
    table.do(ShowWalls(table.map, "Field", shown=True))
    if secret:
        table.do(SetDoor(table.map, "Hatch", "locked"))


def what_a_zone_will_do(table, secret):
    band = (300, -9), (400, -9), (400, 609), (300, 609)
    key = table.add_zone("Dust", level(table, 4), corners=band, revealed="level")
    if secret:
        edit(table, key, ends=5000, fades=fading_from(0))
        table.add_zone("Rain", level(table, 4), corners=band, revealed="level", starts=3)


def where_a_plume_will_go(table, secret):
    plume = {"corners": ((500, 0), (500, 600)), "spread": "plume", "starts": 0}
    table.add_zone("Plume", level(table, 4), drift=9 if secret else 900, revealed="level", **plume)


def a_monster(table, secret):
    if secret:
        table.post("monster", name="Ghoul", at="800,300", con=10, save=0, count=1)
        assert any(character.foe for character in table.world.everyone)


def an_npcs_numbers(table, secret):
    table.add("Guide", con=6 if secret else 16, save=0 if secret else 9, gms_own=True)
    table.add_zone("Core", level(table, 4), centre=(400, 300), radius=90, revealed="level")
    table.place((10, 300))


def what_is_not_felt(table, secret):
    if secret:
        table.do(TakeIn(table.who(), "Dust", "inhaled", level(table, 3), 600))
        table.add_zone("Rod", level(table, 3), "source", carrier=table.ids["Behzed"], radius=5)
        if table.scene.rules.mechanic == "disease":
            table.sicken("Behzed", "severe", after=9000)
        if table.scene.rules.mechanic == "dose":
            table.do(Correct(table.ids["Behzed"], numbers={"dose": 150}))


SECRETS = [
    an_outlines_level,
    an_outlines_kind,
    unrevealed_zones,
    unshown_walls,
    a_lock,
    what_a_zone_will_do,
    where_a_plume_will_go,
    a_monster,
    an_npcs_numbers,
]
CASES = [(prepare, hidden) for prepare in SECRETS for hidden in (False, True)]


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
@pytest.mark.parametrize(("prepare", "hidden"), first_quick([*CASES, (what_is_not_felt, True)]))
def test_twins_get_the_same_routes(gm, player, ruleset, prepare, hidden):
    def seen(secret):
        table = field(gm, player, ruleset, hidden=hidden)
        prepare(table, secret)
        phone = Phone(table, "Behzed")
        routes = answer(table, path="500,310 990,300").text
        assert "Walk route A" in routes
        return (phone.drawing(), phone.text()), RANDOM.sub("", routes)

    (plain_phone, plain_routes), (secret_phone, secret_routes) = seen(False), seen(True)
    assert plain_phone == secret_phone
    assert plain_routes == secret_routes


def test_a_hidden_campaign_gives_exposure_and_no_odds(gm, player):
    text = text_of(answer(field(gm, player, hidden=True)))
    assert "5 rounds Low" in text
    assert "There are no odds, since the players cannot see the rules’ tables." in text
    assert "%" not in text


def test_an_outline_is_gone_round_and_its_guessed_level_is_named(gm, player):
    table = field(gm, player)
    an_outlines_level(table, secret=True)
    assert (names(table)[0], names(table)[-1]) == ("Fastest", "Clean")
    assert "An outline is taken to be High" in text_of(answer(table))


def test_an_outline_is_as_bad_as_the_survey_has_read_in_it(gm, player):
    table = field(gm, player, hidden=True)
    table.add_zone("Dim", "lethal", centre=(400, 300), radius=200, revealed="outline")
    table.give_counter("Behzed")
    assert "Lethal" not in text_of(answer(table))
    table.place((400, 110))
    table.place((10, 300))
    assert "Lethal" in soup_of(answer(table)).select_one("small.level").text


def test_shown_walls_count_and_walking_into_an_unshown_one_is_asked_about(gm, player):
    table = field(gm, player)
    table.do(EditWalls(table.map, (WALL,)))
    straight = soup_of(answer(table)).select_one("[name=route]")["value"]
    assert "crosses a wall" in question_in(table.tap("routes", route=straight, **asked(table)))
    table.do(ShowWalls(table.map, "Field", shown=True))
    assert soup_of(answer(table)).select_one("[name=route]")["value"] != straight


def test_an_open_sheets_sickness_counts(gm, player):
    table = field(gm, player)
    table.sicken("Behzed", "severe", after=9000)
    assert "The odds count the sickness already in Behzed." in text_of(answer(table))


@pytest.mark.parametrize("hidden", [False, True])
def test_a_carried_artifact_counts_if_the_sheet_calls_it_radioactive(gm, player, hidden):
    table = field(gm, player, hidden=hidden)
    (pit,) = table.world.zones
    edit(table, pit, on=False)
    table.give("humming-idol-disease", "Behzed")
    assert names(table) == ["Fastest, clean"]
    (idol,) = table.world.carried_by(table.ids["Behzed"])
    table.post("reveal-loot", item=idol.id, on=1)
    assert names(table) == ["Fastest"]


def test_a_revealed_source_goes_along_with_its_carrier(gm, player):
    table = field(gm, player, hidden=True)
    table.add_zone("Rod", "high", "source", carrier=table.ids["Behzed"], radius=5, revealed="level")
    page = soup_of(answer(table))
    assert page.select_one("small.level").text == "33 rounds High"


def test_the_gms_own_character_gets_no_row(gm, player):
    table = field(gm, player)
    an_npcs_numbers(table, secret=True)
    page = answer(table)
    assert [name.text for name in soup_of(page).select("tbody th")][3:] == ["Behzed"]
    assert "There are no odds for Guide, whose numbers no player sees." in text_of(page)


def test_the_form_does_not_tell_of_a_secret_obstacle_between_the_travellers(ground_zero):
    table = ground_zero
    table.add_map()
    table.place((100, 300), "Behzed")
    table.place((300, 300), "Mira")
    table.add_zone("Chasm", None, "wall", centre=(200, 300), radius=30)
    trip = {"who": table.who(), "path": "100,100"}
    assert "Chasm" in table.preview("routes", **trip)
    assert "Chasm" not in table.preview("routes", revealed_only="on", **trip)
