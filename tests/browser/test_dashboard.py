import re

from playwright.sync_api import expect

from rules.actions.health import Hit
from rules.units.clock import DAY, NIGHT
from tests.browser.visitor import PHONE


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


def test_a_double_tap_counts_once(visit, gm, ground_zero):
    visitor = visit(gm)
    visitor.page.goto(ground_zero.url("dashboard"))
    visitor.page.get_by_role("button", name="Rest").dblclick(delay=60)
    visitor.settle()
    assert ground_zero.campaign.clock == NIGHT


def test_the_form_follows_the_party_and_keeps_what_was_typed(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    page.get_by_role("textbox", name="Time").fill("1h30")
    page.get_by_label("More for Mira").click()
    visitor.tap("Mark absent")
    expect(page.get_by_role("checkbox")).to_have_count(1)
    visitor.tap("Undo")
    expect(page.get_by_role("checkbox", name="Mira")).to_be_checked()
    expect(page.get_by_role("textbox", name="Time")).to_have_value("1h30")


def test_the_form_is_blank_again_once_it_is_logged(visit, gm, ground_zero):
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("dashboard"))
    visitor.tap("Mild", "radio")
    page.get_by_role("checkbox", name="Mira").uncheck()
    page.get_by_role("textbox", name="Time").fill("12")
    visitor.tap("Log")
    expect(page.get_by_role("textbox", name="Time")).to_have_value("")
    expect(page.get_by_role("checkbox", name="Mira")).to_be_checked()
    expect(page.get_by_role("radio", name="Mild")).not_to_be_checked()


def test_every_tool_fits_a_phone_and_passes_axe(visit, gm, fifth):
    visitor = visit(gm, PHONE)
    visitor.page.goto(fifth.url("dashboard"))
    for tab in visitor.page.locator(".tabs a").all_inner_texts():
        visitor.tap(tab, "link")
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
