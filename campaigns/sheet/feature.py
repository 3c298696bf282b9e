from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.secrets import PlayersScene
from campaigns.models import Campaign
from campaigns.sheet import map_views, views
from campaigns.sheet.presenters import sheet


class SheetFeature(Feature):
    campaign_urls = (path("waiting/", views.waiting, name="waiting"),)
    sheet_urls = (
        path("", views.sheet, name="sheet"),
        path("poll/", views.poll, name="sheet-poll"),
        path("do/<slug:slug>/", views.act, name="sheet-act"),
        path("history/", views.history, name="history"),
        path("map/", map_views.page, name="sheet-map"),
        path("map/poll/", map_views.poll, name="sheet-map-poll"),
        path("map/do/<slug:slug>/", map_views.act, name="sheet-map-act"),
        path("map/estimate/", map_views.estimate_route, name="sheet-map-estimate"),
    )
    urls = (path("owing/", views.owing, name="owing"),)

    def try_out(self, campaign: Campaign) -> None:
        scene = PlayersScene(campaign)
        for character in scene.world.party:
            sheet(scene, scene.row(character.id))


FEATURE = SheetFeature()
