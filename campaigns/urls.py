from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.views import accounts, campaigns, dashboard, home, sheet

urlpatterns = [
    path("", home.home, name="home"),
    path("c/<slug:campaign_id>/", dashboard.dashboard, name="dashboard"),
    path("c/<slug:campaign_id>/poll/", dashboard.poll, name="poll"),
    path("c/<slug:campaign_id>/do/<slug:slug>/", dashboard.tool, name="tool"),
    path("c/<slug:campaign_id>/journal/<slug:entry_id>/", dashboard.entry, name="entry"),
    path("c/<slug:campaign_id>/rules/", campaigns.rules, name="rules"),
    path("c/<slug:campaign_id>/recap/", campaigns.recap, name="recap"),
    path("c/<slug:campaign_id>/settings/", campaigns.settings, name="settings"),
    path("sheet/<slug:character_id>/", sheet.sheet, name="sheet"),
    path("sheet/<slug:character_id>/poll/", sheet.poll, name="sheet-poll"),
    path("sheet/<slug:character_id>/do/<slug:slug>/", sheet.act, name="sheet-act"),
    path("sheet/<slug:character_id>/history/", sheet.history, name="history"),
    path("example/<slug:ruleset>/", home.example, name="example"),
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<slug:token>/", accounts.first_run, name="first-run"),
]
