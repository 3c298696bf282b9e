"""Seeded play in which rulesets and gear change among typed dice, Undo and Redo."""

import random
from contextlib import nullcontext, suppress

import pytest
from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried, refitted
from campaigns.core.commit.versions import can_play
from campaigns.core.scene import rules_at
from campaigns.homebrew.catalogue import services
from campaigns.homebrew.rulesets.services import change_ruleset, create_ruleset, save_ruleset
from rules.actions.correction import Replace
from rules.actions.gear import GiveGear
from rules.actions.maps import DeleteZone
from rules.actions.time import Group, Spend
from rules.dice.cup import Roll
from rules.errors import RuleError
from rules.homebrew.library import built_in
from tests.archives import exported, imported
from tests.played import scene_of, undo_and_redo_all
from tests.table import Table
from tests.tiers import first_quick

RADS = replace(built_in("wasteland-rads"), name="Home rads")
FAR = replace(
    RADS, name="Far", levels=tuple(replace(one, key=f"far-{one.key}") for one in RADS.levels)
)
STEPS = 20


class Game:
    def __init__(self, gm, dice):
        self.gm, self.dice, self.table = gm, dice, Table(gm, RADS)
        self.table.add("Ada", resistance=90)
        self.table.configure(dice="gm", type_all=True)
        self.wholes = {self.table.campaign.ruleset_id: RADS, create_ruleset(FAR, gm).pk: FAR}
        self.apron = models.Gear(name="Apron", mechanic="dose", strength=1)
        services.save_gear(self.apron, gm)
        self.give()

    def step(self):
        moves = [self.edit_ruleset, self.change_ruleset, self.edit_gear, self.undo] * 2
        moves += [self.undo, self.redo, self.redo, self.give, self.add_zone, self.delete_zone]
        moves += [self.answer] * 8 if self.table.scene.owed else [self.expose] * 3
        # Only owed dice are a reason to refuse any of these.
        with suppress(RuleError) if self.table.scene.owed else nullcontext():
            self.dice.choice(moves)()

    def level(self, rules=None):
        return self.dice.choice((rules or self.table.scene.rules).levels).key

    def replacement(self, rules):
        kept = {level.key for level in rules.levels}
        gone = sorted(self.table.world.levels_in_use() - kept)
        return Replace({key: self.level(rules) for key in gone}, {})

    def edit_ruleset(self):
        key, whole = self.dice.choice(list(self.wholes.items()))
        dropped = self.dice.choice([None, *whole.levels])
        rules = replace(whole, levels=tuple(one for one in whole.levels if one != dropped))
        save_ruleset(key, rules, self.gm, replace=self.replacement(rules))

    def change_ruleset(self):
        target = models.Ruleset.objects.get(pk=self.dice.choice(list(self.wholes)))
        replacement = self.replacement(rules_at(target.version_id))
        change_ruleset(self.table.submission(), target, replacement)

    def edit_gear(self):
        self.apron.strength = self.dice.randrange(6)
        services.save_gear(self.apron, self.gm)

    def give(self):
        self.table.do(GiveGear(self.table.who(), self.apron.pk, carried(self.apron)))

    def add_zone(self):
        self.table.add_zone(f"Pit {self.dice.randrange(10**6)}", self.level())

    def delete_zone(self):
        pits = [zone for zone in self.table.world.zones.values() if not zone.artifact]
        if zone := min(pits, key=lambda zone: zone.name, default=None):
            self.table.do(DeleteZone(zone.id, zone.name))

    def expose(self):
        self.table.do(Spend((Group(self.table.who(), 1, level=self.level()),)))

    def answer(self):
        scene = self.table.scene
        answers = {ask.id: play.Answer(Roll(by_app=True)) for ask in scene.owed}
        play.answer(self.table.submission(), scene.last_entry.pk, answers)

    def undo(self):
        if (scene := self.table.scene).campaign.cursor > 1:
            play.undo(self.table.submission(), scene.last_entry.pk)

    def redo(self):
        if entry := self.table.scene.undone_entry:
            play.redo(self.table.submission(), entry.pk)


@pytest.mark.parametrize("seed", first_quick(range(8)))
def test_the_game_stays_playable_and_its_journal_whole(gm, seed, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr("secrets.randbelow", dice.randrange)
    game = Game(gm, dice)
    for _ in range(STEPS):
        game.step()
        scene = game.table.scene
        assert can_play(scene.world, scene.rules)
        if not scene.owed and not scene.undone_entry:
            assert not refitted(scene.world, scene.rules).names
    for campaign in (imported(exported(scene.campaign), gm), scene.campaign):
        undo_and_redo_all(campaign)
        assert scene_of(campaign).rules == scene.rules
