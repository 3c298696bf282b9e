"""Sets up Django's admin, and gives it read-only pages for campaigns and what is in them."""

import json
import math
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import Count, Exists, Model, OuterRef, Prefetch, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from campaigns.accounts.admin import UserAdmin
from campaigns.accounts.seats import active_gms, appoint_gm
from campaigns.core.admin import BaseAdmin, M, played_in, require
from campaigns.core.scene import rules_at
from campaigns.homebrew.catalogue.admin import GearAdmin, SpellAdmin
from campaigns.homebrew.rulesets.admin import RulesetAdmin
from campaigns.models import Campaign, Character, Gear, Map, Ruleset, Spell, User, Zone
from campaigns.party.sheets import sheet_of
from rules.errors import RuleError
from rules.units.clock import format_clock
from rules.units.distances import format_distance


class ReadOnlyAdmin(BaseAdmin[M]):
    """A game changes only through its journal. Only admins may look, since it holds secrets."""

    # A game's own pages are for its members.
    view_on_site = False

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return request.user.is_active and request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


def link_to(row: Model | None) -> str:
    if row is None:
        return ""
    url = reverse(f"admin:campaigns_{row._meta.model_name}_change", args=[row.pk])
    return format_html('<a href="{}">{}</a>', url, row)


def count_of(rows: QuerySet[M], parent: str) -> Coalesce:
    """Counts in a subquery, as a join would count undone rows and multiply with other joins."""
    own = rows.filter(**{parent: OuterRef("pk")}).values(parent)
    return Coalesce(Subquery(own.annotate(n=Count("pk")).values("n")), 0)


def link_to_list(model: type[Model], parent: Model, count: int) -> str:
    """Returns `count` as a link to the rows that belong to `parent`."""
    if not count:
        return "None"
    query = {f"{parent._meta.model_name}__id__exact": parent.pk}
    url = reverse(f"admin:campaigns_{model._meta.model_name}_changelist", query=query)
    noun = model._meta.verbose_name if count == 1 else model._meta.verbose_name_plural
    return format_html('<a href="{}">{} {}</a>', url, count, noun)


class AccountField(forms.ModelChoiceField[User]):
    def label_from_instance(self, obj: User) -> str:
        return f"{obj.username} ({obj.first_name})" if obj.first_name else obj.username


class NewGmForm(forms.Form):
    gm = AccountField(
        User.objects.filter(is_active=True).order_by("username"),
        label="New GM",
        empty_label="Choose an account",
    )


class GmFilter(admin.SimpleListFilter):
    title = "GM"
    parameter_name = "gm"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("active", "Has a GM"), ("lost", "Has lost its GM")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Campaign]) -> QuerySet[Campaign]:
        run = active_gms().values("campaign")
        if self.value() == "active":
            return queryset.filter(pk__in=run)
        if self.value() == "lost":
            return queryset.exclude(pk__in=run)
        return queryset


def _link_unless_played_in(model: type[Model], campaign: Any, count: int) -> str:
    return "Not shown" if campaign.is_played_in else link_to_list(model, campaign, count)


class CampaignAdmin(ReadOnlyAdmin[Campaign]):
    list_display = ("name", "gms", "plays", "game_time", "characters", "maps", "zones")
    list_filter = (GmFilter, ("ruleset", admin.RelatedOnlyFieldListFilter))
    search_fields = ("name", "memberships__user__username", "memberships__user__first_name")
    ordering = ("name",)
    fields = (*list_display, "entries_in_force", "dice", "hidden", "secret_rolls")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("name", "gms", "plays") if obj and obj.is_played_in else self.fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Campaign]:
        gms = active_gms().select_related("user").order_by("user__username")
        campaigns = super().get_queryset(request).select_related("ruleset")
        return campaigns.prefetch_related(Prefetch("memberships", gms, to_attr="run_by")).annotate(
            is_played_in=Exists(played_in(request).filter(pk=OuterRef("pk"))),
            character_count=count_of(Character.objects.all(), "campaign"),
            map_count=count_of(Map.objects.all(), "campaign"),
            zone_count=count_of(Zone.objects.all(), "campaign"),
        )

    @admin.display(description="GMs")
    def gms(self, campaign: Any) -> str:
        links = [(link_to(member.user),) for member in campaign.run_by]
        return format_html_join(", ", "{}", links) or "Nobody"

    @admin.display(description="ruleset", ordering="ruleset__name")
    def plays(self, campaign: Any) -> str:
        return str(campaign.ruleset) if campaign.is_played_in else link_to(campaign.ruleset)

    @admin.display(ordering="clock")
    def game_time(self, campaign: Any) -> str:
        return "You play in it" if campaign.is_played_in else format_clock(campaign.clock)

    @admin.display(ordering="character_count")
    def characters(self, campaign: Any) -> str:
        return _link_unless_played_in(Character, campaign, campaign.character_count)

    @admin.display(ordering="map_count")
    def maps(self, campaign: Any) -> str:
        return _link_unless_played_in(Map, campaign, campaign.map_count)

    @admin.display(ordering="zone_count")
    def zones(self, campaign: Any) -> str:
        return _link_unless_played_in(Zone, campaign, campaign.zone_count)

    @admin.display(description="journal entries")
    def entries_in_force(self, campaign: Campaign) -> int:
        return campaign.cursor

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.new_gm_view))
        new_gm = path("<str:object_id>/gm/", view, name="campaigns_campaign_gm")
        return [new_gm, *super().get_urls()]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return super().change_view(request, object_id, form_url, {"new_gm_form": NewGmForm()})

    def new_gm_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        require(self.has_view_permission(request))
        campaign = get_object_or_404(Campaign, pk=object_id)
        form = NewGmForm(request.POST)
        try:
            if not form.is_valid():
                raise RuleError("Choose an account that can sign in.")
            gm = form.cleaned_data["gm"]
            appoint_gm(campaign.pk, gm)
        except RuleError as error:
            messages.error(request, str(error))
        else:
            self.log_change(request, campaign, f"Made {gm} its GM.")
            messages.success(request, f"The GM of {campaign} is now {gm}.")
        return redirect("admin:campaigns_campaign_change", campaign.pk)


@admin.display(description="campaign", ordering="campaign__name")
def its_campaign(row: Character | Map | Zone) -> str:
    return link_to(row.campaign)


class WorldAdmin(ReadOnlyAdmin[M]):
    """It shows characters, maps or zones, but never the GM's notes on them."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).exclude(campaign__in=played_in(request))


class CharacterAdmin(WorldAdmin[Character]):
    list_display = ("name", its_campaign, "played_by", "its_con", "its_save", "level", "condition")
    list_filter = ("presence", "dead", "foe", "gms_own", "campaign")
    list_select_related = ("campaign__ruleset", "player")
    search_fields = ("name", "campaign__name", "player__username", "player__first_name")
    ordering = ("campaign__name", "campaign", "order")
    fields = (
        "name", "campaign", "player", "its_con", "its_save", "level", "speed", "immune",
        "gms_own", "crowd", "condition", "diagnosed", "running_state",
    )  # fmt: skip

    @admin.display(description="player", ordering="player__username")
    def played_by(self, character: Character) -> str:
        return link_to(character.player)

    @admin.display(description="Con", ordering="con")
    def its_con(self, character: Character) -> int | str:
        is_read = sheet_of(rules_at(character.campaign.version_id)).reads_con
        return character.con if is_read else self.get_empty_value_display()

    @admin.display(description="save", ordering="save_bonus")
    def its_save(self, character: Character) -> str:
        sheet = sheet_of(rules_at(character.campaign.version_id))
        return sheet.written("save", character.save_bonus)

    @admin.display(description="status")
    def condition(self, character: Character) -> str:
        condition = "Dead" if character.dead else character.get_presence_display()
        return f"{condition} monster" if character.foe else condition

    @admin.display(description="stored data")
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

    @admin.display(description="square or hex", ordering="grid")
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
        if zone.spread == Zone.Spread.STORM:
            return f"A storm {format_distance(2 * zone.radius, 'ft')} wide"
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


admin.site.site_header = admin.site.site_title = "Radsite"
admin.site.index_title = "Admin"
admin.site.enable_nav_sidebar = False
# Deleting goes one at a time, so that each refusal can give its cause.
admin.site.disable_action("delete_selected")

admin.site.unregister(Group)
admin.site.register(Ruleset, RulesetAdmin)
admin.site.register(Spell, SpellAdmin)
admin.site.register(Gear, GearAdmin)
admin.site.register(User, UserAdmin)
admin.site.register(Campaign, CampaignAdmin)
admin.site.register(Character, CharacterAdmin)
admin.site.register(Map, MapAdmin)
admin.site.register(Zone, ZoneAdmin)
