"""A player's pages for one character."""

from django.urls import path

from campaigns.requests import views
from campaigns.sheet import map_views
from campaigns.sheet import views as sheet
from campaigns.story.badge import views as badge

urlpatterns = [
    path("", sheet.sheet, name="sheet"),
    path("poll/", sheet.poll, name="sheet-poll"),
    path("do/<slug:slug>/", sheet.act, name="sheet-act"),
    path("history/", sheet.history, name="history"),
    path("badge/", badge.badge, name="badge"),
    path("badge/develop/", badge.develop, name="develop"),
    path("numbers/", views.own_numbers, name="own-numbers"),
    path("map/", map_views.page, name="sheet-map"),
    path("map/poll/", map_views.poll, name="sheet-map-poll"),
    path("map/do/<slug:slug>/", map_views.act, name="sheet-map-act"),
    path("map/estimate/", map_views.estimate, name="sheet-map-estimate"),
]
