"""An open form's menus keep their choices while the game changes under them."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def casting(visit, fifth):
    """Ada, the second of three, is about to cast."""
    fifth.add("Bea", con=10)
    gm = visit(fifth.gm)
    gm.page.goto(fifth.url("dashboard"))
    gm.open_tab("Cast")
    gm.page.get_by_label("Caster").select_option(label="Ada")
    gm.page.get_by_label("Spell", exact=True).select_option(label="Detect Radiation")
    expect(gm.page.locator(".preview")).to_contain_text("concentration")
    return gm


def test_the_caster_stays_when_somebody_above_them_leaves(casting, fifth):
    fifth.post("presence", character=fifth.ids["Steven"], presence="absent")
    expect(casting.page.locator("[name=caster] option")).to_have_text(["Ada", "Bea", "An enemy"])
    expect(casting.page.locator("[name=caster] :checked")).to_have_text("Ada")
    casting.tap("Cast")
    assert [spell.caster for spell in fifth.world.campaign.spells] == [fifth.ids["Ada"]]


def test_a_caster_who_leaves_is_not_swapped_and_another_can_be_chosen(casting, fifth):
    fifth.post("presence", character=fifth.ids["Ada"], presence="absent")
    expect(casting.page.locator("[name=caster] :checked")).to_have_text("Ada (away)")
    casting.tap("Cast")
    assert not fifth.world.campaign.spells
    casting.page.get_by_label("Caster").select_option(label="Bea")
    expect(casting.page.locator("[name=caster] option")).to_have_count(3)
    casting.tap("Cast")
    assert [spell.caster for spell in fifth.world.campaign.spells] == [fifth.ids["Bea"]]
