from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)
LONGEST_SEARCH = 200


class LimitedSearch(admin.ModelAdmin[M]):
    """Each word becomes a clause of SQL, of which a database takes only so many."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        if len(search_term) > LONGEST_SEARCH:
            messages.error(request, f"A search can be at most {LONGEST_SEARCH} characters long.")
            return queryset.none(), False
        return super().get_search_results(request, queryset, search_term)
