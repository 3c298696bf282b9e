"""A player's pages for one character."""

from django.urls import path

from campaigns.requests import views
from campaigns.story.badge import views as badge
from campaigns.views import sheet, sheet_map

urlpatterns = [
    path("", sheet.sheet, name="sheet"),
    path("poll/", sheet.poll, name="sheet-poll"),
    path("do/<slug:slug>/", sheet.act, name="sheet-act"),
    path("history/", sheet.history, name="history"),
    path("badge/", badge.badge, name="badge"),
    path("badge/develop/", badge.develop, name="develop"),
    path("numbers/", views.own_numbers, name="own-numbers"),
    path("map/", sheet_map.page, name="sheet-map"),
    path("map/poll/", sheet_map.poll, name="sheet-map-poll"),
    path("map/do/<slug:slug>/", sheet_map.act, name="sheet-map-act"),
    path("map/estimate/", sheet_map.estimate, name="sheet-map-estimate"),
]
