from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import Field
from django.forms import Field as FormField
from django.http import HttpRequest

from campaigns.admin.deleting import ExplainedDeletion
from campaigns.models import Campaign, Membership, User

WORDING = {
    "is_active": {
        "label": "Can sign in",
        "help_text": "Untick this to close the account and keep its campaigns.",
    },
    "is_superuser": {"label": "Admin", "help_text": "Manages accounts and edits rulesets."},
}


class UserAdmin(ExplainedDeletion[User], auth_admin.UserAdmin[User]):
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "is_superuser")}),)
    list_display = ("username", "role", "last_login")
    list_filter = ()
    search_fields = ("username",)
    filter_horizontal = ()

    @admin.display(ordering="is_superuser")
    def role(self, user: User) -> str:
        if not user.is_active:
            return "Closed"
        return "Admin" if user.is_superuser else "GM or player"

    def formfield_for_dbfield(
        self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> FormField | None:
        wording = WORDING.get(db_field.name, {})
        return super().formfield_for_dbfield(db_field, request, **kwargs | wording)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        # Nobody closes or demotes their own account, so the site always keeps an admin.
        if obj == request.user:
            return ((None, {"fields": ("username", "password")}),)
        return super().get_fieldsets(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if "is_superuser" in form.changed_data:
            obj.is_staff = obj.is_superuser
        super().save_model(request, obj, form, change)

    def reasons_to_keep(self, obj: User) -> list[str]:
        gms = Membership.objects.filter(role=Membership.Role.GM)
        theirs = Campaign.objects.filter(memberships__in=gms.filter(user=obj))
        alone = theirs.exclude(memberships__in=gms.exclude(user=obj)).order_by("name")
        return [f"{obj} is the only GM of {campaign}." for campaign in alone]
