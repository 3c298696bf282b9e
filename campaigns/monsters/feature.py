"""Declares the tools for monsters, and gives their actions titles."""

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import counted
from campaigns.core.presenters.wording import TitleContext, Titles
from campaigns.monsters import forms
from rules.actions import monsters


def _add_monsters(context: TitleContext, action: monsters.AddMonsters) -> str:
    where = " offstage" if action.waits_at else ""
    return f"Add {counted(action.foes.stats.name, len(action.foes.ids))}{where}"


TITLES: Titles = {
    monsters.DismissFoes: lambda _, action: f"Dismiss {action.name or 'all monsters'}",
    monsters.AddMonsters: _add_monsters,
    monsters.CopyMonster: lambda _, action: f"Copy {counted(action.name, len(action.ids))}",
    monsters.EditMonster: lambda _, action: f"Edit {action.stats.name}",
    monsters.MonsterAttack: lambda _, action: f"{action.name} attacks",
}


class MonstersFeature(Feature):
    tools = (
        forms.MonsterForm,
        forms.WaitingMonsterForm,
        forms.EditMonsterForm,
        forms.CopyMonsterCommand,
        forms.AttackForm,
    )
    titles = TITLES


FEATURE = MonstersFeature()
