from django.contrib.auth.views import LogoutView
from django.urls import include, path

from campaigns.views import accounts, campaigns, dashboard, home, maps, sheet, sheet_map, waiting

_MAP = "c/<slug:campaign_id>/map/<slug:map_id>/"

urlpatterns = [
    path("", home.home, name="home"),
    path("c/<slug:campaign_id>/", dashboard.dashboard, name="dashboard"),
    path("c/<slug:campaign_id>/poll/", dashboard.poll, name="poll"),
    path("c/<slug:campaign_id>/do/<slug:slug>/", dashboard.tool, name="tool"),
    path("c/<slug:campaign_id>/journal/<slug:entry_id>/", dashboard.entry, name="entry"),
    path("c/<slug:campaign_id>/rules/", campaigns.rulebook, name="rules"),
    path("c/<slug:campaign_id>/recap/", campaigns.recap, name="recap"),
    path("c/<slug:campaign_id>/settings/", campaigns.settings, name="settings"),
    path("c/<slug:campaign_id>/ruleset/", campaigns.ruleset_change, name="ruleset-change"),
    path("c/<slug:campaign_id>/waiting/", waiting.waiting, name="waiting"),
    path("c/<slug:campaign_id>/maps/", maps.maps, name="maps"),
    path(_MAP, dashboard.dashboard, name="map"),
    path(f"{_MAP}poll/", dashboard.poll, name="map-poll"),
    path(f"{_MAP}do/<slug:slug>/", dashboard.tool, name="map-tool"),
    path(f"{_MAP}picture/", maps.replace_picture, name="replace-picture"),
    path(f"{_MAP}delete/", maps.delete, name="delete-map"),
    path("picture/<slug:map_id>/<slug:version>/", maps.picture, name="picture"),
    path("sheet/<slug:character_id>/map/", sheet_map.page, name="sheet-map"),
    path("sheet/<slug:character_id>/map/poll/", sheet_map.poll, name="sheet-map-poll"),
    path("sheet/<slug:character_id>/", sheet.sheet, name="sheet"),
    path("sheet/<slug:character_id>/poll/", sheet.poll, name="sheet-poll"),
    path("sheet/<slug:character_id>/do/<slug:slug>/", sheet.act, name="sheet-act"),
    path("sheet/<slug:character_id>/history/", sheet.history, name="history"),
    path("example/<slug:ruleset>/", home.example, name="example"),
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<slug:token>/", accounts.first_run, name="first-run"),
    path("", include("campaigns.archive_urls")),
]
