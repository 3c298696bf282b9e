"""Declares the tools, titles and wordings of places."""

from typing import Any

from campaigns.core.features import Feature
from campaigns.core.presenters.phrases import Phrase, level_tag
from campaigns.core.presenters.wording import Titles, Wording, told_alike
from campaigns.places import forms, visits
from campaigns.places.cards import VERBS
from campaigns.places.links import TakeLinkForm, link_title
from rules.actions import links, places
from rules.engine import events
from rules.ruleset import Ruleset

_PARTOOK = {"water": "drank", "food": "ate"}
TITLES: Titles = {
    places.SavePlaces: lambda _, action: f"Set up the place {action.saved[0].name}",
    places.RevealPlace: lambda _, one: f"{'Reveal' if one.revealed else 'Hide'} {one.name}",
    places.DeletePlace: lambda _, action: f"Delete the place {action.name}",
    places.Arrive: lambda _, action: f"Arrive at {action.name}",
    places.Measure: lambda _, one: f"Test the {one.provision} at {one.name}",
    places.Partake: lambda _, one: f"{VERBS[one.provision]} the {one.provision} at {one.name}",
    links.TakeLink: link_title,
}


def _arrived(rules: Ruleset, event: events.Arrived) -> str:
    return f"{'reached' if event.is_first_visit else 'arrived at'} {event.place}"


def _measured(rules: Ruleset, event: events.Measured) -> Phrase:
    what = f"the {event.provision} at {event.place}"
    if not event.level:
        return [f"the Geiger counter finds {what} clean"]
    return [f"the Geiger counter finds {what} tainted: ", level_tag(rules, event.level)]


def _found(rules: Ruleset, event: events.Measured) -> str:
    finding = f"tainted ({rules.level(event.level).name})" if event.level else "clean"
    return f"found the {event.provision} at {event.place} {finding}"


def _partook(rules: Ruleset, event: events.Partook) -> str:
    return f"{_PARTOOK[event.provision]} at {event.place}"


WORDINGS: tuple[Wording[Any], ...] = (
    told_alike(
        events.Arrived,
        lambda rules, e: [_arrived(rules, e)],
        position="group",
        seen_by_all=_arrived,
    ),
    told_alike(events.Measured, _measured, position="group", seen_by_all=_found),
    told_alike(
        events.Partook,
        lambda rules, e: [_partook(rules, e)],
        position="group",
        seen_by_all=_partook,
    ),
)


class PlacesFeature(Feature):
    tools = (
        visits.PlacesTool,
        visits.CardTool,
        visits.RevealCommand,
        visits.ArriveCommand,
        visits.MeasureCommand,
        visits.PartakeCommand,
        forms.PlaceForm,
        forms.MovePinCommand,
        forms.DeletePlaceCommand,
        TakeLinkForm,
    )
    titles = TITLES
    wordings = WORDINGS


FEATURE = PlacesFeature()
