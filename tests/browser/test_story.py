import pytest
from playwright.sync_api import expect

from campaigns.accounts.seats import assign_player
from tests.browser.visitor import LAPTOP, PHONE
from tests.character_files import beyond, foundry
from tests.discord import ADDRESS, StandIn
from tests.table import Table


def upload(name, content):
    return {"name": name, "mimeType": "application/json", "buffer": content}


def story(visitor, choice):
    visitor.page.locator("#story summary").click()
    visitor.page.locator("#story").get_by_text(choice).click()
    visitor.settle()


@pytest.mark.usefixtures("middling_dice")
def test_a_party_is_imported_plays_a_chapter_and_its_recap_is_posted(
    visit, gm, player, monkeypatch
):
    discord, table = StandIn.install(monkeypatch), Table(gm, "d20-modern-5e")
    table.configure(dice="gm")
    laptop = visit(gm, LAPTOP)
    page = laptop.page
    page.goto(table.url("dashboard"))
    page.get_by_text("Import characters from").click()
    page.set_input_files("#files", [upload("a.json", beyond()), upload("b.json", foundry("Orla"))])
    page.get_by_label("Or paste").fill("Name\tCon\tSave\nIlse *the Bold*\t14 (+2)\t+5")
    laptop.tap("Preview")
    expect(page.get_by_text("+7 = Con +3, proficiency +3, Warding cloak +1")).to_be_visible()
    assert laptop.serious_findings() == []
    page.get_by_role("region", name="Ilse").get_by_label("Constitution save").fill("+1")
    laptop.tap("Import")
    expect(page.locator("#party .row")).to_have_count(3)

    story(laptop, "Begin a chapter")
    page.get_by_label("Name").fill("The hot room")
    laptop.tap("Save")
    laptop.tap("None")
    page.get_by_label("Ilse *the Bold*", exact=True).and_(page.locator("input")).check()
    page.get_by_label("Moderately irradiated").check()
    page.get_by_label("10 minutes").check()
    laptop.tap("Log")
    page.locator("#owed .face").first.fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#owed")).to_have_count(0)
    for text, readers in (
        ("The door sticks, @everyone.", "Everyone"),
        ("It is locked.", "Only GMs"),
    ):
        story(laptop, "Add a note")
        page.get_by_label("Note", exact=True).fill(text)
        page.get_by_label(readers).check()
        laptop.tap("Save")
    expect(page.locator("#journal .passage")).to_have_count(3)

    story(laptop, "Recap")
    laptop.tap("Connect Discord", "link")
    page.get_by_label("Webhook address").fill(ADDRESS)
    laptop.tap("Save the address")
    laptop.tap("Send a test")
    expect(page.locator("#summary")).to_have_text("Discord: sent.")
    laptop.tap("Back to the game", "link")
    story(laptop, "Recap")
    expect(page.locator("#prose")).to_contain_text("Ilse *the Bold* spent 10 minutes exposed")
    laptop.slow_down(300)
    discord.fail_next("unreachable")
    laptop.control("Post to Discord").dblclick()
    expect(page.locator(".status")).to_have_text("Not sent")
    laptop.tap("Send it again")
    expect(page.locator(".status")).to_have_text("Sent")
    _, recap = discord.messages
    assert recap == table.recap().strip()
    assert "## Chapter 1: The hot room" in recap
    assert "rolled a natural 1" in recap
    assert "The door sticks" in recap
    assert "locked" not in recap
    assert (discord.pings, discord.in_transaction) == ([], [])

    brenna = table.world.party[0].id
    assign_player(table.id, brenna, player)
    phone = visit(player, PHONE)
    phone.page.goto(f"/sheet/{brenna}/")
    phone.tap("Your numbers", "link")
    phone.page.get_by_text("Read them from a file").click()
    phone.page.set_input_files("#files", upload("a.json", beyond(level=9)))
    phone.tap("Read it")
    assert phone.fits()
    phone.tap("Send to the GM")
    page.goto(table.url("dashboard"))
    laptop.tap("Accept")
    expect(phone.page.get_by_label("Your condition")).to_contain_text("+8")
