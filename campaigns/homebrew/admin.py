"""The admin lists and guards rulesets, spells and gear alike."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from campaigns.core.admin import BaseAdmin, played_in, visitor
from campaigns.core.names import labels_of
from campaigns.homebrew.catalogue.services import seen_by
from campaigns.models import Campaign, Spell, User


def known_campaigns(user: User) -> QuerySet[Campaign]:
    campaigns = Campaign.objects.all()
    return campaigns if user.is_superuser else campaigns.filter(memberships__user=user)


class HomebrewAdmin(BaseAdmin[Any]):
    actions = ("copy_selected",)
    used_by: str
    """This lookup leads from a row to the campaigns that use it."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        user = visitor(request)
        used_in = f"{self.used_by}__in"
        rows = super().get_queryset(request).filter(seen_by(user))
        if self.model is not Spell:
            # Other people's homebrew would spoil a hidden campaign that this admin plays in.
            is_secret = Q(**{used_in: played_in(request).filter(hidden=True)})
            rows = rows.exclude(is_secret & Q(built_in=None) & ~Q(owner=user))
        count = Count(self.used_by, filter=Q(**{used_in: known_campaigns(user)}))
        counted: QuerySet[Any] = rows.annotate(campaign_count=count)
        return counted

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        page = super().get_changelist_instance(request)
        labels = labels_of(page.result_list)
        for row in page.result_list:
            row.shown_as = labels[row.pk]
        return page

    @admin.display(description="name", ordering="name")
    def label(self, row: Any) -> str:
        return str(row.shown_as)

    @admin.display(description="origin")
    def kind(self, row: Any) -> str:
        return "Built-in" if row.built_in else "Homebrew"

    @admin.display(description="kind of rules", ordering="mechanic")
    def sickness(self, row: Any) -> str:
        return str(row.mechanic).capitalize()

    @admin.display(description="campaigns", ordering="campaign_count")
    def used_in(self, row: Any) -> int:
        return int(row.campaign_count)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.built_in) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.built_in) and super().has_delete_permission(request, obj)
