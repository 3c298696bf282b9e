"""Declares the tools, titles and wordings of places."""

from campaigns.core.features import Feature
from campaigns.core.presenters.wording import Titles, told_alike
from rules.actions import places
from rules.engine import events

TITLES: Titles = {
    places.SavePlaces: lambda _, action: f"Set up the place {action.saved[0].name}",
    places.RevealPlace: lambda _, one: f"{'Reveal' if one.revealed else 'Hide'} {one.name}",
    places.DeletePlace: lambda _, action: f"Delete the place {action.name}",
}


class PlacesFeature(Feature):
    titles = TITLES
    wordings = (told_alike(events.Arrived, lambda _, e: [f"reached {e.place}"], place="group"),)


FEATURE = PlacesFeature()
