"""Declares the tools and titles for those who wait offstage."""

from campaigns.core.features import Feature
from campaigns.core.presenters.wording import Titles
from rules.actions import offstage

TITLES: Titles = {
    offstage.SendOffstage: lambda *_: "Send offstage",
    offstage.BringOn: lambda *_: "Bring on",
}


class OffstageFeature(Feature):
    titles = TITLES


FEATURE = OffstageFeature()
