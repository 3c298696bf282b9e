"""This lists every action that the engine can play, and reads one back from its stored form."""

import msgspec

from rules.actions import (
    Action,
    adventures,
    correction,
    gear,
    health,
    links,
    loot,
    maps,
    monsters,
    offstage,
    places,
    roster,
    spells,
    time,
    walls,
)
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics

COMMON_ACTIONS: tuple[type[Action], ...] = (
    links.TakeLink,
    time.Spend, time.Wait, time.Continue, time.DropPlans, time.Enter, time.Leave, time.Settle,
    time.SetClock, time.PressOn, time.TurnBack, roster.JoinIn,
    health.Hit, health.TakeIn, health.Purge, health.Treat, correction.Correct, correction.Replace,
    roster.AddCharacter, roster.EditStats, roster.SetPresence, roster.SetOptions,
    roster.ReplaceCharacter,
    roster.AddCrowd, roster.EditCrowd, roster.SetCrowdPresence, roster.ImportCharacters,
    maps.SaveMap, maps.ShareMap, maps.DeleteMap, maps.SaveZones, maps.RevealZone,
    maps.DeleteZone, maps.Put, maps.EnterZone, maps.Detonate,
    walls.EditWalls, walls.SetDoor, walls.ShowWalls, walls.AnswerSpareWalls, maps.SetPicture,
    spells.Cast, spells.EndSpell, spells.SayWhatIsNear, spells.TakeDamage, monsters.DismissFoes,
    gear.GiveGear, gear.DropGear, gear.WearGear, gear.UseGear, gear.RefitGear, gear.HandOver,
    gear.PlantArtifact, gear.PickUp, gear.PutDown, gear.BoxArtifact,
    loot.CheckLoot, loot.RevealLoot,
    monsters.AddMonsters, monsters.EditMonster, monsters.MonsterAttack, monsters.CopyMonster,
    places.SavePlaces, places.RevealPlace, places.DeletePlace, places.Arrive,
    places.Measure, places.Partake,
    offstage.SendOffstage, offstage.BringOn, offstage.JoinParty,
    adventures.AddAdventure,
)  # fmt: skip


def load_action(record: object) -> Action:
    tag = msgspec.convert(record, _Tagged).do
    of_mechanics = (one for mechanic in all_mechanics() for one in mechanic.actions)
    for one in (*COMMON_ACTIONS, *of_mechanics):
        if one.__struct_config__.tag == tag:
            return msgspec.convert(record, one)
    raise RuleError(f"There is no action called “{tag:.40}”.")


class _Tagged(msgspec.Struct):
    do: str
