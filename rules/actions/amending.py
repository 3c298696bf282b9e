"""Changing who took part in an action."""

from msgspec import structs

from rules.actions import Action
from rules.actions.base import PartyAction
from rules.actions.time import Spend
from rules.errors import RuleError


def groups_of(action: Action) -> list[tuple[str, ...]]:
    if isinstance(action, Spend):
        return [group.who for group in action.groups]
    return [action.who] if isinstance(action, PartyAction) else []


def with_groups(action: Action, groups: list[tuple[str, ...]]) -> Action:
    if not any(groups):
        raise RuleError("Choose at least one character, or undo the action.")
    if isinstance(action, Spend):
        pairs = zip(action.groups, groups, strict=True)
        return structs.replace(action, groups=tuple(structs.replace(g, who=w) for g, w in pairs))
    assert isinstance(action, PartyAction)
    return structs.replace(action, who=groups[0])
