"""A scene is a campaign as one request reads it from the database."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec
from django.db.models import Case, Q, QuerySet, When
from django.utils.functional import cached_property

from campaigns import models
from campaigns.core.names import labelled
from campaigns.core.storage.history import LIGHT_ENTRIES, newest_events
from campaigns.core.storage.maps import atlas_of
from campaigns.core.storage.records import Tracks, decode_patch, track_keys
from campaigns.core.storage.rows import characters_of
from rules.actions import Action
from rules.actions.registry import load_action
from rules.dice.cup import CHECKS, Ask
from rules.engine.crossings import last_map
from rules.engine.events import Alarm, Event
from rules.engine.game import Stops
from rules.engine.patch import Patch, patched
from rules.engine.state import CampaignState, World
from rules.homebrew.library import BUILT_IN, load_ruleset
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.maps import Map
from rules.space.surroundings import Surroundings

BUILT_INS_FIRST = Case(
    *(When(built_in=key, then=place) for place, key in enumerate(BUILT_IN)), default=len(BUILT_IN)
).asc()


def campaign_by_id(key: str) -> models.Campaign:
    return models.Campaign.objects.select_related("ruleset").get(pk=key)


@lru_cache(maxsize=64)
def rules_at(version_id: str) -> Ruleset:
    """Loads a ruleset version. None ever changes, so the cache cannot go stale."""
    return load_ruleset(models.RulesetVersion.objects.get(pk=version_id).data)


def rulesets_for(user: models.User) -> QuerySet[models.Ruleset]:
    """Finds the rulesets that a GM can start a campaign on, built-ins first."""
    offered = Q(built_in__isnull=False) | Q(owner__is_superuser=True) | Q(owner=user)
    # One whose owner's account is gone is still not for everyone.
    if user.is_superuser:
        offered |= Q(owner=None)
    return models.Ruleset.objects.filter(offered).order_by(BUILT_INS_FIRST, "name")


def world_of(campaign: models.Campaign, rows: Iterable[models.Character] | None = None) -> World:
    """Reads a campaign's world. `rows` are its characters, if they have been read already."""
    characters = characters_of(campaign, _rows_of(campaign) if rows is None else rows)
    atlas = atlas_of(campaign)
    state = msgspec.convert(campaign.state | {"clock": campaign.clock}, CampaignState)
    board = dict(atlas.maps), dict(atlas.zones), dict(atlas.surveys)
    return World(
        state, characters, *board, dict(atlas.walls), dict(atlas.doors), dict(atlas.places)
    )


def _rows_of(campaign: models.Campaign) -> QuerySet[models.Character]:
    return campaign.character_set(manager="with_offstage").all()


def action_of(entry: models.Entry) -> Action:
    return load_action(entry.action)


def stops_of(entry: models.Entry) -> Stops:
    if not entry.hurried:
        return Stops(entry.stop_at, discreet=entry.discreet)
    alarms: tuple[Alarm, ...] = ("danger", "death")
    return Stops(None, alarms, entry.discreet, warnings=False, hurried_at=entry.hurried_at)


def patch_of(entry: models.Entry, side: Literal["before", "after"]) -> Patch:
    """Returns the patch that undoes an entry, or the one that redoes it."""
    tracks = Tracks()
    record = getattr(entry, side)
    tracks.load(entry.campaign_id, track_keys(record["characters"].values()))
    return decode_patch(record, tracks, mechanic_of(rules_at(entry.version_id)).character_type)


def world_before(world: World, entry: models.Entry) -> World:
    """Undoes an entry in the world that it left."""
    return patched(world, patch_of(entry, "before"))


def asked_of_players(entry: models.Entry | None) -> list[Ask]:
    owed = entry.owed if entry and entry.open_rolls else []
    return [ask for ask in msgspec.convert(owed, list[Ask]) if ask.purpose in CHECKS]


@dataclass(frozen=True)
class Scene:
    """Holds a campaign as it stands, and reads each part at most once."""

    campaign: models.Campaign
    map_id: str = ""
    """This is the map that the page's address names, if any."""

    @property
    def map(self) -> Map | None:
        return self.world.maps.get(self.map_id)

    @cached_property
    def url(self) -> str:
        return self.campaign.get_absolute_url() + (f"map/{self.map.id}/" if self.map else "")

    @cached_property
    def version_id(self) -> str:
        return self.campaign.version_id

    @cached_property
    def rules(self) -> Ruleset:
        return rules_at(self.version_id)

    def past_rules(self) -> Iterator[Ruleset]:
        """Yields every version that the journal was played under, and reads none until asked."""
        versions = self.campaign.entries.values_list("version", flat=True).distinct()
        yield from map(rules_at, versions)

    @cached_property
    def world(self) -> World:
        return world_of(self.campaign, self.rows.values())

    @cached_property
    def around(self) -> Surroundings:
        return Surroundings(self.world, self.rules)

    @cached_property
    def has_spells(self) -> bool:
        return models.Campaign.spells.through.objects.filter(campaign=self.campaign.pk).exists()

    @property
    def clock(self) -> int:
        return self.world.campaign.clock

    @cached_property
    def rows(self) -> dict[str, models.Character]:
        """Returns the characters' rows, which hold their players, notes and diagnoses too."""
        return {row.pk: row for row in _rows_of(self.campaign)}

    @cached_property
    def map_rows(self) -> dict[str, models.Map]:
        # Undone ones too, since players may be shown the world from before the last action.
        rows = models.Map.with_undone.filter(campaign=self.campaign.pk) if self.world.maps else ()
        return {row.pk: row for row in rows}

    @cached_property
    def _casters(self) -> set[str]:
        known = models.Character.spells.through.objects.filter(character__in=self.rows)
        return set(known.values_list("character", flat=True).distinct())

    def known_spells(self, character_id: str) -> list[tuple[str, str]]:
        # Most characters know none, and one query tells that for the whole party.
        if character_id not in self._casters:
            return []
        known = models.Spell.objects.filter(campaigns=self.campaign.pk, casters=character_id)
        return labelled(models.Spell, list(known.values_list("id", "name")))

    def row(self, key: str) -> models.Character:
        return self.rows[key]

    @cached_property
    def _edge_of_journal(self) -> dict[int, models.Entry]:
        cursor = self.campaign.cursor
        entries = LIGHT_ENTRIES.filter(campaign=self.campaign.pk, number__in=(cursor, cursor + 1))
        return {entry.number: entry for entry in entries}

    @property
    def last_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor)

    @cached_property
    def crowded(self) -> set[str]:
        """Returns the ids of those who are in a crowd."""
        return {key for key, character in self.world.characters.items() if character.crowd}

    @cached_property
    def last_events(self) -> list[Event]:
        return newest_events(self.last_entry, self.crowded) if self.last_entry else []

    @property
    def undone_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor + 1)

    @cached_property
    def owed(self) -> list[Ask]:
        return msgspec.convert(self.last_entry.owed, list[Ask]) if self.last_entry else []

    @property
    def asked_of_players(self) -> list[Ask]:
        return asked_of_players(self.last_entry)

    def name(self, key: str | None) -> str:
        character = self.world.characters.get(key or "")
        return character.name if character else ""


class PartyMapScene(Scene):
    """This scene has the map that most of the party are on, if any of them are on one."""

    @cached_property
    def map(self) -> Map | None:
        return next(iter(party_maps(self.world)), None)


def party_maps(world: World) -> list[Map]:
    """Returns the maps that the party are on, first that with the most living player characters."""
    present = [one for one in world.party if one.presence == "present" and not one.is_local]
    counts = Counter(last_map(world, c) for c in present)
    players = Counter(last_map(world, one) for one in world.active_player_characters)
    in_order = sorted(filter(None, counts), key=lambda key: (-players[key], -counts[key]))
    return [world.maps[key] for key in in_order]
