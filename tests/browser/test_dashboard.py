import re

import pytest
from playwright.sync_api import expect

from rules.actions.health import Hit
from rules.units.clock import DAY, NIGHT
from tests.browser.visitor import LAPTOP, PHONE


def test_a_failed_request_is_shown_and_keeps_the_form(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    visitor.tap("Mild", "radio")
    page.get_by_role("textbox", name="Time").fill("90 min")
    page.route("**/do/expose/", lambda route: route.abort())
    visitor.tap("Log")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    visitor.errors.clear()
    page.unroute_all()
    visitor.tap("Log")
    assert ground_zero.campaign.clock == 900


@pytest.mark.parametrize(("seconds_apart", "nights"), [(0.3, 1), (0.4, 2)])
def test_a_double_tap_counts_once_unless_it_is_slow(visit, gm, ground_zero, seconds_apart, nights):
    visitor = visit(gm)
    visitor.page.goto(ground_zero.url("dashboard"))
    visitor.double_tap("Rest", then="Rest", seconds_apart=seconds_apart)
    visitor.settle()
    assert ground_zero.campaign.clock == nights * NIGHT


def test_the_form_follows_the_party_and_keeps_what_was_typed(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    page.get_by_role("textbox", name="Time").fill("1h30")
    page.get_by_label("More for Mira").click()
    visitor.tap("Mark absent")
    expect(page.locator("p.picked")).to_have_text("For Behzed")
    visitor.tap("Undo")
    expect(page.get_by_role("checkbox", name="Mira")).to_be_checked()
    expect(page.get_by_role("textbox", name="Time")).to_have_value("1h30")


def test_a_logged_form_is_blank_again_and_the_selection_stays(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    visitor.tap("Mild", "radio")
    page.get_by_role("checkbox", name="Mira").uncheck()
    page.get_by_role("textbox", name="Time").fill("12")
    visitor.tap("Log")
    expect(page.get_by_role("textbox", name="Time")).to_have_value("")
    expect(page.get_by_role("radio", name="Mild")).not_to_be_checked()
    expect(page.locator("p.picked")).to_have_text("For Behzed")
    page.reload()
    expect(page.locator("p.picked")).to_have_text("For Behzed")


def test_every_tool_fits_a_phone_and_passes_axe(visit, gm, fifth):
    visitor = visit(gm, PHONE)
    visitor.page.goto(fifth.url("dashboard"))
    for tab in visitor.page.locator(".tabs a").all_text_contents():
        visitor.open_tab(tab)
        assert (tab, visitor.fits(), visitor.serious_findings()) == (tab, True, [])


def test_a_long_history_still_prints_on_one_page(visit, player, fifth):
    fifth.expose("Steven", "lightly-irradiated", 40 * DAY, save=[19] * 40)
    fifth.do(Hit(fifth.who("Steven"), "60"), save=[2])
    page = visit(player).page
    page.goto(fifth.sheet_url("Steven"))
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1


def test_log_stays_on_a_phones_screen_through_its_three_taps(visit, fifth):
    gm = visit(fifth.gm, PHONE)
    gm.page.goto(fifth.url("dashboard"))
    gm.page.get_by_label("Heavily irradiated").check()
    gm.page.get_by_label("10 minutes").check()
    expect(gm.page.locator(".preview")).to_contain_text("DC")
    expect(gm.page.get_by_role("button", name="Log", exact=True)).to_be_in_viewport(ratio=1)


def test_a_newer_choice_quietly_replaces_a_preview_still_on_its_way(visit, fifth):
    gm = visit(fifth.gm)
    gm.page.goto(fifth.url("dashboard"))
    gm.page.route("**/do/expose/*", lambda never_answered: None, times=1)
    with gm.page.expect_request("**/do/expose/*"):
        gm.page.get_by_label("Heavily irradiated").check()
    with gm.page.expect_event("requestfailed"):
        gm.page.get_by_label("10 minutes").check()
    expect(gm.page.locator(".preview")).to_contain_text("10 minutes")
    expect(gm.notice).to_be_empty()


def test_a_clock_button_keeps_the_focus(visit, ground_zero):
    gm = visit(ground_zero.gm)
    gm.page.goto(ground_zero.url("dashboard"))
    gm.page.locator("#step-1").focus()
    for count in range(1, 4):
        gm.page.keyboard.press("Enter")
        expect(gm.page.locator("#clock")).to_contain_text(f"{count} round")
        gm.page.locator(".previewing").wait_for()
        gm.settle()


def test_a_sheet_updates_in_a_browser_with_no_abort_signal_timeout(visit, ground_zero, player):
    phone = visit(player)
    phone.page.add_init_script("delete AbortSignal.timeout")
    phone.page.goto(ground_zero.sheet_url("Behzed"))
    ground_zero.post("edit", character=ground_zero.ids["Behzed"], name="Bez", con=14, save=2)
    expect(phone.page.get_by_role("heading", name="Bez")).to_be_visible()


def test_changing_tab_keeps_what_was_typed(visit, fifth):
    gm = visit(fifth.gm)
    gm.page.goto(fifth.url("dashboard"))
    gm.tap("Heavily irradiated", "radio")
    gm.page.get_by_role("textbox", name="Time").fill("1h30")
    gm.open_tab("Damage")
    gm.page.keyboard.type("3d6")
    gm.tap("Ada")
    gm.open_tab("Expose")
    expect(gm.page.get_by_role("textbox", name="Time")).to_have_value("1h30")
    gm.tap("Log")
    assert (fifth.campaign.clock, fifth["Steven"].day) == (900, None)
    gm.open_tab("Damage")
    expect(gm.page.locator("#panel [name=damage]")).to_have_value("3d6")


def test_the_focus_returns_to_name_after_add(visit, fifth):
    gm = visit(fifth.gm)
    gm.page.goto(fifth.url("dashboard"))
    gm.tap("Add a character", "link")
    for name in ("Jax", "Nadia"):
        expect(gm.page.get_by_label("Name")).to_be_focused()
        for text, key in ((name, "Tab"), ("12", "Tab"), ("1", "Enter")):
            gm.page.keyboard.type(text)
            gm.page.keyboard.press(key)
        expect(gm.page.get_by_role("checkbox", name=name)).to_be_checked()


def test_keys_work_the_clock_history_and_tabs_but_not_in_a_box(visit, fifth):
    gm = visit(fifth.gm)
    gm.page.goto(fifth.url("dashboard"))
    for key, time in (("Shift+H", "01:00"), ("Control+z", "00:00"), ("Control+y", "01:00")):
        gm.page.keyboard.press(key)
        expect(gm.clock).to_have_text(f"Day 1, {time}")
    gm.page.keyboard.press("3")
    expect(gm.page.locator("#panel [name=damage]")).to_be_focused()
    gm.page.keyboard.type("1D")
    expect(gm.page.locator("#panel [name=damage]")).to_have_value("1D")
    for key in ("Escape", "?"):
        gm.page.keyboard.press(key)
    expect(gm.page.get_by_text("Rest for the night")).to_be_visible()
    assert fifth.campaign.clock == 600


def test_a_long_name_wraps_and_a_notice_covers_nothing(visit, fifth):
    fifth.add("W" * 40)
    for viewport in (LAPTOP, PHONE):
        gm = visit(fifth.gm, viewport)
        gm.page.goto(fifth.url("dashboard"))
        gm.tap("+1 min")
        gm.tap("Undo")
        expect(gm.notice).not_to_be_empty()
        assert (gm.fits(), gm.obscured("#bar button, #party > .row, .tabs > a")) == (True, [])
