"""Seeded play of an adventure. JUNK_EFFORT multiplies the games, and JUNK_SEED varies them."""

import random
from contextlib import suppress

import pytest
from django.urls import reverse
from msgspec import structs

from campaigns import models
from campaigns.core.registry import all_forms
from campaigns.homebrew.rulesets.services import change_ruleset, create_ruleset
from campaigns.maps import swaps
from rules.actions.correction import Correct, Replace
from rules.actions.maps import Put
from rules.errors import RuleError
from tests.adventures.prepared import bring, download
from tests.archives import exported, imported
from tests.played import undo_and_redo_all
from tests.site.junk import Browser
from tests.site.moves import Moves
from tests.site.test_junk import EFFORT, SEED, report
from tests.table import HTMX, Table, text_of

RULESETS = ("ground-zero", "d20-modern-5e", "wasteland-rads")
STEPS = 50
OFTEN = (
    *("pin", "pin", "move-pin", "delete-place", "reveal-place", "partake", "measure"),
    *("take-link", "take-link", "take-link", "walk", "walk", "expose", "settle", "continue"),
    *("npc-at", "monster-at", "copy-monster", "dismiss", "dismiss-waiting", "bring-on"),
    *("send-back", "join-party", "waiting", "presence", "replace", "storm", "one-off"),
    *("pick-up", "put-down", "hand-over", "reveal-loot", "scale", "clock", "wait", "drop"),
    *("undo", "undo", "redo"),
)
WHILE_OWED = (*["answer"] * 5, "undo", "stop", "pin", "monster-at", "delete-place", "storm")


class Game:
    def __init__(self, table, adventure, dice):
        self.table = table
        self.adventure = adventure
        self.dice = dice
        self.browser = Browser(table.client, {})
        rules = table.scene.rules
        levels = tuple(structs.replace(one, key=f"far-{one.key}") for one in rules.levels)
        far = create_ruleset(structs.replace(rules, name="Far", levels=levels), table.gm)
        self.rulesets = (table.campaign.ruleset, far)

    def step(self):
        self.table.map = self.dice.choice([*self.table.world.maps] or [None])
        moves = [self.bring, self.delete_map, self.configure, *[self.use_a_tool] * 24]
        if not self.table.scene.owed:
            moves += [self.duplicate, self.change_ruleset, self.kill, *[self.visit] * 3]
        self.dice.choice(moves)()
        self.browser.send("GET", self.dice.choice(self.pages()))

    def use_a_tool(self):
        slugs = WHILE_OWED if self.table.scene.owed else (*OFTEN * 6, *all_forms())
        slug = self.dice.choice(slugs)
        sent = Moves(self.table, self.dice).fill(slug) | {"key": models.random_id()}
        sent.pop("heard", None)
        self.browser.send("GET", self.table.tool_url(slug), sent, HTMX)
        self.browser.send("POST", self.table.tool_url(slug), sent, HTMX)

    def bring(self):
        bring(self.table, self.adventure)

    def duplicate(self):
        if self.table.map:
            url = self.table.url("duplicate-map", self.table.map)
            page = self.table.client.post(url, {"key": models.random_id()}, follow=True)
            assert "Duplicated" in text_of(page)

    def delete_map(self):
        if len(self.table.world.maps) > 1:
            self.browser.send("POST", self.table.url("delete-map", self.table.map))

    def change_ruleset(self):
        target = self.dice.choice(self.rulesets)
        prefix = "" if target.built_in else "far-"
        levels = {
            key: prefix + key.removeprefix("far-") for key in self.table.world.levels_in_use()
        }
        with suppress(RuleError):
            change_ruleset(self.table.submission(), target, Replace(levels, {}))

    def visit(self):
        world = self.table.world
        who = tuple(one.id for one in world.party if one.active)
        if who and world.places:
            self.table.do(Put(who, self.dice.choice([*world.places.values()]).spot))

    def kill(self):
        if everyone := self.table.world.everyone:
            self.table.do(Correct(self.dice.choice(everyone).id, dead=True))

    def configure(self):
        rolls = self.dice.choice(models.Campaign.Dice.values)
        self.table.configure(hidden=self.dice.random() < 0.5, dice=rolls)

    def pages(self):
        table = self.table
        sheets = [reverse("sheet", args=[one.id]) for one in table.world.party[:2]]
        pages = [*map(table.url, ("dashboard", "recap", "journal", "maps", "export-adventure"))]
        pages += [table.url("map", key) for key in table.world.maps]
        return pages + [sheet + page for sheet in sheets for page in ("", "history/", "map/")]


@pytest.mark.slow
@pytest.mark.parametrize("game", range(EFFORT))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_page_fails_and_both_files_import(home, player, media, ruleset, game, monkeypatch):
    dice = random.Random(f"{ruleset} {game} {SEED}")
    monkeypatch.setattr("secrets.randbelow", dice.randrange)
    monkeypatch.setattr("secrets.token_bytes", dice.randbytes)
    table = Table(home.gm, ruleset)
    for name in ("Ada", "Brick", "Cy", "Dot"):
        table.add(name, con=16, save=6, player=player)
    table.give_counter("Ada")
    table.configure(dice=dice.choice(models.Campaign.Dice.values), type_all=True)
    playing = Game(table, download(home), dice)
    playing.bring()
    for _ in range(STEPS):
        playing.step()
    assert not playing.browser.crashes, report(playing.browser.crashes)
    swaps.clear_forgotten_maps()
    rows = models.Map.with_undone.exclude(picture="")
    assert {path.name for path in media.iterdir()} == {row.picture for row in rows}
    undo_and_redo_all(imported(exported(table.campaign), home.gm))
    if table.world.maps:
        away = Table(home.gm, dice.choice(RULESETS))
        content = download(table, times=dice.choice(["rewind", "keep"]))
        assert "Imported Ashfall." in text_of(bring(away, content))
