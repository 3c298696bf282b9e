"""A day's saves are asked for at once, and come out as they would one by one."""

import random

import pytest

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from rules.actions.correction import Correct, Course
from rules.actions.health import Treat
from rules.actions.roster import SetPresence
from rules.actions.time import Continue, DropPlans, Group, SetClock, Spend, Wait
from rules.dice.cup import Roll
from rules.dice.expressions import parse_dice
from rules.engine.roll_call import RollCall
from rules.mechanics.disease.play import TreatInjury
from rules.units.clock import DAY, HOUR
from tests.table import Phone, Table, soup_of, text_of
from tests.tiers import first_quick
from tests.twins import Twin

NAMES = ("Behzed", "Mira", "Tam")


def ward(gm, player=None, con=30, **settings):
    """Their daily saves fall 2, 7 and 20 hours from now."""
    table = Table(gm, "ground-zero")
    for name, hours in zip(NAMES, (2, 7, 20), strict=True):
        table.add(name, con=con, save=3, player=player)
        table.do(Correct(table.ids[name], course=Course("high", hours * HOUR)))
    table.configure(**{"dice": "gm"} | settings)
    return table


def rest(table, days=7):
    table.do(Spend((Group(table.who(), days * DAY, rest="care"),)))


def saves(table):
    start = table.campaign.entries.get(number=1).started
    rows = (
        row for entry in table.campaign.entries.filter(undone=False) for row in entry.events.all()
    )
    events = sorted((row.typed for row in rows if row.kind == "save"), key=lambda e: e.at)
    return [(table.scene.name(e.who), (e.at - start) // HOUR, e.check.total) for e in events]


class Game:
    """A table whose every die depends only on who rolls it, when, and what for."""

    def __init__(self, gm, player, ruleset, seed):
        self.seed, self.calls = seed, 0
        self.luck = luck = random.Random(seed)
        self.table = table = Table(gm, ruleset)
        for name in NAMES:
            table.add(name, con=luck.randint(12, 20), save=luck.randint(0, 9), player=player)
            if ruleset == "ground-zero":
                course = Course(
                    luck.choice(["low", "high"]), luck.randint(1, DAY), luck.random() < 0.3
                )
                table.do(Correct(table.ids[name], course=course))
        table.configure(
            dice=luck.choice(["gm", "players"]), hidden=luck.random() < 0.5, type_all=True
        )

    def answer_all(self):
        table, order = self.table, random.Random(self.seed)
        while (scene := table.scene).owed:
            self.calls += any(ask.at for ask in scene.owed)
            asks = order.sample(scene.owed, order.randint(1, len(scene.owed)))
            answers = {ask.id: play.Answer(self.roll(scene, ask)) for ask in asks}
            play.answer(Submission(table.id, table.gm), scene.last_entry.pk, answers)

    def roll(self, scene, ask):
        dice = random.Random(
            f"{self.seed} {scene.name(ask.who)} {ask.at or scene.clock} {ask.purpose}"
        )
        sides = [20, 20] if ask.test else parse_dice(ask.dice).sides
        return Roll(sides, [dice.randint(1, size) for size in sides])

    def next_action(self):
        world, rules, luck = self.table.world, self.table.scene.rules, self.luck
        alive = [one for one in world.party if one.active]
        if not alive:
            return Wait(1)
        one = luck.choice(alive)
        choices = [Wait(luck.randint(1, DAY)), Treat((one.id,), cure=luck.random() < 0.5, points=2)]
        if getattr(one, "sickness", None):
            choices.append(TreatInjury(one.id, None, 20, 4))
        if world.campaign.until:
            return luck.choice([*choices, Continue(), Continue(), Continue(), DropPlans()])
        longest = 3 if rules.mechanic == "dose" else 30 * HOUR
        stays = (
            Group((c.id,), luck.randint(1, longest), luck.choice(rules.levels[:4]).key)
            for c in alive
        )
        resting = Group(
            tuple(c.id for c in alive),
            2 * DAY,
            rest="bed" if rules.mechanic == "disease" else "night",
        )
        return luck.choice([Spend(tuple(stays)), Spend((resting,))])

    def states(self):
        table = self.table
        for step in range(7):
            if step > 1 and self.luck.random() < 0.2:
                table.undo()
            else:
                table.do(self.next_action())
            self.answer_all()
            world = table.world
            yield (
                world.campaign,
                [(c.name, repr(c).replace(c.id, "")) for c in world.party],
                saves(table),
            )


@pytest.mark.parametrize(
    ("ruleset", "seed"),
    first_quick(
        [("ground-zero", seed) for seed in range(8)]
        + [(ruleset, seed) for ruleset in ("d20-modern-5e", "pathfinder-1e") for seed in (0, 1)]
    ),
)
def test_the_same_dice_give_the_same_game_as_one_by_one(gm, player, monkeypatch, ruleset, seed):
    called = Game(gm, player, ruleset, seed)
    with_calls = list(called.states())
    monkeypatch.setattr(RollCall, "_asks", lambda *_: [])
    singly = Game(gm, player, ruleset, seed)
    assert with_calls == list(singly.states())
    assert singly.calls == 0
    assert called.calls or ruleset != "ground-zero"


def test_time_waits_for_the_whole_call_and_each_save_falls_at_its_own_time(gm, middling_dice):
    table = ward(gm)
    rest(table)
    called = table.campaign.clock
    assert table.shown("#owed .when") == ["in 5 h", "in 18 h"]
    table.answer("Behzed", 5)
    table.answer("Tam", 7)
    assert (table.campaign.clock, saves(table)) == (called, [("Behzed", 2, 8)])
    table.answer("Mira", 6)
    assert saves(table) == [("Behzed", 2, 8), ("Mira", 7, 9), ("Tam", 20, 10)]
    assert (table.campaign.clock, len(table.scene.owed)) == (called + DAY, 3)


@pytest.mark.slow
def test_a_die_outlasts_a_stop_and_takes_the_bonus_of_its_own_time(gm, middling_dice):
    table = ward(gm)
    rest(table)
    entry, (_, mira, _) = table.scene.last_entry.pk, table.scene.owed
    table.post("answer", entry=entry, **{f"die-{mira.id}": "", f"total-{mira.id}": 15})
    table.answer("Tam", 7)
    table.post("stop", entry=entry)
    table.answer("Behzed", 5)
    table.do(TreatInjury(table.ids["Mira"], None, 20, 4))
    table.post("answer", entry=table.scene.last_entry.pk, **{f"die-{table.scene.owed[0].id}": 9})
    table.do(Treat(table.who("Tam"), cure=True))
    for _ in range(2):
        table.do(Continue())
        assert saves(table) == [("Behzed", 2, 8), ("Mira", 7, 19)]
        table.undo()


@pytest.mark.slow
def test_stop_here_asks_for_no_later_save(gm, middling_dice):
    table = ward(gm)
    rest(table)
    table.answer("Behzed", 5)
    table.post("stop", entry=table.scene.last_entry.pk)
    assert (table.scene.owed, len(table.shown("#continue"))) == ([], 1)


@pytest.mark.slow
def test_no_save_after_the_end_of_the_action_is_asked_for(gm):
    table = ward(gm, dice="players", hidden=True)
    table.do(Wait(8 * HOUR))
    assert [table.scene.name(ask.who) for ask in table.scene.owed] == ["Behzed", "Mira"]


@pytest.mark.slow
def test_a_run_of_saves_is_asked_for_ten_at_a_time(gm):
    table = Table(gm, "pathfinder-1e")
    table.add("Behzed", con=14, save=2)
    table.configure(dice="gm")
    table.expose("Behzed", "low", 25)
    sizes = []
    while owed := table.scene.owed:
        sizes.append(len(owed))
        table.post("answer", entry=table.scene.last_entry.pk, **{f"die-{a.id}": 20 for a in owed})
    assert sizes == [10, 10, 5]


@pytest.mark.slow
def test_a_player_sees_the_die_that_the_app_rolls_ahead(gm, player, middling_dice):
    table = ward(gm, player, dice="players")
    rest(table)
    phone, ask = Phone(table, "Tam"), table.scene.owed[-1]
    sent = {"entry": table.scene.last_entry.pk, "roll": ask.id, f"die-{ask.id}": ""}
    page = phone.post("do/answer/", **sent)
    shown = int(soup_of(page).select_one(".tumbler b").text)
    assert "It is kept for your save." in text_of(page)
    assert f"Rolled ahead for a later save: {shown}." in phone.text()
    table.answer("Behzed", 5)
    table.answer("Mira", 5)
    assert f"Your last save came to {shown + 3}: failed." in phone.text()
    assert "Rolled ahead" not in phone.text()
    assert saves(table)[-1] == ("Tam", 20, shown + 3)


@pytest.mark.slow
@pytest.mark.parametrize("secret", ["a worse sickness", "another hour", "a stay"])
def test_a_call_tells_a_player_in_the_dark_no_secret(gm, sign_in, middling_dice, secret):
    twins = [Twin(gm, "ground-zero", sign_in, "players", hidden=True) for _ in range(2)]
    seen = []
    for twin, has_secret in zip(twins, (False, True), strict=True):
        table, (behzed, mira) = twin.table, twin.table.who()
        table.do(Correct(mira, course=Course("mild", HOUR)))
        table.do(Correct(behzed, course=Course("mild", 9 * HOUR)))
        if has_secret and secret != "a stay":
            is_worse = secret == "a worse sickness"
            table.do(
                Correct(behzed, course=Course("high" if is_worse else "mild", 5 * HOUR, is_worse))
            )
        level = "high" if has_secret and secret == "a stay" else None
        table.do(Spend((Group((behzed,), 3 * HOUR, level), Group((mira,), 3 * DAY, rest="bed"))))
        (ask,) = (ask for ask in table.scene.owed if ask.who == behzed)
        asked = twin.seen()
        sent = {"key": "k" + table.id, "entry": table.scene.last_entry.pk, f"die-{ask.id}": 12}
        answer = twin.client.post(table.sheet_url("Behzed") + "do/answer/", sent, follow=True)
        seen.append((asked, text_of(answer), twin.seen()))
    assert seen[0] == seen[1]


@pytest.mark.slow
def test_a_call_gives_away_no_zone_ahead_of_a_walk(gm, player, middling_dice):
    table = ward(gm, player, dice="players")
    table.add_map()
    table.place((0, 0))
    table.add_zone("Pit", "lethal", centre=(700, 0), radius=250)
    table.walk([(1000, 0)], wait=3 * HOUR)
    assert [table.scene.name(ask.who) for ask in table.scene.owed] == ["Behzed"]
    table.undo()
    table.configure(dice="gm")
    table.walk([(1000, 0)], wait=3 * HOUR)
    assert len(table.scene.owed) == 4


@pytest.mark.slow
@pytest.mark.parametrize("hours", [-1, 30])
def test_a_kept_die_moves_with_its_save_when_the_clock_is_set(gm, middling_dice, hours):
    table = ward(gm)
    rest(table)
    table.answer("Mira", 6)
    table.post("stop", entry=table.scene.last_entry.pk)
    table.answer("Behzed", 5)
    table.do(SetClock(table.campaign.clock + hours * HOUR))
    table.do(Continue())
    assert saves(table)[-1] == ("Mira", 7 + hours, 9)


@pytest.mark.slow
def test_a_kept_die_waits_while_its_character_is_absent(gm, middling_dice):
    table = ward(gm)
    rest(table)
    table.answer("Mira", 6)
    table.post("stop", entry=table.scene.last_entry.pk)
    table.answer("Behzed", 5)
    table.do(SetPresence(table.ids["Mira"], "absent"))
    table.do(Wait(6 * HOUR))
    table.do(SetClock(table.campaign.clock + HOUR))
    table.do(SetPresence(table.ids["Mira"], "present"))
    table.do(Wait(6 * HOUR))
    assert saves(table)[-1] == ("Mira", 14, 9)


@pytest.mark.slow
def test_a_death_in_the_middle_of_a_call_is_told_there(gm, middling_dice):
    table = ward(gm, con=3)
    rest(table)
    table.answer("Behzed", 2)
    assert "Behzed has died." in table.shown("#owed .news")[0]
    table.post("stop", entry=table.scene.last_entry.pk)
    assert "Behzed has died." in table.shown("#unfinished")[0]


@pytest.mark.slow
def test_a_player_who_rolls_ten_is_shown_the_save_that_is_made(gm, player, middling_dice):
    table = Table(gm, "pathfinder-1e")
    table.add("Behzed", con=14, save=2, player=player)
    table.add("Mira", con=14, save=2)
    table.configure(dice="players")
    table.do(Spend((Group(table.who(), 12, "low"),)))
    own = [ask for ask in table.scene.owed if ask.who == table.ids["Behzed"]]
    dice = {f"die-{ask.id}": face for face, ask in enumerate(own, 11)}
    page = Phone(table, "Behzed").post("do/answer/", entry=table.scene.last_entry.pk, **dice)
    assert " ".join(soup_of(page).select_one(".landing").text.split()).startswith("13 Fortitude")
    assert "later saves: 12, 13, 14, 15, 16, 17, 18, 19, 20." in text_of(page)


@pytest.mark.slow
def test_a_kept_die_stands_when_its_save_turns_out_to_take_two(gm, middling_dice):
    table = Table(gm, "d20-modern-5e")
    table.add("Behzed", con=14, save=0)
    table.configure(dice="gm")
    table.expose("Behzed", table.scene.rules.levels[2].key, 3 * DAY)
    table.answer("Behzed", 3)
    entry = table.scene.last_entry
    entry.rolls = {
        f"{table.ids['Behzed']}.save.0-1": {"sides": [20], "faces": [19], "at": entry.ended + DAY}
    }
    entry.save(update_fields=["rolls"])
    table.do(Continue())
    (ask,) = table.scene.owed
    assert "the first die was 19" in table.shown("#owed .what")[0]
    table.post("answer", entry=table.scene.last_entry.pk, roll=ask.id, **{f"die-{ask.id}": ""})
    assert table.scene.last_entry.events.get(kind="save").typed.check.faces[0] == 19
