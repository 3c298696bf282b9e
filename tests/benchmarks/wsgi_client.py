"""Calls the WSGI application as a server would. Django's test client costs more than the floor."""

import io
from urllib.parse import urlencode

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.test import Client

APPLICATION = WSGIHandler()
CSRF = "a" * 32


class Browser:
    def __init__(self, user):
        client = Client()
        client.force_login(user)
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
        self.cookie = (
            f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={CSRF}"
        )

    def fetch(self, url, form=None, *, htmx=False, status=200):
        path, _, query = url.partition("?")
        body = urlencode(form | {"csrfmiddlewaretoken": CSRF}, doseq=True).encode() if form else b""
        environ = {
            "REQUEST_METHOD": "POST" if form else "GET",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "HTTP_HOST": "localhost",
            "HTTP_COOKIE": self.cookie,
            "CONTENT_TYPE": "application/x-www-form-urlencoded",
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.input": io.BytesIO(body),
            "wsgi.url_scheme": "http",
        } | ({"HTTP_HX_REQUEST": "true"} if htmx else {})
        response = APPLICATION(environ, lambda *_: None)
        content = b"".join(response)
        response.close()
        assert response.status_code == status, (url, response.status_code)
        return content
