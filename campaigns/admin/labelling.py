from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Model
from django.http import HttpRequest

from campaigns.namesakes import labels_of

Row = TypeVar("Row", bound=Model)


class ToldApart(admin.ModelAdmin[Row]):
    """Its `label` column tells apart the rows of one name on a page."""

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        page = super().get_changelist_instance(request)
        labels = labels_of(page.result_list)
        for row in page.result_list:
            row.shown_as = labels[row.pk]
        return page

    @admin.display(description="name", ordering="name")
    def label(self, row: Any) -> str:
        return str(row.shown_as)
