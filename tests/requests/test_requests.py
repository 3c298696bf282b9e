"""What a player asks for from their phone, and the GM's answer."""

import pytest

from campaigns.requests import presenters
from campaigns.requests.stored import MOST_REQUESTS, MOST_STOPS
from rules.actions.gear import GiveGear
from rules.gear import Gear
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import HTMX, Phone, question_in, soup_of, text_of, values_of

TOGETHER = "for you and those who can join you."


@pytest.fixture
def table(ground_zero, middling_dice):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((0, 300))
    return ground_zero


@pytest.fixture
def phone(table):
    return Phone(table, "Behzed")


@pytest.fixture
def suit(table):
    return table.give("sealed-suit", "Behzed")["item"]


@pytest.fixture
def pills(table):
    return table.give("anti-rad-disease", "Behzed")["item"]


def waiting(table):
    return table.shown(".request p")


def places(table):
    return [character.position(table.scene.clock).at for character in table.world.party]


def test_a_route_is_accepted_with_one_tap_for_all_who_stand_together(table, phone):
    table.add("Tam", speed=20)
    table.place((900, 0), "Tam")
    assert phone.estimate("300,300 300,0") == f"600 ft, about 2 minutes, {TOGETHER}"
    assert "You have asked to walk 600 ft" in text_of(phone.propose("300,300 300,0"))
    assert waiting(table) == ["Behzed asks to walk 600 ft: 2 minutes, for Behzed and Mira."]
    assert [shape["label"] for shape in phone.drawing()["shapes"]] == ["Behzed’s route"]
    assert table.press("Accept").status_code == 200
    assert places(table) == [(300, 0), (300, 0), (900, 0)]
    assert not waiting(table)
    assert "Propose a route" in phone.text("map/")


def test_a_player_can_go_alone(table, phone):
    phone.propose("300,300", alone="on")
    table.press("Accept")
    assert places(table) == [(300, 300), (0, 300)]


def test_the_gm_is_shown_what_a_route_crosses_before_accepting_it(table, phone):
    phone.propose("300,300")
    seen = soup_of(table.client.get(table.url("dashboard"))).find("button", string="Accept")
    table.add_zone("The lake", None, "wall", centre=(150, 300), radius=20)
    caution = "The path crosses The lake, marked impassable."
    stale = table.client.post(seen["formaction"], {"key": "k", "heard": ""})
    assert question_in(stale) == caution
    assert caution in waiting(table)[0]
    assert table.press("Accept").status_code == 200


def test_a_way_round_keeps_the_vehicle_of_the_journey_that_was_stopped(table, phone):
    table.add_zone("Pit", "high", centre=(600, 300), radius=95)
    table.give_counter("Mira")
    table.post("walk", who=table.who(), path="990,300", speed="100 ft")
    assert phone.estimate("500,0") == f"300 ft, about 3 rounds, {TOGETHER}"
    phone.propose("500,0")
    board = soup_of(table.client.get(table.url("dashboard")))
    odds, again = (
        table.client.get(board.find("a", string=label)["hx-get"], headers=HTMX)
        for label in ("Odds", "Plan again")
    )
    assert "300 ft in 3 rounds" in text_of(odds)
    assert values_of(soup_of(again).form)["speed"] == "100 ft a round"


def test_a_player_is_told_of_impassable_ground_that_has_been_revealed(table, phone):
    table.add_zone("The lake", None, "wall", centre=(150, 300), radius=20, revealed="level")
    table.add_zone("A chasm", None, "wall", centre=(250, 300), radius=20, revealed="outline")
    assert phone.estimate("300,300").startswith("That crosses The lake. 300 ft")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("north", "Give each point as across,down"),
        ("2000,0", "off the edge of the map"),
        ("0,300", "The path goes nowhere"),
        ("5,5 " * (MOST_STOPS + 1), f"at most {MOST_STOPS} stops"),
    ],
)
def test_a_route_that_cannot_be_walked_is_refused_with_its_cause(table, phone, path, cause):
    response = phone.propose(path)
    assert response.status_code == 422
    assert cause in text_of(response)
    assert cause in phone.estimate(path)
    assert not waiting(table)


def test_a_route_is_only_for_a_shared_map_that_they_are_on(table, phone):
    table.add_map()
    assert "not on this map" in text_of(phone.propose("5,5"))
    table.place((0, 0))
    assert "not on this map" in phone.estimate("5,5")


def test_a_route_lapses_once_they_move_and_only_undo_brings_it_back(table, phone):
    phone.propose("300,300")
    table.post("wait", rounds=10)
    assert waiting(table)
    table.place((50, 50))
    assert not waiting(table)
    table.undo()
    assert waiting(table)
    table.place((50, 50))
    table.place((0, 300))
    assert not waiting(table)


def test_an_answer_counts_only_for_the_request_that_the_gm_saw(table, phone):
    phone.propose("300,300")
    seen = soup_of(table.client.get(table.url("dashboard"))).find("button", string="Accept")
    phone.propose("0,0")
    answer = table.client.post(seen["formaction"], {"key": "k"})
    assert "no longer asking for that" in text_of(answer)
    assert places(table) == [(0, 300), (0, 300)]


def test_gear_and_medicine_wait_for_the_gm(table, phone, suit, pills):
    phone.post("do/wear/", item=suit)
    phone.post("do/use/", item=pills, patient=table.ids["Mira"])
    assert waiting(table) == [
        "Behzed asks to stow Sealed suit.",
        "Behzed asks to give Anti-radiation medicine to Mira.",
    ]
    table.press("Decline")
    table.press("Accept")
    assert [(item.worn, item.doses) for item in table["Behzed"].gear] == [(True, 0), (True, 2)]
    assert "declined your request to stow Sealed suit" in phone.text()
    assert "accepted your request to give Anti-radiation medicine to Mira" in phone.text()


def test_a_player_can_ask_only_for_their_own_gear(table, phone, suit):
    theirs = table.give("anti-rad-disease", "Mira")
    sent = {"character": table.ids["Mira"], "patient": table.ids["Behzed"]}
    assert "You no longer have that" in text_of(phone.post("do/use/", item=theirs["item"], **sent))
    assert phone.post("do/use/", item=suit, **sent).status_code == 422
    assert "already in use" in text_of(phone.post("do/wear/", item=suit, on=1))


def test_with_the_setting_gear_goes_through_once_and_can_be_undone(table, phone, pills):
    table.client.post(table.url("settings"), settings_of(table) | {"accept_gear": "on"})
    take = {"key": "same", "item": pills, "patient": table.ids["Behzed"]}
    assert "medicine has gone through." in text_of(phone.post("do/use/", **take))
    phone.post("do/use/", **take)
    assert (table["Behzed"].gear[0].doses, waiting(table)) == (2, [])
    table.undo()
    assert table["Behzed"].gear[0].doses == 3


def settings_of(table):
    return values_of(soup_of(table.client.get(table.url("settings"))).select_one("form.box"))


def test_even_then_a_route_a_distant_patient_and_a_pause_wait(table, phone, suit, pills):
    table.configure(accept_gear=True, dice="gm")
    table.place((900, 0), "Mira")
    phone.propose("300,300")
    phone.post("do/use/", item=pills, patient=table.ids["Mira"])
    table.expose("Behzed", "high", 12)
    phone.post("do/wear/", item=suit)
    assert len(waiting(table)) == 3
    assert "Dice are still owed" in text_of(table.press("Accept"))


def test_requests_are_limited(table, phone):
    keys = [f"{number:016x}" for number in range(MOST_REQUESTS + 1)]
    for key in keys:
        table.do(GiveGear(table.who("Behzed"), key, Gear("Cloak", save_bonus=1)))
    answers = [phone.post("do/wear/", item=key) for key in keys]
    assert [answer.status_code for answer in answers] == [200] * MOST_REQUESTS + [422]
    assert "Withdraw one first" in text_of(answers[-1])


def test_requests_travel_in_an_archive(table, phone, suit, pills):
    phone.propose("300,300")
    phone.post("do/wear/", item=suit)
    phone.post("do/use/", item=pills, patient=table.ids["Mira"])
    copy = scene_of(imported(exported(table.campaign), table.gm))
    texts = [[asked.text for asked in presenters.for_gm(scene)] for scene in (copy, table.scene)]
    assert texts[0] == texts[1]
    assert len(texts[0]) == 3
