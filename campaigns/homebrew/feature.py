"""Declares homebrew's title and addresses."""

from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.presenters.wording import Titles
from campaigns.homebrew.catalogue import views
from campaigns.homebrew.rulesets import change_page
from rules.actions.correction import Replace

TITLES: Titles = {
    Replace: lambda context, action: (
        f"{'Change the ruleset' if action.moves else 'Carry the game over'} to {context.rules.name}"
    ),
}


class HomebrewFeature(Feature):
    titles = TITLES
    campaign_urls = (
        path("ruleset/", change_page.ruleset_change, name="ruleset-change"),
        path("catalogue/", views.catalogue, name="catalogue"),
        path("catalogue/choose/", views.choose, name="catalogue-choose"),
    )


FEATURE = HomebrewFeature()
