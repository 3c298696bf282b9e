"""Declares the tools for monsters, and gives their actions titles."""

from campaigns.core.features import Feature
from campaigns.core.presenters.titles import Telling, Titles
from campaigns.monsters import forms
from rules.actions import foes, monsters


def _add_monsters(told: Telling, action: monsters.AddMonsters) -> str:
    count = len(action.foes.ids)
    return f"Add {action.foes.stats.name}" + (f" × {count}" if count > 1 else "")


TITLES: Titles = {
    foes.DismissFoes: lambda _, action: f"Dismiss {action.name or 'foes'}",
    monsters.AddMonsters: _add_monsters,
    monsters.EditMonster: lambda _, action: f"Edit {action.stats.name}",
    monsters.MonsterAttack: lambda _, action: f"{action.name} attacks",
}


class MonstersFeature(Feature):
    tools = (forms.MonsterForm, forms.EditMonsterForm, forms.AttackForm)
    titles = TITLES


FEATURE = MonstersFeature()
