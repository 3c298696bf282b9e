"""The admin shows every campaign, and can give another GM to one that has lost its own."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, Model, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.html import format_html_join
from django.views.decorators.http import require_POST

from campaigns.accounts.seats import active_gms, appoint_gm
from campaigns.admin.read_only import ReadOnlyAdmin, count_of, link_to, link_to_list
from campaigns.core.admin import played_in, require
from campaigns.models import Campaign, Character, Map, User, Zone
from rules.errors import RuleError
from rules.units.clock import format_clock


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
