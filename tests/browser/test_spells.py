from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.table import Table


def test_a_spell_made_in_the_admin_is_cast_and_felt(visit, admin, player):
    table = Table(admin, "d20-modern-5e")
    table.add("Steven", con=12, save=-20, player=player)
    screen, phone = visit(admin), visit(player, PHONE)
    phone.page.goto(table.sheet_url("Steven"))
    page = screen.page
    page.goto("/admin/campaigns/spell/add/")
    page.locator("#id_name").fill("Hot Rain")
    page.locator("#id_effect").select_option("area")
    page.locator("#id_radius").fill("20")
    page.locator("#id_radiation").fill("18")
    page.locator("[name=_save]").click()

    page.goto(table.url("dashboard"))
    screen.tap("Cast", "link")
    page.get_by_label("Caster").select_option("enemy")
    page.get_by_label("Spell", exact=True).select_option(label="Hot Rain")
    page.locator("#panel").get_by_role("checkbox", name="Steven").check()
    page.get_by_label("Save DC").fill("15")
    expect(page.locator(".preview")).to_contain_text("takes 9 to 18")
    assert screen.serious_findings() == []
    screen.tap("Cast")
    expect(phone.page.locator("#history")).to_contain_text("18 radiation damage → Moderate")
    expect(phone.page.locator(".gauge")).to_contain_text(f"Exhaustion {table['Steven'].exhaustion}")
    assert table["Steven"].exhaustion >= 2
