"""Lets the poll that follows an answer start to wait without running its view.

Such a poll learns nothing unchecked, since only the view can give it news.
"""

from collections.abc import MutableMapping

from cachetools import TTLCache
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from campaigns.core.polling import NothingNew, Promise, promise_of, with_promise

MOST_KEPT = 1000
KEPT_SECONDS = 5


class Promises:
    def __init__(self) -> None:
        self._kept: MutableMapping[object, Promise] = TTLCache(MOST_KEPT, KEPT_SECONDS)

    def keep(self, request: HttpRequest, response: HttpResponseBase) -> None:
        if promise := promise_of(response):
            query = request.GET.copy()
            query["seen"] = promise.mark
            self._kept[_identity(request, query.urlencode())] = promise

    def answer_to(self, request: HttpRequest) -> HttpResponseBase | None:
        promise = self._kept.pop(_identity(request, request.META["QUERY_STRING"]), None)
        return with_promise(NothingNew(*promise.watches), promise) if promise else None


def _identity(request: HttpRequest, query: str) -> object:
    return request.method, request.META.get("HTTP_COOKIE"), request.path, query
