"""Six characters and a crowd of twelve in a hidden campaign, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from rules.units.clock import MINUTE
from tests.browser.visitor import LAPTOP
from tests.table import Table

SHORT_PHONE = {"width": 390, "height": 720}
HEROES = ("Steven", "Dr Okafor", "Brick", "Sister Wilhelmina", "Jax", "Nadia")
ROWS = "#party > .row"


@pytest.fixture
def caravan(gm, middling_dice):
    table = Table(gm, "d20-modern-5e")
    for name in HEROES:
        table.add(name, con=12, save=1)
    table.add_crowd("Drover", 12, con=11, save=0)
    table.add_map()
    table.add_zone("Crater", "heavily-irradiated", centre=(700, 300), radius=150)
    table.place((200, 300))
    table.configure(hidden=True)
    return table


@pytest.fixture
def open_board(visit, caravan):
    def opened(viewport=LAPTOP, **options):
        gm = visit(caravan.gm, viewport, **options)
        gm.page.goto(caravan.url("dashboard"))
        return gm

    return opened


def choose_exposure(gm):
    gm.tap("Heavily irradiated", "radio")
    gm.tap("10 minutes", "radio")


def wait_for_verdict(gm):
    expect(gm.page.locator(".gist")).to_contain_text("Moderate sickness · DC 15")
    expect(gm.page.locator(".verdict .worst")).to_contain_text("fail")


def exposed(table):
    return [character.name for character in table.world.party if character.day]


@pytest.mark.parametrize("viewport", [LAPTOP, {"width": 1280, "height": 800}])
def test_a_laptop_shows_all_that_a_log_needs_without_scrolling(open_board, caravan, viewport):
    caravan.configure(dice="players")
    caravan.post("secret", on=1)
    gm = open_board(viewport)
    needed = f"{ROWS}, #panel .chip, .gist, .verdict .worst, .verdict .primary, #canvas"
    # The second time there are symptoms to narrate, a notice, and a result under the map.
    for _ in range(2):
        choose_exposure(gm)
        expect(gm.page.locator(".verdict .worst")).to_be_visible()
        assert (gm.page.locator(ROWS).count(), gm.obscured(needed)) == (7, [])
        assert gm.page.evaluate("[...document.querySelectorAll('*')].every(e => !e.scrollTop)")
        gm.tap("Log")
        gm.tap("+1 day")
    assert gm.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_a_phone_opens_on_the_party_and_never_shows_log_without_its_verdict(open_board):
    gm = open_board(SHORT_PHONE)
    assert gm.obscured(f"{ROWS}, #panel .chip, .verdict .primary") == []
    choose_exposure(gm)
    wait_for_verdict(gm)
    times_seen = 0
    for top in range(0, gm.page.evaluate("document.documentElement.scrollHeight"), 20):
        gm.page.evaluate("top => scrollTo(0, top)", top)
        if not gm.obscured(".verdict .primary"):
            times_seen += 1
            assert gm.obscured(".gist, .verdict .worst") == []
    assert times_seen


def test_exposing_the_party_takes_three_taps(open_board, caravan):
    gm = open_board()
    choose_exposure(gm)
    gm.tap("Log")
    assert (exposed(caravan), caravan.campaign.clock) == (list(HEROES), 10 * MINUTE)


def test_exposing_one_of_them_takes_four(open_board, caravan):
    gm = open_board()
    gm.tap("Jax")
    choose_exposure(gm)
    gm.tap("Log")
    assert exposed(caravan) == ["Jax"]


def test_damage_from_the_map_takes_three_taps_and_the_number(open_board, caravan):
    gm = open_board()
    gm.page.get_by_title("Brick", exact=True).click()
    gm.tap("Damage", "link")
    gm.page.keyboard.type("18")
    gm.page.locator(".verdict .primary").click()
    gm.settle()
    assert {c.name: c.hp_lost for c in caravan.world.party if c.hp_lost} == {"Brick": 18}
    assert gm.obscured("#canvas") == []


def test_all_none_and_a_crowds_own_box(open_board):
    gm = open_board()
    picked = gm.page.locator("p.picked")
    gm.tap("All")
    expect(picked).to_contain_text("For 18:")
    gm.tap("None")
    expect(picked).to_have_text("Nobody is ticked in the party.")
    gm.tap("Drover × 12", "checkbox")
    gm.page.get_by_label("More for Drover × 12").click()
    gm.tap("Drover 3", "checkbox")
    expect(picked).to_have_text("For 11: Drover × 11")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_axe_finding(open_board, caravan, scheme):
    gm = open_board(color_scheme=scheme)
    gm.tap("All")
    choose_exposure(gm)
    wait_for_verdict(gm)
    gm.tap("Full preview", "checkbox")
    assert gm.serious_findings() == []
    gm.tap("Severely irradiated", "radio")
    gm.tap("1 day", "radio")
    gm.tap("Log")
    for name in ("Jax", "Drover × 12"):
        gm.page.get_by_label(f"More for {name}").click()
    gm.page.keyboard.press("?")
    assert gm.serious_findings() == []
