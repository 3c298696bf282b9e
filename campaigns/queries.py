"""Everything that reads a campaign, short of deciding who may."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import msgspec
from django.db.models import F, Q, QuerySet

from campaigns import models
from campaigns.history import ENTRY_COLUMNS, newest_events
from campaigns.namesakes import labelled
from campaigns.prepared import Prepared, columns_of
from rules.actions import Action
from rules.dice.cup import D20S, Ask, Test
from rules.engine.patch import Patch, patched
from rules.engine.state import CampaignState, Character, World
from rules.ruleset import Ruleset
from rules.space.places import Map, Zone
from rules.space.surroundings import Surroundings

CAMPAIGN_COLUMNS = (*columns_of(models.Campaign), "ruleset__mechanic", "ruleset__version_id")
_CAMPAIGN = Prepared(lambda key: models.Campaign.objects.filter(pk=key), *CAMPAIGN_COLUMNS)
_VERSION = Prepared(lambda key: models.Ruleset.objects.filter(pk=key).order_by(), "version_id")
_STATES = Prepared(
    lambda key: models.Character.objects.filter(campaign=key, state__isnull=False), "state"
)
_ROWS = Prepared(
    lambda key: models.Character.objects.filter(campaign=key, state__isnull=False),
    *columns_of(models.Character, but=["state"]),
)
_A_SPELL = Prepared(lambda key: models.Spell.objects.filter(campaigns=key).order_by()[:1], "id")
_KNOWN = Prepared(
    lambda key, caster: models.Spell.objects.filter(campaigns=key, casters=caster), "id", "name"
)
_EDGE = Prepared(
    lambda key, last, undone: models.Entry.objects.filter(
        campaign=key, number__range=(last, undone)
    ),
    *ENTRY_COLUMNS,
)
_CHARACTER = msgspec.json.Decoder(Character)


def campaign_by_id(key: str) -> models.Campaign:
    return with_ruleset(_CAMPAIGN.models(key)[0])


def with_ruleset(campaign: models.Campaign) -> models.Campaign:
    """For one read with CAMPAIGN_COLUMNS. The rest of its ruleset is deferred."""
    values = [campaign.ruleset_id, *(campaign.__dict__.pop(name) for name in CAMPAIGN_COLUMNS[-2:])]
    campaign.ruleset = models.Ruleset.from_db("default", ["id", "mechanic", "version_id"], values)
    return campaign


def version_of(campaign: models.Campaign) -> str:
    if models.Campaign.ruleset.is_cached(campaign):
        return campaign.ruleset.version_id
    return str(_VERSION.rows(campaign.ruleset_id)[0][0])


@lru_cache(maxsize=64)
def rules_at(version_id: str) -> Ruleset:
    """Versions never change and their ids are never reused, so this cache cannot go stale."""
    return msgspec.convert(models.RulesetVersion.objects.get(pk=version_id).data, Ruleset)


def rulesets_for(user: models.User) -> QuerySet[models.Ruleset]:
    """Those that a GM can start a campaign on: built-ins first."""
    offered = Q(built_in__isnull=False) | Q(owner__is_superuser=True) | Q(owner=user)
    # One whose owner's account is gone is still not for everyone.
    offered |= Q(owner=None) if user.is_superuser else Q()
    return models.Ruleset.objects.filter(offered).order_by(
        F("built_in").desc(nulls_last=True), "name"
    )


def world_of(campaign: models.Campaign) -> World:
    state = msgspec.convert(campaign.state | {"clock": campaign.clock}, CampaignState)
    characters = [_CHARACTER.decode(state) for (state,) in _STATES.rows(campaign.pk)]
    maps, zones = _places(campaign.pk, campaign.places_stamp) if campaign.places_stamp else ({}, {})
    return World(
        state, {character.id: character for character in characters}, dict(maps), dict(zones)
    )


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


def world_before(world: World, entry: models.Entry) -> World:
    """`world` is as the entry left it."""
    return patched(world, msgspec.convert(entry.before, Patch))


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

    @cached_property
    def url(self) -> str:
        return self.campaign.get_absolute_url() + (f"map/{self.map_id}/" if self.map else "")

    @cached_property
    def version_id(self) -> str:
        return version_of(self.campaign)

    @cached_property
    def rules(self) -> Ruleset:
        return rules_at(self.version_id)

    def past_rules(self) -> Iterator[Ruleset]:
        """Every version that the journal was played under, read only if it is asked for."""
        versions = self.campaign.entries.values_list("version", flat=True).distinct()
        yield from map(rules_at, versions)

    @cached_property
    def world(self) -> World:
        return world_of(self.campaign)

    @cached_property
    def around(self) -> Surroundings:
        return Surroundings(self.world, self.rules)

    @cached_property
    def has_spells(self) -> bool:
        return bool(_A_SPELL.rows(self.campaign.pk))

    @property
    def clock(self) -> int:
        return self.world.campaign.clock

    @cached_property
    def rows(self) -> dict[str, models.Character]:
        """What is kept about each character outside the game: player, notes and diagnosis."""
        rows = {row.pk: row for row in _ROWS.models(self.campaign.pk)}
        for row in rows.values():
            row.campaign = self.campaign
        return rows

    @cached_property
    def map_rows(self) -> dict[str, models.Map]:
        rows = self.campaign.map_set.defer("state") if self.world.maps else ()
        return {row.pk: row for row in rows}

    def row(self, key: str) -> models.Character:
        return self.rows[key]

    @cached_property
    def _edge_of_journal(self) -> dict[int, models.Entry]:
        entries = _EDGE.models(self.campaign.pk, self.campaign.cursor, self.campaign.cursor + 1)
        return {entry.number: entry for entry in entries}

    @property
    def last_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor)

    @cached_property
    def last_events(self) -> list[models.Event]:
        return newest_events(self.last_entry) if self.last_entry else []

    @property
    def undone_entry(self) -> models.Entry | None:
        return self._edge_of_journal.get(self.campaign.cursor + 1)

    @cached_property
    def owed(self) -> list[Ask]:
        return owed_by(self.last_entry)

    @property
    def asked_of_players(self) -> list[Ask]:
        is_open = self.last_entry and self.last_entry.open_rolls
        return [ask for ask in self.owed if is_open and ask.purpose in D20S]

    def name(self, key: str | None) -> str:
        character = self.world.characters.get(key or "")
        return character.name if character else ""


def known_spells(row: models.Character) -> list[tuple[str, str]]:
    return labelled(models.Spell, _KNOWN.rows(row.campaign_id, row.pk))
