"""The deadliness chart's sample character follows the editor as it is typed in."""

from playwright.sync_api import expect

from campaigns.homebrew.rulesets.services import create_ruleset
from tests.browser.visitor import LAPTOP
from tests.dose_rules import dose_ruleset
from tests.homebrew.admin.editor_page import admin_url


def test_the_sample_follows_a_change_of_style(visit, admin):
    levels = {"Hot": {"every": 600, "dc": 4, "gain": "1"}}
    rules = dose_ruleset(levels, {"Dead": {"at": 4, "dead": True}}, save_name="Vigor")
    page = visit(admin, LAPTOP).page
    page.goto(admin_url("change", create_ruleset(rules, admin)))
    chart = page.locator(".insight")
    expect(chart).to_contain_text("with Vigor save +4.")
    expect(chart.locator("[name=con]")).to_be_hidden()
    page.locator("[name=save_style][value=wild]").check()
    expect(chart).to_contain_text("with Vigor d6.")
    chart.get_by_label("Vigor", exact=True).fill("10")
    expect(chart).to_contain_text("with Vigor d10.")
    share = page.locator("[name=stages-0-share]")
    page.locator("details", has=share).last.locator("summary").first.click()
    share.fill("0.5")
    expect(chart.get_by_label("Con")).to_be_visible()
    page.locator("[name=levels-0-dc]").fill("")
    expect(chart.locator("[name=save]")).to_be_hidden()
