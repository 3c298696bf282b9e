from django.urls import path

from campaigns.views import accounts, links, people

urlpatterns = [
    path("account/", accounts.account, name="account"),
    path("account/name/", accounts.rename, name="rename"),
    path("account/sign-out/", accounts.sign_out, name="sign-out"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("join/<slug:token>/", links.join, name="join"),
    path("invite/<slug:token>/", links.invite, name="invite"),
    path("reset/<slug:token>/", links.reset, name="reset"),
    path("c/<slug:campaign_id>/people/", people.people, name="people"),
    path("c/<slug:campaign_id>/people/<slug:membership_id>/seat/", people.seat, name="seat"),
    path("c/<slug:campaign_id>/people/link/", people.issue_link, name="issue-link"),
    path("c/<slug:campaign_id>/people/revoke/", people.revoke_link, name="revoke-link"),
    path(
        "c/<slug:campaign_id>/people/<slug:membership_id>/remove/",
        people.remove_member,
        name="remove-member",
    ),
]
