"""These forms draw and erase walls, doors and windows, and work the doors."""

import json
from collections.abc import Sequence
from typing import ClassVar, get_args

import shapely
from django import forms

from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.fields import PointsField
from campaigns.core.forms.tools import Preview, Tool
from campaigns.core.presenters import wording
from campaigns.core.presenters.graphics import Shape, line
from campaigns.maps.forms import MapCommand
from campaigns.maps.swaps import answer_spare_walls, spare_walls
from campaigns.maps.walls import vtt
from rules.actions import Action
from rules.actions.walls import AnswerSpareWalls, EditWalls, SetDoor, ShowWalls
from rules.errors import RuleError
from rules.space.maps import Point
from rules.space.walls import (
    MOST_SEGMENTS,
    Door,
    DoorKind,
    Doors,
    DoorState,
    Segment,
    as_one,
    by_line,
    door_names,
    doorway,
    on_line_of,
    one_to_a_line,
    segments_along,
    turned_into,
    welded,
)

_MODES = {"wall": "Draw a wall", "door": "Draw a door", "window": "Draw a window", "erase": "Erase"}
_HINTS = {
    "wall": "Tap each corner in turn. Walls stop walkers, and a source’s rays.",
    "door": "Tap its two ends. It takes the place of any wall that it lies along.",
    "window": "Tap its two ends. Radiation passes through it, and walkers do not.",
    "erase": "Tap each wall, door or window that is to go.",
}


class WallsCommand(MapCommand):
    @property
    def walls(self) -> tuple[Segment, ...]:
        return self.scene.world.walls.get(self.game_map.id, ())

    @property
    def doors(self) -> Doors:
        return self.scene.world.doors.get(self.game_map.id, ())

    def on_line_of(self, name: str) -> Doors:
        doors = on_line_of(name, self.doors, self.game_map.grid)
        if not doors:
            raise RuleError(f"This map has no door or window called “{name}”.")
        return doors


class WallsForm(WallsCommand, Tool):
    slug = "walls"
    tab = "Walls"
    layout = "maps/walls.html"
    live = True
    tab_order = 150
    title = "Walls, doors and windows"
    then: ClassVar[str | None] = "walls"
    keeps = ("mode",)
    mode = forms.ChoiceField(label="What a tap on the map does", choices=_MODES, initial="wall")
    name = forms.CharField(label="Name of the door or window", max_length=40, required=False)

    def prepare(self) -> None:
        if self.given.get("mode") in _MODES:
            self.initial["mode"] = self.given["mode"]
        self.prompt = _HINTS[self.initial.get("mode", "wall")]
        self.fields["path"] = PointsField(self.game_map.unit, "path", label="Points")
        self.fields["path"].widget.attrs["data-snaps"] = True

    @property
    def doors_by_kind(self) -> dict[str, list[Door]]:
        doors = one_to_a_line(self.doors, self.game_map.grid)
        return {kind: [door for door in doors if door.kind == kind] for kind in get_args(DoorKind)}

    @property
    def spare(self) -> list[tuple[str, str, str]]:
        """Returns each kind that a VTT file left to be asked about, with its count and shapes."""
        found = []
        for kind, plan in spare_walls(self.game_map.id).items():
            lines = vtt.in_feet(plan.lines[:MOST_SEGMENTS], self.game_map)
            counted = plan.counted("piece" if kind == "furniture" else "wall")
            found.append((kind, counted, json.dumps([{"lines": lines, "style": "spare"}])))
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
        except RuleError as error:
            return Preview(hint=str(error))
        return Preview(hint=f"{wording.title(wording.TitleContext(self.scene.rules), action)}.")

    def cautions(self) -> list[str]:
        return []

    def action(self) -> Action:
        mode = self.cleaned_data["mode"]
        points = self.cleaned_data["path"]
        if mode == "erase":
            walls, doors = self._tapped(points)
            if not walls and not doors:
                raise RuleError(_HINTS[mode], "path")
            names = tuple(door.name for door in doors)
            return EditWalls(self.game_map.id, erased_walls=tuple(walls), erased_doors=names)
        drawn = segments_along(points)
        if not drawn or (mode != "wall" and len(drawn) > 1):
            raise RuleError(_HINTS[mode], "path")
        if mode == "wall":
            return EditWalls(self.game_map.id, tuple(self._welded(drawn, self.walls)))
        ends, cut = doorway(drawn[0], self.walls, self.game_map.grid)
        sides = tuple(side for both in cut.values() for side in both)
        (ends,) = self._welded([ends], [*sides, *(wall for wall in self.walls if wall not in cut)])
        there, *_ = on_line_of("", (*self.doors, Door("", ends)), self.game_map.grid)
        if there.name:
            raise RuleError(f"{there.name} is there already. Erase it, or change its kind.", "path")
        name = self.cleaned_data["name"] or next(door_names(self.doors, mode))
        door = Door(name, ends, "window" if mode == "window" else "closed")
        return EditWalls(self.game_map.id, sides, (door,), erased_walls=tuple(cut))

    def _welded(self, new: list[Segment], walls: Sequence[Segment]) -> list[Segment]:
        return welded(new, [*walls, *(door.ends for door in self.doors)], self.game_map.grid)

    def _tapped(self, points: tuple[Point, ...]) -> tuple[list[Segment], list[Door]]:
        """Returns the wall or door that is nearest to each point, if within half a square."""
        walls = self.walls
        doors = by_line(self.doors, self.game_map.grid)
        if not points or not (walls or doors):
            return [], []
        lines = [*walls, *(as_one(group).ends for group in doors)]
        tree = shapely.STRtree(shapely.linestrings(lines))
        found = tree.query_nearest(
            shapely.points(points), self.game_map.grid / 2, all_matches=False
        )
        hit = sorted(set(found[1].tolist()))
        return (
            [walls[index] for index in hit if index < len(walls)],
            [door for index in hit if index >= len(walls) for door in doors[index - len(walls)]],
        )


class DoorCommand(WallsCommand):
    slug = "door"
    door = forms.CharField(max_length=60)
    state = forms.ChoiceField(choices=[(state, state) for state in get_args(DoorState)])

    def action(self) -> Action | None:
        name = self.cleaned_data["door"]
        state = self.cleaned_data["state"]
        if as_one(self.on_line_of(name)).state == state:
            return None
        return SetDoor(self.game_map.id, name, state)


class DoorKindCommand(WallsCommand):
    slug = "door-kind"
    door = forms.CharField(max_length=60)
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in get_args(DoorKind)])

    def action(self) -> Action | None:
        old = self.on_line_of(self.cleaned_data["door"])
        if as_one(old).kind == self.cleaned_data["kind"]:
            return None
        new = turned_into(self.cleaned_data["kind"], as_one(old), self.doors)
        names = tuple(door.name for door in old)
        return EditWalls(self.game_map.id, doors=(new,), erased_doors=names)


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
    slug = "spare-walls"
    then = "walls"
    kind = forms.CharField(max_length=10)
    take = forms.BooleanField(required=False)

    def action(self) -> AnswerSpareWalls:
        kind = self.cleaned_data["kind"]
        plan = spare_walls(self.game_map.id).get(kind)
        if not plan:
            raise RuleError("That question has been answered already.")
        if not self.cleaned_data["take"]:
            return AnswerSpareWalls(self.game_map.id, kind=kind)
        walls, doors = vtt.fitted(plan, self.game_map, self.scene.world)
        return AnswerSpareWalls(self.game_map.id, walls, doors, kind=kind)

    def submit(self, submission: Submission) -> None:
        answer_spare_walls(submission, self.action())
