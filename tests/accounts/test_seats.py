"""Nobody at the table is dropped, misnamed or left waiting without a word."""

import re

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from campaigns.accounts import seats
from campaigns.models import Spell, User
from tests.table import HTMX, PASSWORD, question_in, soup_of, text_of, values_of


def joined(url, name=""):
    phone = Client()
    phone.post(url, {"name": name})
    return phone


def test_the_players_page_follows_who_joins(ground_zero, link_for):
    def poll():
        return ground_zero.client.get(ground_zero.url("people"), {"seen": seen}, headers=HTMX)

    url = link_for(ground_zero, "Mira")
    seen = ground_zero.client.get(ground_zero.url("people")).context["mark"]
    assert poll().status_code == 204
    joined(url, "Nell")
    assert "Played by Nell" in text_of(poll())


def test_revoking_a_used_link_says_so(ground_zero, link_for):
    joined(link_for(ground_zero, "Mira"), "Nell")
    mira = {"character": ground_zero.ids["Mira"]}
    told = text_of(ground_zero.client.post(ground_zero.url("revoke-link"), mira, follow=True))
    assert "The link for Mira has already been used. To shut Nell out" in told


def test_removing_a_player_keeps_a_reissued_link_and_says_so(ground_zero, link_for, player):
    url = link_for(ground_zero, "Behzed")
    remove = ground_zero.url("remove-member", player.memberships.get().pk)
    assert "link for Behzed goes on working" in text_of(ground_zero.client.get(remove))
    ground_zero.client.post(remove)
    assert joined(url).get(ground_zero.sheet_url("Behzed")).status_code == 200


def test_the_only_gm_with_no_password_is_warned_truly(ground_zero, link_for):
    guest = joined(link_for(ground_zero))
    assert "new link from a GM" in text_of(guest.get("/account/sign-out/"))
    seats.remove_member(ground_zero.gm.memberships.get())
    warning = text_of(guest.get("/account/sign-out/"))
    assert ("only GM of Ashfall" in warning, "new link from a GM" in warning) == (True, False)


def test_a_player_with_no_name_is_removed_by_that_of_their_character(ground_zero, link_for):
    joined(link_for(ground_zero, "Mira"))
    member = ground_zero.scene.row(ground_zero.ids["Mira"]).player.memberships.get()
    page = soup_of(ground_zero.client.get(ground_zero.url("remove-member", member.pk)))
    assert page.h1.text == "Remove the player of Mira?"


def test_a_guest_adds_a_name_later_and_the_admin_shows_it(ground_zero, link_for, admin, sign_in):
    phone = joined(link_for(ground_zero, "Mira"))
    assert "Played by a guest" in text_of(ground_zero.client.get(ground_zero.url("people")))
    action = soup_of(phone.get("/account/")).select_one("form:has([name=name])")["action"]
    phone.post(action, {"name": "Nell"})
    guest = ground_zero.scene.row(ground_zero.ids["Mira"]).player
    assert 'value="Nell"' in sign_in(admin).get(f"/admin/campaigns/user/{guest.pk}/change/").text


@pytest.mark.parametrize(("old", "new"), [("alice", "ALICE"), ("émile", "ÉMILE")])
def test_a_name_cannot_be_made_beside_its_other_case(admin, player, sign_in, old, new):
    User.objects.create_user(old)
    typed = {"username": new, "password1": PASSWORD, "password2": PASSWORD, "current": PASSWORD}
    for user, url in (
        (admin, "/admin/campaigns/user/add/"),
        (admin, f"/admin/campaigns/user/{player.pk}/change/"),
        (player, "/account/"),
    ):
        assert re.search(
            "username (is taken|already exists)", text_of(sign_in(user).post(url, typed))
        )
    with pytest.raises(ValidationError):
        User.objects.create_superuser(new)


def test_an_existing_pair_still_works(db):
    for name in ("alice", "ALICE"):
        User.objects.create_user(name, password=PASSWORD)
    client, new = Client(), "another-lining-7"
    client.post("/login/", {"username": "ALICE", "password": PASSWORD})
    typed = {"username": "ALICE", "current": PASSWORD, "password1": new, "password2": new}
    client.post("/account/", typed)
    assert User.objects.get(username="ALICE").check_password(new)


def test_a_declined_request_tells_the_player(fifth, player, sign_in):
    spell, sheet = Spell.objects.get(built_in="detect-radiation"), fifth.sheet_url("Steven")
    fifth.scene.row(fifth.ids["Steven"]).spells.add(spell)
    phone = sign_in(player)
    phone.post(sheet + "do/ask/", {"key": "a", "spell": spell.pk})
    board = soup_of(fifth.client.get(fifth.url("dashboard")))
    fifth.client.post(board.find("button", string="Decline")["formaction"], {"key": "b"})
    assert "asks to cast" not in fifth.dashboard()
    assert "declined your request to cast Detect Radiation" in text_of(phone.get(sheet))
    answer = soup_of(phone.get(sheet)).select_one(".asked")
    phone.post(answer["action"], values_of(answer))
    assert "declined" not in text_of(phone.get(sheet))


def test_undoing_a_characters_creation_does_not_strand_its_player(ground_zero, link_for):
    ground_zero.add("Tam")
    phone, sheet = joined(link_for(ground_zero, "Tam"), "Nell"), ground_zero.sheet_url("Tam")
    asked = ground_zero.tap("undo", entry=ground_zero.scene.last_entry.pk)
    assert "Nell plays Tam" in question_in(asked)
    ground_zero.go_on(asked)
    assert "You are still in Ashfall" in text_of(phone.get(sheet, follow=True))
    assert "Waiting for a character" in text_of(phone.get("/"))
    form = soup_of(ground_zero.client.get(ground_zero.url("people"))).select_one("form:has(select)")
    ground_zero.client.post(form["action"], {"character": ground_zero.ids["Mira"]})
    poll = phone.get(ground_zero.url("waiting"), headers=HTMX)
    assert poll["HX-Redirect"] == ground_zero.sheet_url("Mira")
