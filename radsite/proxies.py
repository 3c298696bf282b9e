"""Gives each request its true scheme and client address when a proxy or the tunnel is between."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponsePermanentRedirect
from django.http.response import HttpResponseBase
from django.utils.crypto import constant_time_compare
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from campaigns.core.tunnel import BY_TUNNEL, tunnel_address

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


def behind_tunnel(respond: Respond) -> Respond:
    """This middleware secures the tunnel's requests, and leaves the GM's own on plain HTTP."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        address = tunnel_address()
        public_host = urlsplit(address).netloc
        host = request.META.get("HTTP_HOST", "")
        # Every client is on 127.0.0.1, but only cloudflared was told this name.
        is_cloudflared = constant_time_compare(host, settings.TUNNEL_HOST)
        if not address or not (is_cloudflared or host == public_host):
            return respond(request)
        if request.META.get("HTTP_X_FORWARDED_PROTO") == "http":
            return HttpResponsePermanentRedirect(address + request.get_full_path())
        # The name is not known until after the settings are read.
        if public_host not in settings.ALLOWED_HOSTS:
            settings.ALLOWED_HOSTS.append(public_host)
        request.META |= {"HTTP_HOST": public_host, "wsgi.url_scheme": "https", BY_TUNNEL: True}
        if is_cloudflared:
            request.META["REMOTE_ADDR"] = request.META.get("HTTP_CF_CONNECTING_IP", "")
        response = respond(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response

    return middleware
