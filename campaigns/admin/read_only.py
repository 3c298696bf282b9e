"""The admin's pages of campaigns, characters, maps and zones share these."""

from django.db.models import Count, IntegerField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from campaigns.core.admin import BaseAdmin, M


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
    return Coalesce(Subquery(own.annotate(n=Count("pk")).values("n"), IntegerField()), 0)


def link_to_list(model: type[Model], parent: Model, count: int) -> str:
    """Returns `count` as a link to the rows that belong to `parent`."""
    if not count:
        return "None"
    query = {f"{parent._meta.model_name}__id__exact": parent.pk}
    url = reverse(f"admin:campaigns_{model._meta.model_name}_changelist", query=query)
    noun = model._meta.verbose_name if count == 1 else model._meta.verbose_name_plural
    return format_html('<a href="{}">{} {}</a>', url, count, noun)
