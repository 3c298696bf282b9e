from django.urls import path

from campaigns.core.features import Feature
from campaigns.screen import views


class ScreenFeature(Feature):
    urls = (
        path("screen/<slug:token>/", views.page, name="screen"),
        path("screen/<slug:token>/poll/", views.poll, name="screen-poll"),
        path(
            "screen/<slug:token>/<slug:map_id>/<slug:version>/",
            views.picture,
            name="screen-picture",
        ),
    )


FEATURE = ScreenFeature()
