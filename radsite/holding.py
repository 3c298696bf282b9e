"""Holds a poll back until its page has news, with no thread or database connection."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from django.conf import settings
from django.http.response import HttpResponseBase

from campaigns.core.polling import NothingNew
from radsite.watching import Watcher

PAGES_IN_LINE = 8
"""An ordinary table's pages are drawn together, and a larger one lets others in between."""

Ask = Callable[[], Awaitable[HttpResponseBase]]


class HeldPolls:
    def __init__(self) -> None:
        self.watcher = Watcher()
        self._deadlines: set[asyncio.Timeout] = set()
        self._places: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()
        self._is_closed = False

    async def hold(self, nothing: NothingNew, ask_again: Ask) -> HttpResponseBase:
        """Returns the news, or else `nothing` at a time that no change to the game can move."""
        if self._is_closed:
            return nothing
        # Browsers that came together, as after a restart, should not stay together.
        seconds = settings.HOLD_SECONDS * random.uniform(0.85, 1)
        deadline = asyncio.timeout(seconds)
        with suppress(TimeoutError):
            async with deadline:
                self._deadlines.add(deadline)
                try:
                    news = await self._news(nothing, ask_again)
                finally:
                    self._deadlines.remove(deadline)
                # A new password gives the browser a new cookie, which this answer would delete.
                return NothingNew() if settings.SESSION_COOKIE_NAME in news.cookies else news
        return nothing

    def close(self) -> None:
        """Lets every poll go, so that the server can stop."""
        self._is_closed = True
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)

    async def _news(self, answer: HttpResponseBase, ask_again: Ask) -> HttpResponseBase:
        while isinstance(answer, NothingNew):
            failed = await self.watcher.first_to_fail(answer.watches)
            places = asyncio.Semaphore(1 if answer.may_be_slow else PAGES_IN_LINE)
            async with self._places.setdefault((failed.key, answer.may_be_slow), places):
                answer = await ask_again()
        return answer
