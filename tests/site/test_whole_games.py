"""Seeded games played through the pages, with every page drawn at every step and pause."""

import logging
import random
from itertools import product

import pytest
from django.db import transaction

from campaigns import models
from rules.actions.roster import SetOptions
from rules.dice.expressions import parse_dice
from rules.engine.state import Options
from tests.archives import exported, imported
from tests.played import scene_of
from tests.site.screen import Screen
from tests.table import Table
from tests.tiers import first_quick

DICE_MODES = [("app", False), *product(("gm", "players"), (False, True))]
FEWEST_STEPS, MOST_STEPS = 12, 120
GOALS = {
    "ground-zero": {"recovered", "death"},
    "d20-modern-5e": {"relieved", "death"},
    "starfinder-1e": {"eased", "run", "death"},
}


class Game:
    def __init__(self, table, player_client, dice):
        self.table, self.dice, self.player_client = table, dice, player_client
        self.gm = Screen(table.client, table.url("map", table.map))
        self.pauses = set()

    def step(self):
        if self.gm.page.select_one("#owed"):
            moves = [self.answer] * 24 + [self.stop, self.retype, self.regroup]
        elif not self.table.scene.rules.columns:
            moves = self.dose_moves()
        elif self.table["Hardy"].symptoms and self.table["Hardy"].stats.save < 0:
            moves = [self.toughen]
        elif 0 < self.table["Frail"].numbers.get("exhaustion", 0) < 6 and "relieved" in self.seen():
            # One hit never kills, and rest would undo it.
            moves = [self.hit]
        elif self.gm.offers("continue"):
            moves = [self.go_on] * 6 + [self.hurry, self.expose, self.undo, self.tap_clock]
        else:
            moves = [self.expose, self.pass_time] * 3 + [self.tap_clock, self.walk, self.cast]
            moves += [self.hit] * 4 if self.table.scene.rules.bands else []
            moves += [self.undo, self.retype, self.regroup]
        self.dice.choice(moves)()
        self.draw()

    def dose_moves(self):
        """A minute kills, so it goes by single rounds until somebody has recovered."""
        if self.gm.offers("continue"):
            return [self.go_on] * 4 + [self.hurry, self.undo]
        moves = [self.glance] * 3 + [self.pass_time] * 2 + [self.undo, self.retype, self.regroup]
        return moves + ([self.expose, self.walk, self.hit] * 2 if "eased" in self.seen() else [])

    def glance(self):
        self.use("expose", level="severe", time=self.dice.choice(["1", "2"]))

    def draw(self):
        self.gm.load()
        sheets = [self.table.sheet_url(name) for name in self.table.ids]
        others = [sheet + page for sheet in sheets for page in ("map/", "history/")]
        for url in (*sheets, self.dice.choice(others)):
            assert self.player_client.get(url).status_code == 200, url
        scene = self.table.scene
        sicknesses = (getattr(character, "sickness", None) for character in scene.world.party)
        recovering = any(sickness and sickness.passes == 2 for sickness in sicknesses)
        pause = frozenset(ask.purpose for ask in scene.owed), recovering
        if scene.owed and pause not in self.pauses:
            self.pauses.add(pause)
            self.copy(scene)

    def copy(self, scene):
        content = exported(scene.campaign)
        with transaction.atomic():
            twin = scene_of(imported(content, self.table.gm))
            assert (twin.clock, len(twin.owed)) == (scene.clock, len(scene.owed))
            transaction.set_rollback(True)

    def answer(self):
        """On a player's sheet if it asks, or else on the GM's board."""
        ask = self.dice.choice(self.table.scene.owed)
        screen = self.gm
        if ask in self.table.scene.asked_of_players:
            screen = Screen(self.player_client, f"/sheet/{ask.who}/")
        faces = [self.dice.randint(1, sides) for sides in parse_dice(ask.dice).sides]
        typed = " ".join(map(str, faces))
        boxes = {f"die-{ask.id}": typed}
        if ask.test and ask.test.lean():
            boxes[f"second-{ask.id}"] = self.dice.randint(1, 20)
        assert screen.submit(screen.page.select_one("#owed"), **boxes).status_code == 200

    def press(self, tool):
        if buttons := self.gm.offers(tool):
            self.gm.press(self.dice.choice(buttons))

    def stop(self):
        self.press("stop")

    def go_on(self):
        self.press("continue")

    def hurry(self):
        self.press("roll-the-rest")

    def tap_clock(self):
        self.press(self.dice.choice(["wait", "rest"]))

    def undo(self):
        self.press(self.dice.choice(["undo", "redo"]) if self.table.scene.clock else "redo")

    def use(self, tool, **typed):
        ticked = [box["value"] for box in self.gm.page.select("#party [checked]:not([disabled])")]
        self.gm.submit(self.gm.open(self.table.tool_url(tool)), **{"who": ticked} | typed)

    def expose(self):
        level = self.dice.choice(self.table.scene.rules.levels[3:5]).key
        self.use("expose", level=level, time=self.dice.choice(["1", "12", "10 min"]))

    def toughen(self):
        """Whoever was weak enough to fall sick has to be strong enough to recover."""
        link = self.gm.page.select_one(f'a[href*="/do/edit/?character={self.table.ids["Hardy"]}"]')
        self.gm.submit(self.gm.open(link["href"]), save=50, con=60)

    def hit(self):
        self.use("hit", who=self.table.who("Frail"), damage="2d6x30")

    def pass_time(self):
        self.use("pass", time="4 days")

    def walk(self):
        self.use("walk", path=f"{self.dice.choice([0, 600])},100")

    def cast(self):
        if spells := list(self.table.campaign.spells.filter(level__lt=9).order_by("name")):
            details = {
                "who": self.table.who("Frail"),
                "ritual": "on",
                "attack": 5,
                "ac": 9,
                "dc": 12,
            }
            self.use("cast", spell=self.dice.choice(spells).pk, **details)

    def retype(self):
        if links := self.gm.offers("retype"):
            form = self.gm.open(self.dice.choice(links)["href"])
            self.gm.submit(form, **{form.select_one(".face")["name"]: ""})

    def regroup(self):
        for link in self.gm.offers("regroup"):
            self.gm.submit(self.gm.open(link["href"]), **{"group-0": self.table.who("Hardy")})

    def seen(self):
        kinds = models.Event.objects.filter(entry__campaign=self.table.id)
        return set(kinds.values_list("kind", flat=True))


def set_table(gm, player, ruleset):
    table = Table(gm, ruleset)
    table.add("Hardy", con=30, save=-5, advantage=True, player=player)
    table.add("Frail", con=3, save=-20, player=player)
    table.do(SetOptions(Options(critical="miss-by-5", lingering=True)))
    table.add_map()
    table.share_map()
    table.add_zone("Pit", table.scene.rules.levels[2].key, centre=(300, 100), radius=180)
    table.place((0, 100))
    return table


@pytest.mark.parametrize("hidden", first_quick([False, True]))
@pytest.mark.parametrize(("rolls", "type_all"), first_quick(DICE_MODES))
@pytest.mark.parametrize("ruleset", first_quick(GOALS))
def test_every_page_is_drawn_on_the_way_to_a_recovery_and_a_death(
    ruleset, rolls, type_all, hidden, gm, player, sign_in, monkeypatch, caplog
):
    dice = random.Random(f"{ruleset} {rolls} {type_all} {hidden}")
    monkeypatch.setattr("secrets.randbelow", dice.randrange)
    # A failed forecast is only logged.
    monkeypatch.setattr(logging.getLogger("campaigns"), "propagate", True)
    table = set_table(gm, player, ruleset)
    table.configure(dice=rolls, type_all=type_all, hidden=hidden)
    game, seen = Game(table, sign_in(player), dice), set()
    for step in range(MOST_STEPS):
        game.step()
        seen |= game.seen()
        if step >= FEWEST_STEPS and GOALS[ruleset] <= seen:
            break
    assert GOALS[ruleset] <= seen
    if not table.scene.owed:
        assert (" died" in table.recap()) == any(one.dead for one in table.world.party)
    for name in table.ids:
        badge = table.badge(name, undeveloped="")["record"]
        assert bool(badge.certificate) == table[name].dead
    assert bool(game.pauses) == (rolls != "app")
    assert not [record.exc_info for record in caplog.records if record.name == "campaigns"]
