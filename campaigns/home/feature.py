from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.wording import Titles
from campaigns.home import views
from rules.actions.roster import SetOptions

TITLES: Titles = {SetOptions: lambda _, action: "Change the options"}


class HomeFeature(Feature):
    titles = TITLES
    campaign_urls = (
        path("rules/", views.rulebook, name="rules"),
        path("settings/", views.settings, name="settings"),
    )
    urls = (
        path("", views.home, name="home"),
        path("example/<slug:name>/", views.example, name="example"),
    )


FEATURE = HomeFeature()
