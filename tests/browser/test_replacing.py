from playwright.sync_api import expect

from rules.actions.correction import Correct
from tests.browser.visitor import LAPTOP, PHONE


def test_the_players_phone_follows_a_replacement_and_its_undo(visit, hidden_field, gm, player):
    table = hidden_field
    table.do(Correct(table.ids["Behzed"], dead=True))
    phone = visit(player, PHONE)
    # A poll of a sheet that is no longer theirs is what makes the phone look again.
    phone.expected.append("status of 404")
    phone.page.goto(table.sheet_url("Behzed"))
    board = visit(gm, LAPTOP)
    board.page.goto(table.url("dashboard"))

    board.page.get_by_role("link", name="Replace").click()
    for box, value in (("name", "Wren"), ("con", "12"), ("save", "1"), ("level", "3")):
        board.page.locator(f"#panel [name={box}]").fill(value)
    assert board.serious_findings() == []
    board.tap("Replace")
    expect(board.notice).to_contain_text("Replace Behzed with Wren")
    expect(phone.page.locator("h1")).to_have_text("Wren", timeout=30_000)

    board.tap("Undo")
    expect(phone.page.locator("h1")).to_contain_text("Behzed", timeout=30_000)
