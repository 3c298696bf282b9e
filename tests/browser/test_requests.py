"""A request and its answer are in view on a phone, wherever its player is looking."""

import pytest
from playwright.sync_api import expect

from campaigns.models import Spell
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Phone


@pytest.fixture
def phone(visit, fifth, player):
    fifth.scene.row(fifth.ids["Steven"]).spells.set(Spell.objects.all())
    fifth.give_counter("Steven")
    phone = visit(player, PHONE, has_touch=True)
    phone.page.goto(fifth.sheet_url("Steven"))
    return phone


def test_a_note_goes_with_one_spell_and_the_answer_is_in_view(fifth, phone):
    note, spells = phone.page.get_by_label("A note for the GM"), phone.page.locator("#ask-spell")
    note.fill("On the door")
    phone.tap("Ask to cast")
    expect(note).to_have_value("")
    note.fill("On the well")
    phone.tap("Ask to cast")
    expect(phone.notice).to_contain_text("already asked")
    expect(note).to_have_value("On the well")
    spells.select_option(index=1)
    phone.tap("Ask to cast")
    note.fill("Half typed")
    fifth.press("Decline")
    expect(phone.page.locator(".asked").first).to_contain_text("declined")
    expect(note).to_have_value("Half typed")
    for height in (0, 10_000):
        phone.page.evaluate("height => scrollTo(0, height)", height)
        assert phone.obscured(".asked button") == []
    assert (phone.fits(), phone.serious_findings()) == (True, [])


def test_a_page_with_no_board_hears_the_answer_and_keeps_what_is_typed(fifth, phone):
    phone.tap("Ask to cast")
    phone.tap("Your numbers", "link")
    con = phone.page.locator("[name=own-con]")
    con.fill("15")
    fifth.press("Decline")
    expect(phone.page.locator(".asked")).to_contain_text("declined", timeout=10_000)
    assert phone.obscured(".asked button") == []
    phone.tap("OK")
    expect(phone.page.locator(".asked")).to_have_count(0)
    expect(con).to_have_value("15")


def test_the_gm_sees_seven_requests_at_once_and_their_count(visit, fifth):
    fifth.scene.row(fifth.ids["Steven"]).spells.set(Spell.objects.all())
    asking = Phone(fifth, "Steven")
    for spell in fifth.campaign.spells.order_by("name")[:5]:
        asking.post("do/ask/", spell=spell.pk)
    asking.post("do/wear/", item=fifth.give_counter("Steven")["item"])
    asking.post("numbers/", character=fifth.ids["Steven"], **{"own-level": 9})
    gm = visit(fifth.gm, LAPTOP)
    gm.page.goto(fifth.url("dashboard"))
    expect(gm.page.locator("#requests h2")).to_have_text("7 requests")
    assert gm.obscured("#requests h2, #requests button") == []
