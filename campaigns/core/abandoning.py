"""Drops a preview or a forecast once the browser that asked for it has gone."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse

from campaigns.core.access import Request
from rules.engine.checkpoints import AbandonedError, checked_by

GONE = "radsite.gone"
"""Under this key of `request.META`, the server has an Event that it sets when the browser goes."""


def abandonable(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives up a GET at its next checkpoint. A POST is always carried through."""

    @wraps(view)
    def answer(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        gone = request.META.get(GONE)
        if gone is None or request.method != "GET":
            return view(request, *args, **kwargs)

        def check() -> None:
            if gone.is_set():
                raise AbandonedError

        try:
            with checked_by(check):
                return view(request, *args, **kwargs)
        except AbandonedError:
            return HttpResponse(status=HTTPStatus.NO_CONTENT)

    return answer
