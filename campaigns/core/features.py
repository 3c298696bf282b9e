"""A feature declares all that it adds to Radsite in one subclass of `Feature`."""

from collections.abc import Sequence
from typing import Any

from django.urls import URLPattern

from campaigns.core.forms.tools import Command
from campaigns.core.presenters.graphics import Shape
from campaigns.core.presenters.wording import Titles, Wording
from campaigns.core.scene import Scene
from campaigns.models import Campaign, Entry
from rules.actions import Action
from rules.engine.events import Event
from rules.space.maps import Map


class Feature:
    """The methods that tell of an entry are called inside its commit, with the campaign locked."""

    tools: Sequence[type[Command]] = ()
    titles: Titles = {}
    wordings: Sequence[Wording[Any]] = ()
    urls: Sequence[URLPattern] = ()
    campaign_urls: Sequence[URLPattern] = ()
    """These follow a campaign's address, and their views are given `campaign_id`."""
    sheet_urls: Sequence[URLPattern] = ()
    """These follow a sheet's address, and their views are given `character_id`."""

    def entry_added(self, scene: Scene, entry: Entry, action: Action) -> None:
        """Responds to a new action. The scene is as it was before that."""

    def entry_replayed(self, scene: Scene, entry: Entry) -> None:
        """Responds to the last entry being played again, perhaps to another result."""

    def entry_stored(self, entry: Entry, events: Sequence[Event]) -> None:
        """Responds to an entry being written, for the first time or again, with these events."""

    def entry_extended(self, entry: Entry) -> None:
        """Responds to edited gear joining the end of the last entry."""

    def entry_undone_or_redone(self, scene: Scene, entry: Entry) -> None:
        """Responds to Undo and to Redo, which `entry.undone` tells apart."""

    def entry_moved_on(self, campaign: Campaign, number: int) -> None:
        """Responds to the last entry giving up its number, and taking the next."""

    def discarding_entries(self, campaign: Campaign, last: int) -> None:
        """Prepares for the deletion of the undone entries, which come after number `last`."""

    def map_shapes(self, scene: Scene, game_map: Map) -> list[Shape]:
        """Returns what the feature draws on a map, for everyone to see."""
        return []

    def try_out(self, campaign: Campaign) -> None:
        """Works out what its pages would show, so that an import which breaks them is refused."""
