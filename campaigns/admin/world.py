"""The admin shows characters, maps and zones, but not the GM's notes on them."""

import json
import math
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from campaigns.admin.read_only import ReadOnlyAdmin, count_of, link_to, link_to_list
from campaigns.core.admin import M, played_in
from campaigns.core.scene import rules_at
from campaigns.models import Character, Map, Zone
from rules.units.clock import format_clock
from rules.units.distances import format_distance


@admin.display(description="campaign", ordering="campaign__name")
def its_campaign(row: Character | Map | Zone) -> str:
    return link_to(row.campaign)


class WorldAdmin(ReadOnlyAdmin[M]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).exclude(campaign__in=played_in(request))


class CharacterAdmin(WorldAdmin[Character]):
    list_display = ("name", its_campaign, "played_by", "con", "save_bonus", "level", "condition")
    list_filter = ("presence", "dead", "foe", "gms_own", "campaign")
    list_select_related = ("campaign", "player")
    search_fields = ("name", "campaign__name", "player__username", "player__first_name")
    ordering = ("campaign__name", "campaign", "order")
    fields = (
        "name", "campaign", "player", "con", "save_bonus", "level", "speed", "immune",
        "gms_own", "crowd", "condition", "diagnosed", "running_state",
    )  # fmt: skip

    @admin.display(description="player", ordering="player__username")
    def played_by(self, character: Character) -> str:
        return link_to(character.player)

    def condition(self, character: Character) -> str:
        condition = "Dead" if character.dead else character.get_presence_display()
        return f"{condition} foe" if character.foe else condition

    def running_state(self, character: Character) -> str:
        text = json.dumps(character.state, indent=2, ensure_ascii=False)
        return format_html('<pre class="stored">{}</pre>', text)


class MapAdmin(WorldAdmin[Map]):
    list_display = ("name", its_campaign, "size", "square", "shared", "its_zones")
    list_filter = ("shared", "campaign")
    list_select_related = ("campaign",)
    search_fields = ("name", "campaign__name")
    ordering = ("campaign__name", "campaign", "name")
    fields = ("name", "campaign", "size", "square", "shared", "its_zones", "picture")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Map]:
        maps = super().get_queryset(request)
        return maps.annotate(zone_count=count_of(Zone.objects.all(), "map"))

    @admin.display(ordering="width")
    def size(self, game_map: Any) -> str:
        sides = (game_map.width, game_map.height)
        return " by ".join(format_distance(side, game_map.unit) for side in sides)

    @admin.display(ordering="grid")
    def square(self, game_map: Any) -> str:
        return format_distance(game_map.grid, game_map.unit)

    @admin.display(description="zones", ordering="zone_count")
    def its_zones(self, game_map: Any) -> str:
        return link_to_list(Zone, game_map, game_map.zone_count)


class ZoneAdmin(WorldAdmin[Zone]):
    list_display = ("name", its_campaign, "where", "kind", "radiation", "on")
    list_filter = ("kind", "on", "campaign")
    search_fields = ("name", "campaign__name", "map__name", "carrier__name")
    ordering = ("campaign__name", "campaign", "name")
    fields = (
        "name", "campaign", "map", "carrier", "kind", "radiation", "shape", "on", "times",
        "revealed", "barrier", "through_walls", "creature_save",
    )  # fmt: skip

    def get_queryset(self, request: HttpRequest) -> QuerySet[Zone]:
        zones = super().get_queryset(request).select_related("campaign__ruleset", "map", "carrier")
        return zones.defer("corners", "carrier__state")

    @admin.display(description="map or carrier")
    def where(self, zone: Zone) -> str:
        return link_to(zone.carrier or zone.map)

    @admin.display(description="level", ordering="level")
    def radiation(self, zone: Zone) -> str | None:
        if not zone.level:
            return None
        return rules_at(zone.campaign.version_id).level(zone.level).name

    def shape(self, zone: Zone) -> str:
        if zone.spread == Zone.Spread.PLUME:
            return f"A plume {format_distance(math.dist(*zone.corners), 'ft')} long"
        if zone.corners:
            return f"An outline of {len(zone.corners)} corners"
        if zone.carrier_id or zone.centre_x is not None:
            return f"A circle with a radius of {format_distance(zone.radius, 'ft')}"
        return "None"

    def times(self, zone: Zone) -> str:
        start = "the start" if zone.starts is None or zone.starts < 0 else format_clock(zone.starts)
        if zone.ends is None:
            return f"From {start}, with no end"
        return f"From {start} until {format_clock(zone.ends)}"
