"""What a request's scheme and client address are when a proxy stands in between."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from granian.utils.proxies import wrap_wsgi_with_proxy_headers


def behind_proxies(site: WSGIApplication, public_url: str, trusted: list[str]) -> WSGIApplication:
    inner: WSGIApplication = wrap_wsgi_with_proxy_headers(site, trusted) if trusted else site

    def over_tls(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        # Unless a trusted proxy says otherwise. Assuming http would redirect for ever.
        environ["wsgi.url_scheme"] = "https"
        return inner(environ, respond)

    return over_tls if public_url.startswith("https:") else inner
