"""Accounts, links, and the other pages whose address names no campaign or character."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.accounts import link_views
from campaigns.accounts import views as accounts
from campaigns.archive import views as archive_import
from campaigns.home import views as home
from campaigns.maps import views
from campaigns.screen import views as screen
from campaigns.sheet import views as owing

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
    path("join/<slug:token>/", link_views.join, name="join"),
    path("invite/<slug:token>/", link_views.invite, name="invite"),
    path("reset/<slug:token>/", link_views.reset, name="reset"),
]
