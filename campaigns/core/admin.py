"""All of the admin's pages build on these."""

from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from campaigns.models import Campaign, Membership, User

M = TypeVar("M", bound=Model)
LONGEST_SEARCH = 200


class BaseAdmin(admin.ModelAdmin[M]):
    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        # Each word becomes a clause of SQL, of which a database takes only so many.
        if len(search_term) > LONGEST_SEARCH:
            messages.error(request, f"A search can be at most {LONGEST_SEARCH} characters long.")
            return queryset.none(), False
        return super().get_search_results(request, queryset, search_term)

    def reasons_to_keep(self, obj: M) -> list[str]:
        """Returns why a row cannot be deleted, in place of Django's list of related rows."""
        return []

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        reasons = [reason for obj in objs for reason in self.reasons_to_keep(obj)]
        return [str(obj) for obj in objs], {}, set(), reasons

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts} | context
        return TemplateResponse(request, f"admin/campaigns/{template}", context)


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def visitor(request: HttpRequest) -> User:
    return cast(User, request.user)


def played_in(request: HttpRequest) -> QuerySet[Campaign]:
    """Finds the campaigns in which this admin is a player, whose secrets they must not see."""
    return Campaign.objects.filter(
        memberships__user=request.user.pk, memberships__role=Membership.Role.PLAYER
    )
