from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.accounts import admitting, code_views, link_views, people, views
from campaigns.core.features import Feature


class AccountsFeature(Feature):
    tools = tuple(admitting.ANSWERS.values())
    campaign_urls = (
        path("people/", people.people, name="people"),
        path("people/link/", people.issue_link, name="issue-link"),
        path("people/revoke/", people.revoke_link, name="revoke-link"),
        path("people/screen/", people.screen_link, name="screen-link"),
        path("people/code/", people.code_link, name="code-link"),
        path("people/do/<slug:slug>/", people.answer_knocks, name="answer-knocks"),
        path("people/<slug:membership_id>/seat/", people.seat, name="seat"),
        path("people/<slug:membership_id>/remove/", people.remove_member, name="remove-member"),
    )
    urls = (
        path("login/", views.SignIn.as_view(), name="login"),
        path("logout/", LogoutView.as_view(), name="logout"),
        path("sign-up/", views.sign_up, name="sign-up"),
        path("welcome/<slug:token>/", views.first_run, name="first-run"),
        path("account/", views.account, name="account"),
        path("account/name/", views.rename, name="rename"),
        path("account/sign-out/", views.sign_out, name="sign-out"),
        path("join/<slug:token>/", link_views.join, name="join"),
        path("table/<slug:token>/", code_views.names, name="code"),
        path("table/<slug:token>/wait/", code_views.wait, name="code-wait"),
        path("table/<slug:token>/poll/", code_views.poll, name="code-poll"),
        path("invite/<slug:token>/", link_views.admin_link, {"kind": "invite"}, name="invite"),
        path("reset/<slug:token>/", link_views.admin_link, {"kind": "reset"}, name="reset"),
    )


FEATURE = AccountsFeature()
