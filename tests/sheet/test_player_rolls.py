from functools import partial

import pytest
from django.urls import reverse

from campaigns.accounts.seats import assign_player
from campaigns.models import random_id
from rules.actions.time import Group, Spend
from tests.table import HTMX, soup_of, text_of, values_of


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


@pytest.mark.parametrize(
    ("total", "natural", "told"),
    [
        (23, "", "Passed: 23 against DC 15"),
        (2, "", "Failed: 2 against DC 15"),
        (16, 1, "Critical failure: a natural 1 against DC 15"),
    ],
)
def test_a_total_counts_and_only_a_mark_makes_it_natural(owed, send, total, natural, told):
    typed = {"die": "", "total": total, "natural": natural}
    text = text_of(send(**{box(owed, "Steven", part): value for part, value in typed.items()}))
    assert told in text
    assert f"typed the total {total}" in text


def test_a_total_stands_under_advantage_and_can_be_retyped(ground_zero):
    ground_zero.configure(dice="gm")
    entry, roll = ground_zero.expose("Mira", "lethal", 600), f"{ground_zero.ids['Mira']}.save.1"
    typed = {"die": "", "total": 21, "natural": 20, "edge": "advantage"}
    ground_zero.post("answer", entry=entry.pk, **{f"{k}-{roll}": v for k, v in typed.items()})
    assert "Passed: a natural 20" in ground_zero.dashboard()
    form = values_of(soup_of(ground_zero.open("retype", entry=entry.pk, roll=roll)).form)
    assert [form[f"{part}-{roll}"] for part in typed] == ["", "21", "20", "advantage"]
    ground_zero.post("retype", **form | {f"natural-{roll}": ""})
    assert "Failed: 21" in ground_zero.dashboard()


def test_a_die_and_a_total_together_are_refused_and_kept(owed, send):
    response = send(**{box(owed, "Steven"): 12, box(owed, "Steven", "total"): 23})
    assert "Type the die or the total, not both." in text_of(response)
    assert 'value="23"' in response.text
    assert len(owed.scene.owed) == 2


@pytest.mark.parametrize(("hidden", "verdict"), [(False, "Passed"), (True, "Only the GM knows.")])
def test_a_roll_lands_with_what_its_player_may_know(owed, send, hidden, verdict):
    owed.configure(hidden=hidden)
    throw = soup_of(send(**{box(owed, "Steven"): 20})).select_one(".landing")
    assert " ".join(throw.text.split()) == f"21 Constitution save, on a natural 20 {verdict} ×"
    assert ("won" in throw["class"]) is not hidden


def test_an_owed_roll_is_on_every_page_of_its_player_and_in_the_title(owed, player, sign_in):
    owed.answer("Ada", 20)
    client, sheet = sign_in(player), owed.sheet_url("Steven")
    urls = ["/", "/account/", owed.url("rules"), owed.url("catalogue")]
    urls += [sheet + page for page in ("", "map/", "history/")]

    def marks(url):
        page = soup_of(client.get(url))
        return page.title.text.startswith("Your roll"), bool(page.select("[data-owed]"))

    assert {marks(url) for url in urls} == {(True, True)}
    assert "Steven has a roll to make" in text_of(client.get("/owing/"))
    owed.answer("Steven", 20)
    assert {marks(url) for url in urls} == {(False, False)}
    assert not client.get("/owing/").text.strip()


def test_one_sheet_tells_of_a_roll_that_the_players_other_character_owes(owed, player, sign_in):
    sheet = partial(sign_in(player).get, owed.sheet_url("Steven"))
    assert "Ada has a roll" not in text_of(sheet())
    assign_player(owed.id, owed.ids["Ada"], player)
    assert "Ada has a roll to make" in text_of(sheet())
