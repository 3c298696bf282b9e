"""Starting a map, and setting its scale."""

import math
from functools import partial
from typing import Any

from django import forms
from msgspec import structs

from campaigns.core.commit.store import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import DistanceField, ParsedField, PointsField
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.presenters.figures import Shape, line
from campaigns.core.scene import Scene
from campaigns.maps import pictures
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.places import SaveMap, ShareMap
from rules.engine.state import World
from rules.errors import RuleError
from rules.space.places import Map
from rules.units.distances import parse_distance, write_number
from rules.units.words import listed_briefly

BLANK_GRID = (40, 30)


def _squares(label: str, **kwargs: Any) -> forms.FloatField:
    widget = forms.NumberInput({"step": "any"})
    return forms.FloatField(label=label, min_value=1, max_value=10_000, widget=widget, **kwargs)


def _off_the_edge(world: World, map_id: str) -> dict[str, str]:
    """Returns the names, by id, of the tokens and artifacts that lie beyond a map's edge."""
    places = ((one, one.position(world.campaign.clock)) for one in world.everyone)
    spots = [(one.id, one.name, place.at) for one, place in places if place and place.map == map_id]
    lying = (zone for zone in world.zones.values() if zone.artifact and zone.map == map_id)
    spots += [(zone.id, zone.name, zone.centre) for zone in lying if zone.centre]
    return {key: name for key, name, spot in spots if not world.maps[map_id].holds(spot)}


class PictureForm(forms.Form):
    picture = forms.FileField(
        help_text="PNG, JPEG, WebP or Universal VTT, up to 50 MB.",
        widget=forms.FileInput({"data-most-bytes": pictures.MOST_BYTES}),
    )
    key = forms.SlugField(max_length=32, widget=forms.HiddenInput, initial=random_id)

    def prepared(self) -> pictures.Picture | None:
        upload = self.cleaned_data["picture"]
        try:
            return pictures.prepare(upload) if upload else None
        except RuleError as error:
            raise RuleError(str(error), "picture") from error


class NewMapForm(PictureForm):
    name = forms.CharField(max_length=60)
    square = ParsedField(parse_distance, label="Each square is", initial="5 ft")
    across = _squares("Squares across", required=False)
    field_order = ("name", "picture")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["picture"].required = False
        self.fields["picture"].help_text += " With none, you get a blank grid."
        self.fields["across"].help_text = "A VTT file knows. You can also set the scale later."

    def map(self, picture: pictures.Picture | None) -> Map:
        (grid, unit), (wide, high) = self.cleaned_data["square"], BLANK_GRID
        known = picture.squares[0] if picture and picture.squares else wide
        width = grid * (self.cleaned_data["across"] or known)
        return Map(random_id(), self.cleaned_data["name"], width, width * high / wide, grid, unit)


class MapCommand(Command):
    """A form that is about the map on show."""

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return scene.map is not None

    @property
    def game_map(self) -> Map:
        assert self.scene.map
        return self.scene.map


class MapForm(EditForm, MapCommand, Tool):
    slug, tab, layout, title = "map", "Map", "maps/map_tool.html", "This map"
    tab_order = 170
    name = forms.CharField(max_length=60)
    shared = forms.BooleanField(
        label="Share with players", required=False, help_text="Zones stay hidden until revealed."
    )
    across = _squares("Squares across")

    def prepare(self) -> None:
        game_map = self.game_map
        self.fields["square"] = ParsedField(
            partial(parse_distance, unit=game_map.unit), label="Each square is"
        )
        if not self.scene.map_rows[game_map.id].picture:
            self.fields["down"] = _squares("Squares down")
        squares = {
            "across": game_map.width / game_map.grid,
            "down": game_map.height / game_map.grid,
        }
        self.start_from(
            {
                "name": game_map.name,
                "shared": game_map.shared,
                "square": (game_map.grid, game_map.unit),
            }
            | squares,
            square=f"{write_number(game_map.grid, game_map.unit)} {game_map.unit}",
            **{name: f"{count:.6g}" for name, count in squares.items()},
        )

    def action(self) -> Action | None:
        values, old = self.cleaned_data, self.game_map
        grid, unit = values["square"]
        # As ratios, which are exactly 1 for what was left alone.
        larger, wider = grid / old.grid, values["across"] / self.current["across"]
        if "down" in self.fields:
            taller, stretch = values["down"] / self.current["down"], larger
        else:
            # What is drawn keeps its place on the picture or, with none, on the squares.
            taller, stretch = wider, larger * wider
        width, height = old.width * larger * wider, old.height * larger * taller
        new = Map(
            old.id, values["name"], width, height, grid, unit, values["shared"], old.walls_shown
        )
        if structs.replace(new, shared=old.shared) != old:
            return SaveMap(new, stretch)
        return ShareMap(old.id, old.name, new.shared) if new != old else None

    def cautions(self) -> list[str]:
        found, map_id = super().cautions(), self.game_map.id
        if isinstance(self.action(), SaveMap) and not self.scene.owed:
            before = _off_the_edge(self.scene.world, map_id)
            after = _off_the_edge(self.rehearsal.world, map_id)
            if names := sorted(after[key] for key in after.keys() - before.keys()):
                found.append(f"This leaves {listed_briefly(names)} off the edge of the map.")
        return found

    def submit(self, submission: Submission) -> str:
        return super().submit(submission) or f"Saved {self.cleaned_data['name']}."


class ScaleForm(MapCommand, Tool):
    slug, live, back = "scale", True, "map"
    title, button = "Mark a known distance", "Set the scale"

    def prepare(self) -> None:
        unit = self.game_map.unit
        self.fields["ends"] = PointsField(unit, "pair", label="Tap its two ends on the map")
        self.fields["length"] = DistanceField(
            unit, 30, label="They are this far apart", help_text="Any unit will do, as in “2 km”."
        )

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("ends") or (), "path")]

    def action(self) -> Action:
        ends, (feet, unit), old = (
            self.cleaned_data["ends"],
            self.cleaned_data["length"],
            self.game_map,
        )
        if len(ends) != 2 or ends[0] == ends[1]:
            raise RuleError("Mark two different points.", "ends")
        by = feet / math.dist(*ends)
        sizes = {name: getattr(old, name) * by for name in ("width", "height", "grid")}
        return SaveMap(structs.replace(old, unit=unit, **sizes), by)
