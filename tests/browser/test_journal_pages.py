"""The dashboard's journal scrolls by itself, so each of its pages has to start at the top."""

from playwright.sync_api import expect

from campaigns.dashboard.journal import NOTES_A_PAGE
from tests.browser.visitor import LAPTOP
from tests.story.test_chapters import note


def test_a_page_opens_at_its_newest_note(visit, gm, ground_zero):
    for number in range(1, 2 * NOTES_A_PAGE + 1):
        note(ground_zero, f"Rain {number}")
    laptop = visit(gm, LAPTOP)
    laptop.page.goto(ground_zero.url("dashboard"))
    for link, newest in (("Older", NOTES_A_PAGE), ("Newest", 2 * NOTES_A_PAGE)):
        laptop.tap(link, "link")
        expect(laptop.page.get_by_text(f"Rain {newest}", exact=True)).to_be_in_viewport()
