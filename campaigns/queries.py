"""Everything that reads a campaign, short of deciding who may."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from django.db.models import F, Q, QuerySet

from campaigns import models
from rules.actions import Action
from rules.cup import Ask, Test
from rules.places import Map, Zone
from rules.ruleset import Ruleset
from rules.state import Character, Table, World
from rules.surroundings import Surroundings

ENTRIES_A_PAGE = 10
EVENTS_AN_ENTRY = 40
HEAVY_FIELDS = ("before", "after", "rolls")


@lru_cache(maxsize=64)
def rules_at(version_id: str) -> Ruleset:
    """Versions never change and their ids are never reused, so this cache cannot go stale."""
    return msgspec.convert(models.RulesetVersion.objects.get(pk=version_id).data, Ruleset)


def rules_of(campaign: models.Campaign) -> Ruleset:
    return rules_at(campaign.ruleset.version_id)


def rulesets_for(user: models.User) -> QuerySet[models.Ruleset]:
    """Those that a GM can start a campaign on: built-ins first."""
    return models.Ruleset.objects.filter(
        Q(owner=None) | Q(owner__is_superuser=True) | Q(owner=user)
    ).order_by(F("built_in").desc(nulls_last=True), "name")


def world_of(campaign: models.Campaign) -> World:
    table = msgspec.convert(campaign.state | {"clock": campaign.clock}, Table)
    characters = models.Character.objects.filter(campaign=campaign, state__isnull=False)
    states = dict(characters.values_list("id", "state"))
    maps, zones = _places(campaign.pk, campaign.places_stamp) if campaign.places_stamp else ({}, {})
    return World(table, msgspec.convert(states, dict[str, Character]), dict(maps), dict(zones))


@lru_cache(maxsize=64)
def _places(campaign_id: str, _stamp: str) -> tuple[dict[str, Map], dict[str, Zone]]:
    """A stamp is never used twice, so this cache cannot go stale."""
    maps, zones = (
        dict(
            model.objects.filter(campaign=campaign_id, state__isnull=False).values_list(
                "id", "state"
            )
        )
        for model in (models.Map, models.Zone)
    )
    return msgspec.convert(maps, dict[str, Map]), msgspec.convert(zones, dict[str, Zone])


def action_of(entry: models.Entry) -> Action:
    action: Action = msgspec.convert(entry.action, Action)
    return action


def owed_by(entry: models.Entry | None) -> list[Ask]:
    return msgspec.convert(entry.owed, list[Ask]) if entry else []


def ask_behind(entry: models.Entry, roll: str) -> Ask | None:
    """What was asked for, for a roll that an entry has made."""
    events = entry.events.filter(Q(data__check__roll=roll) | Q(data__rolled__roll=roll))
    data = events.values_list("data", flat=True).first()
    if not data or roll not in entry.rolls:
        return None
    who, purpose, _ = roll.split(".")
    if "check" in data:
        return Ask(roll, who, purpose, "1d20", msgspec.convert(data["check"]["test"], Test))
    return Ask(roll, who, purpose, data["rolled"]["dice"])


@dataclass(frozen=True)
class Scene:
    """A campaign as it stands, each part read at most once."""

    campaign: models.Campaign
    map_id: str = ""
    """The map that is being looked at, if any."""

    @property
    def map(self) -> Map | None:
        return self.world.maps.get(self.map_id)

    @property
    def url(self) -> str:
        return self.campaign.get_absolute_url() + (f"map/{self.map_id}/" if self.map else "")

    @cached_property
    def rules(self) -> Ruleset:
        return rules_of(self.campaign)

    @cached_property
    def world(self) -> World:
        return world_of(self.campaign)

    @cached_property
    def around(self) -> Surroundings:
        return Surroundings(self.world, self.rules)

    @cached_property
    def has_spells(self) -> bool:
        return self.campaign.spells.exists()

    @property
    def clock(self) -> int:
        return self.world.table.clock

    @cached_property
    def rows(self) -> dict[str, models.Character]:
        """What is kept about each character outside the game: player, notes and diagnosis."""
        return {row.pk: row for row in self.campaign.character_set.defer("state")}

    @cached_property
    def zone_rows(self) -> dict[str, models.Zone]:
        return {row.pk: row for row in self.campaign.zone_set.defer("state")}

    @cached_property
    def map_rows(self) -> dict[str, models.Map]:
        rows = self.campaign.map_set.defer("state") if self.world.maps else ()
        return {row.pk: row for row in rows}

    def row(self, key: str) -> models.Character:
        return self.rows[key]

    @cached_property
    def _edge_of_journal(self) -> dict[int, models.Entry]:
        numbers = (self.campaign.cursor, self.campaign.cursor + 1)
        entries = self.campaign.entries.filter(number__in=numbers).defer(*HEAVY_FIELDS)
        return {entry.number: entry for entry in entries}

    @property
    def last_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor)

    @property
    def undone_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor + 1)

    @cached_property
    def owed(self) -> list[Ask]:
        return owed_by(self.last_entry)

    def name(self, key: str | None) -> str:
        character = self.world.characters.get(key or "")
        return character.name if character else ""


def known_spells(row: models.Character) -> list[tuple[str, str]]:
    return list(row.spells.filter(campaigns=row.campaign_id).values_list("id", "name"))


def entries_page(campaign: models.Campaign, before: str = "") -> list[models.Entry]:
    """The newest entries before the one with that id, and one more if there are older ones."""
    entries = campaign.entries.filter(number__lte=campaign.cursor)
    if before:
        entries = entries.filter(number__lt=campaign.entries.filter(pk=before).values("number"))
    return list(entries.defer(*HEAVY_FIELDS).order_by("-number")[: ENTRIES_A_PAGE + 1])


def first_events(entries: Iterable[models.Entry]) -> QuerySet[models.Event]:
    events = models.Event.objects.filter(entry__in=entries, position__lt=EVENTS_AN_ENTRY)
    return events.order_by("position")


def history(character_id: str, **filters: Any) -> QuerySet[models.Event]:
    return events_of([character_id]).filter(**filters)


def events_of(characters: list[str]) -> QuerySet[models.Event]:
    """Their events, newest first, each with its entry."""
    events = models.Event.objects.filter(character__in=characters, entry__undone=False)
    heavy = (f"entry__{field}" for field in (*HEAVY_FIELDS, "owed"))
    return events.select_related("entry").defer(*heavy).order_by("-id")
