import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian.utils.proxies import wrap_wsgi_with_proxy_headers


def behind_proxies(site: WSGIApplication, public_url: str, trusted: list[str]) -> WSGIApplication:
    """Gives each request its true scheme and client address when a proxy stands in between."""
    inner: WSGIApplication = wrap_wsgi_with_proxy_headers(site, trusted) if trusted else site

    def over_tls(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        # Unless a trusted proxy says otherwise. Assuming http would redirect for ever.
        environ["wsgi.url_scheme"] = "https"
        return inner(environ, respond)

    return over_tls if public_url.startswith("https:") else inner


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radsite.settings")
application = behind_proxies(get_wsgi_application(), settings.PUBLIC_URL, settings.TRUSTED_PROXIES)
