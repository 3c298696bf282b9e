from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


class ExplainedDeletion(admin.ModelAdmin[M]):
    """Words the delete page's refusals as causes, in place of Django's list of related rows."""

    def reasons_to_keep(self, obj: M) -> list[str]:
        raise NotImplementedError

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        reasons = [reason for obj in objs for reason in self.reasons_to_keep(obj)]
        return [str(obj) for obj in objs], {}, set(), reasons
