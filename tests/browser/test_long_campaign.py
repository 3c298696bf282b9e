"""Slow play in Ground Zero, with two players rolling on their phones."""

from playwright.sync_api import expect

from campaigns.models import User
from rules.units.clock import DAY, HOUR, MINUTE
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

ONSETS = {"Behzed": 4 * HOUR + 2, "Mira": 531 * MINUTE, "Tam": 13 * HOUR, "Ilse": 22 * HOUR}


def open_pages(visit, table, names):
    gm = visit(table.gm, LAPTOP)
    gm.page.goto(table.url("dashboard"))
    phones = {name: visit(table.scene.row(table.ids[name]).player, PHONE) for name in names}
    for name, phone in phones.items():
        phone.page.goto(table.sheet_url(name))
    return gm, phones


def test_a_week_of_care_takes_a_roll_call_a_day(visit, gm, middling_dice):
    table = Table(gm, "ground-zero")
    for number, (name, onset) in enumerate(ONSETS.items()):
        player = User.objects.create_user(name) if number < 2 else None
        table.add(name, con=30, save=2, player=player)
        table.sicken(name, "moderate", after=onset)
    table.configure(dice="players")
    screen, phones = open_pages(visit, table, ["Behzed", "Mira"])
    screen.tap("Time", "link")
    screen.tap("1 week", "radio")
    screen.page.locator("#panel [name=rest]").select_option("care")
    screen.tap("Pass time")
    calls = onsets = 0
    while table.world.campaign.until:
        if not table.scene.owed:
            onsets += 1
            screen.tap("Continue")
            continue
        calls += 1
        expect(screen.page.locator("#owed .roll")).to_have_count(4)
        for phone in phones.values():
            ask = next(a for a in table.scene.owed if phones.get(table.scene.name(a.who)) is phone)
            phone.page.locator(f"[name='die-{ask.id}']").fill("5")
            phone.tap("Enter dice")
        expect(screen.page.locator("#owed .roll")).to_have_count(2)
        screen.tap("Roll all")
    assert (calls, onsets, table.campaign.clock) == (6, 4, 7 * DAY)
    saves = table.scene.last_entry.events.filter(kind="save", character=table.ids["Mira"])
    assert [save.at for save in saves] == [ONSETS["Mira"] + day * DAY for day in range(1, 7)]


def test_creep_passes_two_stages_and_brings_a_mutation(visit, gm, player, middling_dice):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=30, save=30, creep_threshold=3, player=player)
    table.add("Mira", con=12, save=2, player=User.objects.create_user("Mira"))
    screen, phones = open_pages(visit, table, ["Behzed", "Mira"])
    row, sheet = screen.page.get_by_role("article", name="Behzed"), phones["Behzed"].page
    screen.tap("Behzed")
    for stage, coming in (("Stained", "Withered"), ("Withered", "Twisted")):
        screen.tap("Lethal", "radio")
        screen.tap("1 round", "radio")
        screen.tap("Log")
        expect(row).to_contain_text(coming)
        expect(sheet.locator("#board")).to_contain_text(stage)
        row.get_by_role("button", name="Roll", exact=True).click()
        screen.settle()
        expect(row.locator(".due")).to_have_count(0)
        screen.tap("+1 day")
        while table.world.campaign.until:
            screen.tap("Continue")
    assert len(table["Behzed"].mutations) == 2
    for mutation in table.scene.rules.mutations:
        if table["Behzed"].bears(mutation.name):
            expect(sheet.locator("#board")).to_contain_text(mutation.effect)
            assert mutation.name.casefold() in table.recap().casefold()
    expect(row).not_to_contain_text("Well")
    expect(phones["Mira"].page.locator("#companions")).not_to_contain_text("looks well")
    assert screen.serious_findings() == phones["Behzed"].serious_findings() == []
