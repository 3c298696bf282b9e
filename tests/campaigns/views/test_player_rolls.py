import pytest
from django.urls import reverse

from campaigns.models import random_id
from rules.actions.time import Group, Spend
from tests.table import HTMX, text_of


@pytest.fixture
def owed(fifth):
    fifth.configure(dice="players")
    fifth.do(Spend((Group(fifth.who(), 12, "heavily-irradiated"),)))
    return fifth


@pytest.fixture
def send(owed, player, sign_in):
    client, entry = sign_in(player), owed.scene.last_entry.pk
    url = reverse("sheet-act", args=[owed.ids["Steven"], "answer"])
    return lambda **data: client.post(
        url, {"key": random_id(), "entry": entry, **data}, headers=HTMX
    )


def box(table, name, part="die"):
    return f"{part}-{table.ids[name]}.save.1"


def test_a_typed_die_and_its_bonus_count(owed, send):
    text = text_of(send(**{box(owed, "Steven"): 12, box(owed, "Steven", "bonus"): "2"}))
    assert "Passed: 15 against DC 15" in text
    assert "rolled 12 + 1 + 2 (bonus)" in text
    assert [ask.who for ask in owed.scene.owed] == [owed.ids["Ada"]]


def test_a_wrong_die_is_kept_and_explained(owed, send):
    response = send(**{box(owed, "Steven"): 21})
    assert "A d20 shows 1 to 20, not 21." in text_of(response)
    assert 'value="21"' in response.text
    assert len(owed.scene.owed) == 2


def test_a_player_cannot_roll_for_another(owed, send):
    assert send(character=owed.ids["Ada"], **{box(owed, "Ada"): 1}).status_code == 422
    assert len(owed.scene.owed) == 2


def test_whoever_answers_second_is_told(owed, send):
    owed.post("answer", entry=owed.scene.last_entry.pk, **{box(owed, "Steven"): 2})
    assert "somebody answered first" in text_of(send(**{box(owed, "Steven"): 20}))
    assert owed["Steven"].exhaustion == 2


def test_a_player_cannot_roll_what_the_gm_types(fifth, player, sign_in):
    fifth.configure(dice="gm")
    entry = fifth.expose("Steven", "heavily-irradiated", 12)
    url = reverse("sheet-act", args=[fifth.ids["Steven"], "answer"])
    data = {"key": "k", "entry": entry.pk, box(fifth, "Steven"): 20}
    assert sign_in(player).post(url, data).status_code == 422
    assert fifth.scene.owed


def test_a_poll_is_empty_until_something_changes(fifth):
    seen = {"seen": fifth.campaign.revision}
    assert fifth.client.get(fifth.url("poll"), seen, headers=HTMX).status_code == 204
    fifth.post("wait", rounds=600)
    assert "Day 1, 01:00" in text_of(fifth.client.get(fifth.url("poll"), seen, headers=HTMX))
