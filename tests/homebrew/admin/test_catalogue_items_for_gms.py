"""A GM who may write homebrew sees their own spells and gear, and the built-ins."""

import pytest
from django.contrib.auth.models import Permission

from campaigns.gear.services import Delay
from campaigns.models import Gear, Spell
from tests.table import Table

SPELLS = "/admin/campaigns/spell/"


@pytest.fixture
def client(sign_in, gm):
    gm.is_staff = True
    gm.save()
    gm.user_permissions.set(Permission.objects.filter(content_type__model__in=["spell", "gear"]))
    return sign_in(gm)


@pytest.fixture(params=[Spell, Gear])
def model(request):
    return request.param


@pytest.fixture
def url(model):
    return f"/admin/campaigns/{model._meta.model_name}/"


def test_lists_hold_only_their_own_and_the_built_ins(client, model, url, gm, outsider):
    model.objects.create(name="Hidden mine", owner=gm)
    model.objects.create(name="Hidden theirs", owner=outsider)
    for query in ("", "?q=hidden", "?kind=homebrew"):
        page = client.get(url + query).text
        assert "Hidden mine" in page
        assert "Hidden theirs" not in page


def test_the_school_filter_names_nobody_elses_school(client, outsider):
    Spell.objects.create(name="Theirs", school="Chronurgy", owner=outsider)
    page = client.get(SPELLS).text
    assert "?school=Abjuration" in page
    assert "Chronurgy" not in page


def test_someone_elses_row_cannot_be_reached(client, model, url, outsider):
    row = model.objects.create(name="Secret", owner=outsider)
    pages = [f"{url}{row.pk}/{page}/" for page in ("change", "history", "delete")]
    for page in pages:
        assert "Secret" not in client.get(page, follow=True).text
        client.post(page, {"post": "yes", "name": "Taken", "effect": "text"})
    assert client.get(f"{url}add/?copy={row.pk}").status_code == 404
    client.post(url, {"action": "copy_selected", "_selected_action": row.pk})
    assert [one.name for one in model.objects.filter(built_in=None)] == ["Secret"]


def test_a_copys_name_tells_nothing_of_other_copies(client, model, url, gm, outsider):
    row = model.objects.first()
    model.objects.create(name=f"{row.name} (copy)", mechanic=row.mechanic, owner=outsider)
    assert client.post(f"{url}{row.pk}/delete/", {"post": "yes"}).status_code == 403
    client.post(url, {"action": "copy_selected", "_selected_action": row.pk})
    assert model.objects.get(owner=gm).name == f"{row.name} (copy)"


def test_only_their_own_campaigns_are_counted(client, url, gm, outsider):
    for owner in (gm, outsider):
        Table(owner, "d20-modern-5e")
    assert max(row.campaign_count for row in client.get(url).context["cl"].result_list) == 1
    assert client.get(f"{url}?campaigns__isnull=False").status_code == 400


def test_a_warning_names_nobody_elses_campaign(client, gm, monkeypatch):
    delay = Delay("Secret war", "dice owed")
    monkeypatch.setattr("campaigns.homebrew.catalogue.services.refit", lambda *_: [delay])
    row = Gear.objects.create(name="Apron", owner=gm)
    page = client.post(f"/admin/campaigns/gear/{row.pk}/change/", {"name": "Bib"}, follow=True)
    assert "Characters in another GM’s campaign keep" in page.text
