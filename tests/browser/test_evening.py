"""The examples, as a new GM and a new player meet them."""

import pytest
from playwright.sync_api import expect

from campaigns.accounts.seats import assign_player
from campaigns.core.scene import Scene
from campaigns.home.starting import load_example
from campaigns.models import Campaign
from tests.browser.visitor import DESKTOP, PHONE


def tab_to(page, name):
    """Press Tab until the named control has the focus."""
    label = "(e => e.ariaLabel || e.labels?.[0]?.innerText || e.innerText)(document.activeElement)"
    for presses in range(1, 40):
        page.keyboard.press("Tab")
        if page.evaluate(label).strip().startswith(name):
            return presses
    raise AssertionError(f"The keyboard does not reach “{name}”.")


def test_an_exposure_and_its_saves_by_keyboard_alone(visit, gm, ground_zero):
    ground_zero.configure(dice="gm")
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    assert tab_to(page, "Skip to the form") == 1
    page.keyboard.press("Enter")
    tab_to(page, "Mild")
    for key in ("ArrowRight", "ArrowRight", "Tab", "Tab", "1", "2", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Behzed: d20")).to_be_focused()
    page.keyboard.type("19")
    tab_to(page, "Mira: d20")
    page.keyboard.type("2\n")
    expect(page.get_by_role("article", name="Mira")).to_contain_text("Incubating")
    assert not ground_zero["Behzed"].sickness


@pytest.mark.parametrize(
    ("ruleset", "viewport", "scheme"),
    [("ground-zero", PHONE, "light"), ("d20-modern-5e", DESKTOP, "dark")],
)
def test_every_page_fits_and_passes_axe(visit, gm, player, ruleset, viewport, scheme):
    scene = Scene(Campaign.objects.get(pk=load_example(gm, ruleset).pk))
    hero, (game_map,) = scene.world.party[1].id, scene.world.maps
    assign_player(scene.campaign.pk, hero, player)
    shared = [f"{scene.url}{page}/" for page in ("rules", "catalogue")]
    own = ["", "maps/", f"map/{game_map}/", "people/", "recap/", "settings/", "ruleset/"]
    own += ["journal/", "discord/", "characters/import/"]
    players = ("", "map/", "history/", "badge/", "numbers/")
    pages = {
        gm: ["/", *shared, *(scene.url + page for page in own)],
        player: [shared[0], *(f"/sheet/{hero}/{page}" for page in players)],
    }
    for user, urls in pages.items():
        visitor = visit(user, viewport, color_scheme=scheme)
        for url in urls:
            assert visitor.page.goto(url).ok
            assert (url, visitor.fits(), visitor.serious_findings()) == (url, True, [])
