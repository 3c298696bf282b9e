"""What each action is called in the journal and on the Undo button."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from campaigns.core import registry
from campaigns.core.registry import display_of
from rules.actions import Action
from rules.engine.state import Character
from rules.ruleset import Ruleset


@dataclass(frozen=True)
class Telling:
    """What a title needs beyond its action."""

    rules: Ruleset
    party: Sequence[Character] = ()
    passed: int | None = None
    """The rounds that it took, if it has been played."""
    stopped: bool = False
    """Whether it left time to be continued."""


Titles = Mapping[type[Action], Callable[[Telling, Any], str]]
"""What each action is called in the journal and on the Undo button."""


def title(told: Telling, action: Action) -> str:
    if write := registry.titles().get(type(action)):
        return write(told, action)
    return display_of(told.rules).journal.titles[type(action)]
