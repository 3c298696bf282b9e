"""This lists every action that the engine can play, and reads one back from its stored form."""

import msgspec

from rules.actions import (
    Action,
    artifacts,
    casting,
    correction,
    crowds,
    foes,
    gear,
    health,
    importing,
    joining,
    monsters,
    places,
    replacing,
    roster,
    spells,
    time,
    walls,
    warnings,
)
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics

COMMON_ACTIONS: tuple[type[Action], ...] = (
    time.Spend, time.Wait, time.Continue, time.DropPlans, time.Enter, time.Leave, time.Settle,
    time.SetClock, warnings.PressOn, warnings.TurnBack, joining.JoinIn,
    health.Hit, health.TakeIn, health.Purge, health.Treat, correction.Correct, replacing.Replace,
    roster.AddCharacter, roster.EditStats, roster.SetPresence, roster.SetOptions,
    crowds.AddCrowd, crowds.EditCrowd, crowds.SetCrowdPresence, importing.ImportCharacters,
    places.SaveMap, places.ShareMap, places.DeleteMap, places.SaveZones, places.RevealZone,
    places.DeleteZone, places.Put, places.EnterZone, places.Detonate,
    walls.EditWalls, walls.SetDoor, walls.ShowWalls, walls.AnswerSpareWalls, places.SetPicture,
    casting.Cast, spells.EndSpell, spells.SayWhatIsNear, spells.TakeDamage, foes.DismissFoes,
    gear.GiveGear, gear.DropGear, gear.WearGear, gear.UseGear, gear.RefitGear, gear.HandOver,
    artifacts.PlantArtifact, artifacts.PickUp, artifacts.PutDown, artifacts.BoxArtifact,
    monsters.AddMonsters, monsters.EditMonster, monsters.MonsterAttack,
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
