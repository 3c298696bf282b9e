"""Starting a map, and setting its scale."""

import math
from functools import partial
from typing import Any

from django import forms
from msgspec import structs

from campaigns import pictures
from campaigns.forms.base import Command, Tool
from campaigns.forms.fields import ParsedField, PointsField
from campaigns.models import random_id
from campaigns.presenters.maps import Shape, line
from campaigns.queries import Scene
from campaigns.services.maps import save_map
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.places import SaveMap
from rules.distances import parse_distance, write_number
from rules.errors import RuleError
from rules.places import Map

BLANK_GRID = (40, 30)


def _squares(label: str, **kwargs: Any) -> forms.FloatField:
    widget = forms.NumberInput({"step": "any"})
    return forms.FloatField(label=label, min_value=1, max_value=10_000, widget=widget, **kwargs)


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
    def sheet(self) -> Map:
        assert self.scene.map
        return self.scene.map


class MapForm(MapCommand, Tool):
    slug, map_tab, layout, title = "map", "Map", "tools/map.html", "This map"
    name = forms.CharField(max_length=60)
    shared = forms.BooleanField(
        label="Share with players", required=False, help_text="Zones stay hidden until revealed."
    )
    across = _squares("Squares across")

    def prepare(self) -> None:
        sheet, row = self.sheet, self.scene.map_rows[self.sheet.id]
        self.fields["square"] = ParsedField(
            partial(parse_distance, unit=sheet.unit), label="Each square is"
        )
        if not row.picture:
            self.fields["down"] = _squares("Squares down")
        self.initial |= {
            "name": sheet.name,
            "shared": row.shared,
            "across": f"{sheet.width / sheet.grid:.6g}",
            "down": f"{sheet.height / sheet.grid:.6g}",
            "square": f"{write_number(sheet.grid, sheet.unit)} {sheet.unit}",
        }

    def submit(self, submission: Submission) -> str:
        values, old = self.cleaned_data, self.sheet
        new, stretch = structs.replace(old, name=values["name"]), 1.0
        if {"square", "across", "down"} & set(self.changed_data):
            grid, unit = values["square"]
            width = grid * values["across"]
            # What is drawn keeps its place on the picture or, with none, on the squares.
            stretch = grid / old.grid if "down" in values else width / old.width
            height = grid * values["down"] if "down" in values else old.height * stretch
            new = Map(old.id, new.name, width, height, grid, unit)
        save_map(submission, new, stretch, shared=values["shared"])
        return f"Saved {new.name}."


class ScaleForm(MapCommand, Tool):
    slug, live, back = "scale", True, "map"
    title, button = "Mark a known distance", "Set the scale"

    def prepare(self) -> None:
        unit = self.sheet.unit
        self.fields["ends"] = PointsField(unit, "pair", label="Tap its two ends on the map")
        read = partial(parse_distance, unit=unit)
        self.fields["length"] = ParsedField(read, "300 ft, 2 km", label="They are this far apart")

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("ends") or (), "path")]

    def action(self) -> Action:
        ends, (feet, unit), old = self.cleaned_data["ends"], self.cleaned_data["length"], self.sheet
        if len(ends) != 2 or ends[0] == ends[1]:
            raise RuleError("Mark two different points.", "ends")
        by = feet / math.dist(*ends)
        return SaveMap(
            Map(old.id, old.name, old.width * by, old.height * by, old.grid * by, unit), by
        )
