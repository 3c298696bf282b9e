"""Drawing and erasing walls and doors, and working a door."""

import json
from collections.abc import Sequence
from typing import ClassVar, get_args

import shapely
from django import forms

from campaigns.forms.base import Chip, Preview, Tool, chips
from campaigns.forms.fields import PointsField
from campaigns.forms.maps import MapCommand
from campaigns.presenters.maps import line
from campaigns.presenters.titles import Telling
from campaigns.presenters.titles import title as title_of
from campaigns.presenters.zones import Shape
from campaigns.services import vtt_walls
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.walls import EditWalls, SetDoor, ShowWalls
from rules.errors import RuleError
from rules.space.joinery import door_names, doorway, welded
from rules.space.places import Point
from rules.space.walls import MOST_SEGMENTS, Door, Doors, DoorState, Segment, segments_along

_HINTS = {
    "wall": "Tap each corner in turn.",
    "door": "Tap its two ends. It takes the place of any wall that it lies along.",
    "erase": "Tap each wall or door that is to go.",
}


class WallsCommand(MapCommand):
    @property
    def walls(self) -> tuple[Segment, ...]:
        return self.scene.world.walls.get(self.game_map.id, ())

    @property
    def doors(self) -> Doors:
        return self.scene.world.doors.get(self.game_map.id, ())


class WallsForm(WallsCommand, Tool):
    slug, tab, layout, live = "walls", "Walls", "tools/walls.html", True
    title, prompt = "Walls and doors", "Walls stop sources and routes. Tap out one on the map."
    then: ClassVar[str | None] = "walls"
    mode = forms.ChoiceField(
        label="Tap the map to",
        choices=(("wall", "Draw a wall"), ("door", "Draw a door"), ("erase", "Erase")),
        initial="wall",
    )
    name = forms.CharField(label="The door’s name, if any", max_length=40, required=False)

    def prepare(self) -> None:
        self.fields["path"] = PointsField(self.game_map.unit, "path", label="Points")
        self.fields["path"].widget.attrs["data-snaps"] = True

    @property
    def mode_chips(self) -> list[Chip]:
        return chips(self["mode"])

    @property
    def spare(self) -> list[tuple[str, str, str]]:
        """Each kind that a VTT file left to be asked about, counted and drawn."""
        found = []
        for kind, plan in vtt_walls.spare_walls(self.game_map.id).items():
            segments = [*plan.segments, *(ends for ends, _ in plan.doors)]
            lines = {"lines": vtt_walls.in_feet(segments[:MOST_SEGMENTS], self.game_map)}
            counted = plan.counted("piece" if kind == "furniture" else "wall")
            found.append((kind, counted, json.dumps([lines | {"style": "spare"}])))
        return found

    def shapes(self) -> list[Shape]:
        points = self.cleaned_data.get("path") or ()
        if self.cleaned_data.get("mode") != "erase":
            return [line(points, "path")]
        walls, doors = self._tapped(points)
        return [line(ends, "erased") for ends in (*walls, *(door.ends for door in doors))]

    def preview(self) -> Preview:
        try:
            action = self.action()
        except RuleError:
            return Preview(hint=_HINTS[self.cleaned_data["mode"]])
        return Preview(hint=f"{title_of(Telling(self.scene.rules), action)}.")

    def cautions(self) -> list[str]:
        return []

    def action(self) -> Action:
        mode, points = self.cleaned_data["mode"], self.cleaned_data["path"]
        if mode == "erase":
            walls, doors = self._tapped(points)
            if not walls and not doors:
                raise RuleError(_HINTS[mode], "path")
            names = tuple(door.name for door in doors)
            return EditWalls(self.game_map.id, erased_walls=tuple(walls), erased_doors=names)
        drawn = segments_along(points)
        if not drawn or (mode == "door" and len(drawn) > 1):
            raise RuleError(_HINTS[mode], "path")
        if mode == "wall":
            return EditWalls(self.game_map.id, tuple(self._welded(drawn, self.walls)))
        ends, cut = doorway(drawn[0], self.walls, self.game_map.grid)
        sides = tuple(side for both in cut.values() for side in both)
        (ends,) = self._welded([ends], [*sides, *(wall for wall in self.walls if wall not in cut)])
        door = Door(self.cleaned_data["name"] or next(door_names(self.doors)), ends)
        return EditWalls(self.game_map.id, sides, (door,), erased_walls=tuple(cut))

    def _welded(self, new: list[Segment], walls: Sequence[Segment]) -> list[Segment]:
        return welded(new, [*walls, *(door.ends for door in self.doors)], self.game_map.grid)

    def _tapped(self, points: tuple[Point, ...]) -> tuple[list[Segment], list[Door]]:
        """The nearest to each point, if it is within half a square."""
        walls, doors = self.walls, self.doors
        if not points or not (walls or doors):
            return [], []
        tree = shapely.STRtree(shapely.linestrings([*walls, *(door.ends for door in doors)]))
        found = tree.query_nearest(
            shapely.points(points), self.game_map.grid / 2, all_matches=False
        )
        hit = sorted(set(found[1].tolist()))
        return (
            [walls[index] for index in hit if index < len(walls)],
            [doors[index - len(walls)] for index in hit if index >= len(walls)],
        )


class DoorCommand(WallsCommand):
    slug = "door"
    door = forms.CharField(max_length=60)
    state = forms.ChoiceField(choices=[(state, state) for state in get_args(DoorState)])

    def action(self) -> Action | None:
        name, state = self.cleaned_data["door"], self.cleaned_data["state"]
        if any((door.name, door.state) == (name, state) for door in self.doors):
            return None
        return SetDoor(self.game_map.id, name, state)


class ShowWallsCommand(WallsCommand):
    slug = "show-walls"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return ShowWalls(self.game_map.id, self.game_map.name, self.cleaned_data["on"])


class ClearWallsCommand(WallsCommand):
    slug = "clear-walls"

    def action(self) -> Action | None:
        names = tuple(door.name for door in self.doors)
        if not self.walls and not names:
            return None
        return EditWalls(self.game_map.id, erased_walls=tuple(self.walls), erased_doors=names)


class SpareWallsCommand(WallsCommand):
    slug, then = "spare-walls", "walls"
    kind = forms.CharField(max_length=10)
    take = forms.BooleanField(required=False)

    def action(self) -> EditWalls | None:
        plan = vtt_walls.spare_walls(self.game_map.id).get(self.cleaned_data["kind"])
        if not plan:
            raise RuleError("That question has been answered already.")
        return vtt_walls.added(self.scene, plan) if self.cleaned_data["take"] else None

    def submit(self, submission: Submission) -> str | None:
        vtt_walls.settle_spare(submission, self.cleaned_data["kind"], self.action())
        return None if self.cleaned_data["take"] else "They are left out."
