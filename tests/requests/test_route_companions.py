"""Who goes along on a route that a player proposes."""

import pytest

from campaigns.accounts.seats import assign_player
from rules.actions.walls import SetDoor
from tests.table import HTMX, Phone, soup_of, values_of

TOGETHER = "for you and those who can join you."


@pytest.fixture
def table(ground_zero, outsider, middling_dice):
    assign_player(ground_zero.id, ground_zero.ids["Mira"], outsider)
    ground_zero.add("Tam")
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.place((100, 100))
    return ground_zero


def shut_in_mira(table, state):
    table.post("walls", mode="wall", path="105,0 105,600")
    table.post("walls", mode="door", path="105,98 105,102", name="Store")
    table.do(SetDoor(table.map, "Store", state))
    table.place((110, 100), "Mira")


def places(table):
    return [table[name].position(table.scene.clock).at for name in ("Behzed", "Mira", "Tam")]


@pytest.mark.parametrize(
    ("state", "asker", "goal", "who", "ends"),
    [
        ("locked", "Behzed", "40,100", "Behzed and Tam", [40, 110, 40]),
        ("locked", "Mira", "170,100", "Mira", [100, 170, 100]),
        ("closed", "Behzed", "40,100", "everyone", [40, 40, 40]),
    ],
)
def test_a_route_takes_only_those_who_can_reach_its_start(table, state, asker, goal, who, ends):
    shut_in_mira(table, state)
    Phone(table, asker).propose(goal)
    assert table.shown(".request p") == [f"{asker} asks to walk 60 ft: 2 rounds, for {who}."]
    table.press("Accept")
    assert places(table) == [(across, 100) for across in ends]


@pytest.mark.slow
@pytest.mark.parametrize("are_walls_shown", [False, True])
def test_an_estimate_tells_of_no_lock_and_no_unshown_wall(twins, are_walls_shown):
    both = twins("ground-zero")
    for table in (both.plain, both.secret):
        table.add_map()
        table.share_map()
        table.post("edit", character=table.ids["Mira"], name="Mira", con=13, save=4, speed=15)
        table.place((100, 100))
        table.place((110, 100), "Mira")
    shut_in_mira(both.secret, "locked")
    if are_walls_shown:
        shut_in_mira(both.plain, "closed")
        for table in (both.plain, both.secret):
            table.post("show-walls", on=1)
    assert f"about 54 rounds, {TOGETHER}" in both.alike()["estimate"][2]
    for table in (both.plain, both.secret):
        Phone(table, "Behzed").propose("40,100")
    both.alike()


@pytest.mark.parametrize("rounds_between", [0, 1])
def test_someone_who_has_set_out_alone_goes_their_own_way(table, rounds_between):
    mira, behzed = Phone(table, "Mira"), Phone(table, "Behzed")
    assert mira.estimate("100,400", alone="on").endswith("for you alone.")
    mira.propose("100,400", alone="on")
    odds = soup_of(table.client.get(table.url("dashboard"))).find("a", string="Odds")
    walk = values_of(soup_of(table.client.get(odds["hx-get"], headers=HTMX)).form)
    behzed.propose("400,100")
    table.post("walk", **walk | {"who": table.who("Mira"), "hold": "on"})
    if rounds_between:
        table.post("wait", rounds=rounds_between)
    (card,) = table.shown(".request p")
    assert "for Behzed and Tam." in card
    assert "This ends" not in card
    table.press("Accept")
    assert places(table) == [(400, 100), (100, 400), (400, 100)]
