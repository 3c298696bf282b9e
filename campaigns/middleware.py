import logging
from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from campaigns.archive.format import LARGEST_UPLOAD
from campaigns.forms import archive
from campaigns.pictures import MOST_BYTES

# It can fail after a commit as well as before one, so this promises neither.
BUSY = "The database is busy or out of reach. Try again: a repeat counts only once."
NULL = "That text holds a null character, so nothing was changed."
TOO_BIG = "That upload is over 50 MB, so nothing was changed."


class FailureMiddleware:
    """Gives a plain answer to failures that can befall any page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("An address cannot hold a null character.")
        if _is_over(request, MOST_BYTES):
            if not _is_import(request):
                return _failure(TOO_BIG, 413)
            if _is_over(request, LARGEST_UPLOAD):
                return _failure(archive.TOO_BIG, 413)
        response = self.get_response(request)
        if response.status_code in (302, 403) and _is_signed_out_fragment(request):
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """PostgreSQL fails on a null character, even in a lookup."""
        texts = (text for _, values in request.POST.lists() for text in values)
        return _failure(NULL, 400) if any("\0" in text for text in texts) else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError):
            return None
        logging.getLogger("django.request").error("%s: %s", request.path, error)
        return _failure(BUSY, 503)


def _failure(cause: str, status: int) -> HttpResponse:
    response = render(None, "errors/failure.html", {"cause": cause}, status=status)
    response["Radsite-Failure"] = cause
    return response


def _is_over(request: HttpRequest, limit: int) -> bool:
    """Judged before any of the body is read. The margin is for the rest of the form."""
    length = request.headers.get("Content-Length", "")
    return length.isdecimal() and int(length) > limit + 2**20


def _is_import(request: HttpRequest) -> bool:
    """Only someone who may import a campaign gets to send that much."""
    return request.path == reverse("import-campaign") and getattr(request.user, "runs_games", False)


def _is_signed_out_fragment(request: HttpRequest) -> bool:
    """The browser would follow a plain redirect, and htmx put the login page in a panel."""
    return "HX-Request" in request.headers and not request.user.is_authenticated
