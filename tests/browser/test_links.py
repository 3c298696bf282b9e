from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.places.linked import add_cellar


def test_every_screen_follows_a_link_and_its_undo(visit, ground_zero, player):
    table = add_cellar(ground_zero, shared_on_arrival=True)
    gm, second = (visit(table.gm, LAPTOP) for _ in range(2))
    phone = visit(player, PHONE)
    screen = visit()
    for one in (gm, second):
        one.page.goto(table.url("map", table.map))
    phone.page.goto(f"{table.sheet_url('Behzed')}map/?map={table.map}")
    screen.page.goto(table.screen_url())

    def all_show(name, map_id):
        for one in (gm, second):
            expect(one.page.locator("#view-map + span")).to_have_text(name)
            assert one.page.url.endswith(table.url("map", map_id))
        for one in (phone, screen):
            expect(one.page.locator("h1")).to_contain_text(name)
        for one in (gm, second, phone, screen):
            expect(one.page.locator(".token").first).to_be_visible()

    gm.open_tab("Map")
    gm.tap("Go to Landing (Cellar)")
    all_show("Cellar", table.cellar)
    gm.tap("Undo")
    all_show("Field", table.map)

    gm.page.get_by_role("checkbox", name="Behzed").uncheck()
    gm.tap("Go to Landing (Cellar)")
    expect(gm.page.locator("#view-map + span")).to_have_text("Cellar")
    assert (table["Behzed"].map, table["Mira"].map) == (table.map, table.cellar)
