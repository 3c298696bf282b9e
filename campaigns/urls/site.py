"""Accounts, links, and the other pages whose address names no campaign or character."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.maps import views
from campaigns.views import accounts, archive_import, home, links, owing, screen

urlpatterns = [
    path("", home.home, name="home"),
    path("owing/", owing.owing, name="owing"),
    path("screen/<slug:token>/", screen.page, name="screen"),
    path("screen/<slug:token>/poll/", screen.poll, name="screen-poll"),
    path(
        "screen/<slug:token>/<slug:map_id>/<slug:version>/", screen.picture, name="screen-picture"
    ),
    path("example/<slug:name>/", home.example, name="example"),
    path("import/", archive_import.import_, name="import-campaign"),
    path("picture/<slug:map_id>/<slug:version>/", views.picture, name="picture"),
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("welcome/<slug:token>/", accounts.first_run, name="first-run"),
    path("account/", accounts.account, name="account"),
    path("account/name/", accounts.rename, name="rename"),
    path("account/sign-out/", accounts.sign_out, name="sign-out"),
    path("join/<slug:token>/", links.join, name="join"),
    path("invite/<slug:token>/", links.invite, name="invite"),
    path("reset/<slug:token>/", links.reset, name="reset"),
]
