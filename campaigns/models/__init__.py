from campaigns.models.accounts import Link, User
from campaigns.models.base import random_id
from campaigns.models.campaigns import Campaign, Membership
from campaigns.models.homebrew import Gear, Ruleset, RulesetVersion, Spell
from campaigns.models.journal import Entry, Event, Receipt, Swap
from campaigns.models.story import DiscordPost, Passage, Webhook
from campaigns.models.world import Character, Map, SpareWalls, Survey, Track, Walls, Zone

__all__ = [
    "Campaign",
    "Character",
    "DiscordPost",
    "Entry",
    "Event",
    "Gear",
    "Link",
    "Map",
    "Membership",
    "Passage",
    "Receipt",
    "Ruleset",
    "RulesetVersion",
    "SpareWalls",
    "Spell",
    "Survey",
    "Swap",
    "Track",
    "User",
    "Walls",
    "Webhook",
    "Zone",
    "random_id",
]
