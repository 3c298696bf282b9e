import pytest
from playwright.sync_api import expect

from campaigns.home.starting import load_example
from campaigns.models import Campaign, Character, Map, User, Zone
from tests.browser.visitor import DESKTOP, PHONE


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_an_admin_looks_into_a_game_and_gives_it_a_gm(visit, admin, gm, viewport, scheme):
    load_example(admin, "d20-modern-5e")
    campaign = load_example(gm, "ground-zero")
    User.objects.filter(pk=gm.pk).update(is_active=False)
    visitor = visit(admin, viewport, color_scheme=scheme)
    # Axe inlines what Django's forms.css imports, and the site's policy refuses that.
    visitor.expected.append("Applying inline style")
    page = visitor.page
    for model in (Character, Map, Zone, Campaign):
        listing = f"/admin/campaigns/{model._meta.model_name}/"
        row = campaign if model is Campaign else model.objects.order_by("name").first()
        for url in (listing, f"{listing}{row.pk}/change/"):
            page.goto(url)
            assert visitor.fits()
            assert visitor.serious_findings() == []
    page.get_by_label("New GM").select_option("admin")
    page.get_by_role("button", name="Make them the GM").click()
    expect(page.get_by_text("The GM of Ashfall Valley is now admin.")).to_be_visible()
