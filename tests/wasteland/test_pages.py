from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec import structs

from campaigns import models
from campaigns.maps import pictures
from campaigns.wasteland.views import CHANGED
from rules.homebrew.library import built_in
from tests.table import Phone, Table, soup_of, text_of, values_of
from tests.wasteland.previews import Shown, disagreements, stranded, words

pytestmark = pytest.mark.slow


def party(gm, ruleset, **stats):
    table = Table(gm, ruleset)
    for number, name in enumerate(("Ada", "Bo", "Cy")):
        table.add(name, **{"con": 12 + number, "save": 2 + number} | stats)
    return table


@pytest.mark.parametrize(
    ("ruleset", "size", "harshness"),
    [
        ("ground-zero", "valley", "harsh"),
        ("ground-zero", "province", "rough"),
        ("d20-modern-5e", "region", "brutal"),
        ("wasteland-rads", "province", "harsh"),
    ],
)
def test_routes_gives_the_figures_that_the_preview_gave(gm, ruleset, size, harshness):
    table = party(gm, ruleset)
    shown = Shown(table, "3", size, harshness)
    assert not shown.warnings
    assert shown.ways[1].endswith(", clean")
    assert not disagreements(shown, shown.keep())
    assert not stranded(table.world)


def test_keeping_it_is_one_action_which_undo_takes_back(ground_zero):
    before = ground_zero.world
    entries = ground_zero.campaign.cursor
    shown = Shown(ground_zero)
    routes = shown.keep()
    (game_map,) = ground_zero.world.maps.values()
    assert game_map.shared
    assert ground_zero["Mira"].map == game_map.id
    assert ground_zero.campaign.cursor == entries + 1
    assert f"Make the wasteland {words(shown.page.h1)}, from the seed 1" in text_of(routes)
    assert pictures.path_of(models.Map.objects.get().picture).read_bytes()[8:12] == b"WEBP"
    ground_zero.undo()
    assert ground_zero.world == before


def test_one_that_is_kept_for_later_moves_nobody_and_is_not_shown(ground_zero):
    answer = Shown(ground_zero).keep(start=False)
    assert "Undo, on the dashboard, takes it back." in text_of(answer)
    assert "shared when the party arrives" in text_of(answer)
    assert not ground_zero["Mira"].spot


def test_a_second_tap_keeps_it_once(ground_zero):
    shown = Shown(ground_zero)
    shown.keep()
    assert "Already done" in text_of(shown.keep())
    assert len(ground_zero.world.maps) == 1


def test_it_is_shown_again_if_the_party_has_changed(ground_zero):
    shown = Shown(ground_zero)
    ground_zero.add("Frail", con=6, save=-2)
    assert CHANGED in text_of(shown.keep())
    assert not ground_zero.world.maps


def test_again_and_a_blank_seed_each_draw_a_new_seed(ground_zero):
    asked = {"size": "valley", "harshness": "rough"}
    for more in ({}, {"seed": "crow", "again": ""}):
        address = ground_zero.client.get(ground_zero.url("wasteland"), asked | more)["Location"]
        query = {name: value for name, (value,) in parse_qs(urlsplit(address).query).items()}
        assert query.pop("seed").isdecimal()
        assert query == asked


def test_a_seed_is_the_same_however_it_is_typed(ground_zero):
    first, second = (Shown(ground_zero, seed).page for seed in ("Old  Crow ", "old crow"))
    assert first.select_one(".drawn") == second.select_one(".drawn")


def test_a_seed_that_is_too_long_is_refused_and_kept(ground_zero):
    shown = Shown(ground_zero, "x" * 41)
    assert shown.response.status_code == 422
    assert "40 characters" in words(shown.page.select_one(".error"))
    assert values_of(shown.page.select_one("main form"))["seed"] == "x" * 41


def test_the_form_is_under_maps_and_on_an_empty_campaigns_first_page(ground_zero):
    def has_form(page):
        return bool(soup_of(ground_zero.client.get(ground_zero.url(page))).select("#new-wasteland"))

    assert has_form("dashboard")
    ground_zero.add_map()
    assert not has_form("dashboard")
    assert has_form("maps")


def test_with_no_party_a_sample_is_used_and_never_stored(gm):
    table = Table(gm, "ground-zero")
    shown = Shown(table)
    assert "For a sample party of 4" in words(shown.page)
    assert shown.buttons == ["Keep it"]
    shown.keep()
    assert table.world.maps
    assert not table.world.party


def test_it_can_be_prepared_while_dice_are_owed(ground_zero):
    ground_zero.configure(dice="gm")
    ground_zero.expose("Mira", "high", 10)
    shown = Shown(ground_zero)
    assert shown.buttons == ["Keep it"]
    assert "Dice are still owed" in text_of(shown.keep(start=True))
    shown.keep(start=False)
    assert ground_zero.world.maps
    assert ground_zero.scene.owed


@pytest.mark.parametrize(
    ("ruleset", "stats", "warning"),
    [
        ("pathfinder-1e", {}, "This is the nearest, and it is deadlier than you asked."),
        ("ground-zero", {"immune": True}, "This is the nearest, and it is safer than you asked."),
        (
            structs.replace(built_in("wasteland-rads"), name="Tally", stages=()),
            {},
            "have no stages",
        ),
    ],
)
def test_where_no_band_can_be_met_it_says_so(gm, ruleset, stats, warning):
    table = party(gm, ruleset, **stats)
    shown = Shown(table)
    assert warning in " ".join(shown.warnings)
    shown.keep()
    assert table.world.maps


def test_a_player_is_sent_no_radiation_and_no_unfound_place(ground_zero):
    Shown(ground_zero, "hush").keep()
    world = ground_zero.world
    phone = Phone(ground_zero, "Behzed")
    sent = "".join(phone.get(page).content.decode() for page in ("", "map/"))
    secrets = [zone.name for zone in world.zones.values() if zone.level]
    secrets += [place.name for place in world.places.values() if not place.is_known]
    assert not [secret for secret in (*secrets, "hush") if secret in sent]
    assert len(phone.drawing()["places"]) == 2
    assert {shape["legend"] for shape in phone.drawing()["shapes"]} == {"Impassable", "Slow ground"}
