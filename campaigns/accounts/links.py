"""This issues links, and spends those that the admin hands out."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from campaigns.accounts.credentials import CredentialsForm, save_credentials
from campaigns.core.tunnel import tunnel_address
from campaigns.models import Link, User

LIFETIME = timedelta(days=14)
RESET_LIFETIME = timedelta(days=1)
DOUBLE_TAP = timedelta(minutes=1)


class DeadLinkError(Exception):
    """The link has been used or withdrawn, has expired, or never was."""


def open_links() -> QuerySet[Link]:
    return Link.objects.filter(used=None, expires__gt=timezone.now(), issuer__is_active=True)


def admin_links(kind: str) -> QuerySet[Link]:
    """Returns the open invites or resets, which last only while whoever made them is an admin."""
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


@transaction.atomic
def redeem(link: Link, browser: str, form: CredentialsForm) -> User:
    """Spends an invite or a reset on the username and password in a valid form."""
    spend(link)
    user = save_credentials(form)
    note_use(link, user, browser)
    return user


@transaction.atomic
def accept_invite(link: Link, user: User) -> None:
    spend(link)
    User.objects.filter(pk=user.pk).update(runs_games=True)
    note_use(link, user, "")


def spend(link: Link) -> None:
    # Of two racing requests, only one updates a row.
    if not Link.objects.filter(pk=link.pk, used=None).update(used=timezone.now()):
        raise DeadLinkError


def note_use(link: Link, user: User, browser: str) -> None:
    Link.objects.filter(pk=link.pk).update(account=user, browser=browser)


def used_by(link: Link, visitor: User | None, browser: str) -> User | None:
    """Returns whoever used a link, if this is them again. The second tap of a double tap may
    carry no session yet, and its answer is the one that the browser keeps."""
    used = Link.objects.filter(pk=link.pk, used__isnull=False, account__is_active=True)
    recent = used.filter(used__gt=timezone.now() - DOUBLE_TAP).exclude(browser="")
    found = recent.filter(browser=browser).first()
    if visitor and not found:
        found = used.filter(account=visitor).first()
    return found.account if found else None


@dataclass(frozen=True)
class SharedLink:
    id: str
    url: str
    expires: datetime | None

    @property
    def qr_code(self) -> str:
        return segno.make_qr(self.url).svg_data_uri(scale=6, light="#fff")


def site_url(request: HttpRequest) -> str:
    public = settings.PUBLIC_URL or tunnel_address()
    return public or request.build_absolute_uri("/").rstrip("/")


def is_loopback(site: str) -> bool:
    return urlsplit(site).hostname in ("127.0.0.1", "localhost", "::1")


def shared(link: Link, site: str) -> SharedLink:
    return SharedLink(link.pk, site + link.get_absolute_url(), link.expires)
