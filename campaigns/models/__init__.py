from campaigns.models.accounts import User
from campaigns.models.base import random_id
from campaigns.models.campaigns import Campaign, Character, Map, Membership, Zone
from campaigns.models.catalogue import Gear, Spell
from campaigns.models.journal import Entry, Event, Receipt
from campaigns.models.links import Link
from campaigns.models.rulesets import Ruleset, RulesetVersion

__all__ = [
    "Campaign",
    "Character",
    "Entry",
    "Event",
    "Gear",
    "Link",
    "Map",
    "Membership",
    "Receipt",
    "Ruleset",
    "RulesetVersion",
    "Spell",
    "User",
    "Zone",
    "random_id",
]
