"""Declares the tools for those who wait offstage, and words their comings and goings."""

from typing import Any

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase
from campaigns.core.presenters.wording import Titles, Wording, saying, told_alike
from campaigns.offstage import forms
from rules.actions import offstage
from rules.engine.events import CameOn, WentOff
from rules.ruleset import Ruleset

TITLES: Titles = {
    offstage.SendOffstage: lambda _, action: f"Send {action.names or 'them'} offstage",
    offstage.BringOn: lambda _, action: f"Bring on {action.names}".strip(),
    offstage.JoinParty: lambda _, action: f"Take {action.names or 'them'} into the party",
}


def _came_on(rules: Ruleset, event: CameOn) -> Phrase:
    return [f"came on at {event.place}" if event.place else "came on"]


def _met(rules: Ruleset, event: CameOn) -> str:
    """The recap leaves a monster out, until it shows itself by attacking."""
    if event.foe:
        return ""
    return f"met the party at {event.place}" if event.place else "turned up"


WORDINGS: tuple[Wording[Any], ...] = (
    told_alike(
        CameOn,
        _came_on,
        position="group",
        in_brief=saying("came on"),
        milestone=saying("appeared"),
        seen_by_all=_met,
    ),
    Wording(
        WentOff, lambda _, event: [f"went offstage, to wait at {event.place}"], position="group"
    ),
)


class OffstageFeature(Feature):
    tools = (
        forms.OffstageTool,
        forms.WaitingForm,
        forms.WaitingNpcForm,
        forms.BringOnCommand,
        forms.SendBackCommand,
        forms.JoinPartyCommand,
        forms.DismissWaitingCommand,
    )
    titles = TITLES
    wordings = WORDINGS


FEATURE = OffstageFeature()
