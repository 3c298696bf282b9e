"""Gives plain answers to failures that can befall any page."""

import errno
import logging
import sys
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.views import defaults

# Either can come after a commit as well as before one, so they promise neither.
BUSY = "The database is busy or out of reach. Try again: a repeat counts only once."
DISK_FULL = "The disk of the computer that runs Radsite is full. Free some space, then try again."
TOO_LONG = "That form holds more than Radsite takes at once, so nothing was changed."
LONGEST_HOST = 260
LEAST_ROOM = 2**20
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT)
_POSTGRESQL_DISK_FULL = "53100"


def failure(cause: str, status: int) -> HttpResponse:
    context = {"heading": "Please try again", "lead": f"{cause} Going back keeps what you typed."}
    response = render(None, "core/failure.html", context, status=status)
    response["Radsite-Failure"] = cause
    return response


def explained(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if is_disk_full(error):
        response = failure(DISK_FULL, HTTPStatus.INSUFFICIENT_STORAGE)
    elif isinstance(error, OperationalError):
        response = failure(BUSY, HTTPStatus.SERVICE_UNAVAILABLE)
    else:
        return None
    logging.getLogger("django.request").error("%s: %s", request.path, error)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Answers for what fails outside a view, such as storing an upload or a sign-in."""
    return explained(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return failure(TOO_LONG, HTTPStatus.BAD_REQUEST)
    if isinstance(exception, DisallowedHost):
        return _unknown_address(request)
    return defaults.bad_request(request, exception)


def _unknown_address(request: HttpRequest) -> HttpResponse:
    host = request.META.get("HTTP_HOST", "")
    name = split_domain_port(host)[0] if len(host) <= LONGEST_HOST else ""
    # The tunnel's own name is a secret, and no visitor uses it.
    is_address = name and not name.endswith(".invalid")
    # It is only advice, so a proxy that is not listed is believed too.
    is_https = request.is_secure() or request.headers.get("X-Forwarded-Proto") == "https"
    address = f"{'https' if is_https else 'http'}://{host}" if is_address else ""
    _log_once(address or "an address")
    return render(None, "core/unknown_address.html", {"address": address}, status=400)


@lru_cache(maxsize=100)
def _log_once(address: str) -> None:
    logging.getLogger("campaigns").error(
        "Refused a visit by %s, which Radsite does not know. "
        "Set RADSITE_URL to the address that visitors use, or start with --online.",
        address,
    )


def is_disk_full(error: BaseException | None) -> bool:
    # Clearing up after a full disk can fail too, so the errors behind this one count.
    while error:
        sqlite_code = getattr(error, "sqlite_errorname", "")
        if (
            (isinstance(error, OSError) and error.errno in _NO_SPACE)
            or getattr(error, "sqlstate", "") == _POSTGRESQL_DISK_FULL
            or sqlite_code == "SQLITE_FULL"
            # This is all that SQLite says when it has no room for its shared memory.
            or (sqlite_code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and not has_room())
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def has_room() -> bool:
    """Tests for room by writing, since a quota does not show in a disk's free space."""
    try:
        for folder in {settings.DATA_DIR, Path(settings.MEDIA_ROOT).parent}:
            with TemporaryFile(dir=folder) as probe:
                probe.write(bytes(LEAST_ROOM))
    except OSError as error:
        return error.errno not in _NO_SPACE
    return True
