"""Which of a player's characters owe a roll, for the banner on each of their pages."""

from typing import NamedTuple

from django.db.models import F

from campaigns import models
from campaigns.core.scene import Scene, asked_of_players
from campaigns.core.storage.history import LIGHT_ENTRIES


class Owing(NamedTuple):
    name: str
    url: str


def owing_of(user: models.User) -> list[Owing] | None:
    """In all their campaigns. None if they play no character."""
    rows = list(user.characters.only("name", "campaign", "player").order_by("name", "pk"))
    if not rows:
        return None
    campaigns = {row.campaign_id for row in rows}
    last = LIGHT_ENTRIES.filter(campaign__in=campaigns, number=F("campaign__cursor"))
    asked = {ask.who for entry in last for ask in asked_of_players(entry)}
    return [Owing(row.name, row.get_absolute_url()) for row in rows if row.pk in asked]


def owing_beside(scene: Scene, own: models.Character) -> list[Owing]:
    """In one campaign, for the player of `own`."""
    rows = (scene.row(key) for key in dict.fromkeys(a.who for a in scene.asked_of_players) if key)
    return [
        Owing(row.name, row.get_absolute_url())
        for row in rows
        if row.pk == own.pk or (own.player_id and row.player_id == own.player_id)
    ]
