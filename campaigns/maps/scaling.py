"""These forms set a map's scale from two points that are tapped on its picture."""

import math

from msgspec import structs

from campaigns.core.forms.fields import DistanceField, PointsField, WholeNumberField
from campaigns.core.forms.tools import Tool
from campaigns.core.presenters.graphics import Shape, line
from campaigns.core.scene import Scene
from campaigns.maps.forms import MapCommand, can_line_up, grid_fits, is_lined_up
from rules.actions import Action
from rules.actions.maps import SaveMap
from rules.errors import RuleError
from rules.space.hexes import centred_on, is_along_a_row
from rules.space.maps import Map, Point


class ScaleForm(MapCommand, Tool):
    slug = "scale"
    live = True
    back = "map"
    title = "Mark a known distance"
    button = "Set the scale"

    def prepare(self) -> None:
        unit = self.game_map.unit
        self.fields["ends"] = PointsField(unit, "pair", label="Tap its two ends on the map")
        self.fields["length"] = DistanceField(
            unit,
            30,
            label="Distance between the two ends",
            help_text="Any unit will do, as in “2 km”.",
        )

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("ends") or (), "path")]

    def marked(self) -> tuple[Point, Point]:
        ends = self.cleaned_data["ends"]
        if len(ends) != 2 or ends[0] == ends[1]:
            raise RuleError("Mark two different points.", "ends")
        return ends[0], ends[1]

    def stretched(self, by: float) -> Map:
        old = self.game_map
        return structs.replace(old, width=old.width * by, height=old.height * by)

    def action(self) -> Action:
        feet, unit = self.cleaned_data["length"]
        by = feet / math.dist(*self.marked())
        new = self.stretched(by)
        # A 6-mile hex stays one, unless it has been lined up with a hex in the picture.
        if not new.hexes or is_lined_up(new) or not grid_fits(new):
            new = structs.replace(new, grid=new.grid * by, unit=unit)
        return SaveMap(new, by)


class LineUpForm(ScaleForm):
    """Scales a picture and shifts the map's hexes, so that they lie over those printed on it."""

    slug = "line-up"
    title = "Line up with the picture’s hexes"
    button = "Line up"

    @classmethod
    def offered(cls, scene: Scene) -> bool:
        return can_line_up(scene)

    def prepare(self) -> None:
        self.fields["ends"] = PointsField(
            self.game_map.unit,
            "pair",
            label="Tap the centres of two printed hexes",
            help_text="Choose two that are far apart in one straight row.",
        )
        self.fields["steps"] = WholeNumberField(
            1, 1000, label="How many hexes apart they are", help_text="Neighbours are 1 apart."
        )

    def action(self) -> Action:
        old = self.game_map
        start, end = self.marked()
        if not is_along_a_row(old, start, end):
            raise RuleError(
                f"Those are not in a straight row of hexes with {old.hexes} tops. "
                "Tap two others, or choose the other kind of hexes under Map.",
                "ends",
            )
        by = self.cleaned_data["steps"] * old.grid / math.dist(start, end)
        return SaveMap(centred_on(self.stretched(by), (start[0] * by, start[1] * by)), by)
