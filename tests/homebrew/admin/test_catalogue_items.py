import pytest

from campaigns.gear.services import Delay
from campaigns.models import Gear, Spell
from tests.table import Table, text_of

SPELLS, GEAR = "/admin/campaigns/spell/", "/admin/campaigns/gear/"
RAY = {"name": "Ray", "mechanic": "exhaustion", "effect": "attack", "radiation": "3d6"}


def test_a_new_spell_is_on_in_its_authors_campaign(client, admin):
    table = Table(admin, "d20-modern-5e")
    client.post(f"{SPELLS}add/", RAY | {"radius": "hidden and wrong"})
    row = table.campaign.spells.get(name="Ray")
    assert (row.owner, row.radiation, row.radius) == (admin, "3d6", 0)


def test_every_error_is_named_and_what_was_typed_stays(client):
    page = client.post(f"{SPELLS}add/", RAY | {"effect": "area", "radiation": "lots"})
    assert set(page.context["adminform"].form.errors) == {"radius", "radiation"}
    assert 'value="lots"' in page.text
    assert not Spell.objects.filter(name="Ray").exists()


@pytest.mark.parametrize("url", [SPELLS, GEAR])
def test_an_empty_form_is_refused(client, url):
    assert "This field is required" in client.post(f"{url}add/").text


def test_a_preview_saves_nothing(client):
    page = client.post(f"{SPELLS}add/", RAY | {"_preview": "", "description": "*Zap*"})
    assert "Attack roll for 3d6 radiation damage" in text_of(page)
    assert "<em>Zap</em>" in page.text
    assert not Spell.objects.filter(name="Ray").exists()


def test_a_built_in_can_only_be_read_and_copied(client):
    row = Spell.objects.get(level=9)
    assert "copy it to make changes" in text_of(client.get(f"{SPELLS}{row.pk}/change/"))
    for page in ("change", "delete"):
        assert client.post(f"{SPELLS}{row.pk}/{page}/", RAY).status_code == 403
    client.post(SPELLS, {"action": "copy_selected", "_selected_action": row.pk})
    copy = Spell.objects.get(built_in=None)
    assert (copy.name, copy.other_damage) == (f"{row.name} (copy)", "20d6")


@pytest.mark.parametrize(
    ("query", "count"), [("q=curie's", 1), ("effect=area", 1), ("kind=homebrew", 0), ("", 5)]
)
def test_search_and_filters(client, query, count):
    assert client.get(f"{SPELLS}?{query}").context["cl"].result_count == count


def test_editing_gear_refits_it_and_names_campaigns_that_wait(client, monkeypatch):
    refitted = []

    def refit(row, _author):
        refitted.append(row.save_bonus)
        return [Delay("Ashfall", "dice owed")]

    monkeypatch.setattr("campaigns.homebrew.catalogue.services.refit", refit)
    client.post(f"{GEAR}add/", {"name": "Apron", "mechanic": "disease", "levels": "2"})
    row = Gear.objects.get(name="Apron", levels=0)
    page = client.post(f"{GEAR}{row.pk}/change/", {"name": "Apron", "save_bonus": "2"}, follow=True)
    assert refitted == [2]
    assert "in Ashfall keep the old version while their campaign has dice owed." in text_of(page)


def test_deleting_reaches_the_campaign(client, admin):
    table = Table(admin, "d20-modern-5e")
    client.post(f"{SPELLS}add/", RAY)
    before = table.campaign.revision
    client.post(f"{SPELLS}{Spell.objects.get(name='Ray').pk}/delete/", {"post": "yes"})
    assert (table.campaign.spells.count(), table.campaign.revision) == (5, before + 1)
