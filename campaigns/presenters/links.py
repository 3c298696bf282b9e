"""A link as it is handed to someone: its full address and its QR code."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from campaigns.models import Campaign, Link

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class SharedLink:
    id: str
    url: str
    expires: datetime | None

    @property
    def qr_code(self) -> str:
        return segno.make_qr(self.url).svg_data_uri(scale=6, light="#fff")


def site_url(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def is_loopback(site: str) -> bool:
    return urlsplit(site).hostname in LOOPBACK


def shared(link: Link, site: str) -> SharedLink:
    return SharedLink(link.pk, site + link.get_absolute_url(), link.expires)


def screen_link(campaign: Campaign, site: str) -> SharedLink | None:
    token = campaign.screen_token
    return SharedLink("screen", site + reverse("screen", args=[token]), None) if token else None
