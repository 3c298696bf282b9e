"""A player scans the table's code and taps a name, and a GM lets them in."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from campaigns.accounts import knocks, seats
from campaigns.accounts.words import WORDS
from campaigns.models import Character, Entry, Gear, Knock, Membership, User, random_id
from rules.actions.correction import Correct
from rules.actions.roster import SetPresence
from rules.actions.time import Wait
from tests.archives import exported, imported
from tests.knocking import Scanner, answer_button, knock, seated
from tests.polling import Poll, answered
from tests.table import HTMX, PASSWORD, Phone, Table, soup_of, text_of
from tests.threads import elsewhere

slow = pytest.mark.slow


@pytest.fixture
def table(ground_zero):
    return ground_zero


def holder(table, name):
    return Character.with_undone.get(pk=table.ids[name]).player


def is_on_sheet(page, table, name):
    return (page.status_code, page.wsgi_request.path) == (200, table.sheet_url(name))


def age(minutes):
    Knock.objects.update(made=F("made") - timedelta(minutes=minutes))


@pytest.mark.database
def test_one_tap_of_each_seats_a_player(table):
    accounts = User.objects.count()
    phone = knock(table, "Mira")
    assert table.shown(".knock p") == [f"Mira {phone.word}"]
    assert phone.poll().status_code == 204
    assert User.objects.count() == accounts
    assert "Let in: Mira." in text_of(answer_button(table, "Let in")())
    assert not phone.poll().cookies
    assert is_on_sheet(phone.catch_up(), table, "Mira")
    assert not holder(table, "Mira").runs_games
    assert not table.shown("#knocks")


@slow
def test_the_code_shows_only_player_characters_names_and_changes_nothing(table):
    table.add_crowd("Drover", 2, gms_own=True)
    table.add("Guide", gms_own=True)
    for name in ("Dead", "Buried", "Ghoul", "Undone"):
        table.add(name)
    table.undo()
    Character.objects.filter(name="Ghoul").update(foe=True)
    table.do(Correct(table.ids["Dead"], "", dead=True))
    table.do(SetPresence(table.ids["Buried"], "archived"))
    revision = table.campaign.revision
    phone = Scanner(table)
    assert phone.names == ["Behzed", "Dead", "Mira"]
    assert table.campaign.name not in phone.page.text
    assert table.id not in phone.page.text
    assert table.campaign.revision == revision
    sent = {"character": table.ids["Guide"]}
    assert "no longer on the list" in text_of(Client().post(phone.url, sent))
    assert not Knock.objects.exists()


@slow
def test_a_double_tap_or_a_second_scan_makes_one_knock(table):
    phone = Scanner(table)
    names = phone.page
    phone.press("Mira")
    word = phone.word
    revision = table.campaign.revision
    phone.press("Mira", on=names)
    phone.scan()
    assert (phone.word, table.campaign.revision) == (word, revision)
    phone.press("Behzed", on=names)
    assert table.shown(".knock b") == ["Behzed"]
    phone.press("Choose another character")
    assert phone.names == ["Behzed", "Mira"]
    assert not table.shown("#knocks")


@slow
def test_a_second_tab_follows_the_first_to_the_sheet(table):
    phone = knock(table, "Mira")
    other_tab = phone.page
    answer_button(table, "Let in")()
    phone.catch_up()
    phone.page = other_tab
    assert is_on_sheet(phone.catch_up(), table, "Mira")


@slow
def test_only_the_browser_that_knocked_gets_in_and_a_lost_answer_keeps_the_seat(table):
    phone = knock(table, "Mira")
    answer_button(table, "Let in")()
    stranger = Scanner(table)
    for client in (stranger.client, Client()):
        assert not client.get(f"{phone.url}wait/", follow=True).wsgi_request.user.is_authenticated
    cookies = deepcopy(phone.client.cookies)
    phone.catch_up()
    phone.client.cookies = deepcopy(cookies)
    seats.revoke_code(table.campaign)
    assert is_on_sheet(phone.scan(), table, "Mira")
    guest = holder(table, "Mira")
    guest.set_password("now-their-own")
    guest.save()
    phone.client.cookies = cookies
    assert not phone.scan().wsgi_request.user.is_authenticated


@slow
def test_it_never_gives_the_holders_account(table, player, gm):
    elsewhere = Table(gm, "ground-zero")
    elsewhere.add("Other", player=player)
    old = Phone(table, "Behzed")
    phone = knock(table, "Behzed")
    assert "player loses the seat" in table.shown(".knock p")[0]
    answer_button(table, "Let in")()
    assert is_on_sheet(phone.catch_up(), table, "Behzed")
    assert phone.client.get(elsewhere.sheet_url("Other")).status_code == 404
    assert old.get("poll/").status_code == 404
    assert "your sheet has moved there" in old.text()
    assert holder(elsewhere, "Other") == player


@slow
def test_a_signed_in_phone_keeps_its_account_and_cannot_get_it_back_once_signed_out(table, player):
    assert is_on_sheet(knock(table, "Behzed", player).page, table, "Behzed")
    assert not Knock.objects.exists()
    phone = seated(table, "Mira", player)
    assert holder(table, "Mira") == holder(table, "Behzed") == player
    player.set_unusable_password()
    player.save()
    del phone.client.cookies["radsite_session"]
    assert not phone.client.get(f"{phone.url}wait/", follow=True).wsgi_request.user.is_authenticated


@slow
def test_a_gm_who_tries_the_code_takes_no_seat(table, gm):
    assert "You are a GM of this campaign" in text_of(knock(table, "Mira", gm).page)
    assert not Knock.objects.exists()


@slow
def test_the_whole_table_comes_back_with_one_tap_and_leaves_no_dead_guests(table):
    old = [seated(table, name) for name in ("Behzed", "Mira")]
    accounts = User.objects.count()
    phones = {name: knock(table, name) for name in ("Behzed", "Mira")}
    assert table.shown(".knock small") == ["The old phone loses the seat."] * 2
    let_all_in = answer_button(table, "Let all in")
    table.add("Late")
    late = knock(table, "Late")
    let_all_in()
    assert all(is_on_sheet(phone.catch_up(), table, name) for name, phone in phones.items())
    assert late.poll().status_code == 204
    assert User.objects.count() == accounts
    page = old[1].client.get(table.sheet_url("Mira"), follow=True)
    assert "scan the table’s code and tap your character" in text_of(page)


@slow
def test_a_guest_with_two_characters_keeps_one_until_both_have_moved(table):
    old = seated(table, "Mira")
    guest = holder(table, "Mira")
    seated(table, "Behzed", guest)
    new = seated(table, "Mira")
    assert old.client.get(table.sheet_url("Behzed")).status_code == 200
    new.scan()
    new.press("Behzed")
    answer_button(table, "Let in")()
    assert is_on_sheet(new.catch_up(), table, "Behzed")
    assert holder(table, "Mira") == holder(table, "Behzed")
    assert not User.objects.filter(pk=guest.pk).exists()


@slow
def test_a_guest_who_comes_back_keeps_their_name_and_a_password_holders_is_not_lent(table):
    seated(table, "Mira")
    User.objects.filter(pk=holder(table, "Mira").pk).update(first_name="Sam")
    phone = knock(table, "Mira")
    assert table.shown(".knock small") == ["Sam’s old phone loses the seat."]
    answer_button(table, "Let in", phone.word)()
    assert holder(table, "Mira").display_name == "Sam"
    User.objects.filter(pk=holder(table, "Behzed").pk).update(first_name="Pat")
    seated(table, "Behzed")
    assert holder(table, "Behzed").is_nameless


@slow
def test_a_guest_who_leaves_takes_nothing_with_them(table):
    for name in ("Behzed", "Mira"):
        seated(table, name)
    author = holder(table, "Behzed")
    owner = holder(table, "Mira")
    entries = Entry.objects.update(author=author)
    gear = Gear.objects.first()
    Gear.objects.filter(pk=gear.pk).update(owner=owner)
    for name in ("Behzed", "Mira"):
        seated(table, name)
    assert not User.objects.filter(pk=author.pk).exists()
    assert Entry.objects.count() == entries
    assert Gear.objects.get(pk=gear.pk).owner == owner


@slow
@pytest.mark.parametrize("way", ["link", "password", "another code"])
def test_a_phone_that_signs_in_while_it_waits_leaves_no_knock_to_take_its_seat(
    table, gm, player, link_for, way
):
    phone = knock(table, "Behzed")
    if way == "another code":
        other = Table(gm, "ground-zero")
        other.add("Cy")
        phone.url = reverse("code", args=[other.campaign.code_token])
        phone.scan()
        phone.press("Cy")
        answer_button(other, "Let in")()
        page = phone.catch_up()
    else:
        url = link_for(table, "Behzed") if way == "link" else reverse("login")
        token = soup_of(phone.client.get(url)).select_one("[name=csrfmiddlewaretoken]")["value"]
        sent = {"csrfmiddlewaretoken": token, "username": player.username, "password": PASSWORD}
        page = phone.client.post(url, sent, follow=True)
    assert page.wsgi_request.user.is_authenticated
    assert not table.shown("#knocks")


@slow
def test_the_code_does_not_tell_that_the_gm_owes_a_secret_roll(table):
    """Archiving Mira takes away what she carries, so Behzed is clear and must save."""
    table.configure(hidden=True, dice="gm")
    table.add_map()
    table.place((100, 100))
    table.add_zone("Core", "lethal", "source", radius=50, carrier=table.ids["Mira"])
    table.do(Wait(1))
    phone = knock(table, "Mira")
    table.do(SetPresence(table.ids["Mira"], "archived"))
    assert table.scene.owed
    assert "Mira" in Phone(table, "Behzed").text()
    assert Scanner(table).names == ["Behzed", "Mira"]
    assert phone.poll().status_code == 204


@slow
def test_an_upgrade_gives_each_campaign_a_code_of_its_own(table, gm):
    tables = [table, Table(gm, "ground-zero")]
    for one in tables:
        one.configure(code_token=None)
    upgrade = import_module("campaigns.migrations.0018_codes_for_all")
    upgrade.give_codes(apps, connection.schema_editor())
    assert len({one.campaign.code_token for one in tables} - {None}) == 2


@slow
def test_rivals_are_never_let_in_together(table):
    table.add("Cy")
    first, _, second, _ = (knock(table, name) for name in ("Mira", "Behzed", "Mira", "Cy"))
    assert table.shown(".knock b") == ["Mira", "Mira", "Behzed", "Cy"]
    assert table.shown(".knock small")[:2] == ["2 phones want this seat."] * 2
    marks = [
        row["id"][6:] for row in soup_of(table.client.get(table.url("dashboard")))("li", "knock")
    ]
    assert "cannot both" in text_of(table.post("let-in", knocks=" ".join(marks)))
    assert "Let in: Behzed and Cy." in text_of(answer_button(table, "Let in the 2 with no rival")())
    other_gms_tap = answer_button(table, "Let in", first.word)
    answer_button(table, "Let in", second.word)()
    assert "no longer waiting" in text_of(other_gms_tap())
    assert "did not let this phone in" in text_of(first.catch_up())
    assert is_on_sheet(second.catch_up(), table, "Mira")


@slow
def test_nothing_happens_until_the_gm_has_seen_who_loses_the_seat(table, outsider):
    knock(table, "Mira")
    knock(table, "Behzed")
    stale = answer_button(table, "Let all in")
    seats.assign_player(table.id, table.ids["Mira"], outsider)
    answer = text_of(stale())
    assert "nobody was let in" in answer
    assert "outsider loses the seat" in answer
    assert len(table.shown(".knock")) == 2


@slow
def test_a_new_phone_keeps_the_requests_and_the_dice_owed_and_ends_an_open_link(table, link_for):
    link = link_for(table, "Behzed")
    table.add_map()
    table.share_map()
    table.place((100, 100))
    Phone(table, "Behzed").propose("300,300")
    table.configure(dice="players")
    table.expose("Behzed", "severe", 600)
    owed = table.scene.owed
    phone = knock(table, "Behzed")
    assert "That revoked 1 unused link." in text_of(answer_button(table, "Let in")())
    page = soup_of(phone.catch_up())
    assert page.select("#owed")
    assert page.select(".asked")
    assert table.scene.owed == owed
    assert Client().get(link).status_code == 404


@slow
def test_a_knock_leaves_undo_redo_and_a_read_record_alone(table):
    table.configure(hidden=True)
    record = table.client.get(f"{table.sheet_url('Behzed')}badge/?undeveloped")
    read_at = soup_of(record).select_one("[name=read_at]")["value"]
    phone = knock(table, "Mira")
    sent = {"key": random_id(), "character": table.ids["Behzed"], "on": 1, "read_at": read_at}
    shown = table.client.post(f"{table.sheet_url('Behzed')}badge/develop/", sent, follow=True)
    assert "can now read" in text_of(shown)
    let_in = answer_button(table, "Let in")
    table.undo()
    assert "no longer waiting" in text_of(let_in())
    assert "no longer on the list" in text_of(phone.catch_up())
    seated(table, "Behzed")
    assert table.post("redo", entry=table.scene.undone_entry.pk).status_code == 200


@slow
def test_a_knock_that_expires_leaves_both_pages(table):
    phone = knock(table, "Mira")
    page = soup_of(table.client.get(table.url("dashboard")))
    until = int(page.select_one("#view [name=knocks_until]")["value"])
    query = {"seen": table.campaign.revision, "knocks_until": until}
    assert table.client.get(table.url("poll"), query, headers=HTMX).status_code == 204
    age(16)
    query["knocks_until"] -= 16 * 60
    assert soup_of(table.client.get(table.url("poll"), query, headers=HTMX)).select("#door")
    assert not table.shown("#knocks")
    assert "did not answer in time" in text_of(phone.catch_up())
    phone.press("Mira")
    assert table.shown(".knock b") == ["Mira"]


@slow
@pytest.mark.parametrize("headers", [HTMX, None])
def test_the_players_page_shows_a_knock_live_and_answers_it(table, headers):
    mark = soup_of(table.client.get(table.url("people"))).select_one("#board")["data-seen"]
    phone = knock(table, "Mira")
    assert phone.word in table.client.get(table.url("people"), {"seen": mark}, headers=HTMX).text
    answer_button(table, "Turn away", page="people")(headers)
    assert "did not let this phone in" in text_of(phone.catch_up())
    phone.press("Behzed")
    answer_button(table, "Let in", page="people")(headers)
    assert is_on_sheet(phone.catch_up(), table, "Behzed")


@slow
@pytest.mark.parametrize("way", ["revoke", "remove a GM"])
def test_a_revoked_code_ends_its_knocks(table, outsider, way):
    phone = knock(table, "Mira")
    if way == "revoke":
        table.client.post(table.url("code-link"), {"do": "revoke"})
    else:
        co_gm = Membership.objects.create(campaign_id=table.id, user=outsider, role="gm")
        table.client.post(table.url("remove-member", co_gm.pk))
    assert "This code no longer works" in text_of(phone.catch_up())
    assert not table.shown("#knocks")
    table.client.post(table.url("code-link"))
    assert phone.scan().status_code == 404
    assert Scanner(table).names


@slow
def test_the_screen_shows_the_code_only_if_asked_and_follows_the_address(table, settings):
    screen = table.screen_url()
    assert not soup_of(Client().get(screen)).select("#code")
    table.client.post(table.url("code-link"), {"do": "show"})
    for page, poll in ((screen, f"{screen}poll/"), (table.url("people"),) * 2):
        settings.PUBLIC_URL = "http://192.168.1.20:8000"
        drawn = soup_of(table.client.get(page))
        assert drawn.select("#code img")
        seen = {"seen": drawn.select_one("#board")["data-seen"]}
        assert table.client.get(poll, seen, headers=HTMX).status_code == 204
        settings.PUBLIC_URL = "http://192.168.1.21:8000"
        assert table.client.get(poll, seen, headers=HTMX).status_code == 200
    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    assert not soup_of(Client().get(screen)).select("#code")
    settings.PUBLIC_URL = ""
    table.client.post(table.url("code-link"), {"do": "revoke"})
    table.client.post(table.url("code-link"))
    assert not soup_of(Client().get(screen)).select("#code")
    table.client.post(table.url("code-link"), {"do": "show"})
    table.client.post(table.url("screen-link"), {"revoke": ""})
    assert not soup_of(Client().get(table.screen_url())).select("#code")


@slow
def test_an_import_has_a_code_of_its_own(table):
    knock(table, "Mira")
    copy = imported(exported(table.campaign), table.gm)
    assert copy.code_token not in (None, table.campaign.code_token)
    assert not copy.knocks.exists()


@slow
@pytest.mark.database
def test_only_so_many_can_wait_and_one_address_leaves_room(table):
    assert len(WORDS) > knocks.MOST_WAITING
    for host in range(knocks.MOST_WAITING_AT_ONE_ADDRESS):
        knock(table, "Mira", address=f"2001:db8::{host + 1}")
    assert "Too many phones" in text_of(knock(table, "Mira", address="2001:db8::ff").page)
    for _ in range(knocks.MOST_WAITING - knocks.MOST_WAITING_AT_ONE_ADDRESS):
        knock(table, "Mira")
    assert len(set(table.shown(".knock .word"))) == knocks.MOST_WAITING
    assert "Too many phones" in text_of(knock(table, "Mira", address="203.0.113.8").page)
    answer_button(table, "Turn all away")()
    assert knock(table, "Mira").word


@slow
def test_one_restless_phone_shuts_nobody_out_and_cannot_keep_the_campaign_changing(table):
    phone = Scanner(table)
    for _ in range(knocks.MOST_LATELY_FROM_ONE_BROWSER):
        phone.press("Mira")
        waiting = phone.page
        phone.press("Choose another character")
    revision = table.campaign.revision
    assert "This phone has knocked too often" in text_of(phone.press("Mira"))
    phone.press("Choose another character", on=waiting)
    assert table.campaign.revision == revision
    for _ in range(knocks.MOST_LATELY_AT_ONE_ADDRESS - knocks.MOST_LATELY_FROM_ONE_BROWSER):
        knock(table, "Mira").press("Choose another character")
    assert "too many knocks" in text_of(knock(table, "Mira").page)
    assert knock(table, "Mira", address="203.0.113.8").word
    age(6)
    phone.press("Mira")
    assert phone.word


@slow
@pytest.mark.database
def test_a_held_poll_returns_for_its_own_answer_alone(real_server, table):
    phone = knock(table, "Mira")
    poll = Poll(real_server, phone.client, f"{phone.url}wait/")
    seated(table, "Behzed")
    table.expose("Mira", "severe", 10)
    assert not answered(poll)
    answer_button(table, "Let in")()
    assert poll.answer().headers["HX-Redirect"] == f"{phone.url}wait/"


@slow
@pytest.mark.database
def test_two_gms_who_tap_at_once_seat_one_phone(transactional_db, table):
    phones = [knock(table, "Mira") for _ in range(2)]
    taps = [answer_button(table, "Let in", phone.word) for phone in phones]
    accounts = User.objects.count()
    with ThreadPoolExecutor() as pool:
        list(pool.map(elsewhere, taps))
    assert User.objects.count() == accounts + 1
    assert sum(is_on_sheet(phone.catch_up(), table, "Mira") for phone in phones) == 1
