"""Marks the views that can take seconds, which the server gives threads of their own."""

from collections.abc import Callable
from typing import TypeVar

from django.http import HttpRequest
from django.urls import Resolver404, resolve

View = TypeVar("View", bound=Callable[..., object])
_MARK = "long_job_method"


def long_job(method: str) -> Callable[[View], View]:
    """Says that a view is slow for requests of this method."""

    def mark(view: View) -> View:
        setattr(view, _MARK, method)
        return view

    return mark


def is_long_job(request: HttpRequest) -> bool:
    if request.content_type == "multipart/form-data":
        return True
    try:
        view = resolve(request.path_info).func
    except Resolver404:
        return False
    return getattr(view, _MARK, None) == request.method
