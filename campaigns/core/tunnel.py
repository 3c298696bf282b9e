"""Tells how the tunnel of --online is. The process that keeps it writes that in a file."""

from enum import StrEnum

import msgspec
from django.conf import settings
from django.http import HttpRequest

BY_TUNNEL = "radsite.by_tunnel"
# Cloudflare refuses a larger request before Radsite sees it.
MOST_MEGABYTES_BY_TUNNEL = 100


class Stage(StrEnum):
    OPENING = "opening"
    OPEN = "open"
    RECONNECTING = "reconnecting"
    FAILED = "failed"
    ENDED = "ended"


class Tunnel(msgspec.Struct, frozen=True):
    stage: Stage
    address: str = ""


def current_tunnel() -> Tunnel | None:
    """Returns None unless Radsite was started with --online."""
    if not settings.TUNNEL_HOST:
        return None
    try:
        return msgspec.json.decode(settings.TUNNEL_FILE.read_bytes(), type=Tunnel)
    except FileNotFoundError:
        return Tunnel(Stage.OPENING)


def tunnel_address() -> str:
    tunnel = current_tunnel()
    return tunnel.address if tunnel else ""


def came_by_tunnel(request: HttpRequest) -> bool:
    return BY_TUNNEL in request.META
