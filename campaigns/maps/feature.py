"""Declares the tools, titles, wordings and addresses of maps."""

from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.cautions import from_afar
from campaigns.core.presenters.wording import TitleContext, Titles, Wording, told_alike
from campaigns.core.scene import Scene
from campaigns.maps import swaps, views
from campaigns.maps.forms import MapForm, ShareMapCommand
from campaigns.maps.scaling import LineUpForm, ScaleForm
from campaigns.maps.travel.cautions import saves_in_brief, saves_text
from campaigns.maps.travel.forms import DragCommand, PutForm, WalkForm
from campaigns.maps.travel.routes import RoutesForm
from campaigns.maps.walls.forms import (
    ClearWallsCommand,
    DoorCommand,
    DoorKindCommand,
    ShowWallsCommand,
    SpareWallsCommand,
    WallsForm,
)
from campaigns.maps.zones.detonate_form import DetonateForm
from campaigns.maps.zones.forms import DeleteZoneCommand, SwitchZoneCommand, ZoneForm, ZonesForm
from campaigns.maps.zones.storm_form import StormForm
from campaigns.models import Campaign, Entry, Swap
from rules.actions import maps, walls
from rules.engine import events
from rules.units.clock import plural
from rules.units.words import listed

_DOORS = {"open": "Open", "closed": "Close", "locked": "Lock"}
_REVEALS = {"": "Hide {}", "outline": "Reveal the outline of {}", "level": "Reveal {}"}


def _edit_walls(context: TitleContext, action: walls.EditWalls) -> str:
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


def _answer_spare_walls(context: TitleContext, action: walls.AnswerSpareWalls) -> str:
    what = "the furniture" if action.kind == "furniture" else "what lies outside the picture"
    return f"Add {what} to the walls" if action.walls or action.doors else f"Leave out {what}"


def _set_picture(context: TitleContext, action: maps.SetPicture) -> str:
    opening = "Set up the map" if action.is_new_map else "Replace the picture of"
    return f"{opening} {action.map.name}" + (", with its walls" if action.drawn else "")


def _share_map(context: TitleContext, action: maps.ShareMap) -> str:
    if action.on_arrival:
        return f"Share the map {action.name} once the party is on it"
    return f"{'Share' if action.shared else 'Hide'} the map {action.name}"


def _save_zones(context: TitleContext, action: maps.SaveZones) -> str:
    if len(action.zones) != 1:
        return f"Draw {len(action.zones)} zones"
    (zone,) = action.zones
    return f"Set up {zone.name}" if zone.is_storm else f"Set up the zone {zone.name}"


TITLES: Titles = {
    maps.SaveMap: lambda _, action: f"Set up the map {action.map.name}",
    maps.ShareMap: _share_map,
    maps.RevealZone: lambda _, action: _REVEALS[action.revealed].format(action.name),
    maps.DeleteMap: lambda _, action: f"Delete the map {action.name}",
    maps.SaveZones: _save_zones,
    maps.DeleteZone: lambda _, action: f"Delete the zone {action.name}",
    maps.Put: lambda _, action: "Place tokens" if action.spot else "Leave the map and every zone",
    maps.EnterZone: lambda _, action: f"Enter {action.name}",
    maps.Detonate: lambda _, action: f"Detonate: {action.name}",
    maps.SetPicture: _set_picture,
    walls.EditWalls: _edit_walls,
    walls.AnswerSpareWalls: _answer_spare_walls,
    walls.SetDoor: lambda _, action: f"{_DOORS[action.state]} {action.name}",
    walls.ShowWalls: lambda _, one: f"{'Show' if one.shown else 'Hide'} the walls of {one.name}",
}


class MapsFeature(Feature):
    tools = (
        WalkForm,
        RoutesForm,
        PutForm,
        ZonesForm,
        WallsForm,
        DetonateForm,
        StormForm,
        MapForm,
        ScaleForm,
        LineUpForm,
        ShareMapCommand,
        DragCommand,
        ZoneForm,
        SwitchZoneCommand,
        DeleteZoneCommand,
        DoorCommand,
        DoorKindCommand,
        ShowWallsCommand,
        ClearWallsCommand,
        SpareWallsCommand,
    )
    titles = TITLES
    wordings = (
        Wording(
            events.Placed,
            lambda _, e: [f"placed at the start of the walk{from_afar(e)}"],
            position="group",
        ),
        told_alike(
            events.Marched,
            lambda rules, e: [f"a forced march calls for {saves_text(rules, e.days)}"],
            position="group",
            in_brief=lambda rules, e: f"a forced march calls for {saves_in_brief(rules, e.days)}",
        ),
    )
    campaign_urls = (
        path("map/<slug:map_id>/later/", views.later, name="map-later"),
        path("map/<slug:map_id>/picture/", views.replace_picture, name="replace-picture"),
        path("map/<slug:map_id>/delete/", views.delete, name="delete-map"),
        path("maps/", views.maps, name="maps"),
    )
    urls = (path("picture/<slug:map_id>/<slug:version>/", views.picture, name="picture"),)

    def entry_undone_or_redone(self, scene: Scene, entry: Entry) -> None:
        for swap in Swap.objects.filter(entry=entry):
            swaps.trade(swap)

    def discarding_entries(self, campaign: Campaign, last: int) -> None:
        swaps.discard_pictures_of(campaign.entries.filter(number__gt=last))


FEATURE = MapsFeature()
