"""This middleware compresses pages, keeps them private, isolates names and explains failures."""

import re
from http import HTTPStatus
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from campaigns.archive.format import ADVENTURE_TOO_BIG, ARCHIVE_TOO_BIG, LARGEST_UPLOAD
from campaigns.core.bidi import isolated_html, without_isolates
from campaigns.core.failures import explained, failure
from campaigns.maps.pictures import MOST_BYTES

BODY_TO_COME = "radsite.body_to_come"
"""This marks the server's question whether to take in a large body. Status 100 says yes."""
NULL = "That text holds a null character, so nothing was changed."
TOO_BIG = "That upload is over 50 MB, so nothing was changed."
SIGNED_OUT = "You are signed out, so nothing was changed. Sign in and send it again."
_TAKING_ZIPS = {"import-campaign": ARCHIVE_TOO_BIG, "import-adventure": ADVENTURE_TOO_BIG}
_TEXT = re.compile(r"text/|[^;]*(json|javascript|svg\+xml)")


class TextGZipMiddleware(GZipMiddleware):
    """Compresses only text. Pictures and zips are packed already, and would lose their length."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing weakens a file's tag, which WhiteNoise would not know again.
        if tag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = tag.removeprefix("W/")

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if "Content-Range" in response or not _TEXT.match(response.get("Content-Type", "")):
            return response
        return super().process_response(request, response)


class PrivateMiddleware(MiddlewareMixin):
    """Tells proxies not to keep or rewrite a page. Cloudflare would give anyone a journal.csv
    that a GM had fetched, since it goes by the ending and ignores the cookie."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Cache-Control", "private, no-transform")
        return response


class BidiMiddleware(MiddlewareMixin):
    """Isolates the right-to-left names in each page, and cleans any that are pasted back in."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            response.content = isolated_html(response.content.decode())
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        for name in ("GET", "POST"):
            cleaned = getattr(request, name).copy()
            for key, texts in list(cleaned.lists()):
                cleaned.setlist(key, [without_isolates(text) for text in texts])
            setattr(request, name, cleaned)


class FailureMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Answers what can be answered before any of the body is read."""
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("An address cannot hold a null character.")
        if _is_over(request, MOST_BYTES):
            too_big = _TAKING_ZIPS.get(_route_of(request))
            if not (too_big and getattr(request.user, "runs_games", False)):
                return failure(TOO_BIG, 413)
            if _is_over(request, LARGEST_UPLOAD):
                return failure(too_big, 413)
        if BODY_TO_COME not in request.META:
            return None
        if not request.user.is_authenticated:
            return failure(SIGNED_OUT, 403)
        return HttpResponse(status=HTTPStatus.CONTINUE)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        # PostgreSQL fails on a null character, even in a lookup.
        texts = (text for _, values in request.POST.lists() for text in values)
        return failure(NULL, 400) if any("\0" in text for text in texts) else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return explained(request, error)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # The browser would follow a plain redirect, and htmx put the login page in a panel.
        is_refused_fragment = response.status_code in (302, 403) and "HX-Request" in request.headers
        if is_refused_fragment and not request.user.is_authenticated:
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        return response


def _route_of(request: HttpRequest) -> str:
    try:
        return resolve(request.path_info).url_name or ""
    except Resolver404:
        return ""


def _is_over(request: HttpRequest, limit: int) -> bool:
    # The margin is for the rest of the form.
    length = request.headers.get("Content-Length", "")
    return length.isdecimal() and int(length) > limit + 2**20
