"""The admin manages accounts, and makes the links that invite a GM or reset a password."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.db.models import Field
from django.forms import Field as FormField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_http_methods

from campaigns.accounts.credentials import after_new_password
from campaigns.accounts.links import admin_links, is_loopback, issue, issue_reset, shared, site_url
from campaigns.accounts.seats import run_alone
from campaigns.core.admin import BaseAdmin, require, visitor
from campaigns.core.forms.editing import EditForm
from campaigns.models import Link, User

ROLES = ("runs_games", "is_staff", "is_superuser")
WORDING = {
    "first_name": {"label": "Known as", "help_text": "The name that GMs see."},
    "is_active": {
        "label": "Can sign in",
        "help_text": "Untick this to close the account and keep its campaigns.",
    },
    "runs_games": {"label": "Runs games", "help_text": "Can start campaigns of their own."},
    "is_staff": {
        "label": "Writes homebrew",
        "help_text": "Edits their own rulesets, spells and gear here.",
    },
    "is_superuser": {"label": "Admin", "help_text": "Manages accounts and everyone’s homebrew."},
}


class AccountForm(EditForm, UserChangeForm[User]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_from(self.initial)


class UserAdmin(BaseAdmin[User], auth_admin.UserAdmin[User]):
    form = AccountForm
    fieldsets = ((None, {"fields": ("username", "first_name", "password", "is_active", *ROLES)}),)
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", *ROLES)}),)
    list_display = ("username", "known_as", "role", "last_login")
    list_filter = ()
    search_fields = ("username", "first_name")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.links_view)
        return [
            path("invite/", view, name="campaigns_user_invite"),
            path("<int:user_id>/reset/", view, name="campaigns_user_reset"),
            *super().get_urls(),
        ]

    @method_decorator(require_http_methods(["GET", "POST"]))
    def links_view(self, request: HttpRequest, user_id: int | None = None) -> HttpResponse:
        """Shows, makes and revokes an account's reset links or, given no account, the invites."""
        require(request.user.is_superuser)
        account = None if user_id is None else get_object_or_404(User, pk=user_id, is_active=True)
        kind = Link.Kind.RESET if account else Link.Kind.INVITE
        if request.method == "GET":
            site = site_url(request)
            title = f"Reset link for {account}" if account else "Invite a GM"
            shown = [shared(link, site) for link in admin_links(kind).filter(account=account)]
            context = {"title": title, "links": shown, "loopback": is_loopback(site)}
            return self.page(request, f"user/{kind}.html", **context)
        if "revoke" in request.POST:
            unused = Link.objects.filter(kind=kind, pk=request.POST["revoke"], used=None)
            deleted, _ = unused.delete()
            if not deleted:
                messages.warning(request, "That link had already been used or replaced.")
        elif account:
            issue_reset(visitor(request), account)
        else:
            issue(kind, visitor(request))
        return redirect(request.path)

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if response.status_code == 302:
            after_new_password(User.objects.get(pk=id))
        return response

    @admin.display(ordering="first_name")
    def known_as(self, user: User) -> str:
        return user.first_name

    @admin.display(ordering="is_superuser")
    def role(self, user: User) -> str:
        if not user.is_active:
            return "Closed"
        if user.is_superuser:
            return "Admin"
        if user.is_staff:
            return "GM, writes homebrew"
        return "GM" if user.runs_games else "Player"

    def formfield_for_dbfield(
        self, db_field: "Field[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> FormField | None:
        wording = WORDING.get(db_field.name, {})
        return super().formfield_for_dbfield(db_field, request, **kwargs | wording)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        # Nobody closes or demotes their own account, so the site always keeps an admin.
        if obj == request.user:
            return ((None, {"fields": ("username", "first_name", "password", "runs_games")}),)
        return super().get_fieldsets(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if obj.is_superuser:
            obj.is_staff = True
        super().save_model(request, obj, form, change)

    def reasons_to_keep(self, obj: User) -> list[str]:
        return [f"{obj} is the only GM of {campaign}." for campaign in run_alone(obj)]
