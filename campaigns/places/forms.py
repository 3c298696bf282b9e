"""These forms set up, move and delete places."""

import math
from functools import partial
from typing import Any

from django import forms
from django.utils.functional import cached_property
from msgspec import structs

from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.editor_fields import ProseField
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField
from campaigns.core.forms.tools import Tool
from campaigns.maps.forms import PlaceCommand
from campaigns.maps.travel.cautions import off_the_map
from campaigns.models import random_id
from campaigns.places.links import LinkFields
from rules.actions import Action
from rules.actions.health import USUAL_ROUNDS
from rules.actions.places import LONGEST_NAME, LONGEST_TEXT, DeletePlace, SavePlaces
from rules.errors import RuleError
from rules.space.maps import FEET, Map
from rules.space.places import Place, Provision, ProvisionKind
from rules.units.clock import HOUR, format_time, parse_span
from rules.units.distances import short_unit, write_points

KINDS: tuple[ProvisionKind, ...] = ("water", "food")
CLEAN = "clean"
TAINTED = "at-"
"""A level's key follows this in a choice, since a ruleset may have a level called “clean”."""
REACHES_ACROSS = 60
LEAST_USUAL_REACH = {"ft": 10, "m": 3}
_AS_TYPED = ("name", "text", "notes", "shelter")


def usual_reach(game_map: Map) -> float:
    """Returns a round length, in feet, that is about as wide on the map as a pin is."""
    share = max(game_map.width, game_map.height) / REACHES_ACROSS
    small = short_unit(game_map.unit)
    unit = game_map.unit if share >= FEET[game_map.unit] / 10 else small
    amount = share / FEET[unit]
    power = 10.0 ** math.floor(math.log10(amount))
    rounded = power * max(digit for digit in (1, 2, 5) if digit == 1 or digit * power <= amount)
    return max(rounded * FEET[unit], LEAST_USUAL_REACH[small] * FEET[small])


class PlaceForm(EditForm, LinkFields, PlaceCommand, Tool):
    slug = "pin"
    layout = "places/edit.html"
    then = "places"
    name = forms.CharField(max_length=LONGEST_NAME, widget=forms.TextInput({"autocomplete": "off"}))
    text = ProseField(label="Text to read aloud", rows=3, max_length=LONGEST_TEXT)
    notes = ProseField(label="Private notes", rows=2, max_length=LONGEST_TEXT)
    shelter = forms.BooleanField(label="Shelter from radiation outside its reach", required=False)

    def prepare(self) -> None:
        scene = self.scene
        self.old = old = self.named_place if self.given.get("place") else None
        game_map = scene.world.maps[old.map] if old else scene.map
        if not game_map:
            raise RuleError("A place is a pin on a map. Open a map first.")
        self.game_map = game_map
        self.title = f"Edit {old.name}" if old else "Add a place"
        pick = "point" if game_map == scene.map else ""
        self.fields["at"] = PointsField(game_map.unit, pick, label="Where it is")
        self.fields["reach"] = reach = DistanceField(game_map.unit, 10)
        self.initial["reach"] = reach.written(usual_reach(game_map))
        reach.widget.attrs["placeholder"] = self.initial["reach"]
        for kind in KINDS:
            self._add_provision_fields(kind)
        way, way_written = self.add_link_fields(old)
        if old:
            self._start_from(old, way, way_written | {"reach": reach.written(old.reach)})

    def _add_provision_fields(self, kind: ProvisionKind) -> None:
        rules = self.scene.rules
        old = self.old and self.old.provision(kind)
        usual = rules.levels_of_kind(source=True)
        levels = [one for one in rules.levels if one in usual or (old and one.key == old.level)]
        taints = [(TAINTED + level.key, f"Tainted: {level.name}") for level in levels]
        choices = [("", "None"), (CLEAN, "Clean"), *taints]
        self.fields[kind] = forms.ChoiceField(choices=choices, required=False)
        self.fields[f"{kind}_time"] = ParsedField(
            partial(parse_span, unit=HOUR),
            format_time(USUAL_ROUNDS),
            label=f"The {kind}’s taint lasts",
            required=False,
        )

    def _start_from(self, place: Place, values: dict[str, Any], written: dict[str, str]) -> None:
        unit = self.game_map.unit
        values |= {name: getattr(place, name) for name in _AS_TYPED}
        values |= {"at": (place.at,), "reach": (place.reach, unit)}
        written["at"] = write_points([place.at], unit)
        for kind in KINDS:
            provision = place.provision(kind)
            rounds = provision.rounds if provision else 0
            values[kind] = _choice_of(provision)
            values[f"{kind}_time"] = rounds
            written[f"{kind}_time"] = format_time(rounds) if rounds else ""
        self.start_from(values, **written)

    @cached_property
    def edited(self) -> Place:
        values = self.cleaned_data
        at = values["at"][-1]
        reach, _ = values["reach"]
        provisions = tuple(filter(None, map(self._provision, KINDS)))
        place = self.old or Place(random_id(), "", self.game_map.id, at, reach)
        typed = {name: values[name] for name in _AS_TYPED}
        return structs.replace(place, at=at, reach=reach, provisions=provisions, **typed)

    def _provision(self, kind: ProvisionKind) -> Provision | None:
        choice = self.cleaned_data[kind]
        if not choice:
            return None
        old = self.old.provision(kind) if self.old else None
        # A test says nothing of a taint that has changed since.
        tested = old is not None and old.tested and _choice_of(old) == choice
        if choice == CLEAN:
            return Provision(kind, tested=tested)
        rounds = self.cleaned_data[f"{kind}_time"] or USUAL_ROUNDS
        return Provision(kind, choice.removeprefix(TAINTED), rounds, tested)

    def action(self) -> Action | None:
        saved = self.linked(self.edited)
        return SavePlaces(saved) if saved != (self.old,) else None

    def cautions(self) -> list[str]:
        has_moved = not self.old or self.old.at != self.edited.at
        points = [self.edited.at] if has_moved else []
        return super().cautions() + off_the_map(self.game_map, points, "That spot is")


def _choice_of(provision: Provision | None) -> str:
    if not provision:
        return ""
    return TAINTED + provision.level if provision.level else CLEAN


class MovePinCommand(PlaceCommand):
    """The map sends this when a pin is dragged."""

    slug = "move-pin"

    def prepare(self) -> None:
        self.game_map = self.scene.world.maps[self.named_place.map]
        self.fields["at"] = PointsField(self.game_map.unit, "point")

    def action(self) -> Action:
        return SavePlaces((structs.replace(self.named_place, at=self.cleaned_data["at"][-1]),))

    def cautions(self) -> list[str]:
        off = off_the_map(self.game_map, self.cleaned_data["at"][-1:], "That spot is")
        return super().cautions() + off


class DeletePlaceCommand(PlaceCommand):
    slug = "delete-place"
    then = "places"

    def action(self) -> Action:
        return DeletePlace(self.named_place.id, self.named_place.name)
