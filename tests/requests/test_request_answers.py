"""Whatever comes of a request, the GM and its player are both told the truth."""

from functools import partial

import pytest

from campaigns.accounts import seats
from campaigns.accounts.seats import assign_player
from campaigns.models import Link, Spell, User
from campaigns.requests.stored import MOST_REQUESTS
from rules.actions.correction import Correct
from rules.actions.gear import GiveGear
from rules.actions.roster import SetPresence
from rules.gear import Gear
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import HTMX, Phone, question_in, soup_of, text_of, values_of
from tests.twins import RANDOM

SPELLS = "detect-radiation", "curies-counterrad-field"
pytestmark = pytest.mark.slow


@pytest.fixture
def table(ground_zero, outsider, middling_dice):
    assign_player(ground_zero.id, ground_zero.ids["Mira"], outsider)
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((0, 300))
    return ground_zero


@pytest.fixture
def phone(table):
    return Phone(table, "Behzed")


@pytest.fixture
def pills(table):
    return table.give("anti-rad-disease", "Behzed")["item"]


@pytest.fixture
def caster(fifth):
    fifth.post("known", character=fifth.ids["Steven"], known=[spell(key) for key in SPELLS])
    return Phone(fifth, "Steven")


def spell(key="detect-radiation"):
    return Spell.objects.get(built_in=key).pk


def told(phone, url=None):
    page = soup_of(phone.client.get(url or phone.url))
    return [" ".join(line.text.split()) for line in page.select(".asked p")]


def button(phone, label):
    """Returns a function that presses the button as the sheet has it now."""
    form = soup_of(phone.get()).find("button", string=label).find_parent("form")
    return lambda: phone.client.post(form["action"], values_of(form), headers=HTMX)


def on_the_board(table):
    return table.shown("#requests p")


def send_numbers(phone, **typed):
    sent = {f"own-{name}": value for name, value in typed.items()}
    sent = values_of(soup_of(phone.get("numbers/")).select_one("#numbers")) | sent
    return phone.client.post(f"{phone.url}numbers/", sent, follow=True)


@pytest.mark.parametrize(("answer", "word"), [("Accept", "accepted"), ("Decline", "declined")])
def test_a_request_and_its_answer_are_on_every_page_of_the_player(table, phone, answer, word):
    urls = ["/", "/account/", "/owing/", table.url("rules"), table.url("catalogue")]
    urls += [phone.url + page for page in ("", "map/", "history/", "numbers/", "badge/")]

    def everywhere():
        return {tuple(told(phone, url)) for url in urls}

    assert "The GM has" not in text_of(send_numbers(phone, level=3))
    assert everywhere() == {("You have asked to update the sheet: level 3.",)}
    table.press(answer)
    assert everywhere() == {(f"The GM has {word} your request to update the sheet.",)}
    assert told(Phone(table, "Mira"), "/owing/") == []
    button(phone, "OK")()
    assert everywhere() == {()}


def test_a_player_of_two_characters_is_told_whose_request_it_was(table, phone, player):
    assign_player(table.id, table.ids["Mira"], player)
    Phone(table, "Mira").propose("300,300")
    table.press("Decline")
    expected = ["Mira The GM has declined your request to walk 300 ft."]
    assert told(phone) == told(phone, "/") == expected
    button(phone, "OK")()
    assert told(phone) == []


def test_the_player_is_told_of_an_undo_and_a_redo(table, phone):
    phone.propose("300,300")
    table.press("Accept")
    table.undo()
    assert told(phone) == ["The GM accepted your request to walk 300 ft, and then undid it."]
    assert on_the_board(table) == []
    table.post("redo", entry=table.scene.undone_entry.pk)
    assert told(phone) == ["The GM has accepted your request to walk 300 ft."]


def test_two_spells_wait_side_by_side_and_are_answered_apart(fifth, caster):
    caster.post("do/ask/", spell=spell(), note="On the door")
    caster.post("do/ask/", spell=spell(SPELLS[1]))
    first, second = on_the_board(fifth)
    assert first == "Steven asks to cast Detect Radiation: “On the door”"
    assert second.endswith("Counterrad Field.")
    fifth.cast("detect-radiation", "Steven")
    assert on_the_board(fifth) == [second]
    assert told(caster)[0] == "The GM has accepted your request to cast Detect Radiation."


def test_asking_again_for_a_spell_that_waits_loses_nothing(fifth, caster):
    caster.post("do/ask/", spell=spell(), note="On the door")
    again = caster.post("do/ask/", spell=spell(), note="On the well")
    assert "already asked to cast Detect Radiation" in text_of(again)
    assert told(caster) == ["You have asked to cast Detect Radiation: “On the door”"]


def test_a_request_that_replaces_another_says_so(phone):
    phone.propose("300,300")
    assert "has replaced your request to walk 300 ft" in text_of(phone.propose("100,300"))


def test_a_declined_spell_stays_declined_when_the_gm_later_casts_it(fifth, caster):
    caster.post("do/ask/", spell=spell())
    fifth.press("Decline")
    fifth.cast("detect-radiation", "Steven")
    assert told(caster) == ["The GM has declined your request to cast Detect Radiation."]


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (partial(SetPresence, presence="absent"), "Steven was marked as away"),
        (partial(SetPresence, presence="archived"), "Steven was marked as away"),
        (partial(Correct, dead=True), "Steven died"),
    ],
)
def test_a_spell_lapses_when_its_caster_cannot_cast(fifth, caster, action, why):
    caster.post("do/ask/", spell=spell())
    fifth.do(action(fifth.ids["Steven"]))
    news = f"request to cast Detect Radiation has lapsed, because {why}."
    assert (on_the_board(fifth), told(caster)) == ([f"Steven’s {news}"], [f"Your {news}"])
    assert "Set it up" not in fifth.dashboard()
    fifth.undo()
    assert "Set it up" in fifth.dashboard()


def test_a_spell_lapses_when_it_leaves_the_campaign(fifth, caster):
    caster.post("do/ask/", spell=spell())
    fifth.campaign.spells.remove(spell())
    assert "Set it up" not in fifth.dashboard()
    assert told(caster)[0].endswith("because the spell was taken out of the campaign.")


def test_both_sides_hear_of_a_route_that_another_overrules(table, phone):
    mira = Phone(table, "Mira")
    phone.propose("300,300")
    mira.propose("0,100")
    assert "takes Mira along, whose own request to walk 200 ft lapses" in on_the_board(table)[0]
    table.press("Accept")
    news = "request to walk 200 ft has lapsed, because Mira left the spot where it starts."
    assert (on_the_board(table), told(mira)) == ([f"Mira’s {news}"], [f"Your {news}"])
    table.place((0, 300))
    assert (on_the_board(table), told(mira)) == ([], [f"Your {news}"])
    assert "Propose a route" in mira.text("map/")


def test_two_players_who_ask_for_one_route_both_have_it_accepted(table, phone):
    mira = Phone(table, "Mira")
    for one in (phone, mira):
        one.propose("300,300")
    assert "lapses" not in table.dashboard()
    table.press("Accept")
    assert told(phone) == told(mira) == ["The GM has accepted your request to walk 300 ft."]


def test_doing_what_was_asked_by_another_tool_answers_the_request(table, phone, pills):
    behzed = table.ids["Behzed"]
    phone.post("do/use/", item=pills, patient=behzed)
    send_numbers(phone, level=3)
    phone.propose("300.123456,300")
    odds = soup_of(table.client.get(table.url("dashboard"))).find("a", string="Odds")
    walk = values_of(soup_of(table.client.get(odds["hx-get"], headers=HTMX)).form)
    table.post("walk", **walk | {"who": table.who()})
    table.post("use", character=behzed, item=pills, patient=behzed)
    table.post("edit", character=behzed, name="Behzed", con=14, save=2, level=3)
    assert on_the_board(table) == []
    assert [line.startswith("The GM has accepted") for line in told(phone)] == [True] * 3


def test_an_answer_outlasts_its_map_and_its_patient(table, phone, pills):
    table.add("Tam")
    phone.post("do/use/", item=pills, patient=table.ids["Tam"])
    phone.propose("300,300")
    table.undo()
    table.client.post(table.url("delete-map", table.map), {"key": "k"})
    assert not table.world.maps
    assert [line.split(" has lapsed")[0] for line in told(phone)] == [
        "Your request to walk a route",
        "Your request to give Anti-radiation medicine to a companion",
    ]


def test_withdraw_takes_back_a_request_that_waits(table, phone):
    phone.propose("300,300")
    assert "You have withdrawn your request to walk 300 ft." in text_of(button(phone, "Withdraw")())
    assert on_the_board(table) == told(phone) == []


def test_withdraw_says_when_the_gm_was_quicker(table, phone):
    phone.propose("300,300")
    withdraw = button(phone, "Withdraw")
    table.press("Accept")
    assert "too late to withdraw that" in text_of(withdraw())
    assert told(phone) == ["The GM has accepted your request to walk 300 ft."]


def test_the_buttons_of_an_old_tab_leave_a_newer_request_alone(table, phone):
    phone.propose("300,300")
    withdraw = button(phone, "Withdraw")
    table.press("Decline")
    dismiss = button(phone, "OK")
    phone.propose("300,300")
    dismiss()
    assert told(phone) == ["You have asked to walk 300 ft."]
    phone.propose("100,300")
    assert "nothing was withdrawn" in text_of(withdraw())
    assert told(phone) == ["You have asked to walk 100 ft."]


@pytest.mark.parametrize("is_removed", [True, False])
def test_requests_leave_with_their_player(table, phone, player, is_removed):
    phone.propose("300,300")
    if is_removed:
        url = table.url("remove-member", player.memberships.get().pk)
        assert "Their requests are dropped." in text_of(table.client.get(url))
        table.client.post(url)
        assert on_the_board(table) == []
    link = seats.issue_link(table.gm, table.campaign, table.scene.row(table.ids["Behzed"]))
    seats.join(Link.objects.get(pk=link.pk), table.campaign, None, "Successor", "")
    assert on_the_board(table) == told(Phone(table, "Behzed")) == []


def test_numbers_that_would_kill_are_accepted_only_after_a_question(table, phone):
    table.do(Correct(table.ids["Behzed"], numbers={"damage": 3}))
    send_numbers(phone, con=4)
    assert "kill" not in on_the_board(table)[0]
    send_numbers(phone, con=2)
    warning = "With the harm already taken, this would kill Behzed."
    assert on_the_board(table) == [f"Behzed asks to update the sheet: Con 14 to 2. {warning}"]
    asked = table.press("Accept")
    assert (question_in(asked), table["Behzed"].dead) == (warning, False)
    table.go_on(asked)
    assert table["Behzed"].dead


def test_the_gms_own_edit_asks_before_it_kills(table):
    behzed = table.ids["Behzed"]
    table.do(Correct(behzed, numbers={"damage": 3}))
    asked = table.tap("edit", character=behzed, name="Behzed", con=2, save=2)
    assert "would kill Behzed" in question_in(asked)
    assert not table["Behzed"].dead


def test_automatic_gear_waits_while_the_gm_has_something_to_redo(table, phone, pills):
    table.configure(accept_gear=True)
    table.post("wait", rounds=10)
    table.undo()
    phone.post("do/use/", item=pills, patient=table.ids["Behzed"])
    assert told(phone) == ["You have asked to take Anti-radiation medicine."]
    assert on_the_board(table)[0].endswith("Accepting it clears Redo.")
    table.post("redo", entry=table.scene.undone_entry.pk)
    assert table.scene.clock == 10
    assert on_the_board(table) == ["Behzed asks to take Anti-radiation medicine."]


def test_automatic_gear_is_followed_like_any_request(table, phone, pills):
    table.configure(accept_gear=True)
    phone.propose("300,300")
    send_numbers(phone, con=15, save=3)
    waiting = "You have asked to update the sheet: Con 15, save bonus +3."
    table.press("Accept")
    phone.post("do/use/", item=pills, patient=table.ids["Behzed"])
    taking = "Your request to take Anti-radiation medicine"
    assert told(phone) == [f"{taking} has gone through.", waiting]
    table.undo()
    assert told(phone) == [f"{taking} went through, and then the GM undid it.", waiting]
    table.post("redo", entry=table.scene.undone_entry.pk)
    assert told(phone)[0] == f"{taking} has gone through."


def test_undo_brings_back_a_lapsed_request_that_its_player_has_put_away(table, phone):
    phone.propose("300,300")
    for _ in range(2):
        table.place((50, 50))
        assert "has lapsed" in told(phone)[0]
        button(phone, "OK")()
        assert told(phone) == []
        table.undo()
        assert told(phone) == ["You have asked to walk 300 ft."]
        assert "asks to walk" in on_the_board(table)[0]


def test_a_lapse_that_was_put_away_is_forgotten_at_the_next_action(table, phone):
    phone.propose("300,300")
    table.place((50, 50))
    button(phone, "OK")()
    table.place((0, 300))
    assert told(phone) == on_the_board(table) == table.scene.row(table.ids["Behzed"]).requests == []


def test_gear_that_has_left_its_holder_is_not_said_to_have_run_out(table, phone):
    counter = table.give_counter("Behzed")
    phone.post("do/wear/", item=counter["item"])
    table.post("hand-over", **counter, target=table.ids["Mira"])
    assert told(phone)[0].endswith("has lapsed, because Behzed no longer had it.")


def test_a_spell_cannot_be_set_up_while_dice_are_owed(fifth, caster):
    caster.post("do/ask/", spell=spell())
    fifth.configure(dice="gm")
    fifth.expose("Steven", "heavily-irradiated", 600)
    assert fifth.scene.owed
    assert fifth.shown("#requests .primary[disabled]") == ["Set it up"]


def test_unread_answers_never_crowd_out_a_request_or_spoil_an_archive(table, phone):
    for number in range(MOST_REQUESTS + 2):
        key = f"{number:016x}"
        table.do(GiveGear(table.who("Behzed"), key, Gear(f"Cloak {number}", save_bonus=1)))
        assert phone.post("do/wear/", item=key).status_code == 200
        table.press("Accept" if number > MOST_REQUESTS else "Decline")
    assert len(told(phone)) == MOST_REQUESTS
    copy = scene_of(imported(exported(table.campaign), table.gm))
    assert max(len(row.requests) for row in copy.rows.values()) == MOST_REQUESTS


@pytest.mark.slow
@pytest.mark.parametrize("withdraws", [False, True])
def test_an_accepted_route_does_not_give_away_the_gms_own_dice(twins, middling_dice, withdraws):
    both = twins("ground-zero", "gm")
    phones = [Phone(table, "Behzed") for table in (both.plain, both.secret)]
    for phone in phones:
        phone.table.add_map()
        phone.table.share_map()
        phone.table.place((0, 100), "Behzed")
        phone.propose("900,100")
    both.secret.add_zone("Pit", "high", centre=(300, 100), radius=90)
    both.alike()
    both.secret.press("Accept")
    assert both.secret.scene.owed
    assert "You have asked to" in both.alike()["sheet"][2]
    if withdraws:
        plain, secret = (RANDOM.sub("", button(phone, "Withdraw")().text) for phone in phones)
        assert plain == secret
        both.alike()
    both.secret.answer("Behzed", 20)
    (news,) = told(phones[1])
    assert "accepted your request to walk 900 ft" in news
    assert ("before you withdrew it" in news) is withdraws


@pytest.mark.parametrize("has_screen", [True, False])
def test_removing_a_gm_says_that_it_ends_the_tables_screen(ground_zero, has_screen):
    other = User.objects.create_user("other")
    member = ground_zero.campaign.memberships.create(user=other, role="gm")
    if has_screen:
        ground_zero.screen_url()
    url = ground_zero.url("remove-member", member.pk)
    assert ("So does the table’s screen" in text_of(ground_zero.client.get(url))) is has_screen
    after = text_of(ground_zero.client.post(url, follow=True))
    assert ("The table’s screen has stopped" in after) is has_screen
