from playwright.sync_api import expect

from campaigns.queries import Scene
from campaigns.services.examples import load_example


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
    expect(page.locator("#journal h3").first).to_contain_text("Walk")
    campaign.refresh_from_db()
    after = Scene(campaign).world.party
    assert [character.day for character in after] == [character.day for character in before]
    assert round(after[0].place.at[0], -2) == 2700
