"""Issuing links, and using those that the admin hands out."""

from datetime import timedelta

from django.contrib.auth.forms import BaseUserCreationForm
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from campaigns.models import Link, User
from campaigns.services.accounts import save_credentials

LIFETIME = timedelta(days=14)
RESET_LIFETIME = timedelta(days=1)


class DeadLinkError(Exception):
    """The link has been used or withdrawn, has expired, or never was."""


def open_links() -> QuerySet[Link]:
    return Link.objects.filter(used=None, expires__gt=timezone.now(), issuer__is_active=True)


def admin_links(kind: str) -> QuerySet[Link]:
    """Open invites or resets. They last only while whoever made them is an admin."""
    links = open_links().filter(kind=kind, issuer__is_superuser=True)
    return links.exclude(account__is_active=False).order_by("-expires")


def issue(kind: str, issuer: User, **subject: Model | None) -> Link:
    lifetime = RESET_LIFETIME if kind == Link.Kind.RESET else LIFETIME
    expires = timezone.now() + lifetime
    return Link.objects.create(kind=kind, issuer=issuer, expires=expires, **subject)


@transaction.atomic
def issue_reset(issuer: User, account: User) -> Link:
    Link.objects.filter(kind=Link.Kind.RESET, account=account).delete()
    return issue(Link.Kind.RESET, issuer, account=account)


def withdraw(kind: str, link_id: str) -> None:
    Link.objects.filter(kind=kind, pk=link_id).delete()


@transaction.atomic
def redeem(link: Link, form: BaseUserCreationForm[User]) -> User:
    """Spend an invite or a reset on the username and password in a valid form."""
    _spend(link)
    return save_credentials(form)


@transaction.atomic
def accept_invite(link: Link, user: User) -> None:
    _spend(link)
    User.objects.filter(pk=user.pk).update(runs_games=True)


def _spend(link: Link) -> None:
    # Of two racing requests, only one deletes a row.
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise DeadLinkError
