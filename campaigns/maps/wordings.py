from typing import Any

from campaigns.core.presenters.cautions import from_afar
from campaigns.core.presenters.titles import Telling, Titles
from campaigns.core.presenters.wording import Wording, told_alike
from campaigns.maps.travel.cautions import saves_in_brief, saves_text
from rules.actions import walls
from rules.actions.places import (
    DeleteMap,
    DeleteZone,
    Detonate,
    EnterZone,
    Put,
    RevealZone,
    SaveMap,
    SaveZones,
    SetPicture,
    ShareMap,
)
from rules.engine import events
from rules.units.clock import plural
from rules.units.words import listed

_DOORS = {"open": "Open", "closed": "Close", "locked": "Lock"}
_REVEALS = {"": "Hide {}", "outline": "Reveal the outline of {}", "level": "Reveal {}"}
WORDINGS: tuple[Wording[Any], ...] = (
    Wording(
        events.Placed,
        lambda _, e: [f"placed at the start of the walk{from_afar(e)}"],
        place="group",
    ),
    told_alike(
        events.Marched,
        lambda rules, e: [f"a forced march calls for {saves_text(rules, e.days)}"],
        place="group",
        in_brief=lambda rules, e: f"a forced march calls for {saves_in_brief(rules, e.days)}",
    ),
)


def _edit_walls(told: Telling, action: walls.EditWalls) -> str:
    if action.doors and action.erased_doors:
        return f"Make {action.erased_doors[0]} a {action.doors[0].kind}"
    is_drawing = bool(action.walls or action.doors)
    doors = [door.name for door in action.doors] if is_drawing else list(action.erased_doors)
    segments = action.walls if is_drawing else action.erased_walls
    # A door that is cut into a wall redraws what is left of that.
    is_cut_in = bool(action.doors and action.erased_walls)
    parts = [plural(len(segments), "wall segment")] if segments and not is_cut_in else []
    # Only the names of what was erased are stored, and they do not tell its kind.
    several = plural(len(doors), "door") if is_drawing else f"{len(doors)} doors or windows"
    parts += doors if len(doors) < 2 else [several]
    return f"{'Draw' if is_drawing else 'Erase'} {listed(parts or ['nothing'])}"


def _answer_spare_walls(told: Telling, action: walls.AnswerSpareWalls) -> str:
    what = "the furniture" if action.kind == "furniture" else "what lies outside the picture"
    return f"Add {what} to the walls" if action.walls or action.doors else f"Leave out {what}"


def _set_picture(told: Telling, action: SetPicture) -> str:
    deed = "Set up the map" if action.is_new_map else "Replace the picture of"
    return f"{deed} {action.map.name}" + (", with its walls" if action.drawn else "")


TITLES: Titles = {
    SaveMap: lambda _, action: f"Set up the map {action.map.name}",
    ShareMap: lambda _, action: f"{('Share' if action.shared else 'Hide')} the map {action.name}",
    RevealZone: lambda _, action: _REVEALS[action.revealed].format(action.name),
    DeleteMap: lambda _, action: f"Delete the map {action.name}",
    SaveZones: lambda _, action: (
        f"Set up the zone {action.zones[0].name}"
        if len(action.zones) == 1
        else f"Draw {len(action.zones)} zones"
    ),
    DeleteZone: lambda _, action: f"Delete the zone {action.name}",
    Put: lambda _, action: "Place tokens" if action.place else "Leave the map and every zone",
    EnterZone: lambda _, action: f"Enter {action.name}",
    Detonate: lambda _, action: f"Detonate: {action.name}",
    SetPicture: _set_picture,
    walls.EditWalls: _edit_walls,
    walls.AnswerSpareWalls: _answer_spare_walls,
    walls.SetDoor: lambda _, action: f"{_DOORS[action.state]} {action.name}",
    walls.ShowWalls: lambda _, one: f"{('Show' if one.shown else 'Hide')} the walls of {one.name}",
}
