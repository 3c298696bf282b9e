import pytest
from playwright.sync_api import expect

from campaigns.homebrew.rulesets.services import copy_ruleset
from campaigns.models import Ruleset
from tests.browser.visitor import DESKTOP, PHONE
from tests.homebrew.admin.editor_page import admin_url, stored


@pytest.fixture
def homebrew(admin):
    return copy_ruleset(Ruleset.objects.get(built_in="ground-zero"), admin)


@pytest.mark.parametrize("javascript", [True, False])
def test_an_admin_copies_a_built_in_and_adds_a_level(visit, admin, javascript):
    page = visit(admin, java_script_enabled=javascript).page
    page.goto(admin_url("changelist"))
    page.get_by_role("link", name="Ground Zero").click()
    page.get_by_role("button", name="Copy as homebrew").click()

    def loaded(control):
        expect(control).to_be_visible()
        page.wait_for_load_state()
        return control

    loaded(page.get_by_role("button", name="Add level")).click()
    expect(loaded(page.get_by_label("new level, Name"))).to_be_focused()
    page.keyboard.type("Reactor core")
    page.keyboard.press("Tab")
    page.keyboard.press("s")
    page.get_by_role("button", name="Move new level up").click()
    loaded(page.get_by_label("Reactor core, Name")).press("Enter")
    expect(page.get_by_text("Saved as version 2")).to_be_visible()
    level = stored(Ruleset.objects.get(built_in=None)).levels[5]
    assert (level.key, level.cells[0]) == ("reactor-core", "severe")


def test_a_save_that_is_pressed_while_the_page_loads_waits_for_the_last_row(visit, admin, homebrew):
    page = visit(admin).page
    address = admin_url("change", homebrew)
    heading = "<h2>Mutations</h2>"
    save_early = """<script>
      document.querySelector("[name=name]").value = "Early";
      document.querySelector(".toolbar .primary").click();
    </script>"""

    def with_early_save(route):
        page_as_sent = route.fetch().text()
        route.fulfill(body=page_as_sent.replace(heading, save_early), content_type="text/html")

    page.route(f"**{address}", with_early_save, times=1)
    page.goto(address, wait_until="commit")
    page.get_by_text("Saved as version 2").wait_for(timeout=60_000)
    assert (stored(homebrew).name, len(stored(homebrew).mutations)) == ("Early", 30)


def test_cells_follow_their_severitys_colour_and_name(visit, admin, homebrew):
    page = visit(admin).page
    page.goto(admin_url("change", homebrew))
    cell = page.get_by_label("Mild, 1 round")
    cell.select_option("Lethal")
    expect(cell).to_have_css("background-color", "rgb(207, 138, 240)")
    page.get_by_role("group", name="Severity Lethal").get_by_label("Name", exact=True).fill("Doom")
    expect(cell.locator("option:checked")).to_have_text("Doom")
    expect(page.get_by_text("Not saved yet")).to_be_visible()


def test_the_keyboard_keeps_its_place_while_moving_a_row(visit, admin, homebrew):
    page = visit(admin).page
    page.goto(admin_url("change", homebrew))
    page.get_by_role("button", name="Move level Mild down").press("Enter")
    expect(page.locator("[name=levels-1-name]")).to_have_value("Mild")
    expect(page.get_by_role("button", name="Move level Mild down")).to_be_focused()


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_ruleset_pages_fit_and_are_accessible(visit, admin, homebrew, viewport, scheme):
    visitor = visit(admin, viewport, color_scheme=scheme)
    fifth = Ruleset.objects.get(built_in="d20-modern-5e")
    shown = (homebrew, fifth, copy_ruleset(fifth, admin))
    for url in (admin_url("add"), *(admin_url("change", ruleset) for ruleset in shown)):
        visitor.page.goto(url)
        assert visitor.fits()
        assert visitor.serious_findings() == []


def test_paste_a_table_mend_a_cell_and_play_on_it(visit, admin):
    visitor = visit(admin)
    page = visitor.page
    page.goto(admin_url("import"))
    page.get_by_label("Paste").fill(
        "| Exposure | 1 round | 1 hour |\n|---|---|---|\n"
        "| Haze | - | queasy |\n| Glare | queasy | wrekced |\n\n"
        "| Severity | DC | Success | Failure |\n|---|---|---|---|\n"
        "| Queasy | 8 | none | 1 level of exhaustion |\n"
        "| Wrecked | 19 | none | 2 levels of exhaustion |\n"
    )
    visitor.tap("Read the tables")
    cell = page.get_by_label("Glare, 1 hour")
    expect(cell).to_have_attribute("aria-invalid", "true")
    cell.select_option("Wrecked")
    page.locator("[name=name]").fill("Glass Flats")
    expect(page.locator(".heat")).to_be_visible()
    visitor.tap("Save")

    visitor.start_campaign("Glass Flats", "Wren", "12", "1")
    visitor.tap("Glare", "radio")
    visitor.tap("1 hour", "radio")
    visitor.tap("Log")
    expect(page.locator("#journal")).to_contain_text("against DC 19")
