"""Parts of the board that are slow to draw and seldom change.

Each is cached under all that it is drawn from, so that nothing ever has to be invalidated.
"""

import hashlib
from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns.models import random_id

TOKEN, CSRF, HOLE = random_id(), random_id(), random_id()
"""Stand in a cached part for what must be new each time."""


def cached(ingredients: object, template: str, context: Callable[[], dict[str, Any]]) -> SafeString:
    key = hashlib.sha256(repr((template, ingredients)).encode()).hexdigest()
    html = cache.get(key)
    if html is None:
        html = str.__str__(render_to_string(template, context()))
        cache.set(key, html, None)
    return SafeString(html)


def with_fresh_tokens(request: HttpRequest, html: SafeString) -> SafeString:
    return SafeString(html.replace(TOKEN, random_id()).replace(CSRF, get_token(request)))
