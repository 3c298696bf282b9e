from playwright.sync_api import expect

from campaigns.core.scene import Scene
from campaigns.home.starting import load_example
from rules.units.clock import DAY
from tests.browser.visitor import LAPTOP


def test_plan_across_the_city_compare_and_walk(visit, gm):
    campaign = load_example(gm, "d20-modern-5e")
    campaign.refresh_from_db()
    (game_map,) = Scene(campaign).world.maps.values()
    visitor = visit(gm)
    page = visitor.page
    page.goto(Scene(campaign, game_map.id).url)
    visitor.open_tab("Routes")
    expect(page.get_by_label("Tap the goal")).to_be_visible()
    visitor.click_map(0.91, 0.21)
    headings = page.locator(".routes thead th")
    expect(headings.first).to_contain_text("Fastest")
    expect(headings.last).to_contain_text("Clean")
    expect(page.locator("path.route")).to_have_count(headings.count())
    assert visitor.serious_findings() == []

    before = Scene(campaign).world.party
    page.locator(".routes button").last.click()
    for place in ("Sorley’s farm", "Radio Mast"):
        expect(page.locator(".arrival h2")).to_have_text(place)
        visitor.tap("Continue")
    expect(page.locator("#unfinished")).to_have_count(0)
    campaign.refresh_from_db()
    after = [character for character in Scene(campaign).world.party if not character.is_local]
    assert [character.day for character in after] == [character.day for character in before]
    assert round(after[0].spot.at[0], -2) == 2700


def open_routes(visit, table):
    visitor = visit(table.gm, LAPTOP)
    visitor.page.goto(table.url("map", table.map))
    visitor.open_tab("Routes")
    return visitor, visitor.page.get_by_label("Use only what the players know")


def test_planning_by_what_the_players_know_leaves_no_secret_on_the_screen(
    visit, ground_zero, middling_dice
):
    table = ground_zero
    table.configure(hidden=True)
    table.add_crowd("Drover", 2, con=10, save=0)
    table.add_map()
    table.place((700, 300))
    table.sicken("Mira", "mild", after=DAY)
    table.post("monster", name="Cinder ghoul", save=0, ac=13, at="100,100", aura="high")
    table.post("detonate", at="0,300", wind=90, size="reactor")
    visitor, option = open_routes(visit, table)
    page = visitor.page
    page.get_by_label("More for Drover × 2").click()
    page.get_by_label("More for Mira").click()
    page.locator("#view-journal").check()
    secrets = ["Cinder ghoul", "reached by Reactor fire plume", "Detonate: Reactor", "Field"]

    def on_show():
        return [secret for secret in secrets if secret in page.locator("body").inner_text()]

    assert on_show() == secrets
    option.check()
    assert on_show() == []
    expect(page.locator("#canvas")).to_be_visible()
    assert page.locator("#left").inner_text().split("Add")[1].split() == (
        ["Behzed", "Mira", "Drover", "×", "2", "Drover", "1", "Drover", "2"]
    )
    page.get_by_role("checkbox", name="Mira", exact=True).uncheck()
    page.get_by_role("checkbox", name="Drover 2", exact=True).check()
    expect(page.locator("p.picked")).to_have_text("For Behzed, Drover 2")
    page.get_by_label("Tap the goal").fill("900,500")
    expect(page.locator(".routes")).to_be_in_viewport(ratio=1)
    assert visitor.serious_findings() == []
    option.uncheck()
    assert on_show() == secrets


def test_a_question_about_a_secret_waits_until_the_gm_shows_it(visit, ground_zero):
    table = ground_zero
    table.add_map()
    table.place((100, 300))
    table.add_zone("Chasm", None, "wall", centre=(300, 300), radius=50)
    visitor, option = open_routes(visit, table)
    option.check()
    visitor.page.get_by_label("Tap the goal").fill("500,300")
    visitor.tap("Walk route A")
    expect(visitor.notice).to_contain_text("Chasm")
    assert "Chasm" not in visitor.page.locator("body").inner_text()
    visitor.page.get_by_text("There is a question for the GM alone").click()
    assert "Chasm" in visitor.notice.inner_text()
    visitor.tap("Go on")
    expect(visitor.page.locator("#coming-up")).to_be_visible()
    assert table["Mira"].spot.at == (500, 300)
