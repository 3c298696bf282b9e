"""These actions change walls, doors and windows. None of them takes any time."""

from typing import Literal

from msgspec import structs

from rules.actions import Action
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.walking import check_points
from rules.space.walls import (
    MOST_DOORS,
    MOST_SEGMENTS,
    Doors,
    DoorState,
    Segment,
    Walls,
    on_line_of,
)

SpareKind = Literal["furniture", "outside"]


class EditWalls(Action, tag="edit-walls", frozen=True, omit_defaults=True):
    """Erases and then draws, so that a door can take the place of a wall or of a window."""

    map: str
    walls: tuple[Segment, ...] = ()
    doors: Doors = ()
    erased_walls: tuple[Segment, ...] = ()
    erased_doors: tuple[str, ...] = ()

    def run(self, game: Game) -> None:
        key = game.map(self.map).id
        erased = set(self.erased_walls)
        kept_walls = (wall for wall in game.world.walls.pop(key, ()) if wall not in erased)
        kept_doors = (d for d in game.world.doors.pop(key, ()) if d.name not in self.erased_doors)
        walls = Walls(dict.fromkeys((*kept_walls, *self.walls)))
        doors = (*kept_doors, *self.doors)
        check_walls(walls, doors)
        if walls:
            game.world.walls[key] = walls
        if doors:
            game.world.doors[key] = doors
        settle_the_clear(game)


class AnswerSpareWalls(EditWalls, tag="answer-spare-walls", frozen=True, kw_only=True):
    """Takes a VTT file's furniture, or what lies outside its picture. Empty, it leaves them out."""

    kind: SpareKind


class SetDoor(Action, tag="set-door", frozen=True):
    """Opens or shuts a door, with any other on its line, which would keep the doorway shut."""

    map: str
    name: str
    state: DoorState

    def run(self, game: Game) -> None:
        doors = game.world.doors.get(self.map, ())
        worked = on_line_of(self.name, doors, game.map(self.map).grid)
        if all(door.kind == "window" for door in worked):
            raise RuleError(f"This map has no door called “{self.name}”.")
        game.world.doors[self.map] = tuple(
            structs.replace(door, state=self.state) if door in worked else door for door in doors
        )
        settle_the_clear(game)


class ShowWalls(Action, tag="show-walls", frozen=True):
    id: str
    name: str
    shown: bool

    def run(self, game: Game) -> None:
        game.world.maps[self.id] = structs.replace(game.map(self.id), walls_shown=self.shown)


def check_walls(walls: Walls, doors: Doors) -> None:
    if len(walls) > MOST_SEGMENTS:
        raise RuleError(
            f"A map holds at most {MOST_SEGMENTS:,} wall segments, and this makes {len(walls):,}."
        )
    if len(doors) > MOST_DOORS:
        raise RuleError(
            f"A map holds at most {MOST_DOORS} doors and windows, and this makes {len(doors):,}."
        )
    if len({door.name.casefold() for door in doors}) < len(doors):
        raise RuleError("This map already has a door or a window of that name.", "name")
    segments = (*walls, *(door.ends for door in doors))
    check_points((end for segment in segments for end in segment), "line")
    if any(start == end for start, end in segments):
        raise RuleError("A wall, a door or a window needs two different ends.", "line")
