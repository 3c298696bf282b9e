from django.urls import path

from campaigns.clock.coming_up import coming_up
from campaigns.core.features import Feature
from campaigns.core.scene import Scene
from campaigns.dashboard import views
from campaigns.dashboard.no_map import NoMapTool
from campaigns.dashboard.roster import roster
from campaigns.maps import drawing
from campaigns.models import Campaign
from campaigns.requests.presenters import for_gm
from campaigns.spells.presenters import spell_card


class DashboardFeature(Feature):
    tools = (NoMapTool,)
    campaign_urls = (
        path("", views.dashboard, name="dashboard"),
        path("poll/", views.poll, name="poll"),
        path("do/<slug:slug>/", views.tool, name="tool"),
        path("map/<slug:map_id>/", views.dashboard, name="map"),
        path("map/<slug:map_id>/poll/", views.poll, name="map-poll"),
        path("map/<slug:map_id>/do/<slug:slug>/", views.tool, name="map-tool"),
    )

    def try_out(self, campaign: Campaign) -> None:
        scene = Scene(campaign)
        roster(scene)
        coming_up(scene)
        for_gm(scene)
        for spell in scene.world.campaign.spells:
            spell_card(scene, spell)
        for game_map in scene.world.maps.values():
            drawing.for_gm(scene, game_map)


FEATURE = DashboardFeature()
