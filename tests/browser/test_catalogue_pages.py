import pytest
from playwright.sync_api import expect

from campaigns.homebrew.catalogue.admin_forms import GearForm, SpellForm
from campaigns.models import Spell
from tests.browser.visitor import DESKTOP, PHONE


@pytest.mark.parametrize(("kind", "form"), [("spell", SpellForm), ("gear", GearForm)])
def test_only_the_fields_that_are_read_show(visit, admin, kind, form):
    page = visit(admin, java_script_enabled=False).page
    page.goto(f"/admin/campaigns/{kind}/add/")
    switch = form.base_fields[form.switch]
    for choice, _ in switch.choices:
        unread = set(switch.widget.unread(choice))
        page.select_option(f"#id_{form.switch}", choice)
        hidden = page.locator(".form-row:not(:visible) [name]").all()
        assert {field.get_attribute("name") for field in hidden} == unread


@pytest.mark.parametrize("javascript", [True, False])
def test_an_admin_copies_previews_and_saves_a_spell(visit, admin, javascript):
    page = visit(admin, java_script_enabled=javascript).page
    page.goto("/admin/campaigns/spell/")
    page.get_by_role("link", name="Withering Beam").click()
    page.get_by_role("link", name="Copy as homebrew").click()
    if javascript:
        # Django's script moves the focus late, which would send the typing to the name.
        expect(page.locator("#id_name")).to_be_focused()
    page.fill("#id_radiation", "5d8")
    if not javascript:
        page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("Attack roll for 5d8")
    page.press("#id_radiation", "Enter")
    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert Spell.objects.get(built_in=None).radiation == "5d8"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_the_campaigns_pages_fit_and_are_accessible(visit, fifth, gm, viewport):
    visitor = visit(gm, viewport)
    visitor.page.goto(f"/c/{fifth.id}/")
    visitor.page.get_by_text("Menu", exact=True).click()
    for link in ("Spells", "Choose spells and gear"):
        visitor.tap(link, "link")
        visitor.page.wait_for_load_state()
        assert visitor.fits()
        assert visitor.serious_findings() == []


def test_printing_shows_the_cards_without_controls(visit, fifth, gm):
    page = visit(gm).page
    page.goto(f"/c/{fifth.id}/catalogue/")
    page.emulate_media(media="print")
    expect(page.locator(".catalogue-card:visible")).to_have_count(17)
    expect(page.locator(":is(button, .button, input):visible")).to_have_count(0)


def test_a_long_list_is_searched_and_ticked_and_its_rows_never_overlap(visit, fifth, gm):
    long_name = "Fog of the {} Forgotten Reactor Wardens and Their Unquiet Hounds"
    Spell.objects.bulk_create(Spell(name=long_name.format(n), owner=gm) for n in range(300))
    visitor = visit(gm)
    page = visitor.page
    page.goto(f"/c/{fifth.id}/catalogue/choose/")
    spills = "rows => rows.filter((row) => row.lastChild.offsetHeight > row.offsetHeight).length"
    assert page.locator("label:has([name=spells])").evaluate_all(spills) == 0
    visitor.tap("Untick all shown")
    page.get_by_label("Search").fill("29 fog")
    visitor.tap("Tick all shown")
    expect(page.get_by_role("status")).to_have_text("13 of 317 ticked, 13 shown")
    visitor.tap("Save")
    expect(page.get_by_text("Spells and gear saved")).to_be_visible()
    assert (fifth.campaign.spells.count(), fifth.campaign.gear.count()) == (13, 0)
