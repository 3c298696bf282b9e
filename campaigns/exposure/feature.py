"""Declares the tools that log exposure, and words their actions and events."""

from typing import Any

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase, level_tag
from campaigns.core.presenters.wording import Titles, Wording, told_alike
from campaigns.core.registry import display_of
from campaigns.exposure import forms
from campaigns.exposure.stays import StayLimitForm
from rules.actions.health import Hit, Purge, TakeIn
from rules.actions.time import Enter, Leave, Settle
from rules.engine import events
from rules.ruleset import Ruleset
from rules.units.clock import format_rough
from rules.units.words import listed

_TAKING_IN = {"ingested": "Swallow", "inhaled": "Breathe in", "injury": "Wounded by"}
_TAKES_IN = {"ingested": "swallows", "inhaled": "breathes in", "injury": "is wounded by"}
_TOOK_IN = {"ingested": "swallowed", "inhaled": "breathed in", "injury": "was wounded by"}
TITLES: Titles = {
    Enter: lambda context, action: f"Enter {context.rules.level(action.level).name}",
    Leave: lambda _, action: "Leave",
    Settle: lambda _, action: "Save now",
    Hit: lambda context, action: display_of(context.rules).journal.hit_title(
        context.rules, action.damage
    ),
    TakeIn: lambda _, action: f"{_TAKING_IN[action.way]} {action.label}",
    Purge: lambda _, action: "Purge",
}


def _taken_in(rules: Ruleset, event: events.TakenIn) -> Phrase:
    told = f"{_TAKES_IN[event.way]} {event.label}: "
    return [told, level_tag(rules, event.level), f" for {format_rough(event.rounds)}"]


def _purged(rules: Ruleset, event: events.Purged) -> Phrase:
    return [f"is purged of {listed(list(event.labels))}"]


WORDINGS: tuple[Wording[Any], ...] = (
    Wording(
        events.Entered,
        lambda rules, e: [f"at {rules.level(e.level).name} until they leave"],
        position="opens",
    ),
    told_alike(
        events.CounterPeaked,
        lambda rules, e: ["the Geiger counter peaks at ", level_tag(rules, e.level)],
        position="opens",
    ),
    told_alike(
        events.CounterWarned,
        lambda rules, e: ["the Geiger counter warns of ", level_tag(rules, e.level), " just ahead"],
        position="opens",
    ),
    Wording(events.TakenIn, _taken_in, told_openly=lambda _, e: f"{_TOOK_IN[e.way]} {e.label}"),
    Wording(events.TakenInUnawares, _taken_in),
    Wording(events.Purged, _purged),
    Wording(events.PurgedUnawares, _purged),
)


class ExposureFeature(Feature):
    tools = (
        forms.ExposeForm,
        forms.HitForm,
        forms.TakeInForm,
        forms.SplitForm,
        StayLimitForm,
        forms.PurgeCommand,
        forms.LeaveCommand,
        forms.SettleCommand,
    )
    titles = TITLES
    wordings = WORDINGS


FEATURE = ExposureFeature()
