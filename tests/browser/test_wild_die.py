import pytest
from playwright.sync_api import expect

from campaigns.accounts.seats import assign_player
from campaigns.models import Character
from tests.browser.visitor import LAPTOP, PHONE
from tests.dose_rules import STYLED
from tests.table import Table

LINES = "text => Math.round(text.offsetHeight / parseFloat(getComputedStyle(text).lineHeight))"


def test_a_wild_die_game_is_entered_from_blank_and_played_from_a_phone(
    visit, admin, player, middling_dice
):
    gm = visit(admin, LAPTOP)
    page = gm.page
    page.goto("/admin/campaigns/ruleset/add/")
    page.locator("form", has_text="A trait die and a wild die").get_by_role("button").click()
    sentence = page.locator("#levels-0-sentence")
    expect(sentence).to_have_text("Every hour: Vigor roll against 4, or gain 1 Fatigue.")
    page.get_by_label("count the sixes").check()
    expect(sentence).to_contain_text("Vigor roll for at least 4 sixes")
    expect(page.locator("label[for=id_levels-0-dc]")).to_have_text("Sixes")
    page.get_by_label("a wild d6").check()
    page.locator("[name=name]").fill("Savage wastes")
    page.locator("[name=levels-0-dc]").fill("6")
    expect(sentence).to_contain_text("Vigor roll against 6")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved as version 2")).to_be_visible()

    gm.start_campaign("Savage wastes", "Rook", save="d8", saves="players")
    row = Character.objects.get()
    assign_player(row.campaign_id, row.pk, player)
    phone = visit(player, PHONE)
    phone.page.goto(row.get_absolute_url())
    expect(phone.page.get_by_text("Vigor save d8")).to_be_visible()
    for label in ("Low", "1 round"):
        page.locator("#panel").get_by_text(label, exact=True).click()
    gm.tap("Log")
    expect(phone.page.locator("#owed")).to_contain_text("Vigor against 6")
    assert phone.fits()
    assert phone.serious_findings() == []
    phone.tap("Roll for Rook")
    expect(phone.page.locator(".landing")).to_contain_text("Failed")
    expect(phone.page.get_by_text("Against radiation d8−1")).to_be_visible()
    expect(page.locator("#journal")).to_contain_text("rolled 5 (d8: 5, wild die: 4)")


@pytest.mark.slow
@pytest.mark.parametrize("style", ["wild", "pool"])
def test_dice_with_two_digits_are_named_in_two_lines(visit, gm, style):
    table = Table(gm, STYLED[style])
    table.add("Ada", save=12)
    table.configure(dice="gm")
    table.expose("Ada", "low", 1)
    page = visit(gm, LAPTOP).page
    page.goto(table.url("dashboard"))
    page.evaluate("document.fonts.ready")
    assert page.locator("#owed .thrown").evaluate(LINES) == 2
