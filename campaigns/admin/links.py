"""The admin's pages for inviting a GM and for resetting a password."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from campaigns.models import Link, User
from campaigns.presenters.links import is_loopback, shared, site_url
from campaigns.services import links


@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest) -> HttpResponse:
    issuer = _admin(request)
    if request.method == "GET":
        return _page(request, "invite", "Invite a GM", links.admin_links(Link.Kind.INVITE))
    if "revoke" in request.POST:
        _revoke(request, Link.Kind.INVITE)
    else:
        links.issue(Link.Kind.INVITE, issuer)
    return redirect(request.path)


@require_http_methods(["GET", "POST"])
def reset(request: HttpRequest, user_id: int) -> HttpResponse:
    issuer = _admin(request)
    account = get_object_or_404(User, pk=user_id, is_active=True)
    if request.method == "GET":
        current = links.admin_links(Link.Kind.RESET).filter(account=account)
        return _page(request, "reset", f"Reset link for {account}", current)
    if "revoke" in request.POST:
        _revoke(request, Link.Kind.RESET)
    else:
        links.issue_reset(issuer, account)
    return redirect(request.path)


def _revoke(request: HttpRequest, kind: str) -> None:
    if not links.withdraw(kind, request.POST["revoke"]):
        messages.warning(request, "That link had already been used or replaced.")


def _admin(request: HttpRequest) -> User:
    if not (request.user.is_authenticated and request.user.is_superuser):
        raise PermissionDenied
    return request.user


def _page(request: HttpRequest, name: str, title: str, current: QuerySet[Link]) -> HttpResponse:
    site = site_url(request)
    context = admin.site.each_context(request) | {
        "title": title,
        "links": [shared(link, site) for link in current],
        "loopback": is_loopback(site),
    }
    return render(request, f"admin/campaigns/user/{name}.html", context)
