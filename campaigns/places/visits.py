"""These forms list places, show one in play, and do what its card offers."""

from typing import ClassVar

from django import forms
from django.utils.functional import cached_property

from campaigns.core.forms.tools import Tool
from campaigns.maps.forms import MapCommand, PlaceCommand
from campaigns.models import random_id
from campaigns.places.cards import VERBS, card_of
from rules.actions import Action
from rules.actions.places import Arrive, Measure, Partake, RevealPlace, UseProvision
from rules.errors import RuleError
from rules.space.places import PLACE_GONE, Place


class PlacesTool(MapCommand, Tool):
    slug = "places"
    tab = "Places"
    layout = "places/list.html"
    tab_order = 135
    title = "Places"
    button = ""

    @property
    def rows(self) -> list[tuple[Place, str]]:
        return [
            (place, self._facts(place)) for place in self.scene.world.places_on(self.scene.map_id)
        ]

    def _facts(self, place: Place) -> str:
        waiting = len(self.scene.world.offstage_at(place.id))
        facts = [
            "visited" if place.visited else "revealed" if place.revealed else "not found yet",
            "shelter" if place.shelter else "",
            *(f"tainted {one.kind}" if one.level else one.kind for one in place.provisions),
            f"{waiting} waiting" if waiting else "",
        ]
        return " · ".join(filter(None, facts))


class CardTool(PlaceCommand, Tool):
    slug = "at-place"
    layout = "places/card.html"
    button = ""
    dismissal = "Close"

    def prepare(self) -> None:
        # A card that is open is drawn again after each action, which may have undone its place.
        is_gone = self.is_bound and self.carry("place") not in self.scene.world.places
        self.title = PLACE_GONE if is_gone else self.named_place.name
        self.card = None if is_gone else card_of(self.scene, self.named_place)

    @cached_property
    def walk_key(self) -> str:
        return random_id()


class RevealCommand(PlaceCommand):
    slug = "reveal-place"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return RevealPlace(self.named_place.id, self.named_place.name, self.cleaned_data["on"])


class ArriveCommand(PlaceCommand):
    slug = "arrive"

    def action(self) -> Action:
        return Arrive(self.named_place.id, self.named_place.name)


class ProvisionCommand(PlaceCommand):
    """This command acts for all of the party who are at the place."""

    does: ClassVar[type[UseProvision]]
    provision = forms.ChoiceField(choices=VERBS.items())

    def action(self) -> Action:
        place = self.named_place
        who = tuple(character.id for character in card_of(self.scene, place).party)
        if not who:
            raise RuleError(f"None of the party is at {place.name}.")
        return self.does(who, place.id, place.name, self.cleaned_data["provision"])


class MeasureCommand(ProvisionCommand):
    slug = "measure"
    does = Measure


class PartakeCommand(ProvisionCommand):
    slug = "partake"
    does = Partake
