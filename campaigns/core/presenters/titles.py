"""What each action is called in the journal and on the Undo button."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from campaigns.core.registry import display_of, titles
from rules.actions import Action
from rules.engine.state import Character
from rules.ruleset import Ruleset


@dataclass(frozen=True)
class Telling:
    """Holds what a title needs beyond its action."""

    rules: Ruleset
    party: Sequence[Character] = ()
    passed: int | None = None
    """This is how many rounds the action took, if it has been played."""
    stopped: bool = False
    """This is set if it left time to be continued."""


Titles = Mapping[type[Action], Callable[[Telling, Any], str]]
"""These say what each action is called in the journal and on the Undo button."""


def title(context: Telling, action: Action) -> str:
    if write := titles().get(type(action)):
        return write(context, action)
    return display_of(context.rules).journal.titles[type(action)]
