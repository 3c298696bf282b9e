"""Gives each request its true scheme and client address when a proxy stands in between."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

Respond = Callable[[HttpRequest], HttpResponseBase]


def behind_proxies(respond: Respond) -> Respond:
    """This middleware writes the scheme where SECURE_PROXY_SSL_HEADER has Django look for it."""
    believe_proxy = wrap_wsgi_with_proxy_headers(lambda *_: None, settings.TRUSTED_PROXIES)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # Unless a trusted proxy says otherwise. Assuming http would redirect for ever.
        if settings.PUBLIC_URL.startswith("https:"):
            request.META["wsgi.url_scheme"] = "https"
        believe_proxy(request.META, None)
        return respond(request)

    return middleware
