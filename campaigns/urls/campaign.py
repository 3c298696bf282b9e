"""The pages of one campaign."""

from django.urls import path

from campaigns.accounts import people_views
from campaigns.archive import views as archive
from campaigns.dashboard import views as dashboard
from campaigns.home import views as campaigns
from campaigns.homebrew.catalogue import views as catalogue
from campaigns.homebrew.rulesets.change_page import ruleset_change
from campaigns.journal.views import entry
from campaigns.maps import views as maps
from campaigns.party import views
from campaigns.screen import views as screen
from campaigns.sheet import views as waiting
from campaigns.story import views as story
from campaigns.story.discord import views as discord

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("poll/", dashboard.poll, name="poll"),
    path("do/<slug:slug>/", dashboard.tool, name="tool"),
    path("map/<slug:map_id>/", dashboard.dashboard, name="map"),
    path("map/<slug:map_id>/poll/", dashboard.poll, name="map-poll"),
    path("map/<slug:map_id>/do/<slug:slug>/", dashboard.tool, name="map-tool"),
    path("map/<slug:map_id>/later/", maps.later, name="map-later"),
    path("map/<slug:map_id>/picture/", maps.replace_picture, name="replace-picture"),
    path("map/<slug:map_id>/delete/", maps.delete, name="delete-map"),
    path("maps/", maps.maps, name="maps"),
    path("journal/<slug:entry_id>/", entry, name="entry"),
    path("rules/", campaigns.rulebook, name="rules"),
    path("journal/", story.journal, name="journal"),
    path("recap/", story.recap, name="recap"),
    path("discord/", discord.channel, name="discord"),
    path("discord/send/", discord.send, name="discord-send"),
    path("discord/posts/<slug:post_id>/", discord.post, name="discord-post"),
    path("characters/import/", views.import_characters, name="import-characters"),
    path("settings/", campaigns.settings, name="settings"),
    path("ruleset/", ruleset_change, name="ruleset-change"),
    path("waiting/", waiting.waiting, name="waiting"),
    path("catalogue/", catalogue.catalogue, name="catalogue"),
    path("catalogue/choose/", catalogue.choose, name="catalogue-choose"),
    path("people/", people_views.people, name="people"),
    path("people/link/", people_views.issue_link, name="issue-link"),
    path("people/revoke/", people_views.revoke_link, name="revoke-link"),
    path("people/screen/", screen.link, name="screen-link"),
    path("people/<slug:membership_id>/seat/", people_views.seat, name="seat"),
    path("people/<slug:membership_id>/remove/", people_views.remove_member, name="remove-member"),
    path("export/", archive.export, name="export-campaign"),
    path("journal.csv", archive.journal, name="journal-csv"),
    path("delete/", archive.delete, name="delete-campaign"),
]
