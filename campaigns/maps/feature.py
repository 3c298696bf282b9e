from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.scene import Scene
from campaigns.maps import forms, swaps, views, wordings
from campaigns.maps.travel import routes_form
from campaigns.maps.travel.forms import DragCommand, PlaceForm, WalkForm
from campaigns.maps.walls.forms import (
    ClearWallsCommand,
    DoorCommand,
    DoorKindCommand,
    ShowWallsCommand,
    SpareWallsCommand,
    WallsForm,
)
from campaigns.maps.zones import detonate_form, edit_form
from campaigns.maps.zones.forms import DeleteZoneCommand, SwitchZoneCommand, ZonesForm
from campaigns.models import Campaign, Entry, Swap


class MapsFeature(Feature):
    tools = (
        WalkForm,
        routes_form.RoutesForm,
        PlaceForm,
        ZonesForm,
        WallsForm,
        detonate_form.DetonateForm,
        forms.MapForm,
        forms.ScaleForm,
        DragCommand,
        edit_form.ZoneForm,
        SwitchZoneCommand,
        DeleteZoneCommand,
        DoorCommand,
        DoorKindCommand,
        ShowWallsCommand,
        ClearWallsCommand,
        SpareWallsCommand,
    )
    titles = wordings.TITLES
    wordings = wordings.WORDINGS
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
