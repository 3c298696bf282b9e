from campaigns.models.accounts import Knock, Link, User
from campaigns.models.base import random_id
from campaigns.models.campaigns import Campaign, Draft, Membership
from campaigns.models.homebrew import Gear, Ruleset, RulesetVersion, Spell
from campaigns.models.journal import Entry, Event, Receipt, SearchText, Swap
from campaigns.models.story import DiscordPost, Passage, ToldChapter, Webhook
from campaigns.models.world import Character, Map, Place, SpareWalls, Survey, Track, Walls, Zone

__all__ = [
    "Campaign",
    "Character",
    "DiscordPost",
    "Draft",
    "Entry",
    "Event",
    "Gear",
    "Knock",
    "Link",
    "Map",
    "Membership",
    "Passage",
    "Place",
    "Receipt",
    "Ruleset",
    "RulesetVersion",
    "SearchText",
    "SpareWalls",
    "Spell",
    "Survey",
    "Swap",
    "ToldChapter",
    "Track",
    "User",
    "Walls",
    "Webhook",
    "Zone",
    "random_id",
]
